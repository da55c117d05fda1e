"""What four kinds of author would otherwise retouch."""

import re

import numpy as np
import pytest

from addreport import analyse
from addreport.document.inline import Citation, plain
from tests.analysis.simulating import noise, repeat, table
from tests.report.studies import document, paragraphs, study


def cells(result, name, **options):
    return " ".join(result.latex(name, **options).split())


@pytest.fixture(scope="module")
def water():
    random, wells = np.random.default_rng(3), repeat([2] * 18)
    values = np.exp(random.normal(size=(3, 4))[wells // 6] + 0.3 * random.normal(size=(18, 4))[wells])
    values *= random.lognormal(0, 0.05, values.shape)
    names = ["EC (uS/cm)", "SO42- (mg/L)", "NO3- (mg/L)", "As (ug/L)"]
    data = {
        "Well_ID": [f"W{well}" for well in wells],
        "Aquifer": np.array(["Alluvial", "Karst", "Volcanic"])[wells // 6],
    }
    return analyse(
        data | dict(zip(names, values.T, strict=True)),
        "aquifer",
        variables=["EC:As"],
        transform="log10",
        cluster="well_id",
    )


def test_a_chemist_gets_ions_wells_and_aquifers(water):
    summary = paragraphs(water, typeset_names=True)["summary"]
    assert "three aquifers (36 individuals in 18 wells)" in summary
    assert "log" not in summary
    assert {"SO₄²⁻", "NO₃⁻", "EC", "As"} >= set(
        re.split(", | and ", re.search(r"mainly by (.*?)\.", summary)[1])
    )
    assert "18 boreholes" in paragraphs(water, unit_noun=("borehole", "boreholes"))["summary"]


def test_renaming_keeps_the_unit(water):
    report = document(water, variable_names={"EC": "Conductivity", "As": "Arsenic (ppb)"}, typeset_names=True)
    names = [plain(cell, report.notation) for cell in report.tables["descriptives"].stub[0].cells]
    assert names[1:] == ["Conductivity (µS/cm)", "SO₄²⁻ (mg/L)", "NO₃⁻ (mg/L)", "Arsenic (ppb)"]


def test_a_range_stands_under_its_mean(water):
    found = water.table("descriptives", descriptives="range").filter(variable="EC (uS/cm): range")
    own = 10 ** water.prepared().filter(Aquifer="Karst")["EC (uS/cm)"].to_numpy()
    assert found["mean.Karst", "max.Karst"].row(0) == pytest.approx((own.min(), own.max()))
    assert re.search(r"\d to \d", cells(water, "descriptives", descriptives="range"))


def apart(names, column="group", variables=("x0", "x1")):
    values, groups = noise(np.random.default_rng(0), [15] * len(names), len(variables))
    values[:, 0] += 3 * groups
    return analyse({column: np.array(names)[groups], **dict(zip(variables, values.T, strict=True))}, column)


def test_taxa_are_in_italics_and_need_no_noun():
    text = cells(apart(["C. alba", "C. stenolepis", "hybrids"], "taxon"), "axis-1", italic_groups=True)
    text += cells(apart(["C. alba", "Carex sp. 2", "hybrids"], "taxon"), "pairs", italic_groups=True)
    summary = cells(apart(["C. alba", "C. stenolepis", "hybrids"], "taxon"), "summary", italic_groups=True)
    assert r"distinguished hybrids from \emph{C. alba}" in summary.replace("textit", "emph").replace(
        ".\\ ", ". "
    )
    assert "{Carex} sp." in text


def test_a_group_that_is_a_phrase_is_quoted_and_the_grouping_is_named():
    result = apart(["Completed", "Dropped out", "Never attended"], "Attendance")
    summary = paragraphs(result)["summary"]
    assert "three groups defined by attendance" in summary
    assert "the “Never attended” group" in summary
    worded = paragraphs(result, sentence_names={"Never attended": "non-attenders", "Completed": "completers"})
    assert "distinguished non-attenders from completers" in worded["summary"]


@pytest.mark.parametrize(
    ("language", "worded", "plainly", "with_article"),
    [
        ("es", "la longitud del pico", "por la variable longitud del pico", "por la longitud del pico"),
        ("pt", "o comprimento", "pela variável longitud del pico", "pelo comprimento"),
        ("fr", "la longueur", "par la variable longitud del pico", "par la longueur"),
    ],
)
def test_a_name_needs_no_article_unless_the_author_gives_one(language, worded, plainly, with_article):
    result = apart(["A", "B"], variables=("Longitud del pico", "Masa"))
    assert plainly in paragraphs(result, language=language)["summary"]
    assert (
        with_article
        in paragraphs(result, language=language, sentence_names={"Longitud del pico": worded})["summary"]
    )


def test_people_take_who():
    values, groups = noise(np.random.default_rng(0), [15, 15], 2)
    result = analyse(
        table(values, groups, participant=[f"P{i}" for i in range(30)]), "group", exclude=["P1", "P2"]
    )
    assert "two participants who did not" in paragraphs(result)["data"]
    assert "two plants that did not" in paragraphs(result, individual_noun=("plants",))["data"]


@pytest.mark.parametrize("language", ["en", "es", "pt", "fr"])
@pytest.mark.parametrize("spread", ["equal", "unequal", None])
def test_the_methods_of_a_plain_study_are_short(language, spread):
    values, groups = noise(np.random.default_rng(1), [40] * 3, 4)
    result = analyse(table(values + groups[:, None], groups), "group", spread=spread)
    report = document(result, language=language)
    brief, full = (
        [s.text for p in report.texts[name] for s in p.sentences] for name in ("methods", "methods-full")
    )
    works = [
        {key for text in own for part in text if isinstance(part, Citation) for key in part.keys}
        for own in (brief, full)
    ]
    # A citation prints as up to five words.
    assert sum(len(plain(text, report.notation).split()) for text in brief) + 3 * len(works[0]) <= 200
    assert len(works[0]) <= 8 < len(works[1])
    assert works[0] <= works[1] | {"holm1979"}


def test_counts_take_the_place_of_the_means_of_binary_variables():
    values, groups = noise(np.random.default_rng(0), [20, 25], 1)
    result = analyse(
        table(values, groups, smoker=(np.arange(45) % 5 == 0) * 1.0), "group", variables=["x0", "smoker"]
    )
    row = next(line for line in result.latex("descriptives").splitlines() if "smoker" in line)
    assert re.findall(r"(\d+) \((\d+\.\d)", row) == [("4", "20.0"), ("5", "20.0")]
    assert "pm" not in row


def test_the_letters_of_many_groups_come_in_ranges():
    values, groups = noise(np.random.default_rng(0), [6] * 24, 1)
    letters = analyse(values + 0.2 * groups[:, None], groups, spread="equal").table("descriptives")[
        "letters.V1"
    ]
    assert max(map(len, letters)) <= 4
    assert any("–" in own for own in letters)


def test_the_appendix_does_not_quote_every_unused_question():
    values, groups = noise(np.random.default_rng(0), [15, 15], 2)
    unused = {f"How often in the last two weeks did you think of item {k}?": ["often"] * 30 for k in range(9)}
    report = document(analyse(table(values, groups, **unused), "group", variables=["x0", "x1"]))
    notices = " ".join(plain(s.text, report.notation) for s in report.chapters[-1].blocks[0].sentences)
    assert notices == "In all, nine columns of the file are not analysed."


def test_the_bibliography_has_its_dois():
    assert "doi       = {10.1093/biomet/24.3-4.471}" in study("iris").latex("references.bib")


def test_names_in_italics_wrap_over_a_column_as_others_do():
    taxa = ["Melipona scutellaris", "Melipona subnitida", "Scaptotrigona postica", "Tetragonisca angustula"]
    values = np.random.default_rng(0).normal(200, 30, (2, 40))
    data = {"taxon": taxa * 10, "Reducing sugars (g/100 g)": values[0], "Conductivity": values[1]}
    report = analyse(data, "taxon").latex("descriptives", italic_groups=True, widths={"descriptives": "15cm"})
    assert report.count(r"\toprule") == 1 and r"\emph{Melipona scutellaris}" not in report
