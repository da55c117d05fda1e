"""The steps ask about all their columns at once, and every answer leads to an analysis."""

import numpy as np
import polars as pl
import pytest

from addreport import InputError, analyse
from addreport.common.questions import with_answers
from tests.support import sample

STUDY = sample(n=60, p=6).sort("zone")
FIRST_GROUP = range((STUDY["zone"] == "zone1").sum())
FIRST_ROWS = STUDY.with_row_index().group_by("zone").first()["index"].to_list()
QUICK = {"group": "zone", "permutations": 0, "independent": True}


def changed(frame=STUDY, **columns):
    """For each column, the rows to change and what to write in them."""
    for name, (rows, cell) in columns.items():
        cells = frame[name].cast(pl.String) if isinstance(cell, str) else frame[name].clone()
        frame = frame.with_columns(cells.scatter(list(rows), cell))
    return frame


def scattered_gaps(complete):
    """Every row but these lacks one value."""
    rows = [row for row in range(60) if row not in complete]
    return changed(**{f"x{j + 1}": (rows[j::6], None) for j in range(6)})


def asked(frame, **options):
    frame.write_csv("data.csv")
    with pytest.raises(InputError) as raised:
        analyse("data.csv", **QUICK | options)
    return raised.value.questions


def offered(frame, **options):
    (question,) = asked(frame, **options)
    return [answer.options for answer in question.answers if answer.options]


MOST, SPREAD = [row for row in range(60) if row % 4], range(0, 60, 2)
HALVES = STUDY.with_columns(times=pl.Series([1.0, 2.5] * 30))
TANKS = STUDY.with_columns(tank=pl.format("{} {}", "zone", pl.int_range(60) % 4))
CASES = {
    "limits": (changed(x1=([3], "<9"), x2=([5], "<9")), {}),
    "mostly below": (changed(x1=(MOST, "<9"), x2=(MOST, "<9")), {"below_limit": "half"}),
    "covariate below": (changed(x1=(MOST, "<9")), {"below_limit": "half", "adjust": ["x1", "x2"]}),
    "mostly missing": (changed(x1=(MOST, None), x2=(MOST, None)), {"impute": "median"}),
    "never measured": (changed(x1=(FIRST_GROUP, None), x3=(FIRST_GROUP, None)), {"impute": "median"}),
    "three rows": (scattered_gaps(FIRST_ROWS), {}),
    "three rows, reduced": (scattered_gaps(FIRST_ROWS), {"components": 1}),
    "three rows, knowingly": (scattered_gaps(FIRST_ROWS), {"impute": "none"}),
    "no rows": (scattered_gaps([]), {}),
    "most rows": (scattered_gaps(range(0, 60, 3)), {}),
    "zeros": (changed(x1=([3], 0.0), x2=([5], 0.0)), {"transform": "log"}),
    "zeros, named": (changed(x1=([3], 0.0)), {"transform": {"x1:x3": "log"}}),
    "zeros of a composition": (changed(x1=([3], 0.0)), {"transform": "clr"}),
    "negatives": (changed(x1=([3], -2.5), x2=([5], -2.5)), {"transform": "sqrt"}),
    "negatives throughout": (STUDY.with_columns(pl.col("^x.$") - 20), {"transform": "log"}),
    "one part": (STUDY, {"transform": "clr", "variables": ["x1"]}),
    "idle transform": (STUDY, {"transform": {"site": "log", "x1": "log"}}),
    "adjusting for the groups": (STUDY, {"adjust": ["zone", "x1"]}),
    "constant covariate": (STUDY.with_columns(sex=pl.lit("f")), {"adjust": ["sex"]}),
    "fractional counts": (HALVES, {"counts": "times"}),
    "negative weight": (changed(HALVES, times=([2, 9], -2.0)), {"weights": "times"}),
    "empty cluster": (changed(TANKS, tank=([2, 9], None)), {"cluster": "tank"}),
}


@pytest.mark.parametrize("name", CASES)
def test_one_problem_is_one_question_which_any_answer_settles(name):
    frame, options = CASES[name]
    (question,) = asked(frame, **options)
    answers = [answer for answer in question.answers if answer.options]
    assert answers
    for answer in answers:
        assert analyse("data.csv", **with_answers(QUICK | options, [answer])).n >= 15


def test_three_rows_of_sixty_are_never_offered():
    imputing, dropping = offered(scattered_gaps(FIRST_ROWS))
    assert imputing == {"impute": "median"} and len(dropping["drop"]) == 5
    assert offered(scattered_gaps(range(0, 60, 3)))[-1] == {"impute": "none"}


def test_half_of_the_rows_may_be_lost_unasked():
    assert analyse(scattered_gaps(SPREAD), **QUICK).n == 30
    assert len(asked(scattered_gaps(SPREAD[1:]))) == 1


def test_the_column_to_blame_is_dropped_and_the_others_are_imputed():
    assert offered(changed(x4=(MOST, None), x2=([0], None)))[0] == {"drop": ["x4"]}
    both = changed(scattered_gaps([]), x4=(MOST, None))
    assert offered(both)[0] == {"impute": "median", "drop": ["x4"]}


def test_gaps_that_leave_no_room_for_the_variables_are_asked_about():
    tight = changed(sample(n=14, p=10), x3=([0, 1], None))
    assert offered(tight) == [{"drop": ["x3"]}, {"impute": "median"}, {"impute": "none"}]
    assert analyse(tight, **QUICK, components=2).n == 12


def test_rows_with_nothing_measured_and_new_samples_are_no_loss():
    dead = changed(**{f"x{j + 1}": (MOST, None) for j in range(6)})
    assert analyse(dead, **QUICK).n == 15
    assert analyse(changed(x1=(MOST, None), zone=(MOST, None)), **QUICK).n == 15


def test_a_pool_may_be_measured_in_one_of_its_members():
    frame = changed(x1=(FIRST_GROUP, None))
    assert offered(frame, impute="median") == [{"drop": ["x1"]}, {"where": ["zone != zone1"]}]
    assert analyse(frame, **QUICK, impute="median", pool={"low": ["zone1", "zone2"]}).n == 60


def test_only_the_columns_at_fault_change_their_transform():
    frame = changed(x1=([3], 0.0), x2=([5], -2.5))
    negative, zero = asked(frame, transform={"x1:x3": "log"})
    assert negative.answers[0].options == {"transform": {"x1": "log", "x3": "log"}}
    assert zero.answers[0].options == {"transform": {"x1": "log1p", "x3": "log"}}


def test_cells_of_rows_that_are_left_out_raise_no_question():
    frame = changed(x1=([3], "<9"), x2=([3], 0.0))
    frame.write_csv("data.csv")
    assert analyse("data.csv", **QUICK, transform="log", exclude=[frame["site"][3]]).n == 59


def test_several_columns_make_the_units_of_an_average():
    wells, seasons = np.resize(["w1", "w2", "w3"], 60), np.resize(["wet", "dry"], 60)
    frame = STUDY.with_columns(well=wells, season=seasons)
    by_hand = frame.group_by("zone", "well", "season", maintain_order=True).agg(pl.col("^x.$").mean())
    expected = analyse(by_hand.drop("well", "season"), **QUICK)
    for columns in ("well,season", ["Well", "season"]):
        result = analyse(frame, **QUICK, average=columns)
        np.testing.assert_allclose(result.eigenvalues, expected.eigenvalues)
    assert result.labels[0] == "zone1 w1 / wet"
    assert len(result.predict(frame.drop("zone")).labels) == 6
    assert analyse(frame, **QUICK, average=columns, exclude=["w1 / wet"]).n == expected.n - 3


@pytest.mark.parametrize("in_second_table", [False, True])
def test_a_new_sample_of_an_unseen_category_is_named_and_skipped(in_second_table):
    known = STUDY.with_columns(sex=np.resize(["f", "m"], 60))
    new = changed(known[:3], x1=([1], None)).with_columns(
        site=pl.Series(["u1", "u2", "u3"]), sex=pl.Series(["M", "juvenile", "f"]), zone=None
    )
    data, second = (known, new) if in_second_table else (pl.concat([known, new]), None)
    result = analyse(data, **QUICK, adjust=["sex"], impute="median", supplementary=second)
    (skipped,) = (left for left in result.left_out if left.subject == "rows")
    assert (skipped.reason, skipped.names, skipped.columns) == ("unseen", ("u2",), ("sex",))
    assert result.supplementary.labels == ("u1", "u3") and result.analysis.dataset.steps.new_imputed == 0
