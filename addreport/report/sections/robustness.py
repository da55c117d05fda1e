"""The variants beside the main analysis, and whether its conclusions stand."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import get_args

from ...analysis.variant import Conclusion, Variant
from ...common.text import clean
from ...document.inline import Text, Value, joined, maths, text
from ...document.model import Paragraph, Sentence
from ...document.numbers import COUNT, P_RELATION, PERCENT, Format, Number, P
from ...document.table import Table, TextColumn
from ..context import Context
from ..tables.builder import Builder
from ..values import key_names
from .draft import Draft

# Each axis takes two columns of the table.
_MOST_AXES = 3
_AGREEMENT = Format("fixed", 2, bounded=True)


def build(context: Context) -> Draft:
    variants = context.analysis.variants
    if not variants:
        return Draft("robustness")
    count = Value("variants", Number(len(variants), COUNT))
    sentences = [
        context.say.sentence("robustness.repeated", "robustness", count=count),
        *_verdict(context, variants),
        *_ranges(context, variants),
    ]
    return Draft(
        "robustness",
        [Paragraph("robustness", sentences)],
        shown=["robustness"],
        tables=[_table(context, variants)],
        values={count.key: count.content, **_values(context, variants)},
    )


def _verdict(context: Context, every: Sequence[Variant]) -> Iterator[Sentence]:
    say, differ = context.say, context.claims.differ
    variants = [variant for variant in every if variant.comparable]
    standing = [variant for variant in variants if variant.stands]
    if len(standing) == len(every):
        yield say.sentence("robustness.stand" if differ else "robustness.stand_alike", count=len(every))
        return
    if apart := [variant for variant in every if not variant.comparable]:
        yield say.sentence("robustness.other_question", count=len(apart), names=_quoted(context, apart))
    elif differ and not any("groups" in variant.changed for variant in variants):
        yield say.sentence("robustness.still_differ", count=len(variants))
    for conclusion in get_args(Conclusion):
        if changing := [v for v in variants if conclusion in v.changed]:
            key = "groups_only" if conclusion == "groups" and not differ else conclusion
            yield say.sentence(f"robustness.{key}", count=len(changing), names=_quoted(context, changing))
    if standing:
        yield say.sentence("robustness.others_stand", count=len(standing), names=_quoted(context, standing))


def _ranges(context: Context, variants: Sequence[Variant]) -> Iterator[Sentence]:
    """Hit rates and axes are comparable only among analyses of the same groups."""
    say, main = context.say, context.analysis
    if not main.inference.claims.differ or any(
        not variant.comparable or set(variant.groups) != set(main.dataset.groups) for variant in variants
    ):
        return
    rates = [variant.hit_rate for variant in variants if variant.hit_rate is not None]
    if len(rates) == len(variants) and round(min(rates), 3) < round(max(rates), 3):
        lowest = Value("variants.loo.lowest", Number(min(rates), PERCENT))
        highest = Value("variants.loo.highest", Number(max(rates), PERCENT))
        yield say.sentence("robustness.rates", lowest=lowest, highest=highest)
    agreements = [variant.agreement[0] for variant in variants]
    if all(map(math.isfinite, agreements)):
        least = Number(min(agreements), _AGREEMENT)
        yield say.sentence(
            "robustness.agreement", count=len(variants), least=Value("variants.agreement.lowest", least)
        )


def _quoted(context: Context, variants: Sequence[Variant]) -> Text:
    return context.say.join([context.say("robustness.quoted", name=clean(v.name)) for v in variants])


def _table(context: Context, variants: Sequence[Variant]) -> Table:
    say, main, build = context.say, context.analysis, Builder(context)
    axes = range(min(context.t, max(2, main.inference.claims.axes), _MOST_AXES))

    def on_axis(numbers: Sequence[float], k: int) -> float:
        return numbers[k] if k < len(numbers) else math.nan

    rates = [main.validation.hit_rate, *(variant.hit_rate for variant in variants)]
    columns = [
        build.counts("n", [main.dataset.n, *(variant.n for variant in variants)]),
        *(
            build.numbers(
                f"eigenvalue.{k + 1}",
                [
                    float(main.geometry.eigenvalues[k]),
                    *(on_axis(variant.eigenvalues, k) for variant in variants),
                ],
                context.bounded,
                maths("λ" + "₁₂₃"[k]),
            )
            for k in axes
        ),
        build.p_values("p", [main.inference.claims.p, *(variant.p for variant in variants)]),
        build.counts(
            "axes",
            [main.inference.claims.axes, *(variant.significant_axes for variant in variants)],
            say("robustness.head_axes"),
        ),
        build.numbers(
            "hits", [math.nan if r is None else r for r in rates], build.percent, say("robustness.head_hits")
        ),
        *(
            build.numbers(
                f"agreement.{k + 1}",
                [None, *(on_axis(variant.agreement, k) for variant in variants)],
                _AGREEMENT,
                maths("r" + "₁₂₃"[k]),
            )
            for k in axes
        ),
    ]
    names = [say("robustness.main"), *(text(_capitalised(clean(variant.name))) for variant in variants)]
    stub = TextColumn(key="variant", head=say("robustness.head_variant"), cells=names)
    regrouped = [v for v in variants if not v.comparable or set(v.groups) != set(main.dataset.groups)]
    notes = [say("robustness.note")]
    if regrouped:
        notes.append(say("robustness.note_groups", count=len(regrouped), names=_quoted(context, regrouped)))
    return Table("robustness", say("robustness.caption"), [stub], columns, joined(" ", notes), rules=(1,))


def _capitalised(name: str) -> str:
    """As a row's name. "pH only" and "log10" keep their spelling."""
    return name[0].upper() + name[1:] if re.match(r"[a-zà-ÿ]+(?!\w)", name) else name


def _values(context: Context, variants: Sequence[Variant]) -> dict[str, Number | Text]:
    values: dict[str, Number | Text] = {}
    for variant, key in zip(variants, key_names(variant.name for variant in variants), strict=True):
        own = {
            "n": Number(variant.n, COUNT),
            "p": Number(variant.p, P),
            "p.relation": Number(variant.p, P_RELATION),
            "axes.significant": Number(variant.significant_axes, COUNT),
            "loo.rate": Number(math.nan if variant.hit_rate is None else variant.hit_rate, PERCENT),
            **{f"eigenvalue.{k}": Number(v, context.bounded) for k, v in enumerate(variant.eigenvalues, 1)},
            **{f"agreement.{k}": Number(r, _AGREEMENT) for k, r in enumerate(variant.agreement, 1)},
        }
        values |= {f"variant.{key}.{name}": number for name, number in own.items()}
    return values
