"""A table under other names for its columns, so that it agrees with another."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from ..source import Block, Source

T = TypeVar("T")


def spelt_like(own: Sequence[str], others: Collection[str]) -> dict[str, str]:
    """For each name that differs from one of the others only in case, that one."""
    by_case = {name.casefold(): name for name in sorted(set(others).difference(own))}
    others = set(others)
    found = {name: by_case.pop(name.casefold(), None) for name in own if name not in others}
    return {name: other for name, other in found.items() if other}


def renamed(source: Source, new_names: Mapping[str, str]) -> Source:
    if not new_names:
        return source

    def new(name: str) -> str:
        return new_names.get(name, name)

    def by_new(facts: Mapping[str, T]) -> dict[str, T]:
        return {new(name): fact for name, fact in facts.items()}

    def rename(block: Block) -> Block:
        return Block(block.lines, block.cells.rename(new_names, strict=False))

    old_names = {new(name): name for name in source.head.cells.columns}
    return replace(
        source,
        head=rename(source.head),
        rest=lambda hint: map(rename, source.rest(hint.under(old_names))),
        locate=partial(_old_place, source.place, old_names),
        variable_labels=by_new(source.variable_labels),
        value_labels=by_new(source.value_labels),
        category_orders=by_new(source.category_orders),
        given=by_new(source.given),
        levels=by_new(source.levels),
        uncomputed=by_new(source.uncomputed),
        hidden_columns=tuple(map(new, source.hidden_columns)),
        weight_column=source.weight_column and new(source.weight_column),
    )


def _old_place(place: Callable[[int, str], str], old_names: Mapping[str, str], line: int, column: str) -> str:
    return place(line, old_names.get(column, column))
