"""Fragments inside other people's documents."""

import re
from functools import cache
from pathlib import Path

import polars as pl
import pytest

from addreport import analyse, write_report
from tests.render.pages import complaints, document_of, missing_cells
from tests.support import article, pdf_text, sample, typeset

CLASSES = [
    "{article}",
    "[twocolumn]{article}",
    "{IEEEtran}",
    "[5p]{elsarticle}",
    "[sigconf,nonacm]{acmart}",
    "[reprint]{revtex4-2}",
    "{llncs}",
    "{amsart}",
    "{scrartcl}",
    "[man,floatsintext]{apa7}",
    "{beamer}",
]
BABEL = {"en": "english", "es": "spanish", "pt": "portuguese", "fr": "french"}
# Every class meets Spanish or French, whose babel changes the most, and every language meets every engine.
MATRIX = [
    *((document_class, ["es", "fr"][i % 2], "pdflatex") for i, document_class in enumerate(CLASSES)),
    ("{beamer}", "fr", "xelatex"),
    ("[5p]{elsarticle}", "es", "xelatex"),
    ("{IEEEtran}", "en", "xelatex"),
    ("{llncs}", "pt", "xelatex"),
    ("{scrartcl}", "fr", "lualatex"),
    ("[twocolumn]{article}", "es", "lualatex"),
    ("{amsart}", "en", "lualatex"),
    ("{article}", "pt", "lualatex"),
    ("[preprint]{revtex4-2}", "pt", "pdflatex"),
    ("[jou]{apa7}", "en", "pdflatex"),
]
STATE = (
    r"\typeout{STATE \the\catcode58,\the\catcode34,\the\mathcode46,\the\relpenalty,"
    r"\meaning\%,\the\font,\the\tabcolsep,\the\unitlength,\meaning\textbf,\meaning\tabular}"
)


@cache
def study():
    return analyse(sample(3, 56, 4, 4).with_columns(site=pl.Series([f'r{i}:"<{i}>"' for i in range(56)])))


@pytest.mark.parametrize(("document_class", "language", "engine"), MATRIX)
def test_fragments_compile_whole_and_leave_the_host_alone(document_class, language, engine):
    figures = "picture" if document_class in ("{llncs}", "{amsart}", "{IEEEtran}") else "pgfplots"
    write_report(study(), language=language, figures=figures)
    document, is_talk = document_of(study(), language=language), "beamer" in document_class
    short = [name for name in document.tables if name != "individuals"]
    pieces = [
        *(rf"\input{{out/{name}}}" for name in ("text/results", "text/methods", "tables/individuals")),
        *(rf"\begin{{table}}\input{{out/tables/{name}}}\end{{table}}" for name in short),
        r"\begin{figure}\input{out/figures/overview-1-2}\end{figure}",
        r"A\addvalue{eigenvalue.1}B$x=\addvalue{inertia.1}$C\par",
    ]
    if is_talk:
        pieces = [rf"\begin{{frame}}[allowframebreaks]{{T}}{piece}\end{{frame}}" for piece in pieces]
    needs_title = re.search("acmart|revtex|apa7", document_class)
    title = r"\title{T}\author{A}" + r"\shorttitle{T}" * ("apa7" in document_class) + r"\maketitle"
    preamble = rf"\documentclass{document_class}\usepackage[{BABEL[language]}]{{babel}}\input{{out/preamble}}"
    body = "\n".join([title if needs_title else "", STATE, *pieces, STATE, r"\clearpage"])
    log = typeset(Path(), rf"{preamble}\begin{{document}}{body}\end{{document}}", engine)
    assert complaints(log) == []
    assert len(set(re.findall(r"STATE.*", log))) == 1
    text = pdf_text("host.pdf")
    assert f"A{study().eigenvalues[0]:.3f}B".replace(".", document.notation.decimal) in text
    tables = document.tables.values()
    assert [cell for table in tables for cell in missing_cells(table, document.notation, text)] == []


def test_fragments_work_twice_in_boxes_and_from_any_folder():
    write_report(analyse(sample(n=3000)), "some/where")
    plane, table = r"\input{some/where/figures/plane-1-2}", r"\input{some/where/tables/eigenvalues}"
    body = rf"{plane}\par\resizebox{{5cm}}{{!}}{{{plane}}}\par\resizebox{{5cm}}{{!}}{{{table}}}"
    typeset(Path(), article(body, r"\usepackage[spanish]{babel}\input{some/where/preamble}"))
    assert pdf_text("host.pdf").count("Axis2(") == 2 and "Between/total" in pdf_text("host.pdf")


def test_the_hosts_own_column_types_are_left_alone(iris):
    write_report(iris, figures="picture")
    own = r"\usepackage{array}\newcolumntype{N}{>{mine}l}\newcolumntype{L}[1]{p{#1}}\input{out/preamble}"
    log = typeset(Path(), article(r"\input{out/tables/means}\begin{tabular}{NL{1cm}}a&b\end{tabular}", own))
    assert "mineab" in pdf_text("host.pdf") and "Warning" not in log


@pytest.mark.parametrize("place", [r"\begin{multicols}{2}%s\end{multicols}", r"\begin{quote}%s\end{quote}"])
def test_long_tables_keep_their_rows_in_columns_and_lists(place):
    write_report(study(), figures="picture")
    preamble = r"\textwidth480pt\usepackage{multicol}\input{out/preamble}"
    log = typeset(Path(), article(place % r"\input{out/tables/individuals}", preamble))
    document = document_of(study())
    assert missing_cells(document.tables["individuals"], document.notation, pdf_text("host.pdf")) == []
    assert complaints(log) == []


def test_a_slide_that_cannot_break_refuses_to_lose_rows(iris):
    write_report(iris, figures="picture")
    talk = article(r"\frame{\input{out/tables/%s}}").replace("{article}", "{beamer}")
    assert "Overfull" not in typeset(Path(), talk % "means")
    with pytest.raises(AssertionError, match="allowframebreaks"):
        typeset(Path(), talk % "individuals")


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex", "lualatex"])
def test_a_table_that_is_pushed_off_its_slide_is_an_error_until_it_is_mended(iris, engine):
    write_report(iris, figures="picture")
    frames = r"\frame{First}\begin{frame}%s{Title}\rule{1pt}{170pt}\par\input{out/tables/means}\end{frame}"
    talk = article(frames).replace("{article}", "{beamer}")
    with pytest.raises(AssertionError, match=r"foot of frame 2.*allowframebreaks"):
        typeset(Path(), talk % "", engine)
    assert complaints(typeset(Path(), talk % "[allowframebreaks]", engine)) == []


def test_a_paper_from_the_first_release_builds_unchanged(iris):
    write_report(iris)
    source = Path(__file__).with_name("paper-0.1.tex").read_text(encoding="utf-8")
    assert complaints(typeset(Path(), source)) == []
    assert "λ1=0.970,p<0.001" in pdf_text("host.pdf")
