"""Several tables, one under another, with their columns matched by name."""

from bisect import bisect_left
from collections import ChainMap
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate

import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import replace

from ...errors import InputError
from ..cell_text import as_digits, name_columns
from ..source import Block, Hint, Part, Source
from ..top_rows import Header
from .renaming import renamed, spelt_like


def stack(tables: Mapping[str, Source], naming_column: str, name: str) -> Source:
    """A new column says which table each row is from, by its key. No table is held whole."""
    sources, columns = _under_one_spelling(tables.values())
    unusable = {column: kind for source in sources for column, kind in source.unusable.items()}
    schemas = [source.head.cells.schema for source in sources]
    types = {column: _common_type(schemas, column) for column in columns if column not in unusable}
    naming = name_columns([*columns, naming_column])[-1]
    # The tables are read once for their length, so that a line can be told from its number alone.
    lasts = [int(source.whole(source.head.cells.columns[:1]).lines.max()) for source in sources]
    offsets = [0, *accumulate(lasts[:-1])]
    with_comma = {column for source in sources for column in _with_decimal_commas(source)}
    layers = [_Layer(*each, types, naming, with_comma) for each in zip(sources, tables, offsets, strict=True)]
    # The first rows decide what each column is, so they go on through the tables that are short.
    ends_in_head = [source.head.lines[-1] == last for source, last in zip(sources, lasts, strict=True)]
    in_head = min(len(sources), [*ends_in_head, False].index(False) + 1)
    heads = [layer.aligned(layer.source.head) for layer in layers[:in_head]]

    def rest(hint: Hint) -> Iterator[Block]:
        for k, layer in enumerate(layers):
            if k >= in_head:
                yield layer.aligned(layer.source.head)
            own = {column: column for column in layer.source.head.cells.columns}
            yield from map(layer.aligned, layer.source.rest(hint.under(own)))

    head = Block(np.concatenate([block.lines for block in heads]), pl.concat(block.cells for block in heads))
    line_words = {source.line_word for source in sources}
    return Source(
        name,
        head,
        rest,
        files=tuple(dict.fromkeys(file for source in sources for file in source.files)),
        line_word=line_words.pop() if len(line_words) == 1 else "row",
        unnamed=frozenset(column for source in sources for column in source.unnamed),
        indexed=frozenset(column for source in sources for column in source.indexed),
        point_is_decimal=all(source.point_is_decimal for source in sources),
        group=sources[0].group,
        label=sources[0].label,
        variable_labels=dict(ChainMap(*(dict(source.variable_labels) for source in sources))),
        value_labels=_value_labels(sources),
        category_orders={**_category_orders(sources), naming: list(tables)},
        levels=dict(ChainMap(*(dict(source.levels) for source in sources))),
        weight_column=next(filter(None, (source.weight_column for source in sources)), None),
        filter_column=next(filter(None, (source.filter_column for source in sources)), None),
        hidden_lines=tuple(line + layer.offset for layer in layers for line in layer.source.hidden_lines),
        hidden_columns=tuple(column for source in sources for column in source.hidden_columns),
        uncomputed=_uncomputed(layers),
        unusable=unusable,
        header=_header(layers),
        # Workbooks that are stacked may each call their sheet otherwise.
        sheets=sources[0].sheets if all(source.sheets == sources[0].sheets for source in sources) else {},
        locate=partial(_place, offsets, [source.place for source in sources]),
        parts=[part for layer, last in zip(layers, lasts, strict=True) for part in layer.parts(last)],
        naming_columns=(*sources[0].naming_columns, naming),
        lacking={column: found for column in types if (found := _lacking(sources, schemas, column))},
    )


class _Layer(Struct, frozen=True):
    source: Source
    title: str
    offset: int
    types: Mapping[str, pl.DataType]
    naming_column: str
    # The columns in which stored numbers stand among text that has decimal commas.
    with_comma: Collection[str]

    def aligned(self, block: Block) -> Block:
        """With the stack's columns and lines. Those that a hint had skipped stay out."""
        own, cells = self.source.head.cells.schema, block.cells.to_dict()
        rows, columns = len(block.lines), []
        for name, dtype in self.types.items():
            if name not in own:
                columns.append(pl.repeat(None, rows, dtype=dtype, eager=True).alias(name))
            elif name in cells and own[name] == dtype:
                columns.append(cells[name])
            elif name in cells and dtype == pl.String:
                digits = as_digits(cells[name])
                columns.append(
                    digits.str.replace(".", ",", literal=True) if name in self.with_comma else digits
                )
            elif name in cells:
                columns.append(cells[name].cast(dtype))
        titles = pl.repeat(self.title, rows, eager=True).alias(self.naming_column)
        return Block(block.lines + self.offset, pl.DataFrame([*columns, titles]))

    def parts(self, last: int) -> list[Part]:
        source, by = self.source, self.offset
        own = source.parts or [Part(source.name, source.line_word, 0, int(source.head.lines[0]), last)]
        return [
            replace(part, offset=part.offset + by, first=part.first + by, last=part.last + by) for part in own
        ]


def _under_one_spelling(tables: Iterable[Source]) -> tuple[list[Source], list[str]]:
    """The tables, and all their columns."""
    sources, columns = [], dict[str, None]()
    for source in tables:
        if not len(source.head.lines):
            raise InputError(f"{source.name} has no rows of data. Leave it out.")
        own = source.head.cells.columns
        sources.append(renamed(source, spelt_like(own, columns)))
        columns |= dict.fromkeys(sources[-1].head.cells.columns)
    return sources, list(columns)


def _with_decimal_commas(source: Source) -> list[str]:
    if source.point_is_decimal:
        return []
    texts = source.head.cells.select(pl.col(pl.String))
    return [column.name for column in texts if column.str.contains(r"^\s*-?[0-9]+,[0-9]+\s*$").any()]


def _common_type(schemas: Sequence[pl.Schema], column: str) -> pl.DataType:
    types = {schema[column] for schema in schemas if column in schema}
    if len(types) == 1:
        return types.pop()
    return pl.Float64() if all(dtype.is_numeric() for dtype in types) else pl.String()


def _lacking(sources: Sequence[Source], schemas: Sequence[pl.Schema], column: str) -> list[str]:
    return [
        name
        for source, schema in zip(sources, schemas, strict=True)
        for name in (source.lacking.get(column, ()) if column in schema else [source.name])
    ]


def _value_labels(sources: Sequence[Source]) -> dict[str, dict[str, str]]:
    merged: dict[str, dict[str, str]] = {}
    for source in sources:
        for column, labels in source.value_labels.items():
            known = merged.setdefault(column, {})
            for code, label in labels.items():
                if known.setdefault(code, label) != label:
                    raise InputError(
                        f'{source.column_place(column)}: the code {code} means "{label}" here, and '
                        f'"{known[code]}" in an earlier table. Make them agree.'
                    )
    return merged


def _category_orders(sources: Sequence[Source]) -> dict[str, list[str]]:
    merged: dict[str, list[str]] = {}
    for source in sources:
        for column, order in source.category_orders.items():
            merged[column] = list(dict.fromkeys([*merged.get(column, ()), *order]))
    return merged


def _uncomputed(layers: Sequence[_Layer]) -> dict[str, tuple[int, ...]]:
    merged: dict[str, tuple[int, ...]] = {}
    for layer in layers:
        for column, lines in layer.source.uncomputed.items():
            merged[column] = (*merged.get(column, ()), *(line + layer.offset for line in lines))
    return merged


def _header(layers: Sequence[_Layer]) -> Header | None:
    headers = [(layer.source.header, layer.offset) for layer in layers if layer.source.header]
    if not headers:
        return None
    above = tuple(line + offset for header, offset in headers for line in header.above)
    return replace(headers[0][0], line=min(header.line for header, _ in headers), above=above)


def _place(offsets: list[int], places: Sequence[Callable[[int, str], str]], line: int, column: str) -> str:
    k = max(0, bisect_left(offsets, line) - 1)
    return places[k](line - offsets[k], column)
