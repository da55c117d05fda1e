"""Table fragments: their source, and how they are set on lines of any width."""

import re
from collections import Counter
from pathlib import Path

import pdfplumber
import pytest
from msgspec.structs import replace

from addreport import write_report
from addreport.document.inline import text
from addreport.document.numbers import COUNT, Format, P
from addreport.document.table import CompoundColumn, Field, NumberColumn, Table, TextColumn
from addreport.options import ReportOptions
from addreport.render.latex.renderer import Renderer
from tests.render.pages import complaints, document_of, missing_cells, page_texts, study, words_and_rules
from tests.support import article, pdf_text, squeezed, typeset

TWO = Format("fixed", 2)


def numbers(values, form=TWO, head="Head", **more):
    return NumberColumn(key=head, head=text(head), numbers=values, format=form, **more)


def table_of(columns, rows=3, **more):
    stub = TextColumn(key="row", head=text("Row"), cells=[text(f"row{i}") for i in range(rows)])
    return Table("made", text("Made."), [stub], columns, **more)


def set_alone(table, line=345, edit=lambda source: source, **options):
    """The fragment's source and the log. The page is host.pdf."""
    document = replace(document_of(study("two"), **options), exhibits={"made": table}, texts={}, values={})
    renderer = Renderer(document, ReportOptions(figures="picture", **options))
    source = edit(renderer.fragment("made"))
    preamble = rf"\textwidth{line}pt\pagestyle{{empty}}{renderer.fragment('preamble')}"
    return source, typeset(Path(), article(source, preamble))


def places(character, edge="x0"):
    words, _ = words_and_rules("host.pdf")
    return [round(char[edge], 1) for word in words for char in word["chars"] if char["text"] == character]


@pytest.mark.parametrize(
    ("name", "line", "width"),
    [("tight", 229, None), ("many", 345, None), ("unequal", 229, None), ("unequal", 252, "252pt")],
)
def test_every_table_fits_its_line_whole_and_readable(name, line, width):
    write_report(study(name), width=width, figures="picture")
    document = document_of(study(name))
    tables = [table for table in document.tables.values() if (name, table.name) != ("many", "distances")]
    body = "".join(rf"\input{{out/tables/{table.name}}}\par START\par " for table in tables)
    log = typeset(Path(), article(body, rf"\textwidth{line}pt\input{{out/preamble}}"))
    assert complaints(log) == [] and "Shrunk" not in log
    texts = squeezed("".join(page_texts("host.pdf"))).split("START")
    for table, own in zip(tables, texts, strict=False):
        assert missing_cells(table, document.notation, own) == []
    with pdfplumber.open("host.pdf") as pdf:
        assert min(char["size"] for page in pdf.pages for char in page.chars if char["text"] == "0") > 6.9


def test_for_a_given_width_a_row_is_one_line_and_each_number_stands_once(iris):
    write_report(iris, width="345pt")
    source = Path("out/tables/variable-tests.tex").read_text(encoding="utf-8")
    (row,) = [line for line in source.splitlines() if "Petal length" in line]
    assert [cell.strip() for cell in row.split("&")][:2] == ["Petal length (cm)", "0.941"]
    assert source.count(r"\begin{tabular}") == 1 and "phantom" not in source


@pytest.mark.parametrize(("language", "mark"), [("en", "."), ("es", ",")])
def test_numbers_align_on_their_decimal_mark(language, mark):
    forms = [TWO, Format("fixed", 4), P, Format("scientific", 1), TWO]
    column = numbers([-1234.5, 0.5, 1e-9, 3e-12, -0.75], forms, bold_rows=frozenset([1, 4]))
    set_alone(table_of([column], 5), language=language)
    assert len(places(mark)) == 5 and len(set(places(mark))) == 1


def test_counts_align_on_their_last_digit():
    set_alone(table_of([numbers([7, 12_347, 1_234_567], COUNT)]))
    assert "12,347" in pdf_text("host.pdf") and len(set(places("7"))) == 1


@pytest.mark.parametrize("forms", [TWO, [TWO, Format("fixed", 0), TWO]])
def test_compound_cells_align_on_their_sign(forms):
    letters = TextColumn(key="letters", cells=[text("a"), text("abc"), ()], raised=True)
    spread = Field(numbers([0.35, 459, None], forms), " ± ")
    fields = (Field(numbers([5.01, 3701, 9], forms)), spread, Field(letters))
    set_alone(table_of([CompoundColumn(key="c", head=text("A rather wide head"), fields=fields)]))
    assert len(places("±")) == 2 and len(set(places("±"))) == 1
    assert "row05.01±0.35a" in pdf_text("host.pdf") and pdf_text("host.pdf").endswith("row29.00")


def wide_table(**more):
    columns = [numbers([1000.5 + i] * 3, head=f"C{i}", spanner=text(f"Span{i // 3}")) for i in range(12)]
    totals = [numbers([1e6] * 3, head=f"Total{i}", is_total=True) for i in range(2)]
    return table_of(columns + totals, note=text("word " * 60), **more)


@pytest.mark.parametrize(("line", "width"), [(229, None), (345, None), (430, None), (229, "229pt")])
def test_panels_and_note_have_one_width_and_totals_have_company(line, width):
    _, log = set_alone(wide_table(), line, width=width)
    words, rules = words_and_rules("host.pdf")
    full = [rule for rule in rules if rule["x0"] < rules[0]["x0"] + 1]
    assert len(full) >= 6 and max(rule["x1"] for rule in full) - min(rule["x1"] for rule in full) < 0.5
    note = [word for word in words if word["text"] == "word"]
    assert min(word["x0"] for word in note) == pytest.approx(full[0]["x0"], abs=0.5)
    assert -25 < max(word["x1"] for word in note) - full[0]["x1"] < 0.5
    assert "C11Total0Total1" in pdf_text("host.pdf") and "Shrunk" not in log
    # Each spanner's rule lies over its own columns.
    for spanner in (word for word in words if word["text"].startswith("Span")):
        rule = next(r for r in rules if r["top"] > spanner["top"] and r["x0"] < spanner["x0"] + 9 < r["x1"])
        heads = [w for w in words if 0 < w["top"] - rule["top"] < 9 and rule["x0"] < w["x0"] < rule["x1"]]
        assert {int(head["text"][1:]) // 3 for head in heads} == {int(spanner["text"][4:])}


def test_a_table_is_split_only_where_the_line_is_too_short():
    table = table_of([numbers([1000.5] * 3, head=f"C{i}") for i in range(8)])
    for line, panels in ((345, 1), (229, 2)):
        set_alone(table, line)
        assert pdf_text("host.pdf").count("row0") == panels


def test_a_table_whose_author_deleted_its_panels_and_a_column_keeps_the_others():
    table = table_of([numbers([1000.5 + i] * 3, head=f"C{i}") for i in range(8)])
    unwanted = r"(?s)\\addreportotherwise.*\\end\{tabular\}| N\S+(?= @)| & (C7|1007\.50)"
    set_alone(table, 229, lambda source: re.sub(unwanted, "", source))
    assert (
        missing_cells(
            replace(table, columns=table.columns[:7]),
            document_of(study("two")).notation,
            pdf_text("host.pdf"),
        )
        == []
    )


def test_a_table_whose_author_retyped_its_columns_still_fills_the_line():
    table = table_of([numbers([1.5] * 3, head=f"C{i}") for i in range(4)])
    _, log = set_alone(table, 229, lambda source: re.sub(r"\{@\{\} l .*", "{lrrrr}", source))
    _, rules = words_and_rules("host.pdf")
    assert "Shrunk" not in log and rules[0]["width"] == pytest.approx(229 * 72 / 72.27, abs=0.5)


def test_a_long_name_wraps_before_its_table_takes_smaller_type():
    table = table_of([numbers([100.5] * 3, head=f"C{i}") for i in range(9)])
    stub = replace(table.stub[0], cells=[text("a long name " * 9), text("b"), text("c")])
    set_alone(
        replace(table, stub=[stub]), 440, lambda source: r"\let\footnotesize\small" + source, width="440pt"
    )
    words, _ = words_and_rules("host.pdf")
    assert max(word["chars"][0]["size"] for word in words if word["text"] == "100.50") > 8.9


def test_a_matrix_is_never_cut():
    columns = [numbers([i] * 3, COUNT, head=f"Population{i}") for i in range(11)]
    _, log = set_alone(table_of(columns, shape="matrix"), 229)
    assert "row0012345678910" in pdf_text("host.pdf") and "Shrunk" not in log


@pytest.mark.parametrize("layout", ["", "[twocolumn]"])
def test_long_tables_repeat_their_head_and_take_no_number(iris, layout):
    write_report(iris, figures="picture")
    other = r"\begin{table}[h]\caption{Other}\end{table}"
    body = rf"{other}Text\par\input{{out/tables/individuals}}{other}"
    log = typeset(Path(), article(body).replace("{article}", layout + "{article}", 1))
    text, pages = pdf_text("host.pdf"), page_texts("host.pdf")
    assert len(pages) > 2 and all("Individual" in page for page in pages[:-1])
    assert missing_cells(document_of(iris).tables["individuals"], document_of(iris).notation, text) == []
    assert "Table2:Other" in text and not complaints(log) and "Rerun" not in log
    assert pages[1].startswith("(continued)\n") and "Table1(continued)" not in text
    assert ("LT@" in Path("host.aux").read_text()) == (not layout)
    if not layout:
        # After one pass, the heads already stand over their columns.
        _, rules = words_and_rules("host.pdf", 1)
        assert Counter(round(rule["width"]) for rule in rules).most_common(1)[0][1] == 3


@pytest.mark.parametrize("layout", ["", "[twocolumn]"])
def test_a_heading_stays_with_its_long_table(iris, layout):
    write_report(iris, figures="picture")
    full = (
        r"\noindent\rule{1pt}{.97\textheight}\newpage" * bool(layout) + r"\noindent\rule{1pt}{.92\textheight}"
    )
    source = article(full + r"\section{Heading}\input{out/tables/individuals}")
    log = typeset(Path(), source.replace("{article}", layout + "{article}", 1))
    page = next(page for page in page_texts("host.pdf") if "Heading" in page)
    assert "setosa" in page and complaints(log) == []


@pytest.mark.parametrize(("rows", "breaks"), [(22, False), (34, True)])
def test_floats_around_a_long_table_stay_on_the_page(rows, breaks):
    def around(source):
        block = r"\begin{table}[!%s]\rule{1pt}{%dpt}Foot\end{table}"
        return block % ("t", 150) + r"Text\par " + source + block % ("ht", 200) + r"Text"

    set_alone(table_of([numbers([1.5] * rows)], rows), edit=around)
    assert ("LT@" in Path("host.aux").read_text()) == breaks
    assert [page.count("Foot") for page in page_texts("host.pdf")] == [1, 1]


def test_a_float_refuses_to_lose_rows(iris):
    write_report(iris, figures="picture")
    with pytest.raises(AssertionError, match="taller than a page"):
        typeset(Path(), article(r"\begin{table}\input{out/tables/individuals}\end{table}"))


def test_one_table_may_have_a_width_of_its_own(iris):
    write_report(iris, width="229pt", widths={"variable-tests": "17cm"})
    assert iris.latex("variable-tests", width="229pt").count(r"\toprule") == 2
    assert Path("out/tables/variable-tests.tex").read_text(encoding="utf-8").count(r"\toprule") == 1


def test_a_note_never_goes_to_the_next_page_without_rows():
    def at_every_height(source):
        return "".join(
            rf"\noindent\rule{{1pt}}{{{height}pt}}\par {source}\clearpage" for height in range(0, 120, 4)
        )

    table = replace(table_of([numbers([1.5] * 40)], 40), note=("Remark " * 25,))
    set_alone(table, edit=at_every_height)
    noted = [page for page in page_texts("host.pdf") if "Remark" in page]
    assert len(noted) == 30 and all("1.5" in page for page in noted)
