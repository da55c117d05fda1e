"""A table with a row for each measurement, widened to have a row for each individual."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import polars as pl
from msgspec.structs import replace

from ...common import limits
from ...common.arrays import Ints, Mask
from ...common.questions import Question, by_hand, give, stop
from ...common.text import clean, match_columns, match_names, with_unit, word_set, words_of
from ...errors import InputError, listing
from ...options import DataOptions
from ..cell_text import are_units, looks_numeric, name_columns
from ..source import Block, Source, UnusableType, split_rows

_NONE = -1
# With fewer measurements than this for each individual, on average, the rows were not brought together.
_FEWEST_MEASUREMENTS = 1.25
_UNIT_NAMES = word_set("unit units uom unidad unidades unidade unite unites")


def widen(source: Source, options: DataOptions) -> Source:
    """Rows that agree in the other columns are one individual, whose line is that of the first of them."""
    whole = source.whole()
    if not whole.cells.height:
        return source
    named = match_names(options.long, whole.cells.columns, f"{source.name}, --long", "column")
    if len(named) != 2:
        raise InputError("--long takes two columns: that of the variables' names, and that of the values.")
    table = _LongTable(source, whole, *named)
    dropped = _mentioned(options.drop, table.others)
    units = table.units([name for name in table.others if name not in dropped])
    key = table.choose_key(
        dropped, _mentioned([options.id], table.others), _mentioned([options.group], table.others)
    )
    individual = table.individuals(key)
    first_rows = np.unique(individual, return_index=True)[1]
    if len(first_rows) * len(table.variables) > limits.CELLS:
        raise InputError(
            f"--long: {source.name} would have {len(first_rows):,} individuals and {len(table.variables):,} "
            f"variables, and the limit is {limits.CELLS:,} cells. Check the two columns' names."
        )
    # For each variable and individual, the row of that measurement.
    row_of = np.full((len(table.variables), len(first_rows)), _NONE, dtype=np.int32)
    measured = np.flatnonzero(table.is_measurement)
    row_of[table.variable[measured], individual[measured]] = measured

    carried = [name for name in table.others if name in dropped or not table.varies(name, individual)]
    names = name_columns([*carried, *table.variables])[len(carried) :]
    rows = pl.Series(row_of.ravel())
    values = whole.cells[table.value_column].gather(rows.set(rows == _NONE, None))
    cells = pl.DataFrame(
        [whole.cells[name].gather(first_rows) for name in carried]
        + [values.slice(j * len(first_rows), len(first_rows)).alias(name) for j, name in enumerate(names)]
    )
    lines = whole.lines[first_rows]
    position = {name: j for j, name in enumerate(names)}

    def locate(line: int, name: str) -> str:
        if name not in position:
            return source.place(line, name)
        row = row_of[position[name], np.searchsorted(lines, line)]
        if row == _NONE:
            return (
                f'{source.name}, the individual of {source.line_word} {line}, which has no row for "{name}"'
            )
        return f'{source.place(whole.lines[row], table.value_column)} ("{name}")'

    def lines_of(rows: Mask) -> tuple[int, ...]:
        """The lines by which these rows' individuals are known."""
        return tuple(np.unique(lines[individual[rows]]).tolist())

    head, rest = split_rows(cells.height, cells.width, cells.slice, lines)
    varying: dict[str, UnusableType] = {name: "varying" for name in table.others if name not in carried}
    is_uncomputed = np.isin(whole.lines, source.uncomputed.get(table.value_column, ()))
    uncomputed = {
        name: lines_of(np.isin(whole.lines, source.uncomputed[name]))
        for name in carried
        if name in source.uncomputed
    }
    for j in np.unique(table.variable[is_uncomputed & table.is_measurement]):
        uncomputed[names[j]] = lines_of(is_uncomputed & (table.variable == j))
    return replace(
        source,
        head=head,
        rest=rest,
        variable_labels={
            **source.variable_labels,
            **{names[j]: with_unit(names[j], unit) for j, unit in units.items()},
        },
        unusable={**source.unusable, **varying},
        hidden_lines=lines_of(np.isin(whole.lines, source.hidden_lines)),
        hidden_columns=tuple(name for name in source.hidden_columns if name in carried),
        uncomputed={name: found for name, found in uncomputed.items() if found},
        locate=locate,
    )


class _LongTable:
    """Each column is held as codes, equal where its cells are."""

    def __init__(self, source: Source, whole: Block, name_column: str, value_column: str) -> None:
        self._source, self._lines, self._cells = source, whole.lines, whole.cells
        self.name_column, self.value_column = name_column, value_column
        self.others = [name for name in whole.cells.columns if name not in (name_column, value_column)]
        self._codes = {name: _codes(whole.cells[name]) for name in self.others}
        written = source.categories(whole.cells[name_column]).fill_null("")
        cleaned = {text: clean(text) for text in written.unique(maintain_order=True)}
        # A repeated header names no variable.
        self.variables = [name for name in dict.fromkeys(cleaned.values()) if name not in ("", name_column)]
        numbers = {name: j for j, name in enumerate(self.variables)}
        codes = {text: numbers.get(name, _NONE) for text, name in cleaned.items()}
        self.variable: Ints = written.replace_strict(codes, return_dtype=pl.Int64).to_numpy()
        self.is_measurement: Mask = self.variable != _NONE
        self._check_columns()

    def units(self, columns: Sequence[str]) -> dict[int, str]:
        """Of each variable, if one of these columns gives them. Stops if a variable has two."""
        for name in (name for name in columns if _UNIT_NAMES.intersection(words_of(name))):
            cells = self._source.categories(self._cells[name]).fill_null("").str.strip_chars()
            pairs = pl.DataFrame({"variable": self.variable, "unit": cells}).with_row_index("row")
            pairs = pairs.filter(self.is_measurement, pl.col("unit") != "")
            pairs = pairs.unique(["variable", "unit"], keep="first", maintain_order=True)
            if not are_units(pairs["unit"].to_list()):
                continue
            first: dict[int, tuple[int, str]] = {}
            for row, variable, unit in pairs.iter_rows():
                first_row, first_unit = first.setdefault(variable, (row, unit))
                if unit != first_unit:
                    seen = f'"{self.variables[variable]}" is in {first_unit} and in {unit}'
                    answers = [
                        by_hand("convert the values", drop=[name]),
                        give("they are the same", drop=[name]),
                    ]
                    raise stop([Question(self._place(first_row, row), seen, answers)])
            return {variable: clean(unit) for variable, (_, unit) in first.items()}
        return {}

    def choose_key(self, dropped: list[str], label: list[str], group: list[str]) -> list[str]:
        """The columns that tell the individuals apart."""
        if label and not self._repeats([*label, *group]):
            key = [*label, *group]
            self._refuse_splits(key, suspects=group, group=group)
            return key
        key = [
            name
            for name in self.others
            if name in (*label, *group) or (name not in dropped and not self._describes_measurements(name))
        ]
        if repeat := self._repeats(key):
            raise InputError(
                f'{self._place(*repeat)} both give "{self.variables[self.variable[repeat[0]]]}" for one '
                "individual. Delete one, or add a column that tells individuals or replicates apart."
            )
        self._refuse_splits(key, suspects=[name for name in key if name not in label], group=group)
        if len(self.variables) > 1 and self.is_measurement.sum() < _FEWEST_MEASUREMENTS * self._count(key):
            raise InputError(
                f"--long: in {self._source.name}, hardly any two rows agree in {listing(key)}. Name the "
                "column of the individuals with --id."
            )
        return key

    def individuals(self, key: list[str]) -> Ints:
        """Numbered in the order of the file. A row that names no variable, such as a note, stands alone."""
        codes = np.where(self.is_measurement, self._joint(key), -1 - np.arange(len(self._lines)))
        _, first_rows, inverse = np.unique(codes, return_index=True, return_inverse=True)
        rank: Ints = first_rows.argsort().argsort()
        return rank[inverse]

    def varies(self, name: str, within: Ints) -> bool:
        return self._distinct(within, self._codes[name]) > self._distinct(within)

    def _describes_measurements(self, name: str) -> bool:
        """A unit follows from the variable, and no two variables share a row's number or time."""
        values, pairs = self._distinct(self._codes[name]), self._distinct(self._codes[name], self.variable)
        return len(self.variables) > 1 and values > 1 and pairs in (values, len(self.variables))

    def _repeats(self, key: list[str]) -> tuple[int, int] | None:
        """The first two rows that would fill one cell."""
        rows = np.flatnonzero(self.is_measurement)
        cell = pl.Series(self._joint(key)[rows] * len(self.variables) + self.variable[rows])
        again = (~cell.is_first_distinct()).arg_true()
        return (int(rows[cell.index_of(cell[again[0]])]), int(rows[again[0]])) if len(again) else None

    def _refuse_splits(self, key: list[str], suspects: list[str], group: list[str]) -> None:
        """A column that alone keeps apart rows which would complete each other is a flag, or a slip."""
        without = {name: [other for other in key if other != name] for name in suspects}
        counts = {name: self._count(rest) for name, rest in without.items() if not self._repeats(rest)}
        if not counts or min(counts.values()) == self._count(key):
            return
        name = min(counts, key=counts.__getitem__)
        individual = self.individuals(without[name])
        first = np.unique(individual, return_index=True)[1][individual]
        row = int((self._codes[name] != self._codes[name][first]).argmax())
        spellings = listing(
            self._source.categories(self._cells[name].gather([first[row], row])).fill_null("").to_list()
        )
        seen = f'these seem to be of one individual, but differ in "{name}": {spellings}'
        answers = [by_hand("correct that")]
        if name not in group:
            is_slip = self._count(key) - counts[name] == 1
            answers.insert(1 if is_slip else 0, give("the column describes single measurements", drop=[name]))
        raise stop([Question(self._place(first[row], row), seen, answers)])

    def _check_columns(self) -> None:
        values = self._cells[self.value_column].cast(pl.String).fill_null("")
        if not any(map(looks_numeric, values.filter(self.is_measurement))):
            raise InputError(
                f'--long: in {self._source.name}, column "{self.value_column}" holds no numbers. Give the '
                "column of the variables' names first, and then that of the values."
            )
        for row in np.flatnonzero(~self.is_measurement).tolist():
            # A row with other blanks too, such as a total, is set aside later.
            is_complete = all(self._cells[row, name] not in (None, "") for name in self.others)
            if is_complete and looks_numeric(values[row]):
                place = self._source.place(self._lines[row], self.name_column)
                raise InputError(f"{place}: the value {values[row]} has no variable. Write its name here.")

    def _joint(self, key: list[str]) -> Ints:
        joint: Ints = np.zeros(len(self._lines), dtype=np.int64)
        for name in key:
            joint = _codes(pl.Series(joint * (len(joint) + 1) + self._codes[name]))
        return joint

    def _count(self, key: list[str]) -> int:
        return self._distinct(self._joint(key))

    def _distinct(self, *codes: Ints) -> int:
        """How many combinations of these codes the measurements have."""
        return pl.DataFrame([column[self.is_measurement] for column in codes]).n_unique()

    def _place(self, first: int, second: int) -> str:
        return (
            f"{self._source.name}, {self._source.line_word}s {self._lines[first]} and {self._lines[second]}"
        )


def _codes(cells: pl.Series) -> Ints:
    if cells.dtype == pl.String:
        cells = cells.str.strip_chars().str.normalize("NFC").fill_null("")
    return cells.rank("dense").cast(pl.Int64).fill_null(0).to_numpy()


def _mentioned(words: Sequence[str | None], columns: list[str]) -> list[str]:
    """The columns among an option's words, which may also name variables that do not exist yet."""
    whole = [clean(word).casefold() for word in words if word]
    folded = {*whole, *(piece.strip() for word in whole for piece in word.split(","))}
    for word in whole:
        with suppress(InputError):
            folded.update(name.casefold() for name in match_columns([word], columns, ""))
    return [name for name in columns if name.casefold() in folded]
