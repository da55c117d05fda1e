"""The written results claim what the numbers show, and no more."""

import re

import numpy as np
import polars as pl
import pytest

from addreport import analyse
from addreport.document.inline import plain
from addreport.options import ReportOptions
from addreport.report.context import Context
from tests.report.studies import STUDIES, apart, document, new_samples, normal, paragraphs, replicated, study
from tests.support import IRIS


def whole(result, **options):
    return " ".join(paragraphs(result, **options).values())


def test_iris_reads_as_the_textbooks_do(iris):
    text = paragraphs(iris)
    assert "Λ = 0.023, F(8, 288) = 199.15, p < 0.001" in text["test"]
    assert "separated virginica, with high scores, from setosa" in text["axis-1"]
    assert "rose with petal length (r = 0.985)" in text["axis-1"]
    assert "fell with sepal width (r = −0.531)" in text["axis-1"]
    assert "closest species were versicolor and virginica (D² = 17.20)" in text["pairs"]
    assert "147 of the 150 individuals correctly (98.0%, 95% CI 94.3% to 99.3%)" in text["allocation"]
    assert "(cm)" not in whole(iris)


def test_a_flip_reverses_the_words():
    text = paragraphs(analyse(IRIS, flip=[1]))
    assert "setosa, with high scores" in text["axis-1"] and "fell with petal length" in text["axis-1"]
    assert "Axis 1 was then reversed" in text["methods-analysis"]


def test_noise_is_not_interpreted():
    text = paragraphs(study("noise"))
    assert "No significant difference" in text["summary"] and "single" not in text["summary"]
    assert "did not differ significantly" in text["test"] and "not interpreted" in text["test"]
    assert "overall test did not confirm" in text["variables"]
    assert not re.search(
        "separated|distinguished|rose with|discriminator|closest|lowest", " ".join(text.values())
    )


def test_only_significant_axes_are_interpreted():
    in_line = paragraphs(analyse(normal([[0, 0, 0], [3, 0, 0], [6, 0, 0]], [30] * 3)))
    assert "only the first was significant" in in_line["axes"] and "axis-2" not in in_line
    assert "with one significant axis" in in_line["summary"] and "The second" not in in_line["summary"]
    spread = paragraphs(analyse(apart()))
    assert "Both axes were significant" in spread["axes"] and "axis-2" in spread


def test_weakness_is_judged_by_distance():
    rare = analyse(normal([[0, 0], [2.3, 0]], [600, 12]))
    assert rare.eigenvalues[0] < 0.15 and "weak" not in whole(rare)
    close = paragraphs(analyse(normal([[0, 0], [0.6, 0]], [200, 200])))
    assert "nevertheless weak" in close["test"] and "overlapped widely" in close["summary"]


def test_close_axes_are_judged_by_mu():
    long = analyse(normal([[-18, 0], [18, 0], [0, 11]], [30] * 3))
    assert long.eigenvalues[1] > 0.95 * long.eigenvalues[0] and "similar eigenvalues" not in whole(long)
    equilateral = analyse(normal([[-6, 0], [6, 0], [0, 10.4]], [300] * 3))
    assert "Axes 1 and 2 had similar eigenvalues" in whole(equilateral)


def test_a_share_names_its_scale(iris):
    assert "81.4% of the between-group inertia (Σλ)" in paragraphs(iris)["summary"]
    within = paragraphs(analyse(IRIS, scaling="within"))
    assert "Axis 1 (99.1% of Σμ)" in within["axis-1"] and "μ = 32.192" in within["axes"]
    assert "81.4%" not in " ".join(within.values())


def test_an_axis_of_shape_is_a_contrast_and_not_size():
    text = paragraphs(study("shapes"))
    assert re.search(r"was a contrast .* set x1 \(\d.*\) against x2 \(−", text["axis-1"])
    assert "contrast of x1 with x2" in text["summary"] and "rose with" not in text["axis-1"]
    assert "contrast" not in whole(study("iris"))


def test_the_pairs_and_variables_are_those_claimed():
    one_alike = paragraphs(analyse(normal([[0, 0, 0], [0, 0, 0], [4, 4, 0]], [25] * 3, seed=1)))
    assert "Of the three pairs of groups, two differed" in one_alike["pairs"]
    assert ", the exception being A versus B." in one_alike["pairs"]
    assert (
        "two of the three variables differed between the groups, the exception being x3."
        in one_alike["variables"]
    )
    one_differs = paragraphs(analyse(normal([[0, 0, 0], [3, 0, 0], [6, 0, 0]], [25] * 3, seed=1)))
    assert "All three pairs of groups differed" in one_differs["pairs"]
    assert "one of the three variables differed between the groups: x1." in one_differs["variables"]


def test_the_worst_group_is_found_by_its_rate():
    """The two large groups trade more individuals than the small one has."""
    result = analyse(normal([[0, 0], [1.5, 0], [0, 0.3], [0, 9]], [80, 80, 9, 20]))
    table = result.validation.loo_confusion
    assert table[0, 1] > 9
    text = paragraphs(result)["allocation"]
    assert "lowest in group C, with 0 of 9 correct (0.0%)" in text
    spelt = {6: "six", 7: "seven", 8: "eight", 9: "nine"}[table[2, 0]]
    assert re.search(rf"group A \({spelt} individuals\)|The other {spelt} were allocated to group A", text)
    assert "balanced rate" in text


def test_errors_are_counted_in_one_direction(iris):
    assert (
        "48 of 50 correct (96.0%). The other two were allocated to virginica"
        in paragraphs(iris)["allocation"]
    )
    faultless = paragraphs(analyse(normal(np.eye(3) * 20, [10] * 3)))["allocation"]
    assert "all 30 individuals" in faultless and "lowest" not in faultless and "balanced" not in faultless


def test_the_verdicts_of_the_checks():
    unequal = paragraphs(analyse(normal([[0, 0], [3, 0]], [40, 40], [1, 3])))["checks"]
    assert "Box’s test indicated that the covariance matrices of the groups differed" in unequal
    clean = paragraphs(analyse(normal([[0, 0], [3, 0]], [40, 40], seed=2)))["checks"]
    assert "Box’s test gave no evidence" in clean and "Mardia’s tests gave no evidence" in clean
    assert "No outlier" in clean and "skewed" not in clean
    assert "Box" not in whole(study("replicated"))


def test_skewed_variables_stand_in_place_of_their_outliers():
    result = study("skewed")
    text = paragraphs(result)["checks"]
    assert "departure from multivariate normality" in text
    assert re.search(
        r"x1 \(skewness \d\.\d\d\) was strongly skewed.* by a logarithmic transformation of x1", text
    )
    assert not re.search(r"\bs\d", text) and "skewed variables were examined singly" in whole(result)
    all_skewed = analyse(normal([[0, 0], [2, 0]], [80, 80]).with_columns(pl.col("^x.*$").exp()))
    assert "x2" in paragraphs(all_skewed)["checks"] and "lay far" not in whole(all_skewed)


def test_an_outlier_is_named_and_marked_for_the_figures():
    result = analyse(
        apart().with_columns(x2=pl.when(id="s3").then(-12).otherwise("x2")), supplementary=new_samples()
    )
    assert (
        "lay far from the rest of its group: s3 (x2 = −12, 16.7 SD below the mean)."
        in paragraphs(result)["checks"]
    )
    assert Context(result.analysis, ReportOptions()).mentioned == {"s3", "stray"}


def test_one_individual_that_changes_the_conclusion():
    frame = normal([[0, 0], [1, 0]], [12, 12], seed=1)
    result = analyse(frame)
    label = result.influential.label
    assert result.claims.differ and not analyse(frame.filter(pl.col("id") != label)).claims.differ
    text = paragraphs(result)
    assert f"without {label}, from group" in text["test"] and "would not have differed" in text["test"]
    assert f"a single individual ({label})" in text["summary"]
    assert "a single" not in whole(study("iris"))


def test_new_samples():
    text = paragraphs(study("new samples"))
    assert "allocated three to group A and one to group B" in text["supplementary"]
    assert "(stray) lay far from every group" in text["supplementary"]
    assert "prevented the allocation of one supplementary individual" in text["supplementary"]
    assert "test-set" not in text
    mislabelled = apart((4, 3, 3), seed=5).with_columns(
        group=pl.when(id="s1").then(pl.lit("B")).otherwise("group")
    )
    tested = paragraphs(analyse(apart(), supplementary=mislabelled))
    assert "allocated 9 of them correctly (90.0%)" in tested["test-set"]
    assert "90.0% in a test set" in tested["summary"]


def test_losses_are_counted_in_the_results_and_named_in_the_appendix():
    text = paragraphs(study("gaps"))
    assert "Missing values in x3 removed 33.3% of the individuals" in text["summary"]
    assert "no data from group C" in text["summary"]
    assert "The analysis left out 20 individuals with missing values, one group" in text["data"]
    assert not re.search(r"flat|\b(rows?|lines?) \d", " ".join(text.values()))
    composed = document(study("gaps"))
    notices = " ".join(plain(s.text, composed.notation) for s in composed.chapters[-1].blocks[0].sentences)
    assert "flat" in notices and "s41" in notices


@pytest.mark.parametrize(("every", "is_told"), [(3, True), (20, False)])
def test_only_a_heavy_loss_reaches_the_summary(every, is_told):
    frame = normal(np.eye(2, 10) * 3, [60, 60])
    row = pl.int_range(pl.len())
    gaps = [pl.when((row % every != 0) | (row // every % 10 != j)).then(f"x{j + 1}") for j in range(10)]
    summary = paragraphs(analyse(frame.with_columns(gaps)))["summary"]
    assert ("Missing values removed 33.3%" in summary) == ("Missing" in summary) == is_told


@pytest.mark.parametrize(
    ("name", "words", "cited"),
    [
        (
            "iris",
            "treated as independent|the program’s manual|linear rule|one individual at a time",
            "mehrotra1997 holm1979 bartlett1937",
        ),
        ("replicated", "same tank|15 tanks|detected in the data|one tank at a time", ""),
        ("few replicates", "axis by axis, by Wilks’|outnumbered the degrees of freedom", "lauter1996"),
        ("blocks", "within the 20 blocks|one block at a time|departure from sphericity", "huynh1976"),
        ("paired", "within each of the|detected in the data|whole subjects|equal prior", ""),
        ("weights", "weighted by w|total weight of the", ""),
        ("noise", "Rosner’s test", "rosner1983"),
        ("counts", "Each of the 60 records", ""),
        ("selected", "forward procedure|all the candidate variables|was repeated", "rencher2012"),
        ("adjusted", "adjusted for x4|quadratic rule", ""),
        ("resampled", "30 bootstrap resamples", "efron1979"),
    ],
)
def test_the_methods_state_what_was_done(name, words, cited):
    text = " ".join(text for key, text in paragraphs(study(name)).items() if key.startswith("methods"))
    assert [phrase for phrase in words.split("|") if phrase not in text] == []
    assert {"addreport", "castillo1999", *cited.split()} <= {work.key for work in document(study(name)).works}


def test_nothing_is_described_or_cited_unless_it_was_used():
    assert not {"holm1979", "efron1979", "lauter1996", "grubbs1969"} & {
        work.key for work in document(study("pair")).works
    }
    assert "liu1988" not in {work.key for work in document(study("few replicates")).works}
    assert "detected" not in paragraphs(analyse(replicated(), "group", cluster="tank"))["methods-tests"]


@pytest.mark.parametrize("name", STUDIES)
def test_the_summary_is_short_and_no_copy_of_the_body(name):
    text = paragraphs(study(name))
    summary, body = text.pop("summary"), " ".join(text.values())
    assert len(summary.split()) < 130
    assert [sentence for sentence in summary.split(". ") if sentence in body] == []


def test_apa_style(iris):
    text = whole(iris, convention="apa")
    assert "Function 1 (99.1% of the explained variance)" in text and "centroids" in text
    assert "differed, M = 146.66, χ²(20) = 140.94, p < .001." in text
    # The usual figures for iris.
    for statistic in (
        "Wilks’ Λ = .023, χ²(8, N = 150) = 546.12, p < .001",
        "Wilks’ Λ = .778, χ²(3, N = 150) = 36.53, p < .001",
        "canonical correlation of .985",
        "canonical correlation of .471",
        "petal length (r = .706)",
        "5.783 in virginica, 1.825 in versicolor, and −7.608 in setosa",
        "η² = .941",
        "original sample, 98.0%",
    ):
        assert statistic in text
    assert not re.search("Σ|Bα|mean variable", text)
    printed = {exhibit.name for exhibit in document(iris, convention="apa").printed}
    assert not printed & {"scree", "individuals", "arrows-1-2"}
    assert not re.search(r"\([^()]*\(|\baxis\b|\baxes\b|barycent|dised\b|p [<=] 0", text)


# For feminine nouns that begin with a vowel: what must be there, and what would show a lack of agreement.
_AGREEMENT = {
    "en": (
        ["otolith", "otoliths"],
        ["area", "areas"],
        "from area|otoliths were",
        r"\ba (otolith|area)|(?<!-)\b(individual|group)s?\b|(largest|sizes of the) area",
    ),
    "es": (
        ["ánfora", "ánforas", "f"],
        ["área", "áreas", "f"],
        "el área|del área|las ánforas|Las áreas|un ánfora|descritas",
        r"(?i)\b(la|una) (ánfora|área)\b"
        r"|\b(los|otros|todos los) (ánforas|áreas)"
        r"|(ánforas?|áreas?) (?!demasiado)\w+[dtc]os?\b|\b(individuo|grupo)s?\b",
    ),
    "pt": (
        ["amostra"],
        ["área"],
        "da área|das amostras|As áreas|duas áreas|classificadas",
        r"(?i)\b([dn]?os?|aos?|um|dois|seus?|outros) (amostra|área)s?\b"
        r"|(amostras?|áreas?) (foram |foi )?\w+[dc]os?\b|\b(indivíduo|grupo)s?\b",
    ),
    "fr": (
        ["observation"],
        ["espèce"],
        "de l’espèce|à l’espèce|paires d’espèces|une observation|décrites",
        r"(?i)\b(le|la|de|du|au|un|aucun|seul|sa|ce) (observation|espèce)s?\b"
        r"|(observation|espèce)s? (ont été |sont |est )?\w+és?\b(?<!été)|\b(individu|groupe)s?\b",
    ),
}


@pytest.mark.parametrize("code", _AGREEMENT)
def test_the_authors_nouns_agree(code):
    individual, group, present, wrong = _AGREEMENT[code]
    nouns = {"individual_noun": tuple(individual), "group_noun": tuple(group)}
    text = " ".join(whole(study(name), language=code, **nouns) for name in STUDIES)
    assert [phrase for phrase in present.split("|") if phrase not in text] == []
    assert [match[0] for match in re.finditer(wrong, text)] == []
    assert not re.search(r"[\[{$*]|SPSS|  |\.\.|–\D", text)
