"""One stop has the questions of every stage, and their first answers are enough."""

import io

import numpy as np
import polars as pl
import pytest

from addreport import InputError, analyse
from addreport.api.analysing import foresee
from addreport.api.outlook import look_ahead
from addreport.common.questions import Question, give, likeliest, stop, with_answers
from tests.support import ROOT, sample

SHEETS = ROOT / "tests/sheets"


def messy(n=48, effect=0.2):
    """With a question for the reader, for the steps and for the analysis."""
    frame = sample(n=n, p=4, effect=effect).sort("zone")
    is_male = np.random.default_rng(0).random(n) < np.where(frame["zone"] == "zone1", 0.9, 0.15)
    frame = frame.with_columns((pl.col("x1", "x2") + pl.Series(6.0 * is_male)).round(2))
    x3 = frame["x3"].cast(pl.String).scatter([1, 2], ["lost", "<15"])
    x4 = pl.when(pl.int_range(n) % 4 == 0).then("x4")
    return frame.with_columns(x3=x3, x4=x4, sex=np.where(is_male, "m", "f"))


def stopped(data, **options):
    with pytest.raises(InputError) as raised:
        analyse(data, **options)
    return raised.value


def test_the_reader_the_steps_and_the_analysis_ask_together():
    messy().write_csv("data.csv")
    answers = likeliest(stopped("data.csv").questions)
    assert [answer.options for answer in answers] == [
        {"group": "zone"},
        {"missing": ["lost"]},
        {"drop": ["x4"]},
        {"below_limit": "half"},
        {"adjust": ["sex"]},
    ]
    assert analyse("data.csv", **with_answers({}, answers)).n == 47


def test_a_long_file_has_its_questions_in_one_stop_too():
    messy(3000, effect=0).write_csv("data.csv")
    assert len(stopped("data.csv", group="zone").questions) == 4


def test_standard_input_is_laid_out_again_without_being_read_again(monkeypatch):
    turned = messy().drop("sex").transpose(include_header=True).write_csv(include_header=False)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(turned.encode())))
    first, second, *_ = stopped("-", group="zone").questions
    assert first.answers[0].options["transpose"] and second.place.startswith("standard input")


def test_a_correction_by_hand_hides_no_later_question():
    frame = messy().drop("sex")
    frame.with_columns(frame["x1"].cast(pl.String).scatter(5, "20.1?")).write_csv("data.csv")
    by_hand, *others = likeliest(stopped("data.csv", group="zone").questions)
    assert not by_hand.options and others[-1].options == {"below_limit": "half"}


def test_a_fault_that_the_answers_would_leave_is_told_with_them():
    messy().write_csv("data.csv")
    error = stopped("data.csv", group="zone", exclude=["s999"])
    assert len(error.questions) == 1 and 'there is no label "s999"' in str(error).splitlines()[-1]


def test_answers_that_exclude_each_other_are_not_both_supposed():
    tanks, days = (Question("data.csv", name, [give(cluster=name)]) for name in ("tank", "day"))

    def run(options):
        if options != {"cluster": "tank"}:
            raise stop([tanks, days])

    assert look_ahead(run, {}, [tanks, days]).questions == [tanks]


def test_the_answers_to_a_variant_change_it_alone():
    frame = sample(n=40, p=4)
    frame = frame.with_columns(frame["x2"].clone().scatter(3, 0.0))
    options = {"group": "zone", "drop": ["x4"], "variants": {"logs": {"transform": "log"}}}
    error = stopped(frame, **options)
    (question,) = error.questions
    assert str(error).startswith('Variant "logs": ') and 'transform = "log1p"' in str(error)
    found = [analyse(frame, **with_answers(options, [question.answers[k]])) for k in (0, -1)]
    assert [result.variants[0].variables for result in found] == [("x1", "x2", "x3"), ("x1", "x3")]
    for result in found:
        np.testing.assert_array_equal(result.eigenvalues, analyse(frame, "zone", drop=["x4"]).eigenvalues)


@pytest.mark.parametrize("file", sorted(SHEETS.iterdir()), ids=lambda file: file.name)
def test_no_sheet_needs_a_second_stop(file):
    """The sheets are synthetic, and each has something to ask, at least until the groups are named."""
    given = {"permutations": 0}
    answers = first_with_options(stopped(file, **given).questions)
    group = analyse(file, **with_answers(given, answers)).analysis.dataset.group_column
    if not any("group_from_label" in answer.options for answer in answers):
        given["group"] = group
        answers = first_with_options(foresee(file, given).questions)
        assert analyse(file, **with_answers(given, answers)).n >= 12


def first_with_options(questions):
    return [next(answer for answer in question.answers if answer.options) for question in questions]
