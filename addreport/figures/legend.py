"""The one legend of a figure."""

from collections.abc import Sequence

from ..document.inline import Text
from ..document.metrics import Typeface, text_width, wrap
from .model import LABEL_SIZE, LINE_HEIGHT, Key, Legend, Marker

# From the middle of a marker to its text, and the width of the marker with that gap.
KEY_TO_TEXT, _KEY_WIDTH = 6.0, 9.0
_COLUMN_GAP, _ROW_GAP, _ABOVE = 9.0, 1.5, 4.0
# A legend taller than this would dwarf the figure.
_TALLEST = 170.0


def lay_out_legend(entries: Sequence[tuple[Text, Marker]], width: float, font: Typeface) -> Legend:
    """In as few rows as fit, or empty if it would be too tall."""
    if not entries:
        return Legend()
    around = _KEY_WIDTH + _COLUMN_GAP
    texts = [wrap(name, width - around, LABEL_SIZE, font=font) for name, _ in entries]
    widths = [around + max(text_width(line, LABEL_SIZE, font=font) for line in lines) for lines in texts]
    for rows in range(1, len(entries) + 1):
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
    first = (_COLUMN_GAP - sum(spans)) / 2 + _KEY_WIDTH - KEY_TO_TEXT
    keys = []
    for i, (lines, (_, marker)) in enumerate(zip(texts, entries, strict=True)):
        row, column = divmod(i, columns)
        middle = sum(heights[row:]) - heights[row] / 2
        keys.append(Key(marker, lines, (first + sum(spans[:column]), middle)))
    return Legend(keys, columns, width / 2, sum(spans), sum(heights) + _ABOVE)
