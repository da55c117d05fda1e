"""The manual's commands and code run as printed."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import polars as pl
import pytest

import addreport
from tests.support import EXAMPLES, ROOT, pdf_text, run, sample, typeset

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), EXAMPLES / "README.md"]


def blocks(language, pages=PAGES):
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


COMMANDS = [
    line.removeprefix(".venv/bin/")
    for block in blocks("sh")
    for line in block.splitlines()
    if re.match(r"(\.venv/bin/)?addreport ", line)
]


@pytest.fixture
def examples():
    shutil.copytree(EXAMPLES, "examples", ignore=shutil.ignore_patterns("out"))
    shutil.copy(EXAMPLES / "penguins/penguins.csv", ".")


@pytest.mark.parametrize("command", COMMANDS)
def test_commands(command, examples):
    done = run(*shlex.split(command))
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: str(len(code)))
def test_python(code, examples):
    # A terminal takes any character, but on Windows a pipe does not.
    done = run(sys.executable, "-c", code, env={"PYTHONIOENCODING": "utf-8"}, encoding="utf-8")
    assert re.search(r"0\.9\d{3}", done.stdout) and Path("out/report.tex").exists(), done.stderr


def test_the_settings_template_and_fragments_of_the_papers_page():
    page = [ROOT / "docs/papers.md"]
    (settings,), (fragments, template) = blocks("toml", page), blocks("latex", page)
    table = sample().rename({"x1": "no3", "x2": "d13C", "zone": "Site", "site": "Sample"})
    table.with_columns(pl.col("Site").replace({"zone1": "lower", "zone2": "upper"})).to_pandas().to_excel(
        "samples.xlsx", index=False
    )
    Path("addreport.toml").write_text(settings, encoding="utf-8")
    Path("own").mkdir()
    Path("own/report.tex.j2").write_text(template)
    assert run("addreport", "build", "--templates", "own", "--pdf").returncode == 0
    assert all(words in pdf_text("out/report.pdf") for words in ("Cuencaalta", "δ13C", "fieldcrew"))
    preamble, _, body = fragments.partition("\n")
    typeset(Path(), rf"\documentclass{{article}}{preamble}" + f"\n\\begin{{document}}{body}\\end{{document}}")
    assert "Valorespropios" in pdf_text("host.pdf")


def test_the_worked_example_goes_from_the_sheet_to_a_bundle():
    page = [ROOT / "docs/example.md"]
    shutil.copy(EXAMPLES / "laboratory/SYNTHETIC.xlsx", ".")
    refused, answered, start, submit = (
        block.replace("\\\n", "").splitlines() for block in blocks("console", page)
    )
    assert run("sh", "-c", refused[0].removeprefix("$ ")).stderr.splitlines() == refused[1:]
    for line in [*answered, *start, *submit]:
        if line == submit[0]:
            with Path("addreport.toml").open("a") as settings:
                settings.write(*blocks("toml", page))
        done = run("sh", "-c", line.removeprefix("$ "))
        assert done.returncode == 0, done.stdout + done.stderr
        if line in answered:
            assert (
                "Variables (6)" in done.stdout and "nine rows" in done.stdout and "replicates" in done.stdout
            )
    assert "conclusions" in pdf_text("paper.pdf")
    assert all(
        Path(name).exists() for name in ("submission.zip", "out/report.docx", "out/tables/robustness.tex")
    )


def test_what_derives_from_the_code_is_current():
    made = runpy.run_path(ROOT / "docs/make_reference.py")
    for path, maker in made["MAKERS"].items():
        root = Path(addreport.__file__).parents[1] if path.startswith("addreport/") else ROOT
        assert (root / path).read_text(encoding="utf-8") == maker(), "run make reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
