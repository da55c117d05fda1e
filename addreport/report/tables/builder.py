"""The formats and the kinds of column that tables share."""

from collections.abc import Iterable, Sequence

import numpy as np

from ...common.arrays import Floats
from ...document.inline import Inline, Text, joined, maths, text
from ...document.numbers import COUNT, DF, WHOLE_DF_FROM, Format, Number
from ...document.table import Column, CompoundColumn, Field, NumberColumn, Table, TextColumn
from ...errors import InputError, suggestion
from ..context import Context
from ..quantities import BY_KEY

# Past this many groups, no table has a column for each.
FEW_GROUPS = 12
Numbers = Floats | Sequence[float | None]


class Builder:
    """A column's head is the entry of [head] under its key, unless another is given."""

    def __init__(self, context: Context, most_axes: int | None = None) -> None:
        self.axes = context.table_axes[:most_axes]
        self.context, self.analysis = context, context.analysis
        self.say, self.names = context.say, context.names
        decimals = context.options.decimals
        self.statistic = context.live.formats["statistic"]
        self.percent = Format("hundredths", decimals(1))
        # With fewer decimals, a p of 0.004 would read as zero.
        self.p = Format("p", max(3, decimals(3)), bounded=True)

    @property
    def classical_p_holds(self) -> bool:
        """A choice of variables voids the normal-theory p values, so tables leave them out."""
        return not self.analysis.selection

    def head(self, key: str) -> Text:
        return self.say(f"head.{key}")

    def texts(self, key: str, cells: Iterable[Inline | Text]) -> TextColumn:
        return TextColumn(key=key, head=self.head(key), cells=[text(cell) for cell in cells])

    def named(self, key: str, rows: Sequence[tuple[str, Text]]) -> TextColumn:
        """Each row has its name in the data, and what the report shows for it."""
        names, cells = zip(*rows, strict=True)
        return TextColumn(key=key, head=self.head(key), cells=cells, names=names)

    def group_rows(self, codes: Iterable[int] | None = None) -> list[tuple[str, Text]]:
        codes = range(len(self.analysis.dataset.groups)) if codes is None else codes
        return [(self.analysis.dataset.groups[g], self.names.groups[g]) for g in codes]

    def variable_rows(self, positions: Iterable[int]) -> list[tuple[str, Text]]:
        return [(self.analysis.dataset.names[j], self.names.variables[j].with_unit) for j in positions]

    def groups(self, codes: Iterable[int] | None = None) -> TextColumn:
        return self.named("group", self.group_rows(codes))

    def numbers(
        self,
        key: str,
        values: Numbers,
        form: Format | Sequence[Format],
        head: Text | None = None,
        spanner: Text = (),
        *,
        is_total: bool = False,
    ) -> NumberColumn:
        return NumberColumn(
            key=key,
            head=self.head(key) if head is None else head,
            spanner=spanner,
            is_total=is_total,
            numbers=values.tolist() if isinstance(values, np.ndarray) else values,
            format=form,
        )

    def quantity(self, live_key: str, key: str, head: Text | None = None, spanner: Text = ()) -> NumberColumn:
        """A column of the quantity that has this live key."""
        return self.numbers(key, self.context.live.numbers(live_key), self.format_of(live_key), head, spanner)

    def format_of(self, live_key: str) -> Format:
        """A column's head has the per cent sign, and --digits acts on all of a table."""
        form = BY_KEY[live_key].form
        return {"percent": self.percent, "p": self.p}.get(form, self.context.live.formats[form])

    def counts(self, key: str, values: Iterable[int], head: Text | None = None) -> NumberColumn:
        return self.numbers(key, [int(value) for value in values], COUNT, head)

    def f_test(
        self, f: Numbers, df1: Numbers, df2: Numbers, spanner: Text = (), prefix: str = ""
    ) -> list[Column]:
        return [
            self.numbers(f"{prefix}f", f, self.statistic, maths("F"), spanner),
            self.numbers(f"{prefix}df1", df1, _df_format(df1), self.head("df1"), spanner),
            self.numbers(f"{prefix}df2", df2, _df_format(df2), self.head("df2"), spanner),
        ]

    def p_values(self, key: str, values: Numbers, spanner: Text = ()) -> NumberColumn:
        return self.numbers(key, values, self.p, maths("p"), spanner)

    def by_axis(self, key: str, matrix: Floats, form: Format | Sequence[Format]) -> list[NumberColumn]:
        """A column for each axis that tables show, under one spanner."""
        if self.context.t == 1:
            return [self.numbers(f"{key}.1", matrix[:, 0], form, self.head(key))]
        return [
            self.numbers(f"{key}.{k + 1}", matrix[:, k], form, self.names.axis_head(k), self.head(key))
            for k in self.axes
        ]

    def interval(self, key: str, ends: Floats, head: Text, spanner: Text, form: Format) -> CompoundColumn:
        low, high = (
            self.numbers(f"{key}.{end}", [None if np.isnan(x) else x for x in values.tolist()], form, ())
            for end, values in zip(("low", "high"), ends.T, strict=True)
        )
        between = self.say.plain("format.between_numbers")
        return CompoundColumn(
            key=key, head=head, spanner=spanner, fields=(Field(low, "[", between), Field(high, after="]"))
        )

    def group_head(self, g: int) -> Text:
        """Over a group's column. A head such as 3 does not say what it is."""
        name = self.names.groups[g]
        return text(self.head("group"), " ", name) if self.names.group_style == "coded" else name

    def variable_test_note(self, method: str) -> Text:
        if method != "candidates":
            return self.say(f"note.test_{method}")
        return self.say("note.candidates_holm" if self.analysis.selection else "note.variables_holm")

    def bound(self, value: float) -> Number:
        return Number(value, Format("fixed", 1, bounded=True))

    def part_note(self, key: str, count: int, total: int) -> Text:
        return self.say(f"note.{key}", count=count, total=total) if count < total else ()

    def variables_note(self, count: int) -> Text:
        key = "some_columns" if self.analysis.dataset.qualitative else "some_variables"
        return self.part_note(key, count, len(self.analysis.dataset.names))

    @property
    def axes_note(self) -> Text:
        return self.part_note("some_axes", len(self.axes), self.context.t)

    def table(
        self,
        name: str,
        stub: Sequence[TextColumn],
        columns: Sequence[Column],
        *notes: Text,
        caption: str | None = None,
        rules: tuple[int, ...] = (),
    ) -> Table:
        also = self.say("table.and_factor", name=self.names.factor.bare) if stub[-1].key == "level" else ()
        title = self.say(f"table.{caption or name}", count=self.context.t, also=also)
        return Table(name, title, stub, columns, joined(" ", notes), rules)


def _df_format(column: Numbers) -> Format:
    """Among fractional degrees of freedom, 28 is written 28.0."""
    values = np.nan_to_num(np.array(column, dtype=float))
    keeps_decimal = (values < WHOLE_DF_FROM).all() and (values.round(1) % 1).any()
    return Format("fixed", 1) if keeps_decimal else DF


def choose(keys: Sequence[str], columns: Sequence[Column], table: str) -> list[Column]:
    """A key such as cos2 stands for cos2.1, cos2.2 and so on."""
    chosen: dict[str, Column] = {}
    for key in keys:
        matches = [column for column in columns if f"{column.key}.".startswith(f"{key}.")]
        if not matches:
            known = dict.fromkeys(column.key.partition(".")[0] for column in columns)
            raise InputError(f'--columns: {table} has no column "{key}". {suggestion(key, known)}')
        chosen |= {column.key: column for column in matches}
    if not chosen:
        raise InputError(f"--columns: {table} would have no columns. Name some, or leave it out.")
    return list(chosen.values())
