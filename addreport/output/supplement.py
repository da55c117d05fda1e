"""The numbers of one document's tables and figures, in a file that another document can input."""

import re
from collections.abc import Sequence
from pathlib import Path

from .back_matter import with_chapters

_LABEL = re.compile(r"(?m)^\\newlabel\{([^{}]+)\}\{\{((?:[^{}]|\{[^{}]*\})*)\}\{([^{}]*)\}")


def labels_file(document: Path) -> Path:
    return document.with_name(f"{document.stem}-labels.tex")


def labels_text(document: Path, labels: Sequence[tuple[str, str, str]]) -> str:
    """Each label has its name, its number and its page."""
    from ..render.latex.templates import Templates

    return Templates(None).render("project/labels.tex", name=document.name, labels=labels)


def share_labels(document: Path) -> None:
    """Only into a file that addreport init started, and from the notes of the document's last pass."""
    file = labels_file(document)
    known = file.read_text("utf-8", "replace") if file.is_file() else ""
    if "addreport" not in known.partition("\n")[0] or not document.with_suffix(".aux").is_file():
        return
    notes = with_chapters(document.with_suffix(".aux")).decode(errors="replace")
    labels = [label for label in _LABEL.findall(notes) if "@" not in label[0]]
    if labels != _LABEL.findall(known):
        file.write_text(labels_text(document, labels), "utf-8", newline="\n")
