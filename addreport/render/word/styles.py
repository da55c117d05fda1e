"""The page and the named styles, which a co-author can change in one place."""

from typing import Any

import docx
from docx.document import Document as WordDocument
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from ...document.convention import Convention
from ...options import ReportOptions
from .markup import add_field

TABLE_SIZE = 9
# Word's points are 1/72 in, and TeX's 1/72.27 in.
POINTS_PER_TEX_POINT = 72 / 72.27
_FONT = "Times New Roman"
_PAPER = {"a4": (210, 297), "letter": (215.9, 279.4)}
_LOCALES = {"en": "en-GB", "es": "es-ES", "pt": "pt-BR", "fr": "fr-FR"}
# Size of the type, and the space before and after, in points.
_PARAGRAPHS = {
    "Normal": (11, 0, 7),
    "Title": (17, 0, 12),
    "Subtitle": (12, 0, 12),
    "Heading 1": (12.5, 16, 6),
    "Caption": (10, 8, 5),
    "Abstract": (10, 0, 8),
    "Bibliography": (10, 0, 3),
    "Figure": (10, 8, 0),
    "Table Text": (TABLE_SIZE, 1, 1),
    "Table Number": (TABLE_SIZE, 1, 1),
    "Table Note": (TABLE_SIZE, 4, 12),
}


def blank_file(options: ReportOptions, convention: Convention) -> WordDocument:
    file = docx.Document()
    page = file.sections[0]
    page.page_width, page.page_height = map(Mm, _PAPER[options.paper])
    page.left_margin = page.right_margin = Pt(
        (page.page_width.pt - options.text_width * POINTS_PER_TEX_POINT) / 2
    )
    page.top_margin = page.bottom_margin = Mm(23)
    styles = {name: _style(file, name, *sizes) for name, sizes in _PARAGRAPHS.items()}
    for name in ("Title", "Subtitle", "Figure"):
        styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    styles["Heading 1"].font.bold = styles["Heading 1"].paragraph_format.keep_with_next = True
    styles["Table Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    styles["Abstract"].paragraph_format.left_indent = styles["Abstract"].paragraph_format.right_indent = Pt(
        24
    )
    styles["Bibliography"].paragraph_format.left_indent = Pt(18)
    styles["Bibliography"].paragraph_format.first_line_indent = Pt(-18)
    is_american = convention.american_english and options.language == "en"
    for language in file.styles.element.iter(qn("w:lang")):
        language.set(qn("w:val"), "en-US" if is_american else _LOCALES[options.language])
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    add_field(footer, "PAGE", "1")
    return file


def _style(file: WordDocument, name: str, size: float, before: float, after: float) -> Any:
    """Black on white in one typeface, whatever python-docx's template had."""
    style = file.styles[name] if name in file.styles else file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    for properties in (*style.element.findall(qn("w:rPr")), *style.element.iter(qn("w:pBdr"))):
        properties.getparent().remove(properties)
    style.font.name, style.font.size, style.font.color.rgb = _FONT, Pt(size), RGBColor(0, 0, 0)
    spacing = style.paragraph_format
    spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.0
    return style
