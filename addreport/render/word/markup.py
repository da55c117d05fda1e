"""The few pieces of Word's XML that python-docx has no call for."""

from collections.abc import Iterable
from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph

from ..styled_text import Run


def element(tag: str, **attributes: object) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})


def bookmark_name(exhibit: str) -> str:
    """Word allows letters, digits and underscores, forty in all."""
    return ("ref_" + "".join(char if char.isalnum() else "_" for char in exhibit))[:40]


def write(paragraph: Paragraph, runs: Iterable[Run]) -> None:
    for run in runs:
        if run.target:
            add_field(paragraph, rf"REF {bookmark_name(run.target)} \h", run.text)
            continue
        written = paragraph.add_run(run.text)
        if run.italic:
            written.italic = True
        if run.bold:
            written.bold = True
        if run.position == "raised":
            written.font.superscript = True
        elif run.position == "lowered":
            written.font.subscript = True


def add_field(paragraph: Paragraph, instruction: str, shown: str, *, bold: bool = False) -> Any:
    """A field that Word can update, with the value that it has now."""
    field, run = element("fldSimple", instr=instruction), paragraph.add_run(shown)
    run.bold = bold or None
    run.element.addprevious(field)
    field.append(run.element)
    return field


def add_bookmark(around: Any, name: str, number: int) -> None:
    around.addprevious(element("bookmarkStart", id=number, name=name))
    around.addnext(element("bookmarkEnd", id=number))


def borders(tag: str, **eighths_of_a_point: int) -> Any:
    sides = element(tag)
    for side, size in eighths_of_a_point.items():
        sides.append(element(side, val="single", sz=size, space=0, color="000000"))
    return sides
