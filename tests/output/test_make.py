import os
import shutil
from pathlib import Path, PureWindowsPath

import pytest

from addreport import analyse, write_report
from addreport.output.make import dependency_file
from tests.support import EXAMPLES, IRIS, needs, pdf_text, run


def make(*arguments):
    done = run("make", *arguments)
    assert done.returncode == 0, done.stdout + done.stderr


def is_up_to_date(*arguments):
    status = run("make", "--question", *arguments).returncode
    assert status in (0, 1)
    return status == 0


def test_an_edited_cell_reaches_the_papers_pdf():
    for name in ("Makefile", "paper.tex", "addreport.toml", "penguins.csv"):
        shutil.copy(EXAMPLES / "paper" / name, name)

    def power():
        return f"powerofλ={analyse('penguins.csv', 'species', drop=['year']).eigenvalues[0]:.3f}"

    make("-j4")
    before = power()
    assert before in pdf_text("paper.pdf") and is_up_to_date()
    data = Path("penguins.csv")
    data.write_text(data.read_text().replace("39.1,18.7,181", "39.1,11.7,251", 1))
    make("-j4")
    assert before != power() and power() in pdf_text("paper.pdf") and is_up_to_date()
    assert "Overfull" not in Path("paper.log").read_text(errors="replace")


@pytest.mark.parametrize(
    "name",
    [
        "a b.csv",
        "a#$(x).csv",
        "50%:;=.csv",
        "a[1]*?.csv",
        "a|b&'c\".csv",
        "año (2).csv",
        "a\\ b.csv",
        "~a.csv",
    ],
)
@needs("make")
def test_awkward_names_are_dependencies(name):
    if os.name == "nt" and set(name) & set(':*?|"\\'):
        pytest.skip("Windows allows no such name")
    shutil.copy(IRIS, name)
    write_report(analyse(name), sections=["summary"])
    Path("Makefile").write_text("out/results.json:\n\ttouch $@\ninclude out/report.d\n")
    assert is_up_to_date()
    os.utime(name, (0, Path("out/results.json").stat().st_mtime + 0.001))
    assert not is_up_to_date()


def test_a_windows_drive_keeps_its_bare_colon():
    text = dependency_file([PureWindowsPath("out/results.json")], [PureWindowsPath(r"C:\my data\a.csv")])
    assert text.decode().splitlines()[-2:] == [r"  C:/my\ data/a.csv", r"C:/my\ data/a.csv:"]


@needs("make")
def test_a_build_renews_only_what_changed_and_what_make_goes_by():
    shutil.copy(IRIS, "iris.csv")
    result = analyse("iris.csv")
    written = write_report(result, sections=["summary"])
    for path in written:
        os.utime(path, (0, 0))
    assert write_report(result, sections=["summary"], colours={"setosa": "123456"}) == written
    renewed = {path.relative_to("out").as_posix() for path in written if path.stat().st_mtime}
    assert {"figures/plane-1-2.tex", "results.json", "preamble.tex", "values.tex", "report.tex"} <= renewed
    assert not any(name.startswith(("tables/", "text/", "figures/scree")) for name in renewed)
    Path("Makefile").write_text("out/results.json out/values.tex:\n\ttouch $@\ninclude out/report.d\n")
    assert is_up_to_date("out/results.json", "out/values.tex")
    # What was left alone is still known for addreport's.
    write_report(result, sections=["summary"], digits=5)
    assert "0.96987" in Path("out/tables/eigenvalues.tex").read_text()
