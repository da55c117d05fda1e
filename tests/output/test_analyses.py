"""Several analyses in one project."""

import json
import random
import re
import shutil
import tomllib
import zipfile
from pathlib import Path

import pytest

from addreport import analyse, read_settings
from addreport.cli.commands import main
from addreport.options.settings import Settings, changed, changes_between
from tests.support import EXAMPLES, IRIS, ROOT, article, needs, pdf_text, run, sample, snapshot, typeset

SETTINGS = """
data = "data.csv"
variables = ["x1", "x2", "x3"]
sections = ["summary"]

[analyses.pair]
variables = ["x1", "x2"]
priors = "equal"

[analyses.iris]
data = "iris.csv"
variables = false
figures = "picture"
"""


@pytest.fixture
def project():
    sample().write_csv("data.csv")
    Path("iris.csv").write_text(IRIS.read_text().replace("Species", "Kind"))
    Path("addreport.toml").write_text(SETTINGS)


def eigenvalues(folder):
    return json.loads(Path(folder, "results.json").read_text())["eigenvalues"]


def test_one_preamble_one_bibliography_and_methods_said_once(project):
    assert main(["build"]) == 0
    assert eigenvalues("out/pair") == pytest.approx(analyse("data.csv", variables=["x1", "x2"]).eigenvalues)
    assert eigenvalues("out/iris") == pytest.approx(analyse(IRIS).eigenvalues)
    texts = [Path(folder, "text/methods.tex").read_text() for folder in ("out", "out/pair", "out/iris")]
    for shared in ("castillo1999", "cross-validated", "All calculations"):
        assert [text.count(shared) for text in texts] == [1, 0, 0]
    assert ["equal prior" in text for text in texts] == [False, True, False]
    assert "groups were compared" in texts[0] and "The groups were defined by Kind." in texts[2]
    keys = re.findall(r"@\w+\{(\w+),", Path("out/references.bib").read_text())
    cited = {key for text in texts for key in re.findall(r"\\cite\w*\{(\w+)\}", text)}
    assert len(keys) == len(set(keys)) and cited <= set(keys)
    figures = r"\input{out/figures/scree}\par\input{out/iris/figures/scree}"
    typeset(
        Path(), article(r"\addvalue{variables}/\addvalue[pair]{variables}/\addvalue[iris]{n}\par" + figures)
    )
    assert "3/2/150" in pdf_text("host.pdf")


@needs("make")
def test_only_what_changed_is_rebuilt_and_all_ends_as_from_scratch(project, capsys):
    assert main(["build"]) == 0
    Path("Makefile").write_text("out/results.json:\n\taddreport build\n-include out/report.d\n")
    before = {path: path.stat().st_mtime_ns for path in Path("out/pair").rglob("*") if path.is_file()}
    Path("iris.csv").write_text(Path("iris.csv").read_text().replace("5.1,3.5", "5.9,3.5", 1))
    said = run("make").stdout
    assert said.count("Analysed") == 1 and "Analysed iris.csv" in said and "out/pair is up to date" in said
    assert run("make", "--question").returncode == 0
    assert all(path.stat().st_mtime_ns == date for path, date in before.items())

    Path("addreport.toml").write_text(SETTINGS.partition("[analyses.iris]")[0])
    capsys.readouterr()
    assert main(["build"]) == 0 and "Analysed" not in capsys.readouterr().out
    step_by_step = snapshot(Path("out"))
    shutil.rmtree("out")
    assert main(["build"]) == 0 and snapshot(Path("out")) == step_by_step


def test_flags_hold_for_all_and_paths_start_from_the_settings(project):
    Path("work").mkdir()
    for name in ("addreport.toml", "data.csv", "iris.csv"):
        Path(name).rename(f"work/{name}")
    flags = ["--language", "es", "--out", "here", "--scores", "scores.csv"]
    assert main(["build", "--settings", "work/addreport.toml", *flags]) == 0
    assert "métodos comunes" in Path("here/iris/text/methods.tex").read_text(encoding="utf-8")
    assert len(Path("scores.csv").read_text().splitlines()) == 31


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("[analyses.tables]", "a folder or another analysis has this name"),
        ("[analyses.PAIR]", "a folder or another analysis has this name"),
        ('[analyses."../up"]', "only letters"),
        ('[analyses.more]\nout = "x"', "out follows from the name"),
        (
            '[analyses.more]\ngruop = "x"',
            '[analyses.more]: "gruop" is not an option here. Did you mean "group"?',
        ),
        ('[analyses.more]\ngroup = "absent"', 'Analysis "more": '),
        ("[analyses]\nmore = 1", "write each further analysis as [analyses.NAME]"),
    ],
)
def test_a_fault_names_its_analysis_and_nothing_is_written(project, capsys, table, message):
    Path("addreport.toml").write_text(f"{SETTINGS}\n{table}")
    assert main(["build"]) == 2 and message in capsys.readouterr().err and not Path("out").exists()


def test_the_answer_to_a_question_goes_under_its_analysis(project, capsys):
    shutil.copy(EXAMPLES / "penguins/penguins.csv", ".")
    settings = f'{SETTINGS}\n[analyses.birds]\ndata = "penguins.csv"\nvariables = false\n'
    Path("addreport.toml").write_text(settings)
    assert main(["build"]) == 2
    Path("addreport.toml").write_text(settings + capsys.readouterr().err.partition("[analyses.birds]\n")[2])
    assert main(["build"]) == 0 and eigenvalues("out/birds")


def test_a_second_init_writes_only_what_differs_and_keeps_the_authors_text():
    sample(n=60, r=4).write_csv("data.csv")
    shutil.copy(IRIS, "Íris 2.csv")
    first = ["--class", "IEEEtran", "--language", "pt", "--exclude", "s1", "--group-names", "zone1=Norte"]
    assert main(["init", "data.csv", *first]) == 0
    settings, paper = Path("addreport.toml"), Path("paper.tex")
    paper.write_bytes(b"% ol\xe1\r\n" + paper.read_bytes().replace(b"\n", b"\r\n"))
    old_settings, old_paper = settings.read_text(encoding="utf-8"), paper.read_bytes()
    assert main(["init", "--name", "three", "--where", "zone != zone4"]) == 0
    assert main(["init", "Íris 2.csv"]) == 0
    assert settings.read_text(encoding="utf-8").startswith(old_settings)
    assert tomllib.loads(settings.read_text(encoding="utf-8"))["analyses"]["three"] == {
        "where": ["zone != zone4"]
    }
    iris = read_settings().further("iris-2")
    assert (iris.report["language"], iris.report["font"]) == ("pt", "times")
    assert not {"exclude", "id", "group_names"} & iris.options.keys()
    lines = iter(paper.read_bytes().splitlines(keepends=True))
    assert all(line in lines for line in old_paper.splitlines(keepends=True))
    assert b"\\begin{figure*}[tp]\r\n\\centering\r\n\\input{out/iris-2/figures/" in paper.read_bytes()
    assert main(["build"]) == 0


def test_a_released_project_takes_a_second_analysis(capsys):
    shutil.copytree(ROOT / "tests/stored/init-0.1", ".", dirs_exist_ok=True)
    shutil.copy(EXAMPLES / "penguins/penguins.csv", ".")
    shutil.copy(IRIS, "iris.csv")
    assert main(["init", "iris.csv"]) == 0 and "input iris.tex where it belongs" in capsys.readouterr().out
    paper = Path("paper.tex")
    paper.write_text(paper.read_text().replace(r"\bibliographystyle", r"\input{iris}\bibliographystyle"))
    done = run("make")
    assert done.returncode == 0 and "setosa" in pdf_text("paper.pdf"), done.stdout + done.stderr


def test_a_thesis_goes_from_init_to_a_bundle():
    sample().write_csv("zones.csv")
    sample(1, n=24, p=2, r=2, effect=3).rename({"zone": "species"}).write_csv("birds.csv")
    assert main(["init", "zones.csv", "--class", "thesis", "--title", "The zones"]) == 0
    assert main(["init", "birds.csv", "--title", "The birds"]) == 0
    done = run("make", "bundle")
    assert done.returncode == 0 and "nowhere" not in done.stdout and "twice" not in done.stdout, done.stderr
    thesis, supplement = pdf_text("paper.pdf"), pdf_text("supplement.pdf")
    assert "Chapter1Thezones" in thesis and "Chapter2Thebirds" in thesis and "?" not in thesis + supplement
    assert thesis.count("Allcalculations") == supplement.count("Allcalculations") == 1
    assert "Repeated entry" not in Path("paper.blg").read_text()
    with zipfile.ZipFile("submission.zip") as archive:
        assert sorted(archive.namelist()) == ["Fig1.pdf", "Fig2.pdf", "paper.tex", "supplement.tex"]
        archive.extractall("received")
    for name, text in (("paper", thesis), ("supplement", supplement)):
        source = Path(f"received/{name}.tex").read_text()
        for _ in range(2):
            typeset(Path("received"), source, name=name)
        assert pdf_text(f"received/{name}.pdf") == text and not re.search("addvalue|newlabel", source)


def test_the_changes_between_two_analyses_give_the_second_from_the_first():
    choices = {
        "group": ["a", "b"],
        "pool": [{"P": ["A", "B"]}],
        "group_order": [["C"], ["A"]],
        "unknown": [["U"]],
        "priors": ["equal", {"A": 1, "B": 2}],
        "cluster": ["tank"],
        "block": ["field"],
        "independent": [True],
        "transform": ["log"],
    }
    pick = random.Random(0)

    def some_settings():
        chosen = {key: pick.choice(values) for key, values in choices.items() if pick.random() < 0.5}
        return Settings.of({"data": "data.csv", **chosen})

    for _ in range(300):
        first, second = some_settings(), some_settings()
        assert changed(first.checked(), changes_between(first, second, unsaid=())) == second.checked()
