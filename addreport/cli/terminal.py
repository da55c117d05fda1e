"""What the command prints: what it analysed, what it decided and how to undo that, and what it found."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..analysis.analysis import Analysis
from ..document.inline import plain
from ..document.numbers import P_RELATION
from ..options import ReportOptions
from ..options.as_flags import typed_options
from ..report.compose import as_reported
from ..report.language import Language
from ..report.notices import decisions_to_tell, notice
from ..report.quantities import BY_KEY
from .preparation import step_lines, variant_lines

_MOST_EIGENVALUES, _MOST_OUTLIERS = 6, 5
# Every name is listed, so that a stray column shows, unless they are as many as a spectrum has.
_MOST_NAMES = 60
# Of those, the first and last few show, since that is where a stray one would stand.
_NAMES_AT_AN_END = 5
_MAIN_FILES = (
    "manuscript.docx",
    "report.docx",
    "report.html",
    "report.md",
    "report.pdf",
    "report.tex",
    "results.json",
)


def describe(
    analysis: Analysis, settings: Sequence[Path], written: Sequence[Path], options: ReportOptions
) -> str:
    say, analysis = Language("en"), as_reported(analysis, options)
    lines = [
        *_analysed(say, analysis, settings),
        *_decided(say, analysis),
        *step_lines(analysis.dataset.steps),
        *_modelled(say, analysis),
        *_new_samples(analysis),
        *_found(say, analysis),
        *variant_lines(analysis),
        *_written(written, options),
    ]
    return "\n".join(lines).replace("\u00a0", " ")


def _listed(say: Language, names: Sequence[str], most: int = _MOST_NAMES) -> str:
    return plain(say.join(names, most), say.notation)


def _analysed(say: Language, analysis: Analysis, settings: Sequence[Path]) -> Iterator[str]:
    dataset = analysis.dataset
    source = "".join([dataset.name, *(f" with {path}" for path in settings)])
    sizes = [
        f"{name} ({size})"
        for name, size in zip(analysis.dataset.groups, analysis.dataset.group_sizes, strict=True)
    ]
    groups = f"{len(sizes)} groups of {dataset.group_column}: {_listed(say, sizes)}"
    yield f"Analysed {source}: {dataset.n:,} individuals in {groups}."
    yield f"Variables ({len(dataset.columns)}): {_variables(say, dataset.columns)}."


def _variables(say: Language, names: Sequence[str]) -> str:
    if len(names) <= _MOST_NAMES:
        return _listed(say, names)
    ends = [*names[:_NAMES_AT_AN_END], "…", *names[-_NAMES_AT_AN_END:]]
    return f"{', '.join(ends)}. results.json lists them all"


def _decided(say: Language, analysis: Analysis) -> Iterator[str]:
    dataset, design = analysis.dataset, analysis.design
    for decision in decisions_to_tell(analysis):
        undo = f" To undo: {decision.undo}" if decision.undo else ""
        yield plain(notice(say, decision, dataset.numbering_of(decision)), say.notation) + undo
    for grouping, meaning in (
        (design.cluster, "sets of replicates"),
        (design.block, "blocks across the groups"),
    ):
        if grouping and grouping.found:
            meaning = "runs of neighbours" if grouping.option == "serial" else meaning
            yield (
                f"The column {grouping.column} marks {grouping.count:,} {meaning}, which the tests and the "
                "validation allow for. To undo: --independent"
            )


def _modelled(say: Language, analysis: Analysis) -> Iterator[str]:
    factor, model, groups = analysis.factor, analysis.model, analysis.dataset.groups
    if analysis.shrinkage and analysis.options.shrink is None:
        yield (
            f"The {model.basis.p:,} variables outnumber the {model.df:,} degrees of freedom, so their "
            f"correlations were shrunk (γ = {analysis.shrinkage:.3f}). To change: --shrink, or --components K"
        )
    for caveat in analysis.caveats:
        remedy = typed_options({caveat.option: caveat.column})
        remedy += " in place of --block" if caveat.displaces else ""
        yield (
            f"Some claims do not survive allowing for {caveat.column}, as the report says. "
            f"To allow for it: {remedy}"
        )
    if factor and not factor.sizes.all():
        cells = [
            f"{groups[g]} with {factor.levels[k]}"
            for g, k in zip(*(factor.sizes == 0).nonzero(), strict=True)
        ]
        yield f"No rows have {_listed(say, cells)}, so the interaction is that of the other cells."


def _new_samples(analysis: Analysis) -> Iterator[str]:
    if count := len(analysis.supplementary.lines):
        far = analysis.supplementary.far.sum()
        yield f"New samples projected: {count:,}, of which far from every group: {far:,}."


def _found(say: Language, analysis: Analysis) -> Iterator[str]:
    is_within = analysis.geometry.scaling == "within"
    symbol, *keys = (
        ("μ", "mu.AXIS", "mu.share.AXIS") if is_within else ("λ", "eigenvalue.AXIS", "inertia.AXIS")
    )
    values, shares = (BY_KEY[key].of(analysis) for key in keys)
    eigenvalues = [f"{value:.4f} ({share:.1%})" for value, share in zip(values, shares, strict=True)]
    if not analysis.shrinkage:
        yield f"Eigenvalues {symbol}: {_listed(say, eigenvalues, _MOST_EIGENVALUES)}."
    claims, validation = analysis.inference.claims, analysis.validation
    verdict = "The groups differ" if claims.differ else "The groups are not shown to differ"
    if math.isfinite(claims.p):
        verdict += f" (p {say.notation.spell(claims.p, P_RELATION)})."
    else:
        verdict += ", for want of a valid test."
    if validation.hit_rate is not None:
        rates = f"{validation.hit_rate:.1%}, against {validation.chance_rate:.1%} by chance"
        verdict += f" Cross-validated hit rate: {rates}."
    yield verdict
    if analysis.factor and (terms := analysis.inference.terms):
        effect, interaction = (say.notation.spell(p, P_RELATION) for p in terms.p[1:])
        yield f"Effect of {analysis.factor.column}: p {effect}. Interaction: p {interaction}."
    yield from _outliers(say, analysis)
    if single := analysis.diagnostics.influential:
        yield f"Without {single.label} alone, the number of significant axes would be {single.axes}."


def _outliers(say: Language, analysis: Analysis) -> Iterator[str]:
    outliers, numbering = analysis.validation.outliers, analysis.dataset.numbering
    cells = [
        f"{name} = {value:g} in {numbering.name(line)} ({deviation:+.1f} SD)"
        for name, value, line, deviation in zip(
            outliers.variables, outliers.values, outliers.lines, outliers.deviations, strict=True
        )
    ]
    if cells:
        listed = plain(say.join(cells, _MOST_OUTLIERS, outliers.count), say.notation)
        yield f"Far from their groups, and kept: {listed}."


def _written(written: Sequence[Path], options: ReportOptions) -> Iterator[str]:
    main = {path.name: path for path in written if path.name in _MAIN_FILES}
    with main["report.tex"].open(encoding="utf-8") as report:
        engine = re.match(r"% !TeX program = (xelatex|lualatex)", report.readline())
    if engine and not options.engine:
        yield f"Some labels are in a script that pdflatex cannot print. Compile with {engine[1]}."
    named = [*map(str, sorted(main.values())), *filter(None, [options.scores, options.prepared])]
    yield f"Wrote {', '.join(named)} and {len(written) - len(named)} more files in {options.out}."
