"""Which rows, columns and groups of a Table enter the Dataset, and why the others do not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..common import limits
from ..common.arrays import Ints, Mask
from ..common.text import clean, match_names
from ..errors import InputError, listing
from ..options import DataOptions
from ..tidy.categories import BLANK
from ..tidy.roles import Roles
from ..tidy.table import Table
from .batch import ChunkRows
from .dataset import Dataset, Omission, Reason, Variable
from .recipe import Recipe
from .steps import RowAccount, Steps

ROWS_NAMED = 20


@dataclass(frozen=True)
class Selection:
    name: str
    files: tuple[Path, ...]
    line_word: str
    table: Table
    roles: Roles
    options: DataOptions
    individuals: list[Mask]
    omissions: tuple[Omission, ...]

    def without(self, omissions: Sequence[Omission]) -> Dataset:
        return replace(self, omissions=(*self.omissions, *omissions)).dataset()

    def dataset(self) -> Dataset:
        table, roles = self.table, self.roles
        assert table.groups and roles.group
        gone = {name for omission in self.omissions if not omission.lines for name in omission.names}
        columns = [name for name in roles.variables if name not in gone]
        if not columns:
            left_out = f" once {listing(sorted(gone))} are left out" if gone else ""
            raise InputError(
                f"{self.name} has no usable measurement{left_out}. "
                "It needs a numeric column that varies within the groups, or text ones in --variables."
            )
        usable, row_omissions = self._usable_rows(columns)
        codes = np.concatenate([chunk.groups[rows] for chunk, rows in zip(table.chunks, usable, strict=True)])
        sizes = np.bincount(codes + 1, minlength=len(table.groups.spellings) + 1)[1:]
        order = self._group_order(sizes, row_omissions)
        group_of_code = np.full(len(sizes) + 1, BLANK, dtype=np.int16)
        group_of_code[order] = np.arange(len(order))
        names = table.groups.names()
        variables = [v for name in columns for v in self._variables(name, usable) if v.name not in gone]
        for name in (*names, *(variable.name for variable in variables)):
            check_length(name, self.name)
        known: list[ChunkRows] = []
        unknown: list[ChunkRows] = []
        first_row = 1
        for chunk, rows in zip(table.chunks, usable, strict=True):
            groups = group_of_code[chunk.groups]
            for pieces, chosen in ((known, rows & (groups != BLANK)), (unknown, rows & (groups == BLANK))):
                if chosen.any():
                    pieces.append(ChunkRows(chunk, chosen, groups[chosen], first_row))
            first_row += len(groups)
        omissions = (*self.omissions, *row_omissions, *self._group_omissions(sizes))
        left_out: dict[str, int] = {
            omission.reason: omission.count for omission in omissions if omission.lines
        }
        new = sum(len(piece.groups) for piece in unknown)
        return Dataset(
            name=self.name,
            files=self.files,
            line_word=self.line_word,
            group_column=roles.group,
            groups=tuple(names[code] for code in order),
            group_sizes=tuple(sizes[order].tolist()),
            has_labels=roles.label is not None,
            recipe=Recipe(
                tuple(variables),
                supplementary=tuple(Variable(n, table.position[n]) for n in roles.supplementary),
                weights=Variable(roles.weights, table.position[roles.weights]) if roles.weights else None,
            ),
            steps=Steps(RowAccount(table.rows + len(table.skipped_lines), left_out, new, int(sizes.sum()))),
            omissions=omissions,
            known=known,
            unknown=unknown,
            without=self.without,
        )

    def _usable_rows(self, columns: list[str]) -> tuple[list[Mask], list[Omission]]:
        table, weights = self.table, self.roles.weights
        gappy = [name for name in columns if table.gaps[table.position[name]]]
        if not gappy and not weights:
            return self.individuals, []
        missing: list[Mask] = []
        weightless: list[Mask] = []
        gaps = np.zeros(len(gappy), dtype=int)
        for chunk, rows in zip(table.chunks, self.individuals, strict=True):
            values = chunk.values.get()
            absent = np.isnan(values[[table.position[name] for name in gappy]]) & rows
            gaps += absent.sum(1)
            missing.append(absent.sum(0) > 0)
            weight = values[table.position[weights]] if weights else np.ones(len(rows))
            weighed = rows & (chunk.groups != BLANK) & ~missing[-1]
            if (negative := weighed & (weight < 0)).any():
                raise InputError(
                    f'{self.name}, {self.line_word} {chunk.lines[negative][0]}, column "{weights}": '
                    f"the weight {weight[negative][0]:g} is negative. Correct it."
                )
            weightless.append(weighed & ~(weight > 0))
        culprits = tuple(gappy[j] for j in np.argsort(-gaps, kind="stable") if gaps[j])
        omissions = [replace(omission, columns=culprits) for omission in omit_rows("missing", table, missing)]
        usable = [rows & ~a & ~b for rows, a, b in zip(self.individuals, missing, weightless, strict=True)]
        return usable, omissions + omit_rows("weightless", table, weightless)

    def _group_order(self, sizes: Ints, row_omissions: list[Omission]) -> list[int]:
        groups = self.table.groups
        assert groups
        names = groups.names()
        order = groups.in_order(np.flatnonzero(sizes).tolist())
        place = f'{self.name}, column "{groups.column}"'
        if len(order) < 2 or sizes.max() < 2:
            if len(order) < 2:
                cause = f'has only the group "{names[order[0]]}"' if order else "has no group"
                remedy = "The analysis compares two or more: check --group."
            else:
                cause = "names no group twice"
                remedy = "Check --group, and write each row's group on that row, without merged cells."
            for omission in row_omissions:
                if omission.columns:
                    cause += f" once the {omission.count} rows with missing values are left out"
                    remedy = f"Fill in {listing(omission.columns, 5)}, or leave out the worst with --drop."
            raise InputError(f"{place} {cause}. {remedy}")
        first = [
            names.index(n) for n in match_names(self.options.group_order, names, "--group-order", "group")
        ]
        return list(dict.fromkeys([*(code for code in first if sizes[code]), *order]))

    def _group_omissions(self, sizes: Ints) -> list[Omission]:
        groups = self.table.groups
        assert groups
        names = groups.names()
        listed = np.zeros(len(names) + 1, dtype=bool)
        for chunk, rows in zip(self.table.chunks, self.individuals, strict=True):
            listed[chunk.groups[rows]] = True
        emptied = [
            names[code] for code in groups.in_order(np.flatnonzero(listed[:-1] & (sizes == 0)).tolist())
        ]
        respelt = [" = ".join(sorted(seen)) for seen in groups.spellings if len(seen) > 1]
        return omit("emptied", emptied) + omit("respelt", sorted(respelt))

    def _variables(self, column: str, usable: list[Mask]) -> list[Variable]:
        position = self.table.position[column]
        if (categories := self.table.categories.get(column)) is None:
            return [Variable(column, position)]
        known: set[int] = set()
        unknown: dict[int, int] = {}
        for chunk, rows in zip(self.table.chunks, usable, strict=True):
            codes, grouped = chunk.values.get()[position][rows].astype(int), chunk.groups[rows] != BLANK
            known.update(np.unique(codes[grouped]).tolist())
            unknown.update(zip(codes[~grouped].tolist(), chunk.lines[rows][~grouped].tolist(), strict=True))
        names = categories.names()
        for code in sorted(unknown.keys() - known):
            raise unseen_category(f"{self.name}, {self.line_word} {unknown[code]}", column, names[code])
        return [Variable(column, position, names[code], code) for code in categories.in_order(sorted(known))]


def unseen_category(place: str, column: str, category: str) -> InputError:
    return InputError(
        f'{place}, column "{column}": no individual with a group has the category "{category}", so this '
        "sample cannot be placed. Correct the cell or remove the row."
    )


def check_length(label: str, source: str) -> None:
    if len(label) > limits.LABEL_LENGTH:
        raise InputError(
            f'{source}: "{label[:40]}…" has {len(label)} characters, and the limit for a name is '
            f"{limits.LABEL_LENGTH}. Shorten it, or choose other labels with --id."
        )


def omit(reason: Reason, names: Sequence[str]) -> list[Omission]:
    return [Omission(reason, tuple(names), len(names))] if names else []


def omit_rows(reason: Reason, table: Table, masks: Sequence[Mask]) -> list[Omission]:
    lines: list[int] = []
    labels: list[str] = []
    for chunk, rows in zip(table.chunks, masks, strict=True):
        first = np.flatnonzero(rows)[: ROWS_NAMED - len(lines)]
        lines += chunk.lines[first].tolist()
        if chunk.labels and first.size:
            labels += [clean(label or "")[:40] for label in chunk.labels.get().gather(first)]
    count = sum(int(rows.sum()) for rows in masks)
    return [Omission(reason, tuple(labels), count, tuple(lines))] if count else []
