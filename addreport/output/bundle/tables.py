"""addreport's tables as plain tabulars, with the type, gaps and breaks that they have in the paper."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

from msgspec import Struct

from ...render.latex.escape import Latex
from .markup import markup, templates
from .syntax import (
    Edit,
    Environment,
    argument_at,
    call_at,
    calls,
    edited,
    environments,
    without_comments,
)
from .tokens import Token, Tokens, source_of, typed

TABLE = "addreporttable"
# As templates/macros/columns.tex.j2 reads a cell: what stands before the decimal mark, and the rest.
_NUMBER = re.compile(r"(?s)(?P<whole>(?:[-<0-9\[(](?:[-<0-9\[( ]|\{[^{}]*\})*)?)(?P<rest>.*)")
_BOLD = re.compile(r"(?s)\\textbf\{(?P<number>[^{}]*(?:\{[^{}]*\}[^{}]*)*)\}(?P<marks>.*)")
_COLUMN = re.compile(r"(?P<setting>[@!<>]\{\})|(?P<letter>[A-Za-z])(?P<arguments>(?:\{\})*)")
_AS_ZEROS = str.maketrans("123456789", "000000000")
_RULES = ("toprule", "midrule", "bottomrule", "cmidrule", "addlinespace", "hline", "cline")
# A space as wide as one of these is written as its phantom, which still holds in another font.
_FILLERS = ("0", "00", "000", "0000", "-", "-0", "-00", "<")
# In points.
_UNSEEN = 0.005
# No page ends within so many rows of a table's start or end.
_KEPT_TOGETHER = 3
_Width = Callable[[str], float]


class Fitting(Struct, frozen=True):
    # What templates/macros/tables.tex.j2 recorded as it set the table: a kind of step, and its values.
    steps: Sequence[Sequence[str]]
    widths: Mapping[str, float]

    @classmethod
    def of(cls, records: Sequence[Sequence[str]], pieces: Sequence[str]) -> Self:
        widths = [float(record[1].removesuffix("pt")) for record in records if record[0] == "width"]
        return cls(
            [record for record in records if record[0] != "width"], dict(zip(pieces, widths, strict=False))
        )

    @property
    def breaks(self) -> bool:
        """Whether it goes on from one page or column to the next."""
        return any(kind in ("long", "piece") for kind, *_ in self.steps)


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


class Step(NamedTuple):
    kind: str
    values: Sequence[Latex]
    panel: Panel | None


def pieces_to_measure(tokens: Tokens, table: Environment) -> list[str]:
    """Whatever writing its panels would ask the width of."""
    asked: dict[str, float] = {}
    for layout in _layouts(tokens[table.start : table.end]):
        for tabular in layout:
            _panel(tabular, lambda piece: asked.setdefault(piece, 0))
    return list(asked)


def with_plain_tables(
    tokens: Tokens, fittings: Mapping[Token, Fitting], *, long_ones: bool, guarded: bool
) -> Tokens:
    edits = []
    for table in environments(tokens, TABLE):
        place = table.opening.token
        fitting = fittings.get(place)
        if fitting is None:
            edits.append(Edit(table.start, table.end, typed(markup("nothing"), place)))
        elif fitting.steps and (long_ones or not fitting.breaks):
            edits.append(
                Edit(
                    table.start,
                    table.end,
                    typed(_plain(tokens[table.start : table.end], fitting, guarded), place),
                )
            )
    return edited(tokens, edits)


def _plain(table: Tokens, fitting: Fitting, guarded: bool) -> str:
    layouts_left, size, leading, width, offset, place = next(
        values for kind, *values in fitting.steps if kind == "fitted"
    )
    panels = (
        _panel(tabular, fitting.widths.__getitem__) for tabular in _layouts(table)[-1 - int(layouts_left)]
    )
    steps, panel = [], None
    for kind, *values in fitting.steps:
        panel = next(panels) if kind == "panel" else panel
        shown = panel
        if kind == "piece" and panel:
            shown, panel = (
                panel._replace(body=panel.body[: int(values[1])]),
                panel._replace(body=panel.body[int(values[1]) :]),
            )
        steps.append(Step(kind, [Latex(value) for value in values], shown))
    notes = [source_of(call.required[0].tokens) for call in calls(table, ("addreportnote",))]
    return (
        templates()
        .render(
            "bundle/table.tex",
            steps=steps,
            note=Latex(notes[-1] if notes else ""),
            size=size,
            leading=leading,
            width=width,
            offset=float(offset.removesuffix("pt")),
            in_box=place == "box",
            guarded=guarded,
        )
        .removesuffix("\n")
    )


def _layouts(table: Tokens) -> list[list[Tokens]]:
    """For each layout, the tabular of each panel, from its column types on."""
    edges = [
        0,
        *(index for index, token in enumerate(table) if token.name == "addreportotherwise"),
        len(table),
    ]
    layouts = []
    for start, end in pairwise(edges):
        layout, panels, done = table[start:end], [], 0
        for tabular in environments(layout, "tabular"):
            if tabular.start >= done:
                panels.append(layout[tabular.opening.end - 1 : tabular.closing.start])
                done = tabular.end
        layouts.append(panels)
    return layouts


def _panel(tabular: Tokens, width_of: _Width) -> Panel:
    types = call_at(tabular, 0, 1)
    columns, models = _columns(types.required[0].tokens, width_of)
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
    plain, models = "", []
    for piece in _COLUMN.finditer(outline):
        arguments = [next(contents) for _ in range(piece[0].count("{}"))]
        if piece["letter"] == "L":
            plain += " " + markup("wrapped_column", f"{width_of(markup('wrapped_width', *arguments)):.5f}")
        elif piece["letter"] in ("N", "M"):
            plain += " c" if piece["letter"] == "N" else " l"
        else:
            plain += " " + piece[0][0] + "".join(markup("group", argument) for argument in arguments)
        if piece["letter"]:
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
