"""addreport's tables as plain tabulars, with the type, gaps and breaks that they have in the paper."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

from msgspec import Struct

from ...render.latex.escape import Latex
from .markup import markup, templates
from .plain_tabular import Panel, plain_panel
from .syntax import (
    Edit,
    Environment,
    calls,
    edited,
    environments,
)
from .tokens import Token, Tokens, source_of, typed

TABLE = "addreporttable"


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

    def of_kind(self, wanted: str) -> list[Sequence[str]]:
        return [values for kind, *values in self.steps if kind == wanted]

    @property
    def breaks(self) -> bool:
        """Whether it goes on from one page or column to the next."""
        return bool(self.of_kind("long") or self.of_kind("piece"))


class Step(NamedTuple):
    kind: str
    values: Sequence[Latex]
    panel: Panel | None


def pieces_to_measure(tokens: Tokens, table: Environment) -> list[str]:
    """Whatever writing its panels would ask the width of."""
    asked: dict[str, float] = {}
    for layout in _layouts(tokens[table.start : table.end]):
        for tabular in layout:
            plain_panel(tabular, lambda piece: asked.setdefault(piece, 0))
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
            continue
        source = _plain(tokens[table.start : table.end], fitting, guarded)
        if source and (long_ones or not fitting.breaks):
            edits.append(Edit(table.start, table.end, typed(source, place)))
    return edited(tokens, edits)


def _plain(table: Tokens, fitting: Fitting, guarded: bool) -> str | None:
    """None if its source does not show the panels that TeX set, as when a macro holds them."""
    if not fitting.of_kind("fitted"):
        return None
    layouts_left, size, leading, width, offset, place = fitting.of_kind("fitted")[0]
    layouts = _layouts(table)
    tabulars = layouts[max(0, len(layouts) - 1 - int(layouts_left))]
    if len(tabulars) != len(fitting.of_kind("panel")):
        return None
    panels = [plain_panel(tabular, fitting.widths.__getitem__) for tabular in tabulars]
    notes = [source_of(call.required[0].tokens) for call in calls(table, ("addreportnote",))]
    source = templates().render(
        "bundle/table.tex",
        steps=list(_steps(fitting, panels)),
        note=Latex(notes[-1] if notes else ""),
        size=size,
        leading=leading,
        width=width,
        offset=float(offset.removesuffix("pt")),
        in_box=place == "box",
        guarded=guarded,
    )
    return source.removesuffix("\n")


def _steps(fitting: Fitting, panels: Sequence[Panel]) -> Iterator[Step]:
    """Each with its panel, or for a piece of one, with the next so many rows."""
    panel, done = None, 0
    for kind, *values in fitting.steps:
        if kind == "panel":
            panel, done = panels[int(values[0]) - 1], 0
        shown = panel
        if kind == "piece" and panel:
            shown = panel._replace(body=panel.body[done : done + int(values[1])])
            done += len(shown.body)
        yield Step(kind, [Latex(value) for value in values], shown)


def _layouts(table: Tokens) -> list[list[Tokens]]:
    """For each layout, the tabular of each panel."""
    edges = [0, *(call.start for call in calls(table, ("addreportotherwise",), 0)), len(table)]
    layouts = []
    for start, end in pairwise(edges):
        layout, panels, done = table[start:end], [], 0
        for tabular in environments(layout, "tabular"):
            if tabular.start >= done:
                panels.append(layout[tabular.opening.end - 1 : tabular.closing.start])
                done = tabular.end
        layouts.append(panels)
    return layouts
