"""The eigenvalues, and the tests of the axes."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from ...document.inline import Text, maths
from ...document.numbers import DF
from ...document.table import Column, Table
from .. import phrases
from .builder import Builder

_CRITERIA = {"wilks": "Wilks", "pillai": "Pillai", "hotelling_lawley": "Hotelling–Lawley", "roy": "Roy"}


def tables(build: Builder) -> Iterator[Table]:
    if not build.context.is_shrunk:
        yield _eigenvalues(build)
    yield _wilks(build)
    if _has_classical_tests(build):
        yield _multivariate(build)


def _has_classical_tests(build: Builder) -> bool:
    """Few clusters leave them undefined."""
    return bool(np.isfinite(build.analysis.inference.tests.wilks.statistic[0]))


def _eigenvalues(build: Builder) -> Table:
    analysis, context, say = build.analysis, build.context, build.say
    total, within = build.head("total_scale"), build.head("within_scale")
    percent = build.head("percent")
    # The shares accumulate on the scale that the prose and the figures use.
    is_within = analysis.geometry.scaling == "within"
    intervals, is_printed = analysis.inference.intervals, context.printed_intervals
    has_intervals = bool(is_printed.any())
    if context.offers_every_column("eigenvalues"):
        is_printed = np.isfinite(intervals.estimates)
    estimates = np.where(is_printed[:, None], np.column_stack([intervals.estimates, intervals.ends]), np.nan)
    unbiased, form = build.head("unbiased"), build.format_of("eigenvalue.estimate.AXIS")
    corrected: list[Column] = [
        build.numbers("estimate", estimates[:, 0], form, maths("λ"), unbiased),
        build.interval("interval", estimates[:, 1:], build.head("interval"), unbiased, form),
    ]
    columns: list[Column] = [
        build.quantity("eigenvalue.AXIS", "eigenvalue", maths("λ"), total),
        build.quantity("inertia.AXIS", "inertia", percent, total),
        *([] if is_within else [build.quantity("cumulative.AXIS", "cumulative", spanner=total)]),
        *(corrected if is_printed.any() else []),
        build.quantity("mu.AXIS", "mu", maths("μ"), within),
        build.quantity("mu.share.AXIS", "mu-share", percent, within),
        *([build.quantity("mu.cumulative.AXIS", "cumulative", spanner=within)] if is_within else []),
        build.quantity("canonical.AXIS", "canonical"),
    ]
    notes = [say("note.eigenvalues"), say("note.eigenvalue_intervals") if has_intervals else ()]
    if not context.convention.discusses_lambda and not context.offers_every_column("eigenvalues"):
        heads = {"mu": build.head("eigenvalue"), "mu-share": build.head("explained")}
        kept = ("mu", "mu-share", "cumulative", "canonical") if is_within else ("mu", "mu-share", "canonical")
        columns = [replace(c, head=heads.get(c.key, c.head), spanner=()) for c in columns if c.key in kept]
        notes = []
    stub = build.texts("axis", map(build.names.axis, range(context.t)))
    return build.table("eigenvalues", [stub], columns, *notes)


def _wilks(build: Builder) -> Table:
    tests = build.analysis.inference.tests
    evidence = build.analysis.inference.claims.axis_tests
    t = build.context.t
    wilks, rao, bartlett = tests.wilks, build.head("rao"), build.head("bartlett")
    columns: list[Column] = []
    if _has_classical_tests(build):
        columns.append(build.quantity("wilks.AXIS", "wilks", maths("Λ")))
    shows_classical = _has_classical_tests(build) and build.classical_p_holds
    if shows_classical:
        columns += [
            *build.f_test(wilks.f, wilks.df1, wilks.df2, rao),
            build.quantity("wilks.AXIS.p", "rao-p", maths("p"), rao),
        ]
        columns += [
            build.numbers("chi2", tests.bartlett_chi2, build.statistic, maths("χ²"), bartlett),
            build.p_values("bartlett-p", tests.bartlett_p, bartlett),
        ]
    reasons, say = phrases.corrections(build.context), build.say
    if reasons or not shows_classical or build.context.offers_every_column("wilks"):
        head = build.head("corrected_p") if reasons else maths("p")
        columns.append(build.quantity("test.AXIS.p", "p", head))
    names = [build.names.axis(k) for k in range(t)]
    stub = build.texts("axes", [*(f"{name}–{names[-1]}" for name in names[:-1]), names[-1]])
    verdict = say("note.rests_on_corrected", reasons=reasons) if reasons else say("note.rests_on_rao")
    notes = [
        say("note.sequential"),
        say("note.test_untested") if evidence.method == "untested" else verdict,
        say("note.of_candidates") if build.analysis.selection and _has_classical_tests(build) else (),
        say("note.rao") if shows_classical else (),
    ]
    return build.table("wilks", [stub], columns, *notes, _design_note(build))


def _design_note(build: Builder) -> Text:
    """A reader would otherwise try to work Λ out from the eigenvalues, which are those of the individuals."""
    analysis, kind = build.analysis, build.analysis.design.kind
    if not _has_classical_tests(build):
        return ()
    if build.context.is_shrunk:
        return build.say("note.of_unshrunken")
    if analysis.factor:
        return build.say("note.of_cells", name=build.names.factor.bare)
    if kind != "independent":
        return build.say(f"note.of_{kind}")
    if analysis.dataset.for_tests and not analysis.selection:
        return build.say("note.of_imputed")
    return build.say("note.of_adjusted") if analysis.dataset.covariates else ()


def _multivariate(build: Builder) -> Table:
    analysis, context = build.analysis, build.context
    criteria = [analysis.inference.tests.criteria[key] for key in _CRITERIA]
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
    is_exact = len(analysis.dataset.groups) == 2 or analysis.model.basis.k == 1
    return build.table(
        "multivariate",
        [build.texts("criterion", _CRITERIA.values())],
        columns,
        build.say("note.equivalent" if is_exact else "note.roy"),
        build.say("note.classical" if build.classical_p_holds else "note.no_classical"),
        _design_note(build),
    )
