"""What differs on Windows. The tests that only Windows can fail run everywhere all the same."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from addreport import InputError, read_settings
from addreport.cli.commands import main
from addreport.output.folder import MANIFEST, OutputFolder
from tests.support import IRIS

on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows behaves so")


def test_init_saves_paths_that_work_on_any_system(monkeypatch):
    shutil.copy(IRIS, "datos.csv")
    Path("paper").mkdir()
    monkeypatch.chdir("paper")
    assert main(["init", str(Path("../datos.csv")), "--out", str(Path("res/lda"))]) == 0
    saved = tomllib.loads(Path("addreport.toml").read_text(encoding="utf-8"))
    assert (saved["data"], saved["out"]) == ("../datos.csv", "res/lda")


@on_windows
def test_a_file_that_is_dragged_in_moves_with_the_project():
    shutil.copy(IRIS, "datos.csv")
    assert main(["init", str(Path("datos.csv").absolute())]) == 0
    assert 'data = "datos.csv"' in Path("addreport.toml").read_text(encoding="utf-8")


def test_settings_that_were_written_on_windows_build():
    Path("raw").mkdir()
    shutil.copy(IRIS, "raw/datos.csv")
    Path("addreport.toml").write_text("data = \"raw\\\\datos.csv\"\nout = 'res\\lda'\n")
    assert main(["build", "--sections", "summary"]) == 0 and Path("res/lda/results.json").exists()


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        (r'data = "C:\Users\ana\datos.csv"', 'write / for it: data = "C:/Users/ana/datos.csv"'),
        (r'data = "..\new\table.csv"', 'Write "../new/table.csv".'),
        (r'out = "res\tables"', 'Write "res/tables".'),
        (r'title = { latex = "$\delta$" }', "Put LaTeX between single quotes."),
    ],
)
def test_a_backslash_between_double_quotes_gets_its_remedy(line, remedy):
    Path("addreport.toml").write_text(f"# Settings\n{line}\n")
    with pytest.raises(InputError) as raised:
        read_settings()
    assert "a backslash changes" in str(raised.value) and str(raised.value).endswith(remedy)


def test_a_closed_pipe_gives_no_complaint():
    command = [sys.executable, "-m", "addreport", "build", "--help"]
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@on_windows
def test_a_file_that_is_open_leaves_no_staging_folder():
    OutputFolder(Path("out")).replace({"a": b"old", "report.pdf": b"old"})
    with Path("out/report.pdf").open("rb"), pytest.raises(InputError, match="close it"):
        OutputFolder(Path("out")).replace({"a": b"new", "report.pdf": b"new"})
    assert {path.name for path in Path("out").iterdir()} == {MANIFEST, "a", "report.pdf"}
    assert Path("out/a").read_bytes() == b"old"
