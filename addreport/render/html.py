"""Tables and a figure for a notebook."""

import base64
from collections.abc import Sequence
from html import escape

from ..common.text import unmarked
from ..report.document import Illustration, Table
from .plotting import image_files


def notebook_view(summary: str, tables: Sequence[Table], illustration: Illustration) -> str:
    image = base64.b64encode(image_files(illustration.figure, ["svg"])["svg"]).decode()
    caption = _text(illustration.caption)
    figure = f'<img alt="{caption}" width="600" src="data:image/svg+xml;base64,{image}"><p>{caption}</p>'
    return f"<div><p>{_text(summary)}</p>{''.join(map(_table, tables))}{figure}</div>"


def _text(text: str) -> str:
    return escape(unmarked(text))


def _table(table: Table) -> str:
    columns = [*table.stub, *table.columns]
    heads = "".join(f"<th>{_text(column.spanner)}<br>{_text(column.head)}</th>" for column in columns)
    rows = zip(*(column.cells for column in columns), strict=True)
    body = "".join("<tr>" + "".join(f"<td>{_text(cell)}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><caption>{_text(table.caption)}</caption><tr>{heads}</tr>{body}</table>"
