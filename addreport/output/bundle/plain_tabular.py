"""One tabular of a table, without addreport's column types and commands."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...render.latex.escape import Latex
from .markup import markup
from .syntax import (
    Edit,
    argument_at,
    call_at,
    calls,
    edited,
    without_comments,
)
from .tokens import Tokens, source_of, typed

# As templates/macros/columns.tex.j2 reads a cell: what stands before the decimal mark, and the rest.
_NUMBER = re.compile(r"(?s)(?P<whole>(?:[-<0-9\[(](?:[-<0-9\[( ]|\{[^{}]*\})*)?)(?P<rest>.*)")
_BOLD = re.compile(r"(?s)\\textbf\{(?P<number>[^{}]*(?:\{[^{}]*\}[^{}]*)*)\}(?P<marks>.*)")
_COLUMN = re.compile(r"\||[@!<>]\{\}|(?P<letter>[A-Za-z*])(?:\{\})*")
_AS_ZEROS = str.maketrans("123456789", "000000000")
_RULES = ("toprule", "midrule", "bottomrule", "cmidrule", "addlinespace", "hline", "cline")
# A space as wide as one of these is written as its phantom, which still holds in another font.
_FILLERS = ("0", "00", "000", "0000", "-", "-0", "-00", "<")
# In points.
_UNSEEN = 0.005
# No page ends within so many rows of a table's start or end.
_KEPT_TOGETHER = 3
_Width = Callable[[str], float]


class Row(NamedTuple):
    rules_above: Latex
    cells: Latex
    may_end_page: bool = True


class Panel(NamedTuple):
    columns: Latex
    # Those down to the first \midrule.
    head: Sequence[Row]
    body: Sequence[Row]
    rules_below: Latex


def plain_panel(tabular: Tokens, width_of: _Width) -> Panel:
    """tabular starts at the brace that closes its name. width_of measures LaTeX in the table's type."""
    types = call_at(tabular, 0, 1)
    columns, models = _columns(types.required[0].tokens if types.required else [], width_of)
    *rows, below = _split(list(without_comments(tabular[types.end :])), "\\\\")
    plain = [_row(row, models, width_of) for row in rows]
    head_rows = next(
        (index for index, row in enumerate(rows) if any(token.name == "midrule" for token in row)), 0
    )
    count = len(rows) - head_rows
    body = [
        row._replace(may_end_page=_KEPT_TOGETHER <= number <= count - _KEPT_TOGETHER)
        for number, row in enumerate(plain[head_rows:], 1)
    ]
    if head_rows:
        # The template prints the rule under the head, since it follows the head onto each page.
        body[0] = body[0]._replace(
            rules_above=Latex(body[0].rules_above.removeprefix(markup("head_rule")).strip())
        )
    return Panel(columns, plain[:head_rows], body, Latex(source_of(below).strip()))


def _columns(types: Tokens, width_of: _Width) -> tuple[Latex, list[str | None]]:
    """The plain column types, and the model of each column that aligns numbers."""
    # Each group stands as {} in the outline, so that only the letters of the types are left.
    groups, outline, index = [], "", 0
    while index < len(types):
        group = argument_at(types, index) if types[index].kind == "open" else None
        groups += [source_of(group.tokens)] if group else []
        outline, index = (
            (outline + "{}", group.end + 1) if group else (outline + types[index].text, index + 1)
        )
    contents = iter(groups)
    plain = ""
    models: list[str | None] = []
    for piece in _COLUMN.finditer(outline):
        arguments = [next(contents) for _ in range(piece[0].count("{}"))]
        if piece["letter"] == "L":
            plain += " " + markup("wrapped_column", f"{width_of(markup('wrapped_width', *arguments)):.5f}")
        elif piece["letter"] in ("N", "M"):
            plain += " c" if piece["letter"] == "N" else " l"
        else:
            plain += " " + piece[0][0] + "".join(markup("group", argument) for argument in arguments)
        if piece["letter"] == "*":
            models += [None] * (int(arguments[0]) if arguments and arguments[0].isdecimal() else 1)
        elif piece["letter"]:
            models.append(arguments[0] if piece["letter"] in ("N", "M") else None)
    return Latex(plain.strip()), models


def _row(row: Tokens, models: Sequence[str | None], width_of: _Width) -> Row:
    start = _after_rules(row)
    cells, column = [], 0
    for cell in _split(row[start:], "&"):
        source = source_of(_with_plain_lines(cell)).strip()
        span = next(calls(cell, ("multicolumn",)), None)
        model = models[column] if column < len(models) and not span else None
        cells.append(_aligned(source, model, width_of) if model else source)
        column += int(span.first) if span and span.first.isdecimal() else 1
    return Row(Latex(" ".join(source_of(row[:start]).split())), Latex(" & ".join(cells)))


def _after_rules(row: Tokens) -> int:
    index = 0
    while index < len(row) and (row[index].is_blank or row[index].name in _RULES):
        is_rule, index = not row[index].is_blank, index + 1
        # A rule's settings are attached to it.
        while is_rule and index < len(row) and not row[index].is_blank and row[index].name not in _RULES:
            argument = argument_at(row, index)
            index = argument.end + 1 if argument else index + 1
    return index


def _split(tokens: Tokens, separator: str) -> Iterator[Tokens]:
    """Where it stands in no braces and in no inner environment."""
    piece: Tokens = []
    depth = 0
    for token in tokens:
        depth += (token.kind == "open" or token.name == "begin") - (
            token.kind == "close" or token.name == "end"
        )
        if depth == 0 and token.text == separator:
            yield piece
            piece = []
        else:
            piece.append(token)
    yield piece


def _with_plain_lines(cell: Tokens) -> Tokens:
    return edited(
        cell,
        (
            Edit(call.start, call.end, typed(markup("lines", call.option or "c", call.first), call.token))
            for call in calls(cell, ("addreportlines",))
        ),
    )


def _aligned(cell: str, model: str, width_of: _Width) -> str:
    """With the spaces that give it the model's width, and put its decimal mark where the model has it."""
    whole, number = _number(cell)
    if number is None:
        return cell
    model_whole, model_number = _number(model)

    def width(piece: str) -> float:
        return width_of(piece.translate(_AS_ZEROS))

    fillers = {plain: width(plain) for plain in map(_signed, _FILLERS)}
    before = width(model_whole) - width(whole)
    after = width(model_number or model) - width(number) - before
    return _space(before, fillers) + number + _space(after, fillers)


def _number(cell: str) -> tuple[str, str | None]:
    """In plain LaTeX: the part before the decimal mark, and the whole cell, or None if that is text."""
    bold = _BOLD.fullmatch(cell)
    parts = _NUMBER.fullmatch(bold["number"] if bold else cell)
    assert parts
    whole = _signed(parts["whole"])
    if not (whole or parts["rest"].startswith((".", ","))):
        return "", None
    if bold:
        return markup("bold", whole), markup("bold", whole + parts["rest"]) + bold["marks"]
    return whole, whole + parts["rest"]


def _signed(whole: str) -> str:
    return whole.replace(" ", "").replace("-", markup("minus")).replace("<", markup("less"))


def _space(points: float, fillers: Mapping[str, float]) -> str:
    if abs(points) < _UNSEEN:
        return ""
    filler = next((filler for filler, width in fillers.items() if abs(width - points) < _UNSEEN), None)
    return markup("phantom", filler) if filler else markup("gap", f"{points:.3f}")
