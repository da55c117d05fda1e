"""The command's shortcuts change nothing that it writes or says."""

from addreport import analyse, write_report
from tests.support import COMMAND, run, sample, snapshot


def test_the_command_writes_what_the_library_does(tmp_path):
    sample(n=400, p=6, r=5).write_csv("data.csv")
    done = run(COMMAND, "build", "data.csv", "--out", "command")
    assert done.returncode == 0, done.stderr
    write_report(analyse("data.csv"), "library")
    by_command, by_library = snapshot(tmp_path / "command"), snapshot(tmp_path / "library")
    assert by_command.keys() == by_library.keys()
    documents = [
        name for name in by_command if name.suffix == ".tex" and name.stem not in ("values", "preamble")
    ]
    assert len(documents) > 30
    assert [name for name in documents if by_command[name] != by_library[name]] == []


def test_a_label_in_the_report_decides_its_engine(tmp_path):
    frame = sample(n=90)
    frame.with_columns(frame["site"].replace("s2", "水")).write_csv("data.csv")
    assert run(COMMAND, "build", "data.csv").returncode == 0
    report = (tmp_path / "out/report.tex").read_text(encoding="utf-8")
    assert "水" in report and report.startswith("% !TeX program = xelatex")


def test_a_label_that_only_the_fragments_hold_leaves_the_reports_engine_alone(tmp_path):
    frame = sample()
    frame.with_columns(frame["site"].replace("s1", "水")).write_csv("data.csv")
    assert run(COMMAND, "build", "data.csv", "--sections", "summary", "--label", "none").returncode == 0
    assert "水" in (tmp_path / "out/tables/individuals.tex").read_text(encoding="utf-8")
    assert (tmp_path / "out/report.tex").read_text(encoding="utf-8").startswith("% !TeX program = pdflatex")
