"""A document's text as styled runs, for the writers that have no TeX: Word, HTML and Markdown."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from ..document.inline import Citation, Emphasis, Inline, Maths, Reference, UserLatex, Value, plain
from ..document.model import Document, Exhibit, kind_of
from ..document.numbers import Number
from ..document.table import Column, CompoundColumn, NumberColumn, TextColumn
from .styled_text import Run, Runs, as_maths, merged, with_scripts

_UPRIGHT = Run()


class RunSpeller:
    def __init__(self, document: Document, numbered: Sequence[Exhibit]) -> None:
        self._document, self._words = document, document.words
        self.notation = document.notation
        self._works = {work.key: work for work in document.works}
        self.numbers: dict[str, int] = {}
        for kind in ("table", "figure"):
            own = (item.name for item in numbered if kind_of(item) == kind)
            self.numbers |= {name: number for number, name in enumerate(own, 1)}

    def __call__(self, parts: Iterable[Inline]) -> Runs:
        return merged(self.runs(parts))

    def plain(self, parts: Iterable[Inline]) -> str:
        """With no styles, and no LaTeX left in a name."""
        without_latex = (
            "".join(run.text for run in self.runs([part])) if isinstance(part, UserLatex) else part
            for part in parts
        )
        return plain(without_latex, self.notation)

    def runs(self, parts: Iterable[Inline], style: Run = _UPRIGHT) -> Iterator[Run]:
        for part in parts:
            match part:
                case str():
                    yield from with_scripts(part, style)
                case Number():
                    yield from with_scripts(self.notation.spell(part.value, part.format), style)
                case Value(content=content):
                    yield from self.runs([content] if isinstance(content, Number) else content, style)
                case Maths():
                    for run in self.runs(part.parts, style):
                        yield from as_maths(run)
                case Emphasis():
                    yield from self.runs(part.parts, replace(style, italic=not style.italic))
                case Reference():
                    yield from self._reference(part, style)
                case Citation():
                    works = [self._works[key] for key in part.keys]
                    names = (str(work.year) if part.year_only else work.short for work in works)
                    cited = self._words["semicolon"].join(names)
                    yield replace(style, text=f" ({cited})", citation=part)
                case UserLatex():
                    # Few reports need the parser that this loads.
                    from .user_latex import latex_runs

                    yield from latex_runs(part.source, style)

    def cells(self, column: Column) -> list[list[Run]]:
        match column:
            case TextColumn():
                style = Run(position="raised" if column.raised else "normal")
                return [list(self.runs(cell, style)) for cell in column.cells]
            case NumberColumn():
                numbers = (column.number(row) for row in range(len(column.numbers)))
                return [
                    list(self.runs([number], Run(bold=row in column.bold_rows))) if number else []
                    for row, number in enumerate(numbers)
                ]
            case CompoundColumn():
                marked = [
                    [
                        [Run(field.before), *cell, Run(field.after)] if cell else []
                        for cell in self.cells(field.column)
                    ]
                    for field in column.fields
                ]
                return [
                    [run for part in row for run in part if run.text] for row in zip(*marked, strict=True)
                ]

    def _reference(self, reference: Reference, style: Run) -> Iterator[Run]:
        words, exhibits = self._words, self._document.exhibits
        printed = [exhibits[name] for name in reference.names if name in self.numbers]
        kinds = list(dict.fromkeys(map(kind_of, printed)))
        printed.sort(key=lambda item: (kinds.index(kind_of(item)), self.numbers[item.name]))
        opening = words["semicolon"] if reference.joined else " ("
        for kind, same in groupby(printed, kind_of):
            names = [item.name for item in same]
            before = f"{opening}{words[kind if len(names) == 1 else kind + 's']}\u00a0"
            for position, name in enumerate(names, 1):
                yield replace(style, text=before)
                yield replace(style, text=str(self.numbers[name]), target=name)
                before = f" {words['and']}\u00a0" if position == len(names) - 1 else ", "
            opening = words["semicolon"]
        if printed and not reference.joined:
            yield replace(style, text=")")
