"""The one legend of a figure."""

from collections.abc import Sequence

from ..document.metrics import Typeface, text_width, wrap
from .model import LABEL_SIZE, LINE_HEIGHT, Entry, Key, Legend

# Half the width of a sample that is a marker, and of one that shows a line's pattern.
_MARKER_REACH, _LINE_REACH = 3.0, 12.0
SAMPLE_TO_TEXT = 3.0
_COLUMN_GAP, _ROW_GAP, _ABOVE = 9.0, 1.5, 4.0
# A legend taller than this would dwarf the figure.
_TALLEST = 170.0


def merged(entries: Sequence[Entry]) -> list[Entry]:
    """Each once, and with its line if any panel gives it one."""
    pens = {(name, marker): pen for name, marker, pen in entries if pen}
    return list(dict.fromkeys(Entry(name, marker, pens.get((name, marker))) for name, marker, _ in entries))


def lay_out_legend(entries: Sequence[Entry], width: float, font: Typeface, fewest_rows: int = 1) -> Legend:
    """In as few rows as fit, or empty if it would be too tall."""
    if not entries:
        return Legend()
    reach = _LINE_REACH if any(entry.pen for entry in entries) else _MARKER_REACH
    around = 2 * reach + SAMPLE_TO_TEXT + _COLUMN_GAP
    texts = [wrap(entry.name, width - around, LABEL_SIZE, font=font) for entry in entries]
    widths = [around + max(text_width(line, LABEL_SIZE, font=font) for line in lines) for lines in texts]
    for rows in range(min(fewest_rows, len(entries)), len(entries) + 1):
        columns = -(-len(entries) // rows)
        spans = [max(widths[column::columns]) for column in range(columns)]
        if sum(spans) <= width:
            break
    heights = [
        _ROW_GAP + LINE_HEIGHT * max(map(len, texts[start : start + columns]))
        for start in range(0, len(texts), columns)
    ]
    if sum(heights) > _TALLEST:
        return Legend()
    first = (_COLUMN_GAP - sum(spans)) / 2 + reach
    keys = []
    for i, (lines, (_, marker, pen)) in enumerate(zip(texts, entries, strict=True)):
        row, column = divmod(i, columns)
        middle = sum(heights[row:]) - heights[row] / 2
        keys.append(Key(marker, pen, lines, (first + sum(spans[:column]), middle)))
    return Legend(keys, columns, width / 2, sum(spans), sum(heights) + _ABOVE, reach=reach)
