"""The facts of an xlsx workbook's sheets. Its XML is searched, since parsing it in Python would be slow."""

import io
import re
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

import polars as pl

from ..common.parallel import in_parallel
from .sheet_facts import SheetFacts

_PIECE_BYTES = 4 << 20
_LAST_COLUMN = 16_384
# Any tag may carry a prefix, as in <x:row>.
_ROW_END = re.compile(rb"(?s).*</(?:\w+:)?row>")
_HIDDEN_TAG = r"""<(?:\w+:)?(?:row|col)(?:\s[^>]*)?\shidden=["'](?:1|true)["'][^>]*>"""
_ADDRESS = r"""\sr=["']([A-Z]+)([0-9]+)["']"""
# A cell's opening tag and the start of its value. One that is only formatted has none.
_FILLED_CELL = rf"<(?:\w+:)?c(?:\s[^>]*)?{_ADDRESS}(?:[^>]*[^>/])?>\s*<[^/]"
_FORMULA = r"<(?:\w+:)?f(?:\s[^>]*)?(?:/>|>[^<]*</(?:\w+:)?f>)"
_FORMULA_CELL = rf"<(?:\w+:)?c\s[^>]*>\s*{_FORMULA}\s*(?:<(?:\w+:)?v(?:\s[^>]*)?>[^<]*)?"
_ERROR_CELL = rf"""(\st=["']e["'][^>]*>\s*(?:{_FORMULA}\s*)?<(?:\w+:)?v>)"""
# Fastexcel refuses a sheet with an error that is not one of these, such as #SPILL!.
_OLD_ERRORS = r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)<"
_NEW_ERROR = re.compile(rf"{_ERROR_CELL}(?!{_OLD_ERRORS})[^<]*".encode())
_FAR_CELL = re.compile(
    rb"""(?s)<((?:\w+:)?c)(?:\s[^>]*)?\sr=["'](?:[A-Z]{3}[0-9]+|[A-Z]+[0-9]{4,})["'](?:[^>]*/>|.*?</\1>)"""
)
_UNCOMPUTED_ZERO = re.compile(rf"({_FORMULA}\s*)<(?:\w+:)?v>0</(?:\w+:)?v>".encode())


def inspect_xlsx(content: bytes) -> tuple[bytes, dict[str, SheetFacts]]:
    """A workbook that fastexcel can open, and the facts of each sheet.

    Far cells are cut off, so that their sheet can still be told from the others.
    """
    by_sheet, mended = {}, {}
    with ZipFile(io.BytesIO(content)) as archive:
        # Some programs on Windows write their own separator into the names of the members.
        if any("\\" in member for member in archive.namelist()):
            content = _with_members(archive, {})
    with ZipFile(io.BytesIO(content)) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        to_compute = any(item.get("fullCalcOnLoad") in ("1", "true") for item in book.iterfind("{*}calcPr"))
        for sheet, member in _sheet_members(archive, book):
            with archive.open(member) as xml:
                facts, has_new_errors, has_zeros = _inspect_sheet(xml, to_compute)
            by_sheet[sheet], facts.is_chart = facts, "chartsheets/" in member
            if facts.has_far_cell or has_new_errors or has_zeros:
                markup = _NEW_ERROR.sub(rb"\1#N/A", archive.read(member))
                markup = _UNCOMPUTED_ZERO.sub(rb"\1", markup) if has_zeros else markup
                mended[member] = _FAR_CELL.sub(b"", markup) if facts.has_far_cell else markup
        return _with_members(archive, mended) if mended else content, by_sheet


def _sheet_members(archive: ZipFile, book: ElementTree.Element) -> Iterator[tuple[str, str]]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "").replace("\\", "/") for link in links}
    members = {member.lower().removeprefix("xl/"): member for member in archive.namelist()}
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if member := members.get(targets.get(link, "").lower().removeprefix("/").removeprefix("xl/")):
            yield sheet.get("name", ""), member


def _inspect_sheet(xml: IO[bytes], to_compute: bool) -> tuple[SheetFacts, bool, bool]:
    """Also whether it has errors that fastexcel refuses, and zeros that stand in for formulas' values."""
    facts, formulas, has_new_errors = SheetFacts(), [], False
    for piece, markup, cells in in_parallel(_with_filled_cells, _whole_rows(xml)):
        if cells.height:
            corners = (cells.row(cells[axis].arg_max() or 0) for axis in ("row", "column"))
            facts.add_cells(cells.height, *((row, column) for row, column in corners))
        # Most sheets have none of the following, and are spared the searches.
        if b"hidden" in piece:
            _add_hidden(facts, _matches(markup, _HIDDEN_TAG))
        if b"<f" in piece or b":f>" in piece:
            formulas.append(_matches(markup, _FORMULA_CELL))
        if b"#" in piece:
            has_new_errors |= not _matches(markup, rf"{_ERROR_CELL}[^<]*<").str.contains(_OLD_ERRORS).all()
    has_zeros = bool(formulas) and _add_uncomputed(facts, pl.concat(formulas), to_compute)
    return facts, has_new_errors, has_zeros


def _with_filled_cells(piece: bytes) -> tuple[bytes, pl.Series, pl.DataFrame]:
    markup = pl.Series([piece.decode(errors="replace")])
    return piece, markup, _addresses(_matches(markup, _FILLED_CELL))


def _add_hidden(facts: SheetFacts, tags: pl.Series) -> None:
    for tag in tags:
        place = {key: int(value) for key, value in re.findall(r"""\s(r|min|max)=["']([0-9]+)""", tag)}
        if "r" in place:
            facts.hidden_rows.append(place["r"])
        elif "min" in place and "max" in place:
            facts.hidden_columns += range(place["min"], min(place["max"], _LAST_COLUMN) + 1)


def _add_uncomputed(facts: SheetFacts, formulas: pl.Series, to_compute: bool) -> bool:
    """Whether zeros stand in: some libraries store 0 for every formula, and ask for them to be computed."""
    values = formulas.str.extract(r"<(?:\w+:)?v(?:\s[^>]*)?>([^<]*)$").fill_null("")
    has_zeros = to_compute and len(formulas) > 0 and (values == "0").all()
    # A formula of text may well give none.
    is_blank = (values == "") & ~formulas.str.contains(r"""\st=["']str["']""")
    for row, column in _addresses(formulas if has_zeros else formulas.filter(is_blank)).rows():
        facts.uncomputed.setdefault(column, []).append(row)
    return has_zeros


def _whole_rows(xml: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while piece := xml.read(_PIECE_BYTES):
        rest += piece
        if match := _ROW_END.match(rest):
            yield match[0]
            rest = rest[match.end() :]
    yield rest


def _matches(markup: pl.Series, pattern: str) -> pl.Series:
    # In ASCII, \w and \s are small enough for the fastest of the search engines.
    pattern = pattern.replace(r"\w", "[0-9A-Za-z]").replace(r"\s", r"[ \t\r\n]")
    found: pl.Series = markup.str.extract_all(pattern)[0]
    return found


def _addresses(tags: pl.Series) -> pl.DataFrame:
    address = tags.str.extract(r"""["'][A-Z]+[0-9]+["']""", 0).drop_nulls().str.strip_chars("\"'")
    letters = address.str.strip_chars_end("0123456789")
    numbers = {text: _column_number(text) for text in letters.unique()}
    rows = address.str.slice(letters.str.len_bytes()).cast(pl.Int64)
    columns = letters.replace_strict(numbers, return_dtype=pl.Int64) if numbers else rows
    return pl.DataFrame({"row": rows, "column": columns})


def _column_number(letters: str) -> int:
    return sum(26**power * (ord(letter) - ord("A") + 1) for power, letter in enumerate(reversed(letters)))


def _with_members(archive: ZipFile, replaced: dict[str, bytes]) -> bytes:
    copy = io.BytesIO()
    with ZipFile(copy, "w") as target:
        for member in archive.namelist():
            target.writestr(member.replace("\\", "/"), replaced.get(member) or archive.read(member))
    return copy.getvalue()
