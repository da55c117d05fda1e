"""addreport paper gives the pages of TeX alone, with less work."""

import shutil
import sys
from pathlib import Path

import pytest

from addreport import analyse, write_report
from addreport.cli.commands import main
from tests.support import looks_as_tex_alone_sets_it, pdf_text, run, sample, snapshot

FIGURE = Path("out/figures/plane-1-2.tex")
PAPER = r"""\documentclass{article}
\usepackage{hyperref}
\input{out/preamble}
\pgfplotsset{compat=1.16}
% preamble
\begin{document}
\section{Start}\label{start}
A sentence \cite{castillo1999}.
% body

\input{out/figures/plane-1-2}

\bibliographystyle{plain}
\bibliography{out/references}
\end{document}
"""


@pytest.fixture(scope="module")
def compiled_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    write_report(analyse(sample()), folder / "out", sections=["summary"])
    (folder / "paper.tex").write_text(PAPER)
    assert run("addreport", "paper", cwd=folder).returncode == 0
    return folder


@pytest.fixture
def paper(compiled_once):
    shutil.copytree(compiled_once, ".", dirs_exist_ok=True)


@pytest.fixture
def update(capsys):
    def updated(*arguments):
        assert main(["paper", *arguments]) == 0, capsys.readouterr().err
        return capsys.readouterr().out

    return updated


def edit(old, new, file="paper.tex"):
    text = Path(file).read_text()
    assert old in text
    Path(file).write_text(text.replace(old, new, 1))


def loaded_pgfplots():
    return "pgfplots.code.tex" in Path("paper.log").read_text(errors="replace")


def test_a_sentence_takes_one_pass_and_draws_nothing(paper, update):
    before = {path: path.stat().st_mtime_ns for path in Path().glob("paper.*")}
    assert update() == "paper.pdf is up to date.\n"
    edit("A sentence", "Another sentence")
    assert update() == "Wrote paper.pdf, in 1 pass of TeX.\n" and not loaded_pgfplots()
    assert "Anothersentence[1]" in pdf_text("paper.pdf") and looks_as_tex_alone_sets_it()
    assert all(Path(name).stat().st_mtime_ns == before[Path(name)] for name in ("paper.aux", "paper.bbl"))


def test_references_get_the_passes_that_they_need(paper, update):
    edit("% body", r"Also \cite{holm1979} and \ref{end}.\section{End}\label{end}")
    assert "3 passes" in update() and "Also[2]and2." in pdf_text("paper.pdf")
    edit("Holm", "Holmes", "out/references.bib")
    assert "2 passes" in update() and "Holmes" in pdf_text("paper.pdf")
    edit(r"\ref{end}", r"\ref{nowhere}")
    assert 'References that lead nowhere: "nowhere"' in update()


SECOND_LISTS = {
    "multibib": (
        r"\usepackage{multibib}\newcites{more}{Further}",
        r"\citemore{holm1979}\bibliographystylemore{plain}\bibliographymore{out/references}",
    ),
    "bibunits": (
        r"\usepackage{bibunits}",
        r"\begin{bibunit}[plain]\cite{holm1979}\putbib[out/references]\end{bibunit}",
    ),
}


@pytest.mark.parametrize(("preamble", "body"), SECOND_LISTS.values(), ids=SECOND_LISTS)
def test_a_second_list_of_references_is_made_and_kept_up(paper, update, preamble, body):
    edit("% preamble", preamble)
    edit("% body", body)
    assert "nowhere" not in update() and "Holm" in pdf_text("paper.pdf")
    edit("A sentence", "One sentence")
    assert "1 pass" in update()
    edit("Holm", "Holmes", "out/references.bib")
    update()
    assert "Holmes" in pdf_text("paper.pdf")


def test_an_index_and_a_nomenclature_follow_the_text(paper, update):
    edit("% preamble", r"\usepackage{makeidx,nomencl}\makeindex\makenomenclature")
    edit("% body", r"Text\index{heron}\nomenclature{W}{withinness}\printnomenclature\printindex")
    update()
    assert "heron,1" in pdf_text("paper.pdf") and "withinness" in pdf_text("paper.pdf")
    edit("heron", "egret")
    update()
    assert "egret,1" in pdf_text("paper.pdf") and "heron" not in pdf_text("paper.pdf")
    edit("A sentence", "One sentence")
    assert "1 pass" in update()


TINT = r"\tikzset{addreport/.style={every node/.append style={text=%s}}}"
PAINT = r"\newcommand\paint[1]{" + TINT % "#1" + "}"


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ([], ("zone1", "north", FIGURE)),
        ([], ("% body", r"\setlength\linewidth{200pt}")),
        ([], ("% preamble", TINT % "red")),
        ([], ("% body", TINT % "red")),
        ([("% preamble", PAINT), ("% body", r"\paint{red}")], ("{red}", "{blue}")),
        ([("zone1", r"\place", FIGURE), ("% body", r"\newcommand\place{north}")], ("north", "south")),
        ([("zone1", r"\ref{start}", FIGURE)], (r"\section{Start}", r"\section{Before}\section{Start}")),
        ([("zone1", r"\addvalue{n}", FIGURE)], ("{n}{30}", "{n}{77}", "out/preamble.tex")),
        ([("zone1", r"\input{word}", FIGURE)], ("north", "south", "word.tex")),
        ([("% preamble", r"\input{style}")], ("red", "blue", "style.tex")),
        ([], ("% body", r"\color{red}")),
        ([], ("% body", r"\foreach\k in{1,2}{Item \k. }")),
    ],
    ids=["source", "width", "preamble", "body", "inner", "macro", "label", "value", "input", "style",
         "colour", "loop"],
)  # fmt: skip
def test_no_picture_outlives_what_it_was_drawn_from(paper, update, first, then):
    Path("word.tex").write_text("north")
    Path("style.tex").write_text(TINT % "red")
    for change in first:
        edit(*change)
    update()
    edit(*then)
    assert "Wrote" in update() and looks_as_tex_alone_sets_it()


@pytest.mark.parametrize("engine", ["xelatex", "lualatex"])
def test_other_engines_show_their_pictures(paper, update, engine):
    update("--engine", engine)
    edit("A sentence", "Another sentence")
    assert "1 pass" in update() and not loaded_pgfplots() and looks_as_tex_alone_sets_it(engine)


def test_an_error_names_its_line_and_leaves_the_last_pdf(paper, update, capsys):
    Path("part.tex").write_text("Fine.\nNot \\fine.\n")
    edit("% body", r"\input{part}")
    before = snapshot(Path())
    assert main(["paper"]) == 1
    assert capsys.readouterr().err.splitlines() == [
        "addreport: pdflatex failed in part.tex, line 2: Undefined control sequence.",
        r"l.2 Not \fine",
        "The log is paper.log",
    ]
    assert {path.name for path, content in snapshot(Path()).items() if before.get(path) != content} == {
        "paper.log"
    }
    edit(r"\fine", "bad", "part.tex")
    assert "1 pass" in update() and "Notbad" in pdf_text("paper.pdf")


def test_notes_that_no_longer_suit_the_preamble_are_made_afresh(paper, update):
    edit("% preamble", r"\usepackage{biblatex}\addbibresource{out/references.bib}")
    edit("\\bibliographystyle{plain}\n\\bibliography{out/references}", r"\printbibliography")
    assert "nowhere" not in update() and "Asentence[1]." in pdf_text("paper.pdf")
    Path("paper.tex").write_text(PAPER)
    assert "nowhere" not in update() and "Asentence[1]." in pdf_text("paper.pdf")


def test_a_missing_paper_is_refused(capsys):
    assert main(["paper", "thesis"]) == 2
    assert "thesis.tex does not exist" in capsys.readouterr().err and not list(Path().iterdir())


@pytest.mark.parametrize("preamble", ["out/preamble", "./out/preamble"])
def test_new_data_reach_the_figure_in_one_pass(update, preamble):
    sample().write_csv("data.csv")
    Path("addreport.toml").write_text('data = "data.csv"')
    Path("paper.tex").write_text(PAPER.replace("out/preamble", preamble))
    update()
    sample(1).write_csv("data.csv")
    assert "1 pass" in update() and looks_as_tex_alone_sets_it()
    edit("A sentence", "Another sentence")
    assert "1 pass" in update() and not loaded_pgfplots() and looks_as_tex_alone_sets_it()
    before = Path("paper.pdf").read_bytes()
    Path("data.csv").write_text("No table")
    assert main(["paper"]) == 2 and Path("paper.pdf").read_bytes() == before


def test_the_analysis_runs_only_when_its_sources_change(update):
    Path("my work").mkdir()
    sample().write_csv("my work/data.csv")
    Path("my work/own").mkdir()
    Path("my work/addreport.toml").write_text('data = "data.csv"\ntemplates = "own"\n')
    Path("my work/the paper.tex").write_text(PAPER.replace("% body", r"Of \addvalue{n}."))
    assert "Analysed" in update("my work/the paper")
    Path("my work/data.csv").touch()
    edit("A sentence", "Another", "my work/the paper.tex")
    script = "import sys; from addreport.cli.commands import main; main(sys.argv[1:]); print(*sys.modules)"
    said = run(sys.executable, "-c", script, "paper", "my work/the paper").stdout
    assert "1 pass" in said and not {"numpy", "polars", "jinja2"} & set(said.split())
    for change in (
        lambda: sample(n=33).write_csv("my work/data.csv"),
        lambda: edit("templates", "digits = 2\ntemplates", "my work/addreport.toml"),
        lambda: Path("my work/own/text.tex.j2").write_text("Mine"),
        lambda: Path("my work/out/tables/eigenvalues.tex").unlink(),
    ):
        change()
        assert "Analysed" in update("my work/the paper")
    assert "Of33." in pdf_text("my work/the paper.pdf") and "Analysed" not in update("my work/the paper")
