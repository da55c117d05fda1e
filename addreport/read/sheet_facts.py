"""What a sheet holds beside its values, which fastexcel does not tell. Rows and columns count from 1."""

import io
from xml.parsers import expat
from zipfile import ZipFile

from msgspec import Struct, field

from ..errors import InputError

# Fastexcel sets memory aside for every cell up to the farthest, some 60 bytes each. A sheet is refused
# if that is more than so many cells, and so many times more than are filled.
_ROOM_IN_CELLS, _EMPTIEST = 5_000_000, 20


class SheetFacts(Struct):
    is_chart: bool = False
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: list[int] = field(default_factory=list)
    # For each column, the rows of formulas with no stored value.
    uncomputed: dict[int, list[int]] = field(default_factory=dict)
    # The columns with times in OpenDocument, which fastexcel reads as blank.
    durations: set[int] = field(default_factory=set)
    filled: int = 0
    # The filled cells farthest down and farthest right, each as (row, column).
    lowest: tuple[int, int] = (0, 0)
    rightmost: tuple[int, int] = (0, 0)

    def add_cells(self, count: int, *corners: tuple[int, int]) -> None:
        self.filled += count
        self.lowest = max(self.lowest, *corners)
        self.rightmost = max(self.rightmost, *corners, key=lambda cell: cell[::-1])

    @property
    def has_far_cell(self) -> bool:
        return self.lowest[0] * self.rightmost[1] > max(_ROOM_IN_CELLS, _EMPTIEST * self.filled)

    def refuse_far_cell(self, title: str) -> None:
        if self.has_far_cell:
            corners = dict.fromkeys(f"{column_letters(j)}{i}" for i, j in (self.lowest, self.rightmost))
            raise InputError(
                f"{title} reaches to cell {' and to cell '.join(corners)}, with almost nothing in between. "
                "Delete what stands far from the table, and save the workbook again."
            )


def column_letters(number: int) -> str:
    """A for 1, and AA for 27."""
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)


def inspect_xls(content: bytes) -> dict[str, SheetFacts]:
    """This format always stores a formula's value."""
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception:  # xlrd has many, and fastexcel is the judge of what opens
        return {}
    by_sheet = {}
    for sheet in book.sheets():
        by_sheet[sheet.name] = facts = SheetFacts(
            hidden_rows=[i + 1 for i, row in sheet.rowinfo_map.items() if row.hidden],
            hidden_columns=[j + 1 for j, column in sheet.colinfo_map.items() if column.hidden],
        )
        for i in range(sheet.nrows):
            if filled := [j for j, value in enumerate(sheet.row_values(i), 1) if value != ""]:
                facts.add_cells(len(filled), (i + 1, filled[-1]))
    return by_sheet


def inspect_ods(content: bytes) -> dict[str, SheetFacts]:
    walker = _OdsWalker()
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = walker.start
    with ZipFile(io.BytesIO(content)) as archive, archive.open("content.xml") as xml:
        parser.ParseFile(xml)
    return walker.by_sheet


class _OdsWalker:
    """OpenDocument gives no addresses: each element stands for a run of equal rows, columns or cells."""

    def __init__(self) -> None:
        self.by_sheet: dict[str, SheetFacts] = {}
        self._sheet = SheetFacts()
        self._rows = self._columns = range(1, 1)

    def start(self, element: str, qualified: dict[str, str]) -> None:
        tag = element.rpartition(" ")[2]
        attributes = {key.rpartition(" ")[2]: value for key, value in qualified.items()}
        is_hidden = attributes.get("visibility", "visible") != "visible"
        if tag == "table":
            self._sheet = self.by_sheet.setdefault(attributes.get("name", ""), SheetFacts())
            self._rows = self._columns = range(1, 1)
        elif tag == "table-row":
            self._rows = _following(self._rows, attributes.get("number-rows-repeated"))
            self._columns = range(1, 1)
            if is_hidden:
                self._sheet.hidden_rows += self._rows[:_ROOM_IN_CELLS]
        elif tag in ("table-column", "table-cell", "covered-table-cell"):
            self._columns = _following(self._columns, attributes.get("number-columns-repeated"))
            if is_hidden:
                self._sheet.hidden_columns += self._columns[:_ROOM_IN_CELLS]
            if attributes.get("value-type") == "time":
                self._sheet.durations.update(self._columns[:_ROOM_IN_CELLS])
            if "value-type" in attributes:
                # A run counts once, so that a few bytes cannot pass for a billion values.
                self._sheet.add_cells(1, (self._rows[-1], self._columns[-1]))
            elif "formula" in attributes:
                self._sheet.uncomputed.setdefault(self._columns[0], []).append(self._rows[0])
        elif tag == "p" and self._sheet.uncomputed.get(self._columns.start, [])[-1:] == [self._rows.start]:
            # A formula that gave empty text has no type, but it does have a paragraph.
            self._sheet.uncomputed[self._columns.start].pop()


def _following(run: range, repeats: str | None) -> range:
    return range(run.stop, run.stop + max(1, int(repeats or 1)))
