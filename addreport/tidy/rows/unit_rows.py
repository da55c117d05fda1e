"""A row of units under the names of the columns. Each table of a stack may have its own."""

from collections.abc import Iterator, Mapping, Sequence

from ...common.questions import Question, by_hand, give, likewise
from ...common.text import clean
from ...read.cell_text import are_units
from ...read.source import Source

# The unit of each column that has one, by the line of the row.
UnitRows = Mapping[int, Mapping[str, str]]


def units_in(words: Mapping[str, str]) -> dict[str, str]:
    """The words that stand above each column's numbers, if most of them start with a usual unit."""
    units = {name: _unbracketed(clean(word)) for name, word in words.items()}
    return units if are_units(list(units.values())) else {}


def merged(rows: UnitRows) -> dict[str, str]:
    """Each column's first unit."""
    return {name: unit for units in reversed(list(rows.values())) for name, unit in units.items()}


def doubt_unit_rows(rows: UnitRows, source: Source, columns: Sequence[str]) -> Iterator[Question]:
    first = merged(rows)
    for line, units in rows.items():
        if names := [name for name in columns if name in units and units[name] != first[name]]:
            name = names[0]
            seen = f'"{name}" is in {units[name]} here, and in {first[name]} above{likewise(names)}'
            answers = [
                by_hand("convert the values", drop_rows=[str(line)]),
                give("the units are the same", drop_rows=[str(line)]),
            ]
            yield Question(source.row_place(line), seen, answers)


def _unbracketed(word: str) -> str:
    return word[1:-1].strip() if word[:1] + word[-1:] in ("()", "[]") else word
