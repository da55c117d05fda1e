"""Headers, summaries, second tables and layouts."""

import numpy as np
import pytest

from addreport.options.as_flags import quoted
from addreport.tidy.rows import added_rows
from tests.tidy.sheets import (
    ROWS,
    UNLABELLED,
    ZONES,
    X,
    as_keywords,
    decided,
    offered,
    question,
    sizes,
    tidied,
    with_column,
    with_groups,
)

NAMES = ("north", "south", "west")
MEANS = {zone: X[zone == ZONES].mean(0).round(2) for zone in NAMES}
DEVIATIONS = {zone: X[zone == ZONES].std(0, ddof=1).round(2) for zone in NAMES}


def after_each_group(rows, more):
    return [
        rows[0],
        *(row for k, zone in enumerate(NAMES) for row in [*rows[1 + 8 * k : 9 + 8 * k], *more(zone)]),
    ]


SUMMARISED = {
    "a run of statistics": [
        *ROWS,
        ["Promedio", "", *X.mean(0).round(1)],
        ["Desv. Est.", "", *X.std(0).round(2)],
        ["Mín", "", *X.min(0)],
        ["CV (%)", "", "20%", "21%", "19%"],
        ["n", "", 24, 24, 24],
    ],
    "symbols and quartiles": [
        *ROWS,
        ["x̄", "", *X.mean(0).round(2)],
        ["σ", "", *X.std(0).round(2)],
        ["Erro padrão", "", 0.4, 0.3, 0.4],
    ],
    "extremes": [*ROWS, ["Min", "", *X.min(0)], ["Max", "", *X.max(0)]],
    "means by label": after_each_group(ROWS, lambda zone: [[f"{zone} mean", zone, *MEANS[zone]]]),
    "means without a label": after_each_group(ROWS, lambda zone: [["", zone, *MEANS[zone]]]),
    "statistics as groups": after_each_group(
        UNLABELLED, lambda z: [["Mean", *MEANS[z]], ["SD", *DEVIATIONS[z]]]
    ),
    "tables below": [
        *ROWS,
        *(row for table in (MEANS, DEVIATIONS) for row in [[], *(["", z, *table[z]] for z in NAMES)]),
    ],
    "a total in another language": [*ROWS, ["Gesamt", "", *X.sum(0).round(2)]],
    "a title among numbers": [*(row[1:] + row[:1] for row in UNLABELLED), ["Total", *X.sum(0)[1:], ""]],
    "means of years": after_each_group(
        with_column("year", np.arange(24) ** 2 % 5 + 2015),
        lambda zone: [["Mean", zone, *MEANS[zone], 2016.6]],
    ),
}


@pytest.mark.parametrize("name", SUMMARISED)
def test_summaries_are_left_out(name):
    table = tidied(SUMMARISED[name])
    assert (sizes(table), table.variables) == (dict.fromkeys(NAMES, 8), ("a", "b", "c"))


def test_a_summary_is_named_and_can_be_kept():
    decision = decided(tidied(SUMMARISED["means by label"]))["summary"]
    assert (decision.lines, decision.names[0]) == ((10, 19, 28), "north mean")
    assert tidied(SUMMARISED["means by label"], **as_keywords(decision.undo)).rows == 27


@pytest.mark.parametrize(
    "label", ["Max", "Std-A", "Soma", "Total RNA 3", "Ways and Means", "Santa Cruz de Mora"]
)
@pytest.mark.parametrize("zone", ["", "west"])
def test_a_name_alone_is_no_proof(label, zone):
    assert tidied([*ROWS, [label, zone, 9.31, 10.29, 9.35]]).rows == 25


def test_a_long_name_that_starts_like_a_title_is_asked_about_only_without_a_group():
    assert tidied([*ROWS, ["Total Corn Flakes", "west", 9.31, 10.29, 9.35]]).rows == 25
    assert "may summarise" in question([*ROWS, ["Mean of all samples", "", 9.31, 10.29, 9.35]])


@pytest.mark.parametrize("seed", range(10))
def test_labels_that_all_look_like_titles_are_labels(seed):
    scores = np.random.default_rng(seed).integers(1, 6, (24, 3))
    assert (
        tidied([ROWS[0], *([f"Media {i}", ZONES[i], *scores[i]] for i in range(24))], group="zone").rows == 24
    )


def test_a_rating_called_average_and_a_new_sample_at_the_mean_stay():
    rows = with_column("Obs", range(24), with_column("rating", ["good", "average", "poor"] * 8))
    table = tidied([*rows, ["", "", *X.mean(0).round(2), "", ""]], group="zone")
    assert (table.rows, decided(table)["counter"].names) == (25, ("Obs",))


def test_an_aspect_called_n_stays_although_it_follows_a_mean():
    rows = [[aspect, *row[1:]] for aspect, row in zip(["aspect", *"NESWESWW" * 3], ROWS, strict=True)]
    table = tidied(after_each_group(rows, lambda zone: [["Mean", zone, *MEANS[zone]]]), group="zone")
    assert sizes(table) == dict.fromkeys(NAMES, 8)


def test_a_mean_that_does_not_match_is_asked_about():
    rows = [*ROWS, ["Mean", "", *(X.mean(0) + 0.3).round(2)]]
    assert 'line 26: the row "Mean" may summarise others. Give --drop-rows 26 if so' in question(rows)
    assert (tidied(rows, drop_rows=[26]).rows, tidied(rows, keep_rows=[26]).rows) == (24, 25)


@pytest.mark.parametrize("title", ["LOD", "L.O.Q. (ppm)", "Detection limit", "Límite de cuantificación"])
def test_a_row_of_limits_is_left_out(title):
    labelled = [ROWS[0], [title, "", 0.1, 0.2, 0.1], *ROWS[1:], ["Mean", "", *X.mean(0).round(2)]]
    for rows in (labelled, [row[1:] if row[1] else [row[0], *row[2:]] for row in labelled]):
        table = tidied(rows)
        note = decided(table)["note"]
        assert (sizes(table), note.names, note.undo) == (dict.fromkeys(NAMES, 8), (title,), "--keep-rows 2")
    assert tidied(labelled[:-1], keep_rows=["2"]).rows == 25


@pytest.mark.parametrize("title", ["Blank", "Blanco 2", "QC-1", "RGM-2 (certified)"])
def test_a_control_is_asked_about_unless_it_is_in_a_group(title):
    assert "Give --drop-rows 26 if so" in question([*ROWS, [title, "", 0.1, 0.2, 0.1]])
    assert tidied([*ROWS, [title, "west", 0.1, 0.2, 0.1]]).rows == 25


@pytest.mark.parametrize("option", ["drop_rows", "keep_rows"])
@pytest.mark.parametrize("lines", ["26", "26:", "24:26"])
def test_a_line_past_the_end_is_refused(option, lines):
    assert "names line 26, but" in question(ROWS, **{option: [lines]})
    assert tidied(ROWS, **{option: ["25:"]}).rows_read == 24


def test_a_row_that_was_entered_twice_is_asked_about():
    assert 'line 26: the row "s3" may have been entered twice' in question([*ROWS, ROWS[3]])
    assert tidied([*ROWS, ROWS[3]], keep_rows=["26"]).rows == 25
    assert tidied([*ROWS, [*ROWS[3][:4], 9.99]]).rows == 25


def test_a_long_file_is_asked_about_a_lone_total(monkeypatch):
    monkeypatch.setattr(added_rows, "HAND_MADE_ROWS", 10)
    assert "--drop-rows 26" in question([*ROWS, ["", "Total", *X.sum(0)]])


@pytest.mark.parametrize("first", [["NA", "NA", "NA"], ["", "", ""], [9.5, "", ""], [9.5, 9.1, 12]])
def test_without_a_header_the_first_row_is_an_individual(first):
    table = tidied([["s0", "north", *first], *ROWS[1:]])
    assert (table.rows, table.chunks[0].lines[0], "headless" in decided(table)) == (25, 1, True)


def test_numbers_as_names():
    assert tidied([["", 400, 410, 420], *UNLABELLED[1:]]).variables == ("400", "410", "420")
    rows = [[0, 1, 2, 3], *([i // 8, *X[i]] for i in range(24))]
    assert "Give --header 1 if they are, or --header 0" in question(rows)
    assert (tidied(rows, header=1).rows, tidied(rows, header=0).rows) == (24, 25)


def test_facts_above_the_table_are_named():
    table = tidied([["Instrument", "XRF"], ["Date", "2021", "Run", 3], [], *ROWS])
    assert (table.variables, decided(table)["above"].lines) == (("a", "b", "c"), (1, 2))


def test_a_second_table_is_joined_only_under_the_same_names():
    assert tidied([*ROWS[:13], [], ["Table 2"], ROWS[0], *ROWS[13:]]).rows == 24
    rows = [*ROWS[:13], [], ["name", "zone", "c", "a", "b"], *ROWS[13:]]
    assert "line 15: a second table" in question(rows)
    assert (tidied(rows, drop_rows=["15:"]).rows, tidied(rows, drop_rows=["15"]).rows) == (12, 24)
    assert '"fifteen" is not a line' in question(rows, drop_rows=["fifteen"])
    assert '"20:15" is not a line' in question(rows, drop_rows=["20:15"])


def test_a_table_beside_the_first_is_asked_about():
    rows = [
        left + right for left, right in zip(UNLABELLED[:13], [UNLABELLED[0], *UNLABELLED[13:]], strict=True)
    ]
    assert '--drop "zone (2):c (2)"' in question(rows, group="zone")
    assert tidied(rows, group="zone", drop=["zone (2):c (2)"]).variables == ("a", "b", "c")


def test_a_calculation_beside_the_table_is_asked_about():
    rows = with_column("", [*X[:9, 0], *[""] * 15])
    assert "Give --drop V6 if so" in question(rows)
    assert tidied(rows, drop=["V6"]).variables == ("a", "b", "c")


@pytest.mark.parametrize("rows", [ROWS, UNLABELLED])
@pytest.mark.parametrize("group", [None, "zone"])
def test_individuals_in_columns_are_recognised(rows, group):
    turned = [list(row) for row in zip(*rows, strict=True)]
    assert offered(turned, group=group)[0][0] == {"transpose": True}
    assert sizes(tidied(turned, group=group, transpose=True)) == dict.fromkeys(NAMES, 8)


SAMPLES = [f"{group}{k:02}" for group in "AB" for k in range(1, 7)]
RANDOM = np.random.default_rng(4)
FEATURES = (RANDOM.lognormal(9, 2, (40, 1)) * RANDOM.lognormal(0, 0.3, (40, 12))).round(1)
SPECTRA = (2 + np.sin(np.arange(40) / 4)[:, None] + RANDOM.normal(0, 0.05, (40, 12))).round(3)
NOTES = [[f"m{i}", ["lipid", "sugar"][i % 2], round(RANDOM.uniform(90, 900), 3)] for i in range(40)]
WAVELENGTHS = [[800 + 3.86 * i] for i in range(40)]


def table_of(top, notes, values):
    return [*top, *([*note, *row] for note, row in zip(notes, values, strict=True))]


@pytest.mark.parametrize(
    ("rows", "group"),
    [
        (table_of([["name", "class", "mz", *SAMPLES]], NOTES, FEATURES), None),
        (table_of([["name", "class", "mz", *SAMPLES]], NOTES, RANDOM.poisson(FEATURES / 1000)), None),
        (
            table_of([["name", "class", "mz", *SAMPLES], ["zone", "", "", *"AAAAAABBBBBB"]], NOTES, FEATURES),
            "zone",
        ),
        (table_of([["nm", *SAMPLES]], WAVELENGTHS, SPECTRA), None),
        (table_of([["nm", *SAMPLES], ["zone", *"AAAAAABBBBBB"]], WAVELENGTHS, SPECTRA), None),
        (table_of([["nm", *SAMPLES], ["zone", *"AAAAAABBBBBB"]], WAVELENGTHS, SPECTRA), "zone"),
    ],
)
def test_the_likeliest_answer_turns_a_table_of_features_or_spectra(rows, group):
    ((answer, *_),) = offered(rows, group=group)
    table = tidied(rows, group=group, missing=["NA"], **answer)
    assert (sizes(table), table.labels.to_list()) == ({"A": 6, "B": 6}, SAMPLES)


def test_subjects_that_were_measured_many_times_stay_in_rows():
    subjects = [[f"s{i}", "uv"[i % 2]] for i in range(40)]
    assert tidied(table_of([["name", "arm", *SAMPLES]], subjects, SPECTRA)).rows == 40
    assert tidied(table_of([["name", "arm", *SAMPLES]], subjects, FEATURES), group="arm").rows == 40


def long_rows(name, value):
    cells = [[*row[:2], trait, cell] for row in ROWS[1:] for trait, cell in zip("abc", row[2:], strict=True)]
    return [["id", "zone", name, value], *cells]


@pytest.mark.parametrize("names", [("trait", "value"), ("metal", "ppm"), ("parámetro", "x")])
@pytest.mark.parametrize("group", [None, "zone"])
def test_a_long_table_is_recognised(names, group):
    assert f"Give --long {quoted(','.join(names))}, or --keep" in question(long_rows(*names), group=group)
    assert tidied(long_rows(*names), group=group, long=names).variables == ("a", "b", "c")
    assert tidied(long_rows(*names), group="zone", keep=names[1:]).rows == 72


def test_a_long_table_with_a_column_of_limits_is_recognised():
    rows = [
        [*row[:3], row[3] * 10 ** (i % 3), 0.1 * (1 + i % 3)] for i, row in enumerate(long_rows("", "")[1:])
    ]
    assert f"Give --long {quoted('oxide,value')}" in question(
        [["id", "zone", "oxide", "value", "DL"], *rows], group="zone"
    )


def test_the_line_of_one_measurement_cannot_be_dropped_unnoticed():
    rows, names = long_rows("trait", "value"), ["trait", "value"]
    assert "none starts on line 3" in question(rows, long=names, drop_rows=["3"])
    assert tidied(rows, long=names, drop_rows=["2:4"]).rows == 23


def test_one_variable_in_each_season_is_not_a_long_table():
    assert tidied(long_rows("season", "mass"), group="zone").variables == ("mass",)


QUANTILES = {
    **dict.fromkeys(["Q1", "P25", "25%", "1st Qu.", "Primer cuartil", "1º quartil", "Lower quartile"], 0.25),
    **dict.fromkeys(["Q3", "75 %", "Percentil 75", "3e quartile", "Quartil superior", "Quantile 0.75"], 0.75),
    **{"Q2": 0.5, "90th percentile": 0.9, "Centile 5": 0.05, "97,5%": 0.975},
}


@pytest.mark.parametrize("title", QUANTILES)
@pytest.mark.parametrize("method", ["linear", "weibull", "hazen"])
def test_a_quantile_is_left_out_if_its_numbers_agree(title, method):
    row = [title, "", *np.quantile(X, QUANTILES[title], axis=0, method=method).round(2)]
    assert decided(tidied([*ROWS, row]))["summary"].names == (title,)
    assert tidied([*ROWS, [title, "", 9.31, 12.29, 7.35]]).rows == 25


@pytest.mark.parametrize("labelled", [True, False])
def test_quartiles_under_each_group_are_left_out(labelled):
    def quartiles(zone):
        values = np.quantile(X[zone == ZONES], [0.25, 0.75], axis=0).round(2)
        return [[title, *[zone] * labelled, *row] for title, row in zip(["Q1", "Q3"], values, strict=True)]

    rows = after_each_group(ROWS if labelled else UNLABELLED, quartiles)
    assert sizes(tidied(rows)) == dict.fromkeys(NAMES, 8)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("letter", "PQ")
def test_plots_and_quadrats_are_no_quantiles(seed, letter):
    scores = np.random.default_rng(seed).integers(1, 6, (24, 3))
    rows = [ROWS[0], *([f"{letter}{i + 1}", ZONES[i], *scores[i]] for i in range(24))]
    assert tidied([*rows, ["Mean", "", *scores.mean(0).round(2)]], group="zone").rows == 24


@pytest.mark.parametrize("names", [["Q1", "Q2", "Q3"], ["0%", "25%", "50%"], ["none", "25%", "30%"]])
def test_quarters_and_doses_are_groups(names):
    assert sizes(tidied(with_groups(np.repeat(names, 8)))) == dict.fromkeys(names, 8)


def test_a_row_called_q1_does_not_follow_a_mean_out_unasked():
    rows = [*ROWS, ["Mean", "", *X.mean(0).round(2)], ["Q1", "", 9.31, 12.29, 7.35]]
    assert 'the row "Q1" may summarise' in question(rows)


def under_headings(rows, heading=lambda zone: [[zone]]):
    blocks = ([*heading(zone), *rows[1 + 8 * k : 9 + 8 * k]] for k, zone in enumerate(NAMES))
    return [rows[0], *(row for block in blocks for row in block)]


UNGROUPED = [[row[0], *row[2:]] for row in ROWS]


@pytest.mark.parametrize(
    ("rows", "group"),
    [
        (under_headings(UNGROUPED), None),
        (under_headings(UNGROUPED), "name"),
        (under_headings([row[2:] for row in ROWS]), None),
        (under_headings(UNGROUPED, lambda zone: [[], [zone], UNGROUPED[0]])[2:], None),
        (under_headings(with_groups([""] * 24), lambda zone: [["", zone]]), "zone"),
    ],
)
def test_groups_written_as_headings_are_recognised(rows, group):
    asked = question(rows, group=group)
    assert "written as headings" in asked and asked.endswith("each row's group, and name it with --group.")


def test_headings_are_asked_about_only_if_they_rival_a_guessed_column():
    rows = under_headings(with_column("sex", "MF" * 12, UNGROUPED))
    assert "or give --group sex if not" in question(rows)
    assert tidied(rows, group="sex").rows == tidied(under_headings(ROWS)).rows == 24
