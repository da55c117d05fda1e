"""The words that people and programs put in cells and column names, in the four languages."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, cast

import polars as pl


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def words_of(name: str) -> list[str]:
    """The words of a name, in lower case and without accents: "NºMuestra_2" has no, muestra and 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\b[Nn]\.?[º°]|#", " no ", name))
    return re.findall(r"[^\W_]+", unaccented(spaced))


def unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold()))


# Missing values

_ERROR_CELLS = _set(
    "#N/A #N/D #NA #DIV/0! #¡DIV/0! #VALUE! #¡VALOR! #VALOR! #VALEUR! #REF! #¡REF! #NAME? #¿NOMBRE? "
    "#NOME? #NOM? #NUM! #¡NUM! #NÚM! #NOMBRE! #NULL! #¡NULO! #NULO! #NUL! #SPILL! #CALC! Err:502 Err:503"
)
# What numpy and pandas make of a gap.
GAPS = frozenset({"", "nan", "<NA>"})
# Matched exactly, because Na, None and - can be groups.
MISSING_TEXT = GAPS | _ERROR_CELLS | _set(r"NA N/A n/a NaN NULL null \N . ?")
# Matched in lower case. ND is absent on purpose: to a chemist it is a value below detection.
MISSING_NUMBERS = {word.casefold() for word in MISSING_TEXT} | _set(
    "n.a. n.a none missing - -- --- – — − .. ... … * s/d"
)
BELOW_DETECTION = re.compile(
    r"(?i)[<≤].*|n\.?[dq]\.?|n/d|b\.?d\.?l?\.?|l\.?o?\.?[dq]\.?|tr\.?|tra[cz][eao]s?"
)
UNKNOWN_GROUP = re.compile(
    r"unk|[ns] d|unknowns?|un(assigned|classified|identified|determined|grouped|labell?ed|sourced)|"
    r"not (assigned|classified|identified|determined|known)|missing|indet(ermin\w+)?|"
    r"(desconocid|desconhecid|incognit)[oa]s?|inconnue?s?|"
    r"(sin|sem|sans|no|nao|non) (grupo|groupe|group|dato|(asig|atrib|attrib|clas|identif|determin)\w+)"
)
DITTO = _set("\" '' “ ” 〃 ditto idem ídem")

# Units that may follow a number. Lone capitals need a space, since 1A and 2L are usually labels.
_BASE_UNIT = (
    r"[kcdmµμunp]?(?:g|m|s|l|mol|eq)|[kcdmµμunp](?:L|M|V|S|W|J|N|Pa|Hz)|Kg|Pa|hPa|MPa|Hz|dB|mmHg|bar|atm|"
    r"ppm|ppb|ppt|psu|PSU|NTU|ha|h|hrs?|min|sec|seg|d|days?|d[ií]as?|jours?|yrs?|years?|años?|anos?|ans?|"
    r"months?|meses|mois|weeks?|semanas?|semaines?|in|ft|lbs?|oz|gr|kcal|cal|bpm|rpm|Da|kDa|bp|kb|USD|EUR"
)
UNIT = rf"(?:[%‰$€£]|[°º] ?[CF]|°|(?:{_BASE_UNIT}| [LMVWJNKUt]|IU|UI)[²³23]?)(?:[/·][\pL0-9²³⁻¹/.-]+)?"

# Rows that summarise others

# A quantile is given by the share of the values that lie below it.
Statistic = Literal["sum", "mean", "median", "deviation", "least", "greatest", "other"] | float
# These name nothing else.
_SURE = {
    "sum": r"(?:sub|sous)?tota(?:l|ls|les|le|ux|is)",
    "mean": r"means?|averages?|avg|promedios?|moyennes?",
    "median": r"median|m[eé]diane",
    "deviation": r"st(?:an)?d(?:ard)?\.? ?dev[a-z]*|desviaci[oó]n|desvio|[eé]cart",
}
# These are also people, places, sizes, standards, quadrats and doses.
_POSSIBLE = {
    "sum": r"sums?|sumas?|somas?|sommes?",
    "mean": r"m[eé]dias?|moy|overall|x̄",
    "median": r"mediana",
    "deviation": r"s\.?d|std|desv|σ",
    "least": r"m[ií]n|m[ií]nimo|minimum",
    "greatest": r"m[aá]x|m[aá]ximo|maximum",
    "quantile": r"q[123]|[pq] ?(?:0?5|10|25|50|75|9[059])|(?:5|10|25|50|75|9[059]|(?:2|97)[.,]5) ?%|"
    r"(?:[qc]ua[rn]|(?:per)?cen)tile?[0-9]*|(?:1st|3rd) qu",
    "other": r"rsd|varian(?:ce|za)|variância|iqr|(?:standard|std\.?) error|"
    r"err(?:or|o|eur)[ -](?:est[aá]ndar|padrão|type)",
}
# These are too short or too common to mean anything inside a longer name.
_SHORT_TITLE = r"^(?:s\.?e\.?m?|[de]\.?[ept]|%? ?c\.?v|var|n|count|range)\.? ?(?:\(.*\)|%)?$"
# Titles such as Q1 and 50% on more than this share of the rows are the names of quadrats or doses.
_SHARE_QUANTILES = 0.4


def _title(words: Iterable[str]) -> str:
    """For cells in lower case: patterns that ignore case take far longer to compile."""
    return rf"(?:^|[ _:/(%-])(?:{'|'.join(words)})(?:$|[ _.:/(%±-])"


_SURE_TITLE = _title(f"(?P<{statistic}>{words})" for statistic, words in _SURE.items())
_POSSIBLE_TITLE = _title(f"(?P<{statistic}>{words})" for statistic, words in _POSSIBLE.items())
ANY_TITLE = _title([*_SURE.values(), *_POSSIBLE.values()]) + "|" + _SHORT_TITLE


def may_be_titles(cells: pl.Series) -> pl.Series:
    cells = cells.str.to_lowercase().str.strip_chars().fill_null("")
    if not (is_title := cells.str.contains(ANY_TITLE)).any():
        return is_title
    is_name = cells.str.contains(_title([_POSSIBLE["quantile"]])) & ~cells.str.contains(_SURE_TITLE)
    return is_title & ~is_name if is_name.sum() > _SHARE_QUANTILES * len(cells) else is_title


def statistic_named(cell: str) -> Statistic | None:
    """The statistic in a title such as "Total", "A mean" or "SD (n = 12)"."""
    cell = cell.lower()
    if found := re.search(_SURE_TITLE, cell) or re.search(_POSSIBLE_TITLE, cell):
        return _share_below(cell) if found.lastgroup == "quantile" else cast(Statistic, found.lastgroup)
    if not re.match(_SHORT_TITLE, cell):
        return None
    return "deviation" if cell.replace(".", "")[:2] in ("de", "dp", "et") else "other"


def _share_below(title: str) -> float:
    """0.75 for "Q3", "P75", "75%" and "upper quartile"."""
    if not (digits := re.search(r"[0-9]+([.,][0-9]+)?", title)):
        return 0.75 if re.search("upper|third|sup|terce|trois", title) else 0.25
    number = float(digits[0].replace(",", "."))
    return number if number < 1 else number / (4 if number in (1, 2, 3) and "cent" not in title else 100)


def is_surely_a_statistic(cell: str) -> bool:
    """True of "Total" and "A mean (n = 12)", but not of "Max", "Total RNA 3" or "Ways and Means"."""
    found, name = re.search(_SURE_TITLE, cell.lower()), cell.partition("(")[0]
    return bool(found and not re.search("[0-9]", name) and (found.start() == 0 or len(words_of(name)) <= 2))


# Rows that a laboratory or an author adds, for cells in lower case

# These name nothing else.
LIMIT_TITLE = (
    r"^(?:l\.?o\.?[dq]|lloq|mdl|(?:method )?(?:detection|quantif?i[ct]ation|reporting) limits?|"
    r"l[ií]mite?s? (?:of|de) (?:d[eé]tec|[qc]uanti)\w+)\.? ?(?:\(.*\))?$"
)
# The others are also wines, initials and places.
CONTROL_TITLE = (
    rf"{LIMIT_TITLE}|"
    r"(?:^|[ _(-])(?:blanks?|blancos?|brancos?|blancs?|blk|qc|crm|srm|certifi\w+|recovery|recuperaci[oó]n|"
    r"recuperação|p[ -]val(?:ue|or)|val(?:or|eur)[ -]p)(?:$|[ _(0-9)-])|^(?:l\.?[dqc]|d\.?l)\.?$"
)


def is_control(label: str) -> bool:
    return re.search(CONTROL_TITLE, label.strip().lower()) is not None


# Column names, as words_of gives them

LINKS = _set("of the de del do da du d la le el l")
IDENTIFIERS = _set(
    "id identifier identificador identifiant identificacion code codigo cod barcode dni cpf nhc"
)
LABELS = IDENTIFIERS | _set("name label nombre etiqueta nome rotulo nom etiquette")
NUMBER_SIGNS = _set("no nr nro num number numero")
ORDERS = _set("order orden ordem ordre")
NUMBERINGS = NUMBER_SIGNS | ORDERS | {"ref"}
_SAMPLES = _set("sample specimen muestra ejemplar especimen amostra echantillon")
# Things that are numbered and, in the singular, never counted or scored.
NUMBERED = _SAMPLES | _set(
    "subject subj individual participant respondent patient case obs observation record row "
    "judge assessor panelist panellist taster rater observer operator batch lot block plot rep replicate "
    "replication site station transect quadrat tank cage lab laboratory session accession serial "
    "sujeto individuo participante paciente caso objeto observacion registro fila "
    "juez catador evaluador observador operador lote bloque parcela replica repeticion sitio estacion "
    "transecto cuadrante tanque laboratorio sesion "
    "sujeito observacao juiz provador julgador avaliador bloco repeticao estacao sessao "
    "sujet individu juge degustateur observateur operateur bloc parcelle placette repetition "
    "laboratoire seance "
    "campaign campana campanha campagne cruise stratum estrato strate vial injection inyeccion injecao "
    "layer capa camada couche trench locus box caja caixa boite "
    "consumer consumidor consommateur voucher catalog catalogue catalogo releve surco "
    "unit unidad unidade unite spit coleta"
)
# Things that may be numbered, or counted, or scored.
MAYBE_NUMBERED = _set(
    "index indice ind run trial plate well tube item animal plant tree fish bird mouse rat nest colony "
    "student school planta arbol arvore arbre plante pez peixe poisson ensayo ensaio essai unnamed "
    "pupil field"
)
# Things that are numbered as often as not: a level is also a height, and net a weight.
OFTEN_NUMBERED = ORDERS | _set(
    "level nivel niveau net red filet rede trap trampa armadilha piege point punto ponto slice cluster "
    "status estado etat statut context contexto square cuadro side lado tag"
)
# Their numbers follow no pattern. A photo with decimals is a rate of photosynthesis.
SERIALS = _set("photo foto image imagen imagem anilla anilha bague")
# A name with one of these words is that of a measurement, whatever it was measured on.
QUANTITIES = _set(
    "n per por par count total mean sum richness diversity abundance density cover ratio rate percent pct "
    "size area length width height depth weight mass volume age time duration distance score index quality "
    "riqueza diversidad abundancia densidad cobertura tamano largo longitud ancho altura profundidad peso "
    "masa volumen edad tiempo duracion distancia indice calidad "
    "diversidade densidade tamanho comprimento largura profundidade massa idade tempo duracao qualidade "
    "nb nombre richesse diversite abondance densite taille surface longueur largeur hauteur profondeur "
    "poids masse temps duree note qualite"
)
CATEGORIES = _set(
    "sex gender treatment treat trt species variety cultivar breed race ethnicity religion occupation "
    "habitat region zone country province season origin genotype strain diet location marital department "
    "sexo genero tratamiento trat especie variedad raza zona pais provincia origen genotipo localidad "
    "tratamento variedade raca regiao origem sexe genre traitement espece variete pays saison origine "
    "departamento departement"
)
# "Soil type" and "tipo de suelo" are categories, but "group size" is not.
KIND_OF = re.compile(
    r"(.* )?(type|category|class|group)|(type|class) (of|de|d) .*|"
    r"(tipo|categori[ae]|class?e|grupo|groupe)( .*)?"
)

GROUPS = _set("group groups grupo grupos groupe groupes grp class clase classe target")
# A table may be sorted by these, and they are still measurements.
ORDERED_MEASURES = _set(
    "rank ranking rango rang posto ranque position age edad idade score puntaje puntuacion pontuacao note "
    "dominance depth profundidad profundidade profondeur"
)
YEARS = _set("year yr ano anio annee vintage millesime")
DATES = _set("date fecha data dt timestamp datetime")
RADIOCARBON = _set("bp cal c14 14c radiocarbon radiocarbono radiocarbone")
DATE_PARTS = YEARS | _set("month mes mois day dia jour")
CALENDAR = DATE_PARTS | _set("date fecha week semana semaine quarter trimestre")
CLOCK = _set("time hour hhmm hora horario heure")
OCCASIONS = _set(
    "time timepoint tiempo tempo temps visit visita visite period periodo periode phase fase occasion wave"
)
DESIGN = CATEGORIES | NUMBERED | IDENTIFIERS | CALENDAR | OCCASIONS | _set("stage side")
UNCERTAINTIES = _set("error err erro erreur sd se sem stdev rsd unc uncertainty 1s 2s 1sd 2sd 2se 1σ 2σ")
# SPSS saves predicted groups, scores and probabilities under these names, and R its scores.
SAVED_RESULT = re.compile(r"Dis[0-9]*_[0-9]+|LD[1-9]")
LATITUDES = _set("latitude latitud lat")
LONGITUDES = _set("longitude longitud long lon lng")
MAP_GRIDS = _set("utm utmx utmy easting northing")
GRID_AXES = _set("coord coords coordinate coordenada coordonnee x y east north este norte leste est nord")
GRID_WORDS = _set("m lambert l93 etrs89 ed50 sirgas sirgas2000 osgb")
PLACE_WORDS = LINKS | _set("decimal dec dd deg degrees grados graus degres gps wgs84 site location n s e w o")
# The two columns of a long table.
MEASURE_NAMES = _set(
    "variable var trait parameter param parametro parametre element elemento analyte analito "
    "compound compuesto composto compose measure measurement medida mesure attribute atributo attribut "
    "feature metric item indicator indicador indicateur variavel caracter caractere key"
)
MEASURE_VALUES = _set("value values val valor valeur result resultado resultat concentration conc")


def names_grid_axis(name: list[str]) -> bool:
    """True of "x", "Coord. Y (m)" and "Norte"."""
    own = set(name) - PLACE_WORDS - GRID_WORDS
    return bool(own) and own <= GRID_AXES


def names_measurement(name: str) -> bool:
    """True of "Plot area", "Age" and "Level (m)", but not of "Sex (1 = male)"."""
    has_unit = re.search(r"[(\[/%]", name) is not None and "=" not in name
    return has_unit or bool((QUANTITIES | ORDERED_MEASURES) & set(words_of(name.partition("(")[0])))


def names_samples(name: list[str]) -> bool:
    """True of "Sample", "Specimen no." and "ID"."""
    return bool(name) and set(name) <= _SAMPLES | IDENTIFIERS | NUMBERINGS | LINKS
