"""Each decision as the terminal and the appendix word it."""

from typing import get_args

import pytest

from addreport.cli.commands import main
from addreport.document.convention import CONVENTIONS
from addreport.document.inline import plain, text
from addreport.read.numbering import Numbering
from addreport.report.language import Language
from addreport.report.notices import notice
from addreport.tidy import Decision, Reason
from tests.tidy.sheets import ROWS, X, with_column, write


def said(decision, *language, group=(), **more):
    say = Language(*language or ["en"], group=group)
    return plain(notice(say, decision, Numbering("line"), **more), say.notation).replace("\u00a0", " ")


@pytest.mark.parametrize("code", ["en", "es", "pt", "fr"])
@pytest.mark.parametrize("names", [("Zq",), ("Zq", "Zr")])
def test_every_reason_has_a_sentence_that_names_its_subject(code, names):
    for reason in (reason for reasons in get_args(Reason) for reason in get_args(reasons)):
        sentence = said(Decision(reason, names, len(names), (7, 9)[: len(names)], ("depth",)), code)
        assert sentence[0].isupper() and sentence.endswith(".") and "|" not in sentence
        assert names[-1] in sentence or reason == "headless"


def test_groups_agree_with_the_authors_noun_and_are_not_renamed_as_columns():
    emptied = Decision("emptied", ("Oak",), 1)
    sentence = said(emptied, "fr", CONVENTIONS["plain"], group=["espèce"], shown=lambda _: text("?"))
    assert sentence == "L’espèce Oak est écartée car aucune de ses lignes n’est utilisable."


def test_the_terminal_says_how_to_undo(capsys):
    rows = with_column("Sampling year", [2019 + i * i % 5 for i in range(24)])
    assert main(["build", write([*rows, ["Mean", "", *X.mean(0).round(2), ""]])]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[2:4] == [
        "The column Sampling year holds years, dates or times and is not analysed. "
        'To undo: --keep "Sampling year"',
        "One row that summarises others is left out (line 26 [Mean]). To undo: --keep-rows 26",
    ]
    assert main(["build", write([["remark", *ROWS[0][1:]], *ROWS[1:]])]) == 0
    assert "The column remark labels the individuals. To undo: --id COLUMN" in capsys.readouterr().out
