"""A Document as a Word file, from the templates in word/. It needs no TeX."""

import io
import zipfile
from collections.abc import Mapping

from msgspec import Struct

from .. import __version__
from ..document.model import Document
from ..options import ReportOptions
from .grid import grids
from .png_figures import Picture
from .reading_order import Outline
from .xml_templates import render

# Each part of the file, with its template.
_PARTS = {
    "[Content_Types].xml": "content-types.xml",
    "_rels/.rels": "package-relations.xml",
    "docProps/core.xml": "properties.xml",
    "word/document.xml": "document.xml",
    "word/_rels/document.xml.rels": "document-relations.xml",
    "word/styles.xml": "styles.xml",
    "word/settings.xml": "settings.xml",
    "word/page-number.xml": "page-number.xml",
}
# Word counts in twentieths of a point, of which an inch has 72, and TeX's has 72.27.
_TWIPS_PER_POINT, _TWIPS_PER_TEX_POINT, _INCH = 20, 20 * 72 / 72.27, 1440
_PAPER = {"a4": (11906, 16838), "letter": (12240, 15840)}
# Tables are set smaller, but have room for the size that a co-author or a journal may ask for.
_LARGEST_TABLE_TYPE = 12


class _Page(Struct, frozen=True):
    """In twips."""

    width: int
    height: int
    margin: int

    @property
    def line(self) -> int:
        return self.width - 2 * self.margin


def word_file(
    document: Document, options: ReportOptions, pictures: Mapping[str, Picture], is_manuscript: bool = False
) -> bytes:
    page = _Page(*_PAPER[options.paper], margin=_INCH)
    outline = Outline(document, document.printed)
    shown = {name: picture for name, picture in pictures.items() if name in outline.spell.numbers}
    line_in_ems = page.line / _TWIPS_PER_POINT / _LARGEST_TABLE_TYPE
    values = {
        "outline": outline,
        "document": document,
        "version": __version__,
        "page": page,
        "is_manuscript": is_manuscript,
        "double_spaced": is_manuscript and document.convention.double_spaced,
        "pictures": shown,
        "twips": lambda points: round(points * _TWIPS_PER_TEX_POINT),
        "grids": lambda table: grids(table, outline.spell, line_in_ems),
        "line_in_ems": line_in_ems,
        "serials": {name: serial for serial, name in enumerate(outline.spell.numbers, 1)},
    }
    saved = io.BytesIO()
    # A ZipInfo bears no true date, so the same input gives the same bytes.
    with zipfile.ZipFile(saved, "w") as file:
        for part, template in _PARTS.items():
            file.writestr(zipfile.ZipInfo(part), render(f"word/{template}", **values), zipfile.ZIP_DEFLATED)
        for name, picture in shown.items():
            file.writestr(zipfile.ZipInfo(f"word/media/{name}.png"), picture.png)
    return saved.getvalue()
