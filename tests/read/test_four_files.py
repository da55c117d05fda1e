import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from addreport import InputError, analyse
from addreport.cli.commands import main
from tests.support import EXAMPLES


@pytest.fixture(autouse=True)
def files(in_a_scratch_folder):
    for ending in ("TXT", "ETI", "ETV", "CUA"):
        content = (EXAMPLES / f"rivers/SYNTHETIC.{ending}").read_text()
        Path("Study.TXT" if ending == "TXT" else f"study.{ending.lower()}").write_text(
            content + "\x1a", newline="\r\n"
        )


def test_the_four_files_are_found_in_any_case():
    result = analyse("Study.TXT")
    expected = analyse(np.loadtxt(EXAMPLES / "rivers/SYNTHETIC.TXT", skiprows=1), [1, 2, 3, 4] * 10)
    assert_allclose(result.individual_coordinates, expected.individual_coordinates)
    assert (result.labels[0], result.variables[0], result.groups) == ("Adr", "NO3", ("1", "2", "3", "4"))


@pytest.mark.parametrize(
    ("name", "line", "content", "place"),
    [
        ("Study.TXT", 1, "41 8", "Study.TXT, line 42, column 1"),
        ("Study.TXT", 1, "40", "Study.TXT, line 1, column 1"),
        ("Study.TXT", 5, "1 2 3", "Study.TXT, line 5, column 4"),
        ("Study.TXT", 5, "1 2 x 4 5 6 7 8", 'Study.TXT, line 5, column "DO"'),
        ("Study.TXT", 2, "a b c d e f g h", 'Study.TXT, line 2, column "NO3"'),
        ("study.eti", 1, "39", "study.eti, line 1, column 1"),
        ("study.etv", 3, "", "study.etv, line 10, column 1"),
        ("study.cua", 7, "5", "study.cua, line 7, column 1"),
        ("study.cua", 1, "5", "study.cua, line 1, column 1"),
    ],
)
def test_a_fault_is_placed_and_nothing_is_written(name, line, content, place, capsys):
    lines = Path(name).read_text().splitlines()
    lines[line - 1] = content
    Path(name).write_text("\n".join(lines))
    assert main(["build", "Study.TXT"]) == 2
    assert place in capsys.readouterr().err
    assert not Path("out").exists()


def test_a_missing_companion_is_named():
    Path("study.cua").unlink()
    with pytest.raises(InputError, match=re.escape("Study.CUA is missing")):
        analyse("Study.TXT")
