"""How the lines of a text file divide into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from ..errors import InputError
from .cell_text import looks_numeric

# In order of preference. "columns" is text aligned with two spaces or more, whose cells may hold one.
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "columns": "\t"}
ALIGNED = ("space", "columns")
# The last rows and columns of the sample are the likeliest to hold measurements.
_ROWS_JUDGED, _COLUMNS_JUDGED = 10, 60
# A row's line in the file, and its cells.
Record = tuple[int, list[str]]


def choose_dialect(sample: str) -> str:
    present = [name for name, sign in SEPARATORS.items() if (" " if name in ALIGNED else sign) in sample]
    if len(present) < 2:
        return present[0] if present else "tab"
    fits = {dialect: _fit(sample, dialect) for dialect in present}
    return max(fits, key=fits.__getitem__) if any(rows for _, rows in fits.values()) else "tab"


def single_separators(text: str, dialect: str) -> str:
    """Aligned text with one separator between cells and none around a line."""
    if dialect == "columns":
        return "\n".join(re.sub(r"[ \t]{2,}", "\t", line.strip(" \t")) for line in text.split("\n"))
    if dialect == "space":
        text = text.replace("\t", " ")
        while "  " in text:
            text = text.replace("  ", " ")
        return text.replace("\n ", "\n").replace(" \n", "\n").strip(" ")
    return text


def records(text: str, dialect: str, first_line: int, name: str) -> Iterator[Record]:
    lines = io.StringIO(single_separators(text, dialect))
    reader = csv.reader(lines, delimiter=SEPARATORS[dialect], skipinitialspace=True)
    start = 0
    try:
        for row in reader:
            yield first_line + start, row
            start = reader.line_num
    except csv.Error:
        if reader.line_num > start + 1:
            raise open_quote(name, first_line + start) from None
        raise InputError(
            f"{name}, line {first_line + start}: a cell has more than {csv.field_size_limit():,} "
            "characters. Shorten it, or give --separator."
        ) from None


def open_quote(name: str, line: int) -> InputError:
    return InputError(f"{name}, line {line}: a cell does not end. Close or remove its quotation mark.")


def _fit(sample: str, dialect: str) -> tuple[int, int]:
    """How table-like the sample becomes: the numbers in rows of one width, and then those rows."""
    rows = []
    try:
        for _, row in records(sample, dialect, 1, ""):
            if len(row) > 1:
                rows.append((len(row), row[-_COLUMNS_JUDGED:]))
    except InputError:
        # The fault is reported once the dialect is chosen.
        pass
    if not rows:
        return 0, 0
    usual = Counter(width for width, _ in rows).most_common(1)[0][0]
    even = [row for width, row in rows if width == usual]
    cells = [cell for row in even[-_ROWS_JUDGED:] for cell in row]
    numbers = sum(map(looks_numeric, cells))
    # Decimal commas also cut rows evenly, but leave the true separator inside the cells.
    # That one is in the first row too, unlike the bars of a label such as gi|1007|ref.
    marks = [mark for mark in ";\t|" if mark in "".join(even[0])]
    uncut = sum(any(mark in cell for mark in marks) for cell in cells)
    return max(0, numbers - 2 * uncut) * len(even), len(even)
