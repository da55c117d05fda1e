"""From a table's group codes to the groups that are compared, pooled and in order."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from ..common.arrays import Ints
from ..common.text import clean, match_names
from ..errors import InputError, listing
from ..tidy import BLANK, Decision, TidyTable


class Grouping(Struct, frozen=True):
    names: tuple[str, ...]
    sizes: tuple[int, ...]
    # For each of the table's codes, its group or BLANK. The last entry serves the code BLANK itself.
    group_of_code: Ints
    pooled: dict[str, tuple[str, ...]]
    # By code, the names of the groups that were wanted but have no usable row.
    emptied: dict[int, str]


class Pools(Struct, frozen=True):
    """The groups that a table names, once pooled, whether or not they have usable rows."""

    # In order, each with the table's own names for it.
    members: dict[str, list[str]]
    # For each of the table's codes, a position among those.
    pool_of_code: Ints
    asked: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return list(self.members)


def pool_groups(table: TidyTable, pools: Mapping[str, Sequence[str | int]]) -> Pools:
    assert table.groups
    own_names = table.groups.names()
    name_of_code = _pooled_names(own_names, pools, table.name)
    members: dict[str, list[str]] = {}
    for code in table.groups.in_order(range(len(own_names))):
        members.setdefault(name_of_code[code], []).append(own_names[code])
    positions = np.array([list(members).index(name) for name in name_of_code], dtype=int)
    return Pools(members, positions, tuple(map(clean, pools)))


def arrange_groups(
    table: TidyTable,
    pools: Pools,
    wanted: Ints,
    sizes: Ints,
    first: Sequence[str],
    decisions: Sequence[Decision],
) -> Grouping:
    """wanted and sizes count, for each code, the rows that passed the filters and the usable individuals."""
    assert table.groups
    own_names, name_of_code = table.groups.names(), [pools.names[k] for k in pools.pool_of_code]
    own_size = dict(zip(own_names, sizes.tolist(), strict=True))
    size_of = {name: sum(own_size[own] for own in members) for name, members in pools.members.items()}
    leading = match_names(first, pools.names, "--group-order", "group")
    names = tuple(name for name in dict.fromkeys([*leading, *size_of]) if size_of[name])
    _check_sizes(table, {name: size_of[name] for name in names}, decisions)
    groups = [names.index(name) if name in names else BLANK for name in name_of_code]
    codes = table.groups.in_order(range(len(own_names)))
    return Grouping(
        names,
        tuple(size_of[name] for name in names),
        np.array([*groups, BLANK], dtype=np.int16),
        {
            pool: tuple(own for own in pools.members[pool] if own_size[own])
            for pool in pools.asked
            if pool in names
        },
        {code: name_of_code[code] for code in codes if wanted[code] and name_of_code[code] not in names},
    )


def _check_sizes(table: TidyTable, sizes: Mapping[str, int], decisions: Sequence[Decision]) -> None:
    if len(sizes) >= 2 and max(sizes.values()) >= 2:
        return
    assert table.groups
    if len(sizes) < 2:
        cause = f'has only the group "{next(iter(sizes))}"' if sizes else "has no group"
        remedy = "The analysis compares two or more: check --group."
    else:
        cause = "names no group twice"
        remedy = "Check --group, and write each row's group on that row, without merged cells."
    by_reason = {decision.reason: decision for decision in decisions}
    if missing := by_reason.get("missing"):
        cause += f" once the {missing.count} rows with missing values are left out"
        remedy = f"Fill in {listing(missing.columns, 5)}, or check --group."
    elif "filtered" in by_reason or "excluded" in by_reason:
        cause += " among the rows that are kept"
        remedy = "The analysis compares two or more groups: loosen --where or --exclude."
    raise InputError(f'{table.name}, column "{table.groups.column}" {cause}. {remedy}')


def _pooled_names(names: list[str], pools: Mapping[str, Sequence[str | int]], source: str) -> list[str]:
    pool_of: dict[str, str] = {}
    for pool, members in pools.items():
        if not clean(pool):
            raise InputError("pool: a pooled group has no name. Give it one.")
        for member in match_names(map(str, members), names, f"{source}, pool", "group"):
            if pool_of.setdefault(member, clean(pool)) != clean(pool):
                raise InputError(f'pool: "{member}" is in both "{pool_of[member]}" and "{pool}". Choose one.')
    pooled = [pool_of.get(name, name) for name in names]
    if len(set(pooled)) == 1 < len(names):
        raise InputError(f'pool: all the groups of {source} become "{pooled[0]}". Leave at least two.')
    return pooled
