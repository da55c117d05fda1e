"""A question is data, one stands for each kind of problem, and each of its answers settles it."""

import pickle
import shlex

import numpy as np
import pytest

from addreport import InputError, analyse
from addreport.cli import flags
from addreport.common.questions import give, with_answers
from addreport.options import DataOptions, declarations
from addreport.options.as_flags import typed_options
from tests.tidy.sheets import ROWS, ZONES, X, asked, column, offered, tidied, with_column, with_groups, write

REALS = X[::-1, 0]


def with_words(name, words, rows=ROWS):
    return with_column(name, [*words, *REALS[len(words) :]], rows)


def with_fifty(cells):
    rows = ROWS
    for j in range(50):
        rows = with_column(f"m{j}", cells(j), rows)
    return rows


SHEETS = {
    "stray words": with_words("m", ["lost", "dead", "broken"]),
    "words for limits": with_words("m", ["ND", "lost"]),
    "misspelt numbers": with_words("m", ["4.5?", "lost"]),
    "brackets": with_words("m", ["(4.4)", "(3.1)"]),
    "missing code": with_words("m", [-999]),
    "decimal mark": with_column("m", [f"1,{i * i + 101}" for i in range(24)], [row[:2] for row in ROWS]),
    "years": with_column("harvest", np.resize([2019, 2021, 2020, 2021, 2021], 24)),
    "almost empty": with_column("m", [7.5, *[""] * 23]),
    "uncertainty": with_column("c_sd", REALS / 9),
    "two groupings": with_column("sex", ["F", "M"] * 12),
    "case": with_groups(["AA", "Aa", "aa"] * 8),
    "no group": with_groups([*ZONES[:21], *["unassigned"] * 3]),
    "misspelt groups": with_groups(["nortth", *ZONES[1:15], "soutth", *ZONES[16:]]),
    "summary": [*ROWS, ["Mean", "", 1.5, 2.5, 3.5]],
    "copy": [*ROWS, ROWS[3]],
    "fifty with words": with_fifty(lambda j: ["lost" if j % 2 else "dead", *REALS[1:] + j]),
    "fifty with codes": with_fifty(lambda j: [-999, *REALS[1:] + j]),
    "fifty almost empty": with_fifty(lambda j: [j + 0.5, *[""] * 23]),
}


@pytest.mark.parametrize("name", SHEETS)
def test_one_problem_is_one_question_which_any_answer_settles(name):
    (question,) = asked(SHEETS[name])
    answers = [answer for answer in question.answers if answer.options]
    assert answers and all(bool(answer.options) != bool(answer.action) for answer in question.answers)
    for answer in answers:
        assert tidied(SHEETS[name], **answer.options).rows >= 24
        words = shlex.split(typed_options(answer.options))
        assert flags.parse("build", words, declarations(DataOptions), "[DATA...]") == answer.options


def test_the_likeliest_answers_to_one_stop_are_enough():
    rows = with_column("k", ["lost", 999, *X[:22, 1]], with_words("m", ["dead", "(4.4)"], SHEETS["no group"]))
    given = {"missing": ["n.r."], "group": "zone"}
    with pytest.raises(InputError) as raised:
        analyse(write(rows), **given)
    questions = pickle.loads(pickle.dumps(raised.value)).questions
    options = with_answers(given, [question.answers[0] for question in questions])
    assert (len(questions), options["missing"]) == (4, ["n.r.", "dead", "lost", "999"])
    assert analyse("data.csv", **options).n == 19


def test_a_plain_fault_has_no_questions():
    assert asked(ROWS, group="zome") == ()


def test_a_list_adds_to_the_options_and_anything_else_replaces():
    answers = [give(drop=["b"], group="zone"), give(drop=["a", "c"])]
    assert with_answers({"drop": "a", "group": "x"}, answers) == {"drop": ["a", "b", "c"], "group": "zone"}


def test_the_likeliest_groups_come_first():
    rows = with_column("Sex", ["F"] * 12 + ["M"] * 12, with_column("flag", ["x", "y"] * 12))
    rows = [row[::-1] for row in rows]
    assert offered(rows) == [[{"group": "zone"}, {"group": "flag"}, {"group": "Sex"}]]


def test_wells_and_files_are_less_likely_groups_than_the_zones_that_they_lie_in():
    wells = [f"{zone}{i // 2 % 4}" for i, zone in enumerate(ZONES)]
    rows = [[row[-1], *row[1:-1]] for row in with_column("pozo", wells)]
    with pytest.raises(InputError) as raised:
        analyse([write(rows, "2023.csv"), write(rows, "2024.csv")])
    assert [answer.options["group"] for answer in raised.value.questions[0].answers] == [
        "zone",
        "file",
        "pozo",
    ]


@pytest.mark.parametrize("limits", [2, 20])
def test_a_limit_may_be_typed_with_the_other_decimal_mark(limits):
    table = tidied(with_words("m", ["<0,5"] * limits))
    np.testing.assert_array_equal(column(table, "m"), [*[0.5] * limits, *REALS[limits:]])


def test_groups_may_be_offered_from_the_labels():
    rows = [["id", *ROWS[0][2:]], *([f"{row[1]}_{i}", *row[2:]] for i, row in enumerate(ROWS[1:]))]
    assert tidied(rows, **offered(rows)[0][0]).groups.names() == ["north", "south", "west"]


@pytest.mark.parametrize("millions", [1, 12, 13, 23])
def test_grouped_millions_prove_the_thousands_beside_them(millions):
    numbers = [4_236_376 + i * i if i < millions else 424_222 + i * i for i in range(23)]
    table = tidied(with_column("m", [*(f"{number:,}" for number in numbers), ""]))
    np.testing.assert_array_equal(column(table, "m"), [*numbers, np.nan])
