import re
import tomllib

import pytest

from addreport import InputError, analyse, write_report
from addreport.document.convention import CONVENTIONS
from addreport.document.inline import Maths, Reference, Value, plain
from addreport.document.numbers import COUNT, DF, P_RELATION, Format, Number, P
from addreport.report.language import Language, with_reference
from tests.support import ROOT, pdf_text, sample


def entries(code):
    """Parsed as one text, so that a table that stands in two files is an error."""
    paths = sorted(ROOT.glob(f"addreport/report/languages/{code}/*.toml"))
    tables = tomllib.loads("\n".join(path.read_text(encoding="utf-8") for path in paths))
    return {
        (table, key): entry
        for table in tables.keys() - {"apa", "nouns"}
        for key, entry in tables[table].items()
    }


def placeholders(code):
    """A count may be a word in the singular, so all the forms of an entry go together."""
    return {key: set(re.findall(r"\{(\w+)", str(entry))) for key, entry in entries(code).items()}


@pytest.mark.parametrize("code", ["es", "pt", "fr"])
def test_languages_have_the_same_keys_and_placeholders(code):
    assert placeholders(code) == placeholders("en")


@pytest.mark.parametrize("code", ["es", "pt", "fr"])
def test_no_sentence_is_left_in_english(code):
    words = {key: re.sub(r"\{\w\S*?\}|\[.*?\]", "", str(entry)) for key, entry in entries(code).items()}
    assert [
        key for key, text in words.items() if re.search(r"(?i)\b(the|of|and|was|were|is|with)\b", text)
    ] == []


@pytest.mark.parametrize("code", ["es", "pt", "fr"])
def test_the_decimal_comma_is_everywhere(code):
    result = analyse(sample(p=4, r=4), bootstrap=50, cross_validate=True, supplementary=sample(5, p=4)[:2])
    write_report(result, language=code, pdf=True)
    text = pdf_text("out/report.pdf", without_page_numbers=True)
    assert f"{result.eigenvalues[0]:.3f}".replace(".", ",") in text
    assert re.findall(r"(?<!\d{3})\d\.\d{2}|\b(?:Axis|Group)\b", text.partition("Bartlett,")[0]) == []


def test_numbers():
    en, es, apa = (
        Language(*choice).notation.spell for choice in (["en"], ["es"], ["en", CONVENTIONS["apa"]])
    )
    assert [en(x, Format("fixed", 3)) for x in (-0.0004, -1.5, float("nan"))] == ["0.000", "−1.500", "–"]
    assert [en(p, P) for p in (0.00099, 0.001, 0.04996, 0.0504)] == [
        "<\u00a00.001",
        "0.001",
        "0.0499",
        "0.050",
    ]
    assert (en(9999, COUNT), en(12345, COUNT), es(12345, COUNT)) == ("9999", "12,345", "12\u202f345")
    assert [en(x, Format("small", 3)) for x in (0.5, 0.00042, 1.234e-9)] == ["0.500", "0.00042", "1.23×10⁻⁹"]
    assert [es(df, DF) for df in (12.34, 12.0, 11.98)] == ["12,3", "12", "12"]
    assert (apa(0.0002, P_RELATION), apa(0.25, P_RELATION)) == ("<\u00a0.001", "=\u00a0.250")
    assert (apa(-0.5, Format("fixed", 2, bounded=True)), apa(0.5, Format("fixed", 2))) == ("−.50", "0.50")


def test_lists():
    def listed(say, items, **more):
        return plain(say.join(items, **more), say.notation)

    assert listed(Language("es"), ["V", "IV"]) == "V e IV"
    assert listed(Language("fr"), list("abcdefghijk"), most=2) == "a, b et 9 autres"
    assert listed(Language("en", CONVENTIONS["apa"]), list("abc")) == "a, b, and c"


@pytest.mark.parametrize(
    ("code", "noun", "expected"),
    [
        ("en", ["samples"], "Outlying samples."),
        ("es", ["muestras"], "Muestras atípicas."),
        ("pt", ["otólito", "otólitos", "m"], "Otólitos atípicos."),
        ("fr", ["échantillon"], "Échantillons atypiques."),
    ],
)
def test_the_authors_noun_takes_its_agreement(code, noun, expected):
    assert Language(code, individual=noun).plain("table.outliers") == expected


def test_french_elides_and_an_unknown_gender_is_asked_for():
    def classification(group):
        return Language("fr", individual=["plante"], group=[group]).plain("note.classification", priors="")

    assert "plante est affectée à l’espèce" in classification("espèce")
    assert "au site" in classification("site") and "à la zone" in classification("zones")
    with pytest.raises(InputError, match="singular, plural and gender"):
        Language("es", individual=["otolito", "otolitos"])


def test_apa_changes_our_words_and_not_the_authors():
    say = Language("en", CONVENTIONS["apa"])
    assert say.plain("table.barycentres_line") == "Coordinates and Contributions of the Centroids."
    assert say.plain("table.confusion") == "Cross-Validated Classification of the Individuals."
    assert say.plain("caption.biplot", first="a", second="b", factor="2").startswith(
        "Biplot of Functions\u00a0a and b. Arrows are the"
    )
    assert Language("es", CONVENTIONS["apa"]).plain("table.centroids") == "Coordenadas de los centroides."
    assert say.plain("format.axis", axis="axis") == "Function\u00a0axis"


def test_a_sentence_holds_its_maths_values_and_references():
    level = Value("level", Number(0.05, P))
    assert Language("en")("note.star", stars="*", level=level) == ("*", Maths(("p < ", level)))
    assert with_reference(("So (p).",), ["a"]) == ("So (p", Reference(("a",), joined=True), ").")
    assert with_reference(("So.",), ["a"]) == ("So", Reference(("a",)), ".")
