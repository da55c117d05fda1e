"""Finding the groups, and reading their names."""

import pickle

import numpy as np
import pytest

from addreport import analyse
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
    write,
)

OPERATORS = ["Ana", "Luis"] * 12
DOSES = [10, 20, 30] * 8
BARE = [row[2:] for row in ROWS]


def test_a_column_called_group_wins():
    assert tidied(with_column("Grupo", DOSES, with_column("operator", OPERATORS))).groups.column == "Grupo"


def test_scores_do_not_rival_a_column_of_names():
    scores = np.random.default_rng(0).integers(1, 6, 24)
    assert tidied(with_column("q1", scores)).groups.column == "zone"


def test_a_likely_group_is_not_a_proved_one():
    assert '"operator", "dose"' in question(
        with_column("dose", DOSES, with_column("operator", OPERATORS, BARE))
    )
    assert 'may be in "waist". Give --group waist' in question(with_column("waist", [31, 33, 38] * 8, BARE))


def test_other_doubts_are_asked_with_that_of_the_group():
    message = question(with_column("m", ["lost", *X[1:, 0]], with_column("sex", ["F", "M"] * 12)))
    assert "Give --group zone, or --group sex" in message and "--missing lost" in message


@pytest.mark.parametrize(
    "names", [("BB/EE", "Bb/Ee", "bb/ee"), ("A", "a", "B"), ("lasR", "LasR", "wt"), ("AABB", "aabb", "x")]
)
def test_codes_that_differ_in_case_are_asked_about(names):
    rows = with_groups(names * 8)
    assert "--group-case keep" in question(rows)
    assert sizes(tidied(rows, group_case="keep")) == dict.fromkeys(names, 8)


def test_a_word_is_one_group_in_any_case_unless_that_is_undone():
    rows = with_groups(["North", "NORTH", "north.", "south"] * 6)
    table = tidied(rows)
    assert sorted(sizes(table).values()) == [6, 18]
    assert len(sizes(tidied(rows, **as_keywords(decided(table)["respelt"].undo)))) == 4


@pytest.mark.parametrize(
    ("others", "name"),
    [
        (("wild", "het"), "null"),
        (("EU", "AS"), "NA"),
        (("x", "y"), "Unassigned"),
        (("x", "y"), "sin clasificar"),
    ],
)
def test_a_name_that_may_be_no_group_is_asked_about(others, name):
    rows = with_groups([*others, name] * 8)
    assert f'"{name}" may be a group, or mark 8 rows without one' in question(rows)
    assert sizes(tidied(rows, known=[name]))[name] == 8
    assert sizes(tidied(rows, unknown=[name]))[None] == 8


def test_a_few_gaps_are_new_samples_and_their_spelling_is_named():
    rows = with_groups(["NA", "?", *ZONES[2:]])
    table = tidied(rows)
    assert (sizes(table)[None], decided(table)["ungrouped"].names) == (2, ("?", "NA"))
    assert None not in sizes(tidied(rows, **as_keywords(decided(table)["ungrouped"].undo)))


def test_unknown_groups_are_new_samples():
    assert analyse(write(ROWS), unknown=["West"]).supplementary.labels[0] == "s17"
    assert 'there is no group "wset". Did you mean "west"?' in question(ROWS, unknown=["wset"])


def test_groups_from_several_columns():
    table = tidied(with_column("sex", ["", *["F", "M"] * 11, "F"]), group="zone,SEX")
    assert (table.groups.column, table.group_columns) == ("zone × sex", ("zone", "sex"))
    assert sizes(table) == {None: 1, "north / M": 3, "north / F": 4} | {
        f"{zone} / {sex}": 4 for zone in ("south", "west") for sex in "FM"
    }
    assert tidied(with_column("zone,a", DOSES), group="zone,a").group_columns == ("zone,a",)


def test_groups_from_the_labels():
    rows = [
        ["id", "a", "b", "c"],
        *([f"{zone}-{i}", *row[1:]] for i, (zone, row) in enumerate(zip(ZONES, UNLABELLED[1:], strict=True))),
    ]
    assert sizes(tidied([*rows, ["Total", *X.sum(0)]], group_from_label="^(.*)-")) == sizes(tidied(ROWS))
    assert 'line 26, column "id": "odd" does not match' in question(
        [*rows, ["odd", 9, 9, 9]], group_from_label="(.*)-"
    )
    assert "not a regular expression" in question(rows, group_from_label="(")


def test_a_table_outlives_its_file():
    table = pickle.loads(pickle.dumps(tidied(ROWS)))
    assert (table.place(3, "a"), sizes(table)["west"]) == ('data.csv, line 3, column "a"', 8)


def test_new_samples_inherit_the_decimal_mark_and_may_change_case():
    fitted = analyse(write([[str(cell).replace(".", ",") for cell in row] for row in ROWS]))
    found = fitted.transform(write([["C", "B", "A"], ["9,125", "10,250", "11,375"]], "new.csv"))
    np.testing.assert_allclose(found, fitted.transform([[11.375, 10.25, 9.125]]))


@pytest.mark.parametrize(("usual", "slip", "rows"), [("forest", "forrest", 1), ("México", "Mexico", 5)])
def test_a_misspelt_group_is_asked_about(usual, slip, rows):
    sheet = with_groups([slip] * rows + [usual] * (12 - rows) + ["heath"] * 12)
    assert f'"{slip}" may be a misspelling of "{usual}"' in question(sheet)
    assert sizes(tidied(sheet, known=[slip]))[slip] == rows


@pytest.mark.parametrize(
    "names", [("TreatmentA", "TreatmentB"), ("transect1", "transect11"), ("treated", "untreated")]
)
def test_a_small_group_with_a_like_name_is_no_slip(names):
    assert sizes(tidied(with_groups([names[0]] * 22 + [names[1]] * 2)))[names[1]] == 2


LONE = with_groups([*ZONES[:22], "Mixture", "Sherd"])


def test_groups_of_one_row_are_asked_about_together():
    lone = ["Mixture", "Sherd"]
    assert offered(LONE) == [[{"unknown": lone}, {"known": lone}]]
    assert sizes(tidied(LONE, unknown=["Mixture"], known=["sherd"])).keys() == {None, "Sherd", *ZONES}
    assert offered(with_groups(["north"] * 23 + ["Mixture"]))[0][0] == {"known": ["Mixture"]}


@pytest.mark.parametrize(
    "step",
    [{"exclude": ["s23", "S24"]}, {"pool": {"odd": ["Mixture", "Sherd"]}}, {"where": ["zone = north,west"]}],
)
def test_a_step_that_does_away_with_a_lone_group_settles_it(step):
    assert "Mixture" not in analyse(write(LONE), **step).groups


def test_a_row_with_a_count_is_no_lone_individual():
    assert analyse(write(with_column("n", [2, 3, 4, 6] * 6, LONE)), "zone", counts="n").groups[0] == "Mixture"


@pytest.mark.parametrize(
    ("odd", "expected"),
    [
        ("north?", "may be a misspelling"),
        ("north*", "may be a misspelling"),
        ("north (reworked)", "may be a misspelling"),
        ("-", "--unknown=- if it is no"),
        ("s/d", "--unknown s/d if it is no"),
        ('"', "may stand for the group above"),
        ("Idem", "may stand for the group above"),
    ],
)
def test_a_mark_makes_no_group_of_its_own_unasked(odd, expected):
    rows = with_groups([*ZONES[:3], odd, *ZONES[4:]])
    assert expected in question(rows)
    assert sizes(tidied(rows, known=[odd]))[odd] == 1


@pytest.mark.parametrize("pair", [("T 1", "T1"), ("Q.ilex", "Q. ilex"), ("North_East", "north east")])
def test_names_that_differ_in_their_separators_are_asked_about(pair):
    assert "may be a misspelling" in question(with_groups([*pair, "other"] * 8))


@pytest.mark.parametrize("pair", [("d1.5", "d15"), ("CD4-", "CD4"), ("t-1-10", "t-11-0")])
def test_a_separator_that_means_something_is_kept(pair):
    assert len(sizes(tidied(with_groups([*pair, "other"] * 8)))) == 3


def test_signs_among_signs_are_groups():
    assert len(sizes(tidied(with_groups(["+/+"] * 11 + ["+/-"] * 11 + ["-/-"] * 2)))) == 3
