"""The summary, the main tables and the key figure, for a notebook."""

import base64
from collections.abc import Iterable
from html import escape
from itertools import groupby

from ..document.model import Document
from ..document.table import Table, TextColumn
from ..figures.layout import lay_out
from .matplotlib_figure import image_files
from .runs import RunSpeller
from .styled_text import Run

_TABLES = ("eigenvalues", "barycentres", "correlations")
_FIGURE_WIDTH, _PIXELS_PER_POINT = 440, 1.6
_TAGS = {"raised": "sup", "lowered": "sub"}
# Notebooks typeset whatever stands between dollar signs, unless its element has one of these classes.
_NO_MATHJAX = "tex2jax_ignore mathjax_ignore"


def notebook_view(document: Document) -> str:
    # Nothing is numbered here, so nothing is referred to.
    speller = RunSpeller(document, numbered=())
    sentences = (sentence for paragraph in document.texts["summary"] for sentence in paragraph.sentences)
    summary = " ".join(_html(speller.runs(sentence.text)) for sentence in sentences)
    tables = "".join(_table(document.tables[name], speller) for name in _TABLES)
    key_figure = next(item for name, item in document.figures.items() if name.startswith("overview"))
    layout = lay_out(key_figure, _FIGURE_WIDTH)
    image = image_files(layout, ["svg"])["svg"]
    figure = (
        f'<img alt="{escape(key_figure.description)}" width="{layout.width * _PIXELS_PER_POINT:.0f}" '
        f'src="data:image/svg+xml;base64,{base64.b64encode(image).decode()}">'
        f"<p>{_html(speller.runs(layout.caption))}</p>"
    )
    return f'<div class="{_NO_MATHJAX}"><p>{summary}</p>{figure}{tables}</div>'


def _html(runs: Iterable[Run]) -> str:
    pieces = []
    for run in runs:
        piece = escape(run.text)
        for tag, applies in (("i", run.italic), ("b", run.bold), (_TAGS.get(run.position), True)):
            piece = f"<{tag}>{piece}</{tag}>" if tag and applies else piece
        pieces.append(piece)
    return "".join(pieces)


def _table(table: Table, speller: RunSpeller) -> str:
    columns = [*table.stub, *table.columns]
    spanners = "".join(
        f'<th colspan="{len(list(same))}" style="text-align:center">{_html(speller.runs(spanner))}</th>'
        for spanner, same in groupby(columns, lambda column: column.spanner)
    )
    heads = "".join(f"<th>{_html(speller.runs(column.head))}</th>" for column in columns)
    sides = ["left" if isinstance(column, TextColumn) else "right" for column in columns]
    body = "".join(
        "<tr>"
        + "".join(
            f'<td style="text-align:{side}">{_html(cell)}</td>' for side, cell in zip(sides, row, strict=True)
        )
        + "</tr>"
        for row in zip(*map(speller.cells, columns), strict=True)
    )
    caption = _html(speller.runs(table.caption))
    return f"<table><caption>{caption}</caption><tr>{spanners}</tr><tr>{heads}</tr>{body}</table>"
