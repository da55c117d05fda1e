"""Whether two PDFs look the same, and if not, where in the paper's source they part."""

import os
import re
import unicodedata
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
from scipy import ndimage

from ..engine import ask

_PIXELS_PER_POINT = 2
# Ink may lie a pixel off, as it does in a figure that is now a file, and is then smoothed otherwise. So each
# blurred page must stay within the range that the other has around the same pixel, give or take so many of
# 255 levels. A light blur shows a mark that has moved, and a heavy one a shade that has changed.
# The heavy one is made twice: with a hard edge, it would see a word that is a pixel nearer to its rule.
_BLURS_AND_TOLERANCES = (((3,), 40), ((15, 15), 5))
_NEIGHBOURHOOD = (3, 3, 1)
# U+FFFE and U+0002 are how PDFium marks a hyphen at the end of a line.
_SPACING = re.compile(r"[\s\ufffe\x02\xad-]")
_CONTEXT = 30


class Difference(NamedTuple):
    page: int
    what: str
    # In points from the top left corner, if it has a place.
    point: tuple[float, float] | None = None


def first_difference(paper: bytes, bundled: bytes) -> Difference | None:
    with closing(pypdfium2.PdfDocument(paper)) as expected, closing(pypdfium2.PdfDocument(bundled)) as found:
        for number, (one, other) in enumerate(zip(expected, found, strict=False), 1):
            point, words = _first_other_ink(one, other), _first_other_words(one, other)
            if point or words:
                return Difference(number, words or "the ink differs", point)
        if len(expected) != len(found):
            return Difference(
                min(len(expected), len(found)),
                f"the paper has {len(expected)} pages and the bundle {len(found)}",
            )
    return None


def _first_other_words(one: pypdfium2.PdfPage, other: pypdfium2.PdfPage) -> str | None:
    texts = (page.get_textpage().get_text_range() for page in (one, other))
    expected, found = (_SPACING.sub("", unicodedata.normalize("NFKC", text)) for text in texts)
    if expected == found:
        return None
    place = len(os.path.commonprefix([expected, found]))  # noqa: RUF071  These are not paths.
    near = slice(max(0, place - _CONTEXT), place + _CONTEXT)
    return f'the paper has "{expected[near]}" and the bundle "{found[near]}"'


def _first_other_ink(one: pypdfium2.PdfPage, other: pypdfium2.PdfPage) -> tuple[float, float] | None:
    expected, found = (np.array(page.render(scale=_PIXELS_PER_POINT).to_numpy()) for page in (one, other))
    if expected.shape != found.shape:
        return 0, 0
    rows = np.flatnonzero((expected != found).any(axis=(1, 2)))
    if not len(rows):
        return None
    margin = max(sum(blurs) for blurs, _ in _BLURS_AND_TOLERANCES)
    band = slice(max(0, rows[0] - margin), rows[-1] + margin)
    for blurs, tolerance in _BLURS_AND_TOLERANCES:
        first, second = (_blurred(image[band], blurs) for image in (expected, found))
        places = np.argwhere(_is_outside(first, second, tolerance) | _is_outside(second, first, tolerance))
        if len(places):
            y, x, _ = places[0].tolist()
            return x / _PIXELS_PER_POINT, (band.start + y + blurs[0]) / _PIXELS_PER_POINT
    return None


def _blurred(image: Any, widths: tuple[int, ...]) -> Any:
    for width in widths:
        image = ndimage.uniform_filter(image.astype(np.int16), (width, width, 1))
    return image


def _is_outside(image: Any, other: Any, tolerance: int) -> Any:
    darkest = ndimage.minimum_filter(other, _NEIGHBOURHOOD)
    lightest = ndimage.maximum_filter(other, _NEIGHBOURHOOD)
    return (image < darkest - tolerance) | (image > lightest + tolerance)


def source_line(pdf: Path, difference: Difference) -> tuple[Path, int] | None:
    """By the record that SyncTeX keeps beside a PDF."""
    if difference.point is None:
        return None
    x, y = difference.point
    found = re.search(
        r"Input:(.+?)\r?\nLine:(\d+)", ask("synctex", "edit", "-o", f"{difference.page}:{x}:{y}:{pdf}")
    )
    return (Path(found[1]), int(found[2])) if found else None
