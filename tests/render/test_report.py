"""The standalone report, read back from its PDF."""

import re
import shutil
import tempfile
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pdfplumber
import pytest

from addreport import __version__, write_report
from addreport.document.inline import Reference, plain
from addreport.document.model import Paragraph
from addreport.document.table import Table
from tests.render.pages import complaints, document_of, missing_cells, page_texts, study
from tests.support import pdf_text, squeezed, typeset

CASES = {
    "tight": {},
    "two": {"language": "es"},
    "many": {"convention": "apa"},
    "panels": {"convention": "apa", "language": "pt"},
    "unequal": {"language": "fr", "descriptives": "median", "paper": "letter"},
}
ASKS_AGAIN = r"Rerun to get|Rerun LaTeX|undefined|multiply.defined"


def compiled(folder, source=None):
    return typeset(folder, source or (folder / "report.tex").read_text(encoding="utf-8"), name="report")


@pytest.fixture(scope="module", params=CASES)
def report(request, tmp_path_factory):
    """After one pass."""
    folder, result, options = tmp_path_factory.mktemp("report"), study(request.param), CASES[request.param]
    write_report(result, folder, **options)
    log, pdf = compiled(folder), folder / "report.pdf"
    document, pages = document_of(result, **options), page_texts(pdf)
    text, titles, counts = squeezed("".join(pages)), {}, {"table": 0, "figure": 0}
    for exhibit in document.printed:
        kind = "table" if isinstance(exhibit, Table) else "figure"
        counts[kind] += 1
        stop = "" if options.get("convention") == "apa" else "."
        start = squeezed(plain(exhibit.caption, document.notation))[:14]
        titles[exhibit.name] = SimpleNamespace(
            kind=kind,
            number=counts[kind],
            at=text.index(f"{document.words[kind]}{counts[kind]}{stop}{start}"),
        )
    return SimpleNamespace(
        folder=folder,
        pdf=pdf,
        log=log,
        document=document,
        pages=pages,
        text=text,
        titles=titles,
        is_apa=not stop,
    )


def heading_places(report):
    places = {}
    for number, chapter in enumerate(report.document.chapters[1:], 1):
        mark = "A" if chapter.name == "appendix" else number
        line = f"\n{mark} {plain(chapter.heading, report.document.notation)}\n"
        before, found, _ = ("\n" + "".join(report.pages)).partition(line)
        assert found, line
        places[chapter.name] = len(squeezed(before))
    return places


def test_one_pass_is_enough_and_a_second_changes_nothing(report):
    assert re.findall(ASKS_AGAIN, report.log) == [] and complaints(report.log) == []
    assert "Shrunk" not in report.log
    assert "??" not in report.text
    shutil.copytree(report.folder, "again")
    assert re.findall(ASKS_AGAIN, compiled(Path("again"))) == []
    assert page_texts("again/report.pdf") == report.pages


def test_every_cell_is_printed_in_its_row(report):
    tables = [exhibit for exhibit in report.document.printed if isinstance(exhibit, Table)]
    starts = [report.titles[table.name].at for table in tables]
    assert len(tables) > 5 and starts == sorted(starts)
    for table, start, end in zip(tables, starts, [*starts[1:], None], strict=True):
        assert missing_cells(table, report.document.notation, report.text[start:end]) == []


def test_exhibits_stay_in_their_section_and_before_the_references(report):
    places = heading_places(report)
    references = report.text.rindex(squeezed(plain(report.document.cited_works[0].entry("")[:1], None))[:8])
    bounds = pairwise([0, *places.values(), len(report.text)])
    for chapter, (start, end) in zip(report.document.chapters, bounds, strict=True):
        for exhibit in (block for block in chapter.blocks if not isinstance(block, Paragraph)):
            at = report.titles[exhibit.name].at
            assert start < at < end, exhibit.name
            assert at < references or (report.is_apa and chapter.name == "appendix"), exhibit.name


def test_references_give_the_numbers_of_the_captions(report):
    blocks = [block for chapter in report.document.chapters for block in chapter.blocks]
    checked = 0
    for sentence in (s for block in blocks if isinstance(block, Paragraph) for s in block.sentences):
        for place, part in enumerate(sentence.text):
            if isinstance(part, Reference) and len(part.names) == 1:
                title = report.titles[part.names[0]]
                before = squeezed(plain(sentence.text[:place], report.document.notation))[-4:]
                opening = ";" if part.joined else "("
                aside = f"{opening}{report.document.words[title.kind]}{title.number})"
                # Floats come between the two if a page ends there.
                ends_page = any(squeezed(page).endswith(before) for page in report.pages)
                wanted = aside if ends_page else before + aside
                assert wanted.replace("-", "") in report.text.replace("-", "")
                checked += 1
    assert checked > 5


def test_page_one_has_the_summary_and_the_overview(report):
    overview = report.document.printed[0]
    assert overview.name.startswith("overview")
    assert report.titles[overview.name].at < len(squeezed(report.pages[0]))
    assert plain(report.document.chapters[0].heading, None) in report.pages[0]


def test_pages_are_filled_within_their_margins_and_end_in_no_heading(report):
    with pdfplumber.open(report.pdf) as pdf:
        for page in pdf.pages:
            margin, foot = (page.width - 440) / 2, page.height - 66
            body = [char for char in page.chars if char["top"] < foot]
            below = "".join(char["text"] for char in page.chars if char["top"] >= foot)
            assert below == str(page.page_number)
            assert min(char["x0"] for char in body) > margin - 1
            assert max(char["x1"] for char in body) < page.width - margin + 1
            last = max(body, key=lambda char: char["bottom"])
            assert last["bottom"] < foot + 3 and last["size"] < 11.5
            # Only a figure of more than half a page, which waits for the next, may leave half of one empty.
            if page is not pdf.pages[-1] and last["bottom"] < page.height / 2:
                lines = pdf.pages[page.page_number].extract_text_lines()
                foot_of_figure = next(
                    line for line in lines if re.match(r"Figur. ?\d+\.|Note\.", line["text"])
                )
                assert foot_of_figure["bottom"] > page.height / 2, page.page_number


def test_the_source_reads_as_if_typed_and_loads_nothing_slow(iris):
    write_report(iris)
    source = Path("out/report.tex").read_text(encoding="utf-8")
    assert source.splitlines()[:2] == ["% !TeX program = pdflatex", f"% Written by addreport {__version__}."]
    body = source.partition(r"\begin{document}")[2]
    for typed in (
        r"Table~\ref{tab:wilks}",
        r"\label{tab:wilks}",
        r"\cite{castillo1999",
        "$F(8, 288) = 199.15$",
    ):
        assert typed in body
    assert "phantom" not in body
    assert re.findall(r"pgfplots\.sty|tikz\.sty|siunitx", compiled(Path("out"))) == []
    assert r"\begin{axis}" in Path("out/figures/plane-1-2.tex").read_text(encoding="utf-8")
    write_report(iris, figures="pgfplots")
    assert r"\begin{axis}" in Path("out/report.tex").read_text(encoding="utf-8")


def test_a_table_that_the_author_inserts_renumbers_the_text(iris):
    write_report(iris)
    own = r"\begin{table}\caption{Mine}\end{table}\section{Data}"
    source = Path("out/report.tex").read_text(encoding="utf-8").replace(r"\section{Data}", own)
    assert "Rerun to get" in compiled(Path("out"), source)
    assert re.findall(ASKS_AGAIN, compiled(Path("out"), source)) == []
    text = pdf_text("out/report.pdf").replace("-", "")
    assert "Table2.Mean" in text and "Table2)" in text and "Table1)" not in text


def test_a_broken_table_is_named_at_the_head_of_each_later_page(iris):
    write_report(iris, pdf=True)
    pages = [squeezed(page) for page in page_texts("out/report.pdf")]
    number = re.search(r"Table(\d+)\.Coordinates,squaredcosinesandcontributionsoftheind", "".join(pages))[1]
    later = [page for page in pages if "continued" in page]
    assert len(later) > 1 and all(page.startswith(f"Table{number}(continued)") for page in later)


def test_no_author_is_named_twice_and_apa_has_its_ampersands(iris):
    write_report(iris, convention="apa", pdf=True)
    text = pdf_text("out/report.pdf").replace("-", "")
    assert "(1979)method" in text and not re.search(r"\((Holm|Cohen|Wilson|Mardia),", text)
    assert "(Lachenbruch&Mickey,1968)" in text and "Brown,M.B.,&Forsythe" in text


def test_a_report_that_cites_nothing_has_no_references(iris):
    write_report(iris, sections=["summary", "axes"], pdf=True)
    assert "References" not in pdf_text("out/report.pdf")
    assert "castillo1999" in Path("out/references.bib").read_text(encoding="utf-8")


def test_a_template_may_refer_to_a_page(iris):
    Path("own").mkdir()
    Path("own/report.tex.j2").write_text(
        r'<% extends "built-in/report.tex.j2" %><% block end %>Page \pageref{fig:overview-1-2}!<% endblock %>'
    )
    write_report(iris, templates="own", pdf=True)
    assert "Page1!" in pdf_text("out/report.pdf")


@pytest.mark.parametrize("package", ["{natbib}", "{caption}", "{cleveref}", "[spanish]{babel}"])
def test_a_template_may_load_packages_that_change_citations_and_captions(iris, package):
    Path("own").mkdir()
    Path("own/report.tex.j2").write_text(
        rf'<% extends "built-in/report.tex.j2" %><% block packages %>\usepackage{package}<% endblock %>'
    )
    write_report(iris, templates="own", pdf=True)
    text = pdf_text("out/report.pdf").replace("-", "")
    assert "(CastilloElizondoandRodríguezRojas,1999)" in text and "Figure1)" in text and "??" not in text


def test_apa_puts_a_bold_number_and_an_italic_title_above(iris):
    write_report(iris, convention="apa", pdf=True)
    with pdfplumber.open("out/report.pdf") as pdf:
        lines = [line for page in pdf.pages[:2] for line in page.extract_text_lines()]
    for label in ("Table1", "Figure1"):
        number, title, *rest = lines[[squeezed(line["text"]) for line in lines].index(label) :]
        assert "Bold" in number["chars"][0]["fontname"] and "Italic" in title["chars"][0]["fontname"]
        assert not title["text"].endswith(".")
        assert "Italic" in next(line for line in rest if line["text"][:5] == "Note.")["chars"][0]["fontname"]


@pytest.mark.parametrize("harm", ["cut", "altered", "foreign"])
def test_a_bad_template_cache_changes_nothing(iris, harm, monkeypatch):
    Path("temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(Path("temporary").resolve()))
    write_report(iris, "first")
    files = list(Path("temporary").rglob("*.z"))
    (cache,) = {file.parent for file in files}
    for file in files:
        data = file.read_bytes()
        file.write_bytes(data[:20] if harm == "cut" else data[:99] + bytes(9) + data[108:])
    if harm == "foreign":
        shutil.rmtree(cache)
        cache.write_text("not a folder of ours")
    write_report(iris, "second")
    assert Path("first/report.tex").read_bytes() == Path("second/report.tex").read_bytes()
