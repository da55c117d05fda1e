"""The eigenvalues, and the tests of the axes."""

from collections.abc import Iterator

import numpy as np

from ...document.inline import Text, maths
from ...document.numbers import DF
from ...document.table import Column, Table
from .builder import Builder

_CRITERIA = {"wilks": "Wilks", "pillai": "Pillai", "hotelling_lawley": "Hotelling–Lawley", "roy": "Roy"}


def tables(build: Builder) -> Iterator[Table]:
    yield _eigenvalues(build)
    yield _wilks(build)
    if _has_classical_tests(build):
        yield _multivariate(build)


def _has_classical_tests(build: Builder) -> bool:
    """Few clusters leave them undefined."""
    return bool(np.isfinite(build.analysis.tests.wilks.statistic[0]))


def _eigenvalues(build: Builder) -> Table:
    analysis, context, say = build.analysis, build.context, build.say
    total, within = build.head("total_scale"), build.head("within_scale")
    ratios, percent = analysis.within_eigenvalues, build.head("percent")
    # The shares accumulate on the scale that the prose and the figures use.
    is_within = analysis.scaling == "within"
    cumulative = build.numbers(
        "cumulative", analysis.shares.cumsum(), build.percent, spanner=within if is_within else total
    )
    has_intervals = bool(np.isfinite(analysis.eigenvalue_intervals).any())
    interval = build.interval("interval", analysis.eigenvalue_intervals, build.head("interval"), total)
    columns: list[Column] = [
        build.numbers("eigenvalue", analysis.eigenvalues, context.bounded, maths("λ"), total),
        *([interval] if has_intervals else []),
        build.numbers("inertia", analysis.inertia_shares, build.percent, percent, total),
        *([] if is_within else [cumulative]),
        build.numbers("mu", ratios, context.fixed, maths("μ"), within),
        build.numbers("mu-share", ratios / ratios.sum(), build.percent, percent, within),
        *([cumulative] if is_within else []),
        build.numbers("canonical", analysis.canonical_correlations, context.bounded),
    ]
    stub = build.texts("axis", map(build.names.axis, range(context.t)))
    notes = say("note.eigenvalues"), say("note.eigenvalue_intervals") if has_intervals else ()
    return build.table("eigenvalues", [stub], columns, *notes)


def _wilks(build: Builder) -> Table:
    tests, evidence, t = build.analysis.tests, build.analysis.claims.axis_tests, build.context.t
    wilks, rao, bartlett = tests.wilks, build.head("rao"), build.head("bartlett")
    columns: list[Column] = []
    if _has_classical_tests(build):
        columns.append(build.numbers("wilks", wilks.statistic, build.context.small, maths("Λ")))
    shows_classical = _has_classical_tests(build) and build.classical_p_holds
    if shows_classical:
        columns += [*build.f_test(wilks.f, wilks.df1, wilks.df2, rao), build.p_values("rao-p", wilks.p, rao)]
        columns += [
            build.numbers("chi2", tests.bartlett_chi2, build.statistic, maths("χ²"), bartlett),
            build.p_values("bartlett-p", tests.bartlett_p, bartlett),
        ]
    columns.append(build.numbers("p", evidence.p, build.p, build.head("robust_p")))
    names = [build.names.axis(k) for k in range(t)]
    stub = build.texts("axes", [*(f"{name}–{names[-1]}" for name in names[:-1]), names[-1]])
    notes = ["sequential", f"robust_{evidence.method}", *(["rao"] if shows_classical else [])]
    said = [build.say(f"note.{note}") for note in notes]
    return build.table("wilks", [stub], columns, *said, _design_note(build))


def _design_note(build: Builder) -> Text:
    """A reader would otherwise try to work Λ out from the eigenvalues, which are those of the individuals."""
    kind = build.analysis.design.kind
    return build.say(f"note.of_{kind}") if kind != "independent" and _has_classical_tests(build) else ()


def _multivariate(build: Builder) -> Table:
    analysis, context = build.analysis, build.context
    criteria = [analysis.tests.criteria[key] for key in _CRITERIA]
    formats = [context.small, context.fixed, context.fixed, context.fixed]
    columns: list[Column] = [
        build.numbers("value", [criterion.statistic for criterion in criteria], formats),
        build.numbers("f", [criterion.f for criterion in criteria], build.statistic, maths("F")),
        build.numbers("df1", [criterion.df1 for criterion in criteria], DF),
        build.numbers("df2", [criterion.df2 for criterion in criteria], DF),
    ]
    if build.classical_p_holds:
        columns.append(build.p_values("p", [criterion.p for criterion in criteria]))
    columns.append(
        build.numbers("effect", [criterion.effect_size for criterion in criteria], context.bounded)
    )
    is_exact = len(analysis.groups) == 2 or analysis.space.dimension == 1
    return build.table(
        "multivariate",
        [build.texts("criterion", _CRITERIA.values())],
        columns,
        build.say("note.equivalent" if is_exact else "note.roy"),
        build.say("note.classical" if build.classical_p_holds else "note.no_classical"),
        _design_note(build),
    )
