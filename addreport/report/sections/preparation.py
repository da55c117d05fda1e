"""How the table was prepared: a sentence of the methods for each step, and the account of its rows."""

import re
from collections.abc import Iterable, Iterator

from ...document.inline import Citation, Text, Value, joined, text
from ...document.model import Sentence
from ...document.numbers import COUNT, PERCENT, Number
from ...document.table import NumberColumn, Table, TextColumn
from ...prepare.record import ChangedCells, Condition, RowAccount
from ..context import Context
from ..measures import as_measured

_SIGNS = {"<=": "≤", ">=": "≥"}
_NUMBER = re.compile(r"-?[0-9]+([.,][0-9]+)?")
# The lines of the account, in the order of the steps. Any other reason is a row that is no individual.
_LOSSES = ("filtered", "excluded", "missing", "weightless", "incomplete", "unseen")
# More columns than this are counted instead of named.
_COLUMNS_NAMED = 6


def values(context: Context) -> dict[str, Number | Text]:
    """Every key exists on every run, so that a paper still builds when a step has nothing to do."""
    dataset = context.dataset
    steps, rows = dataset.steps, dataset.steps.rows
    counts = {
        "rows.file": rows.in_file,
        "rows.records": _records(rows),
        **{f"rows.{kind}": count for kind, count in _losses(rows).items()},
        "rows.analysed": rows.analysed,
        "limit.new": steps.new_below_limit,
        "imputed.new": steps.new_imputed,
        "averaged.individuals": dataset.row_count,
        "averaged.fewest": steps.averaged.fewest if steps.averaged else 1,
        "averaged.most": steps.averaged.most if steps.averaged else 1,
    }
    live: dict[str, Number | Text] = {key: Number(count, COUNT) for key, count in counts.items()}
    for key, changed in (("limit", steps.below_limit), ("imputed", steps.imputed)):
        count = changed.count if changed else 0
        live[f"{key}.cells"] = Number(count, COUNT)
        live[f"{key}.share"] = Number(count / steps.cells if count else 0, PERCENT)
    live["excluded"] = context.say.join(context.labels(steps.excluded), most=20)
    return live


def sentences(context: Context) -> list[Sentence]:
    live = {key: Value(key, content) for key, content in values(context).items()}
    return [
        *_groups(context),
        *_rows(context, live),
        *_account(context, live),
        *_cells(context, live),
        *_transforms(context),
        *_averaging(context, live),
        *_new_samples(context, live),
    ]


def tables(context: Context) -> list[Table]:
    """The rows of the file, less each kind that is not analysed; then the individuals that the rest make."""
    say, dataset = context.say, context.dataset
    account, averaged = dataset.steps.rows, dataset.steps.averaged
    lines = [(say("preparation.row_file"), account.in_file)]
    lines += [(say(f"preparation.row_{kind}"), -count) for kind, count in _losses(account).items() if count]
    rules = (len(lines),)
    lines.append((say("preparation.row_analysed"), account.analysed))
    if averaged:
        column = _names(context, dataset.plan.averaged_by)
        lines.append((say("preparation.row_averaged", column=column), averaged.individuals))
    elif dataset.counts:
        lines.append((say("preparation.row_counted"), dataset.n))
    names, counts = zip(*lines, strict=True)
    stub = TextColumn(key="step", head=say("preparation.step"), cells=names)
    numbers = NumberColumn(key="count", head=say("preparation.count"), numbers=counts, format=COUNT)
    return [Table("rows", say("preparation.caption"), [stub], [numbers], rules=rules)]


def _losses(account: RowAccount) -> dict[str, int]:
    named = {reason: account.left_out.get(reason, 0) for reason in _LOSSES}
    return {
        "other": sum(account.left_out.values()) - sum(named.values()),
        **named,
        "new": account.new_samples,
    }


def _records(account: RowAccount) -> int:
    """The rows that could have been analysed: neither notes and totals, nor new samples."""
    losses = _losses(account)
    return account.in_file - sum(losses[kind] for kind in ("other", "new", "incomplete", "unseen"))


def _groups(context: Context) -> Iterator[Sentence]:
    say, dataset = context.say, context.dataset
    if dataset.plan.reading.group_from_label:
        yield say.sentence("preparation.from_label")
    for pool, members in dataset.steps.pooled.items():
        if len(members) > 1:
            name = context.names.groups[dataset.groups.index(pool)]
            yield say.sentence("preparation.pooled", members=say.join(members), name=name)


def _rows(context: Context, live: dict[str, Value]) -> Iterator[Sentence]:
    say, steps = context.say, context.dataset.steps
    for condition in steps.where:
        yield _filter(
            context, condition, live["rows.filtered"] if len(steps.where) == 1 else condition.removed
        )
    if steps.excluded:
        yield say.sentence("preparation.excluded", count=len(steps.excluded), names=live["excluded"])


def _filter(context: Context, condition: Condition, removed: Value | int) -> Sentence:
    """Words are quoted as they were recorded, and numbers follow a sign, as in "depth ≥ 10 m"."""
    say, column = context.say, context.names.column(condition.column)
    *others, last = (_as_printed(context, value) for value in condition.values)
    first = joined(say.plain("format.between_numbers"), others)
    listed = say("preparation.or", first=first, last=last) if others else last
    is_named = condition.operator in ("=", "!=") and not all(map(_NUMBER.fullmatch, condition.values))
    if is_named:
        stated = say("preparation.recorded_as", values=listed, column=column.bare)
    else:
        sign = "=" if condition.operator == "!=" else _SIGNS.get(condition.operator, condition.operator)
        stated = say("preparation.having", value=joined("\u00a0", [column.spoken, sign, listed, column.unit]))
    key = "without" if condition.operator == "!=" else "only"
    return say.sentence(
        f"preparation.{key}" if condition.removed else f"preparation.{key}_all",
        stated=stated,
        count=removed,
    )


def _as_printed(context: Context, value: str) -> Text:
    if _NUMBER.fullmatch(value):
        return text(re.sub("[.,]", context.say.notation.decimal, value).replace("-", "−"))
    if re.fullmatch(r"[0-9-]+", value):
        return text(value)
    groups = context.dataset.groups
    name = context.names.groups[groups.index(value)] if value in groups else text(value)
    return context.say("format.quoted", name=name)


def _cells(context: Context, live: dict[str, Value]) -> Iterator[Sentence]:
    say, steps = context.say, context.dataset.steps
    for key, changed in (("limit", steps.below_limit), ("imputed", steps.imputed)):
        if changed and changed.count:
            yield say.sentence(
                f"preparation.{key}",
                count=live[f"{key}.cells"],
                share=live[f"{key}.share"],
                columns=_changed_columns(context, changed),
                substitute=say(f"preparation.by_{changed.method}"),
            )
        if key == "limit" and steps.common_limits:
            yield _common_limits(context)
    if context.dataset.for_tests:
        yield say.sentence("preparation.tested_as_expected")


def _common_limits(context: Context) -> Sentence:
    say, limits = context.say, []
    for column, common in context.dataset.steps.common_limits.items():
        name = context.names.column(column)
        limit = joined("\u00a0", [text(Number(common.limit, as_measured(common.limit))), name.unit])
        limits.append(say("preparation.common_limit", name=name.name, limit=limit, count=common.count))
    return say.sentence("preparation.common_limits", cite=Citation(("helsel2012",)), limits=say.join(limits))


def _changed_columns(context: Context, changed: ChangedCells) -> Text:
    if len(changed.by_column) > _COLUMNS_NAMED:
        return context.say("preparation.many_variables", count=len(changed.by_column))
    return _names(context, changed.by_column)


def _transforms(context: Context) -> Iterator[Sentence]:
    say, dataset = context.say, context.dataset
    transforms = dataset.steps.transforms
    for transform in dict.fromkeys(transforms.values()):
        columns = [column for column in transforms if transforms[column] == transform]
        result = say(f"preparation.to_{transform}")
        if transform == "clr":
            source = Citation(("aitchison1986",))
            yield say.sentence("preparation.clr", count=len(columns), result=result, source=source)
        elif isinstance(dataset.plan.options.transform, str) and len(columns) > 1:
            key = "all_numeric" if dataset.qualitative or dataset.covariates else "all"
            yield say.sentence(f"preparation.transformed_{key}", result=result)
        else:
            names = say.join([context.names.column(column).bare for column in columns])
            yield say.sentence("preparation.transformed", count=len(columns), names=names, result=result)


def _averaging(context: Context, live: dict[str, Value]) -> Iterator[Sentence]:
    if averaged := context.dataset.steps.averaged:
        yield context.say.sentence(
            "preparation.averaged_evenly" if averaged.fewest == averaged.most else "preparation.averaged",
            column=context.say.join(
                [context.names.column(name).bare for name in context.dataset.plan.averaged_by]
            ),
            individuals=live["averaged.individuals"],
            count=live["averaged.most"],
            fewest=live["averaged.fewest"],
        )


def _new_samples(context: Context, live: dict[str, Value]) -> Iterator[Sentence]:
    say, steps = context.say, context.dataset.steps
    if steps.new_below_limit:
        substitute = say(f"preparation.by_{steps.below_limit.method}") if steps.below_limit else ()
        yield say.sentence("preparation.new_limit", count=live["limit.new"], substitute=substitute)
    if steps.new_imputed:
        yield say.sentence("preparation.new_imputed", count=live["imputed.new"])
        if context.analysis.model.basis.variables is not None:
            yield say.sentence("preparation.new_as_measured")


def _account(context: Context, live: dict[str, Value]) -> Iterator[Sentence]:
    """A single kind of loss that nobody asked for is told well enough with the results."""
    steps = context.dataset.steps
    kinds = steps.rows.left_out.keys()
    if steps.averaged or len(kinds) > 1 or kinds & {"filtered", "excluded"}:
        key = "account" if steps.rows.analysed < _records(steps.rows) else "account_all"
        yield context.say.sentence(
            f"preparation.{key}", "rows", rows=live["rows.records"], analysed=live["rows.analysed"]
        )


def _names(context: Context, columns: Iterable[str]) -> Text:
    return context.say.join([context.names.column(column).name for column in columns])
