"""What a copy editor or a referee would query."""

import re

import numpy as np
import polars as pl
import pytest

from addreport import InputError, analyse
from addreport.document.inline import Reference, plain
from addreport.report.language import Language
from tests.render.pages import cell_text
from tests.report.studies import apart, document, normal, paired, paragraphs, study
from tests.support import sample


def note(result, table, **options):
    composed = document(result, **options)
    return plain(composed.tables[table].note, composed.notation).replace("\u00a0", " ")


@pytest.mark.parametrize(
    ("names", "language", "noun", "expected"),
    [
        (["III", "IV"], "en", "sites", "12 in site III"),
        (["Coastal", "Karst"], "en", "aquifers", "12 in the Coastal aquifer"),
        (["Site 1", "Site 2"], "en", "sites", "12 in Site 1"),
        (["Control group", "Treated group"], "en", "groups", "12 in Control group and"),
        (["Birds caught before moulting", "Adults"], "en", "groups", "and 15 in Adults."),
        (["Zona alta", "Zona baja"], "es", "zonas", "12 en Zona alta"),
        (["Costa", "Sierra"], "es", "zonas", "12 en la zona Costa"),
    ],
)
def test_a_group_is_named_as_its_name_allows(names, language, noun, expected):
    result, shown = analyse(normal([[0], [3]], [12, 15])), dict(zip("AB", names, strict=True))
    assert expected in paragraphs(result, language=language, group_noun=(noun,), group_names=shown)["data"]


def test_heads_that_are_codes_say_that_they_are_groups(iris):
    assert document(analyse(apart())).tables["descriptives"].columns[0].head == ("Group A",)
    assert document(iris).tables["descriptives"].columns[0].head == ("setosa",)


@pytest.mark.parametrize(
    ("code", "word", "expected"),
    [
        ("en", "cohorts", "Cohort"),
        ("en", "provenances", "Provenance"),
        ("es", "estratos", "Estrato"),
        ("pt", "fazendas", "Fazenda"),
        ("fr", "formations", "Formation"),
    ],
)
def test_a_regular_plural_is_enough(code, word, expected):
    assert Language(code, group=[word]).plain("head.group") == expected


@pytest.mark.parametrize(
    ("code", "word"),
    [("en", "matrices"), ("en", "fungus"), ("en", "bodies"), ("es", "ecosistemas"), ("es", "días")],
)
def test_a_doubtful_plural_is_asked_for(code, word):
    with pytest.raises(InputError, match="are not known"):
        Language(code, group=[word])


def test_the_abstract_of_a_paper_cites_no_figure(iris):
    def cites(paragraph):
        return any(isinstance(part, Reference) for s in paragraph.sentences for part in s.text)

    composed = document(iris)
    assert cites(composed.chapters[0].blocks[0]) and not cites(composed.texts["summary"][0])


def test_the_summary_owns_up_to_a_group_that_is_mostly_misallocated(iris):
    result = analyse(normal([[0, 0], [1.2, 0]], [200, 20]))
    hits = result.validation.loo_confusion[1, 1]
    assert hits < 10 and f"only {hits / 20:.1%} in group B" in paragraphs(result)["summary"]
    assert "However" not in paragraphs(iris)["summary"]


def test_a_contrast_names_its_strong_correlates_and_warns_of_collinearity():
    frame = normal([[3, -3], [-3, 3]], [60, 60])
    size = normal([[0], [-1.2]], [60, 60], seed=1)["x1"] * 40
    text = paragraphs(analyse(frame.with_columns(pl.col("^x.*$") + size)))["axis-1"]
    assert re.search(r"rose with x1 \(r = 0\.[56].* also a contrast.* nearly collinear", text)
    mild = paragraphs(analyse(normal([[1, -1], [-1, 1]], [60, 60])))["axis-1"]
    assert "collinear" not in mild


def test_the_best_variable_is_not_named_twice(iris):
    assert paragraphs(iris)["variables"].count("petal length") == 1


def test_unequal_covariances_are_a_caveat_only_for_the_linear_rule():
    frame = normal([[0, 0], [3, 0]], [40, 40], [1, 3])
    assert "the linear rule does not" in paragraphs(analyse(frame))["checks"]
    assert "rule" not in paragraphs(analyse(frame, rule="quadratic"))["checks"]


def test_a_search_for_outliers_is_described_as_it_was_made(iris):
    assert "Mahalanobis" not in paragraphs(study("noise"))["methods-allocation"]
    assert "Mahalanobis" in paragraphs(iris)["methods-allocation"]
    assert "on a logarithmic scale" in paragraphs(study("skewed"))["methods-allocation"]


@pytest.mark.parametrize("table", ["wilks", "multivariate"])
def test_tests_of_a_design_say_that_they_are_not_those_of_the_eigenvalues(iris, table):
    assert "means of the tanks" in note(study("replicated"), table)
    assert "computed within" in note(study("blocks"), table)
    assert "eigenvalues" not in note(iris, table)


def test_notes_explain_only_what_is_there(iris):
    assert note(iris, "distances") == "***p < 0.001, after Holm’s adjustment."
    assert "Holm" not in note(study("pair"), "descriptives")
    assert "Held" not in note(analyse(apart()), "individuals") and "Held" in note(iris, "individuals")


def test_individuals_keep_to_three_axes_unless_more_are_asked_for():
    result = analyse(sample(0, 100, 6, 5))
    assert "coordinate.4" in result.table("barycentres").columns
    assert "coordinate.4" not in result.table("individuals").columns
    assert "coordinate.4" in result.table("individuals", columns={"individuals": ["coordinate"]}).columns


def test_apa_puts_the_sizes_in_the_heads(iris):
    composed = document(iris, convention="apa")
    table = composed.tables["descriptives"]
    assert table.rows == 4 and plain(table.columns[0].spanner, composed.notation) == "setosa (n = 50)"
    assert iris.table("barycentres", convention="apa").columns == ["group", "coordinate.1", "coordinate.2"]


def test_any_table_that_a_paper_labels_is_cited_by_the_text():
    composed = document(study("resampled"))
    sentences = (s for text in composed.texts.values() for paragraph in text for s in paragraph.sentences)
    cited = {name for s in sentences for part in s.text if isinstance(part, Reference) for name in part.names}
    assert composed.tables.keys() - {"rows"} <= cited


def test_a_paper_is_not_pointed_twice_to_one_table(iris):
    variables = next(p for p in document(iris).texts["results"] if p.name == "variables")
    cited = [part.names for s in variables.sentences for part in s.text if isinstance(part, Reference)]
    assert any("boxes" in names for names in cited) and not any("correlations" in names for names in cited)


@pytest.mark.parametrize("independent", [False, True])
def test_a_column_of_blocks_is_not_said_only_to_number_the_rows(independent):
    frame = paired().with_columns(subject=pl.int_range(30) % 15 + 1)
    composed = document(analyse(frame, "group", independent=independent))
    said = " ".join(plain(s.text, composed.notation) for s in composed.chapters[-1].blocks[0].sentences)
    assert ("subject only numbers the rows" in said) == independent


def test_rows_are_sorted_by_the_correlations_that_are_shown(iris):
    shown = iris.table("coefficients", columns={"coefficients": ["standardized", "within"]})
    assert [name.split(" (")[0] for name in shown["variable"]][:3] == [
        "Petal length",
        "Sepal width",
        "Petal width",
    ]
    assert shown["within.2"].to_list()[1:] == pytest.approx([0.864, 0.737, 0.311], abs=0.001)


def test_a_width_for_a_misspelt_fragment_is_refused(iris):
    with pytest.raises(InputError, match=r'no table or figure "overveiw-1-2"\. Did you mean "overview-1-2"'):
        document(iris, widths={"overveiw-1-2": "17cm"})
    assert "overview-1-3" not in document(iris, widths={"overview-1-3": "17cm"}).exhibits


def test_the_scree_plot_is_on_the_scale_in_force(iris):
    total, within = (document(iris, convention=c).figures["scree"].panels[0].plot for c in ("plain", "apa"))
    assert within.eigenvalues == pytest.approx([32.192, 0.285], abs=0.001)
    assert plain(within.titles[1], None) == "Eigenvalue μ" and plain(total.titles[1], None) == "Eigenvalue λ"
    ((_, limit),), (_, (_, upper)) = within.references, total.references
    assert limit == pytest.approx(upper / (1 - upper))


def test_chance_is_not_rounded_to_nothing():
    assert re.search(r"average 0\.000[1-9]\d ", paragraphs(analyse(apart((3000, 3000, 3000))))["axes"])


def test_the_balanced_rate_is_given_only_for_unequal_groups():
    nearly, clearly = (analyse(normal([[0], [1]], sizes)) for sizes in ([49, 50], [30, 50]))
    assert "balanced" not in paragraphs(nearly)["allocation"]
    assert "balanced" in paragraphs(clearly)["allocation"]


@pytest.mark.parametrize("name", ["classification", "coefficients"])
def test_printed_coefficients_reproduce_the_scores(name):
    frame = apart().with_columns(x1=pl.col("x1") * 300 + 4000, x2=pl.col("x2") + 200)
    composed = document(analyse(frame))
    table = composed.tables[name]
    values = frame.select(table.stub[0].names[:2]).to_numpy()
    for column in table.columns[:2]:
        printed = [float(cell_text(column, row, composed.notation).replace("−", "-")) for row in range(2)]
        assert np.abs(values @ printed - values @ column.numbers[:2]).max() < 0.1


def test_an_arrow_too_short_to_see_gets_no_label_whose_leader_would_pass_for_it():
    frame = apart().with_columns(x3=pl.int_range(60) % 2 + 0.0)
    frame = pl.concat([frame, frame.with_columns(x3=1.001 - pl.col("x3"))]).drop("id")
    composed = document(analyse(frame, "group", variables=["x1", "x2", "x3"], independent=True))
    for name in ("circle-1-2", "mean-variables-1-2"):
        tags = composed.figures[name].panels[0].plot.variables.labels.values()
        assert sorted(tag.text for tag in tags) == [("x1",), ("x2",)]
    assert "two are drawn as arrows" in plain(composed.figures["circle-1-2"].caption, composed.notation)


def test_french_spaces_the_colon_of_a_category():
    assert ("soil\u00a0: clay",) in document(study("qualitative"), language="fr").tables["structure"].stub[
        0
    ].cells


def test_a_single_axis_is_spoken_of_in_the_singular():
    assert document(study("pair")).chapters[2].heading == ("Discriminant axis",)
    assert "lies along the axis." in note(study("pair"), "individuals")


def test_a_column_of_degrees_of_freedom_has_one_form():
    composed = document(analyse(sample(0, 60, 30, 3), spread="unequal"))
    for name, form in (("variable-tests", r"\d+\.\d"), ("wilks", r"\d+")):
        table = composed.tables[name]
        column = next(column for column in table.columns if column.key.endswith("df1"))
        assert all(re.fullmatch(form, cell_text(column, row, composed.notation)) for row in range(table.rows))


def test_letters_name_the_test_of_the_design():
    assert "tests within blocks" in note(study("blocks"), "descriptives")
    assert "Welch" not in note(study("blocks"), "descriptives")
