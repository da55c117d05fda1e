"""The words in the names of columns, in the four languages, as words_of gives them."""

import re

from ...common.text import word_set, words_of

LINKS = word_set("of the de del do da du d la le el l")
IDENTIFIERS = word_set(
    "id identifier identificador identifiant identificacion code codigo cod barcode dni cpf nhc"
)
LABELS = IDENTIFIERS | word_set("name label nombre etiqueta nome rotulo nom etiquette")
ORDERS = word_set("order orden ordem ordre")
NUMBERINGS = ORDERS | word_set("no nr nro num number numero ref")
_SAMPLES = word_set("sample specimen muestra ejemplar especimen amostra echantillon")
# Their numbers may follow any pattern, or none.
INDIVIDUALS = _SAMPLES | word_set(
    "subject subj individual participant respondent patient judge assessor panelist panellist taster rater "
    "sujeto individuo participante paciente juez catador evaluador sujeito juiz provador julgador avaliador "
    "sujet individu juge degustateur accession serial voucher catalog catalogue catalogo anilla anilha bague"
)
# Things that are numbered and, in the singular, seldom counted or scored.
NUMBERED = INDIVIDUALS | word_set(
    "case obs observation record row observer operator batch lot block plot rep replicate replication site "
    "station transect quadrat tank cage lab laboratory session caso objeto observacion registro fila "
    "observador operador lote bloque parcela replica repeticion sitio estacion transecto cuadrante tanque "
    "laboratorio sesion observacao bloco repeticao estacao sessao observateur operateur bloc parcelle "
    "placette repetition laboratoire seance campaign campana campanha campagne cruise stratum estrato "
    "strate vial injection inyeccion injecao layer capa camada couche trench locus box caja caixa boite "
    "consumer consumidor consommateur releve surco unit unidad unidade unite spit coleta photo foto image "
    "imagen imagem"
)
# Things that may be numbered, or counted, or scored.
MAYBE_NUMBERED = word_set(
    "index indice ind run trial plate well tube item animal plant tree fish bird mouse rat nest colony "
    "student school planta arbol arvore arbre plante pez peixe poisson ensayo ensaio essai unnamed "
    "pupil field"
)
# Things that can be measured more than once. The words left out usually just number the rows.
UNITS = (IDENTIFIERS | NUMBERED | MAYBE_NUMBERED) - word_set(
    "index indice unnamed item row fila record registro serial obs observation observacion observacao "
    "case caso sample muestra amostra echantillon code codigo cod"
)
# A name with one of these words is that of a measurement, whatever it was measured on.
QUANTITIES = word_set(
    "n per por par count total mean sum richness diversity abundance density cover ratio rate percent pct "
    "size area length width height depth weight mass volume age time duration distance score index quality "
    "riqueza diversidad abundancia densidad cobertura tamano largo longitud ancho altura profundidad peso "
    "masa volumen edad tiempo duracion distancia indice calidad "
    "diversidade densidade tamanho comprimento largura profundidade massa idade tempo duracao qualidade "
    "nb nombre richesse diversite abondance densite taille surface longueur largeur hauteur profondeur "
    "poids masse temps duree note qualite"
)
SEXES = word_set("sex gender sexo genero sexe genre")
CATEGORIES = SEXES | word_set(
    "treatment treat trt species variety cultivar breed race ethnicity religion occupation "
    "habitat region zone country province season origin genotype strain diet location marital department "
    "tratamiento trat especie variedad raza zona pais provincia origen genotipo localidad "
    "tratamento variedade raca regiao origem traitement espece variete pays saison origine "
    "departamento departement"
)
# "Soil type" and "tipo de suelo" are categories, but "group size" is not.
KIND_OF = re.compile(
    r"(.* )?(type|category|class|group)|(type|class) (of|de|d) .*|"
    r"(tipo|categori[ae]|class?e|grupo|groupe)( .*)?"
)

GROUPS = word_set("group groups grupo grupos groupe groupes grp class clase classe target")
# A table may be sorted by these, and they are still measurements.
ORDERED_MEASURES = word_set(
    "rank ranking rango rang posto ranque position age edad idade score puntaje puntuacion pontuacao note "
    "dominance depth profundidad profundidade profondeur"
)
YEARS = word_set("year yr ano anio annee vintage millesime")
DATES = word_set("date fecha data dt timestamp datetime")
RADIOCARBON = word_set("bp cal c14 14c radiocarbon radiocarbono radiocarbone")
CALENDAR = YEARS | word_set("month mes mois day dia jour date fecha week semana semaine quarter trimestre")
CLOCK = word_set("time hour hhmm hora horario heure")
DESIGN = (
    CATEGORIES
    | NUMBERED
    | IDENTIFIERS
    | CALENDAR
    | word_set(
        "stage side time timepoint tiempo tempo temps visit visita visite period periodo periode phase fase "
        "occasion wave"
    )
)
UNCERTAINTIES = word_set("error err erro erreur sd se sem stdev rsd unc uncertainty 1s 2s 1sd 2sd 2se 1σ 2σ")
# SPSS saves predicted groups, scores and probabilities under these names, and R its scores.
SAVED_RESULT = re.compile(r"Dis[0-9]*_[0-9]+|LD[1-9]")
LATITUDES = word_set("latitude latitud lat")
LONGITUDES = word_set("longitude longitud long lon lng")
MAP_GRIDS = word_set("utm utmx utmy easting northing")
GRID_AXES = word_set("coord coords coordinate coordenada coordonnee x y east north este norte leste est nord")
GRID_WORDS = word_set("m lambert l93 etrs89 ed50 sirgas sirgas2000 osgb")
PLACE_WORDS = LINKS | word_set(
    "decimal dec dd deg degrees grados graus degres gps wgs84 site location n s e w o"
)
# The two columns of a long table.
MEASURE_NAMES = word_set(
    "variable var trait parameter param parametro parametre element elemento analyte analito "
    "compound compuesto composto compose measure measurement medida mesure attribute atributo attribut "
    "feature metric item indicator indicador indicateur variavel caracter caractere key"
)
MEASURE_VALUES = word_set("value values val valor valeur result resultado resultat concentration conc")
_UNITS_OF_MEASURE = word_set("mm cm km um g kg mg ml ppm ppb")


def names_grid_axis(name: list[str]) -> bool:
    """True of "x", "Coord. Y (m)" and "Norte"."""
    own = set(name) - PLACE_WORDS - GRID_WORDS
    return bool(own) and own <= GRID_AXES


def names_measurement(name: str) -> bool:
    """True of "Plot area", "Age", "wing_mm", "No. of eggs" and "Level (m)", but not of "Sex (1 = male)"."""
    words = words_of(name.partition("(")[0])
    has_unit = (re.search(r"[(\[/%]", name) and "=" not in name) or _UNITS_OF_MEASURE & set(words[1:][-1:])
    is_count = len(words) > 1 and words[0] in NUMBERINGS and words[-1].endswith(("s", "x"))
    return bool(has_unit or is_count or (QUANTITIES | ORDERED_MEASURES) & set(words))


def names_identifier(name: str) -> bool:
    """True of "PlantID" and "Código de muestra". "ID (mm)" is an inner diameter."""
    words = [word for word in words_of(name) if word not in LINKS and not word.isdecimal()]
    return bool(IDENTIFIERS & {*words[:1], *words[-1:]}) and "(" not in name


def names_samples(name: list[str]) -> bool:
    """True of "Sample", "Specimen no." and "ID"."""
    return bool(name) and set(name) <= _SAMPLES | IDENTIFIERS | NUMBERINGS | LINKS
