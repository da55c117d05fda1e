"""The command's shortcuts change nothing that it writes or says."""

import sys

import pytest

from addreport import analyse, write_report
from tests.support import COMMAND, run, sample, snapshot

# The first process waits until the second has taken the first job.
SHARED = """
import os
from addreport.common import forking

original, (taken, tell) = os.getpid(), os.pipe()

def job():
    os.write(tell, b".")
    {then}
    return os.getpid() == original

forking._may_fork.set(True)
print(*forking.share_out([job, lambda: "next"], first=lambda: os.read(taken, 1)))
"""


@pytest.mark.parametrize("outline", ["ellipse", "hull"])
def test_the_command_writes_what_the_library_does(tmp_path, outline):
    sample(n=400, p=6, r=5).write_csv("data.csv")
    done = run(COMMAND, "build", "data.csv", "--outline", outline, "--out", "command")
    assert done.returncode == 0, done.stderr
    write_report(analyse("data.csv"), "library", outline=outline)
    by_command, by_library = snapshot(tmp_path / "command"), snapshot(tmp_path / "library")
    assert by_command.keys() == by_library.keys()
    documents = [
        name for name in by_command if name.suffix == ".tex" and name.stem not in ("values", "preamble")
    ]
    assert len(documents) > 30
    assert [name for name in documents if by_command[name] != by_library[name]] == []


def test_a_font_decides_the_engine_whichever_process_meets_it(tmp_path):
    for rare in ("s1", "s2"):
        frame = sample(n=90)
        frame.with_columns(frame["site"].replace(rare, "水")).write_csv("data.csv")
        assert run(COMMAND, "build", "data.csv", "--out", rare).returncode == 0
        report = (tmp_path / rare / "report.tex").read_text(encoding="utf-8")
        assert "水" in report and report.startswith("% !TeX program = xelatex")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")
@pytest.mark.parametrize(
    ("then", "printed"),
    [("pass", "False next\n"), ("if os.getpid() != original: os.kill(os.getpid(), 9)", "True next\n")],
)
def test_what_the_second_process_does_not_deliver_is_made_by_the_first(then, printed):
    assert run(sys.executable, "-c", SHARED.format(then=then)).stdout == printed


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")
def test_an_error_in_the_second_process_is_raised_once():
    done = run(sys.executable, "-c", SHARED.format(then="raise KeyError('lost')"))
    assert done.returncode == 1 and done.stderr.count("KeyError: 'lost'") == 1


def test_the_rest_of_scipy_loads_only_when_it_is_asked_for():
    script = """
import sys
from addreport.cli.process import load_bare_distributions
load_bare_distributions()
import addreport.api
from scipy import special
print(special.ndtr(0), "scipy.special._basic" in sys.modules)
print(special.comb(5, 2), "scipy.special._basic" in sys.modules)
"""
    assert run(sys.executable, "-c", script).stdout == "0.5 False\n10.0 True\n"


def test_a_label_that_only_the_fragments_hold_leaves_the_reports_engine_alone(tmp_path):
    frame = sample()
    frame.with_columns(frame["site"].replace("s1", "水")).write_csv("data.csv")
    assert run(COMMAND, "build", "data.csv", "--sections", "summary", "--label", "none").returncode == 0
    assert "水" in (tmp_path / "out/tables/individuals.tex").read_text(encoding="utf-8")
    assert (tmp_path / "out/report.tex").read_text(encoding="utf-8").startswith("% !TeX program = pdflatex")
