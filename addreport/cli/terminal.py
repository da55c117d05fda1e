"""The few lines that the command prints."""

from collections.abc import Sequence
from pathlib import Path

from ..analysis.result import Analysis
from ..options import ReportOptions
from ..report.findings import left_out
from ..report.language import language

_MOST_EIGENVALUES = 6


def describe(
    analysis: Analysis, settings: Sequence[Path], written: Sequence[Path], options: ReportOptions
) -> str:
    say, dataset = language("en"), analysis.dataset
    source = "".join([dataset.name, *(f" with {path}" for path in settings)])
    sizes = [f"{name} ({size})" for name, size in zip(analysis.groups, analysis.group_sizes, strict=True)]
    lines = [
        f"Analysed {source}: {say.count(analysis.n)} individuals in "
        f"{len(analysis.groups)} groups of {dataset.group_column}: {say.join(sizes, 8)}.",
        f"Variables ({len(dataset.columns)}): {say.join(dataset.columns, 20)}.",
        *(left_out(say, omission, dataset.line_word, {}) for omission in analysis.left_out),
    ]
    if count := len(analysis.supplementary.lines):
        far = int(analysis.supplementary.far.sum())
        lines.append(f"Projected without a group: {say.count(count)}, of which far from every group: {far}.")
    pairs = zip(analysis.eigenvalues, analysis.inertia_shares, strict=True)
    eigenvalues = [f"{value:.4f} ({share:.1%})" for value, share in pairs]
    lines.append(f"Eigenvalues: {say.join(eigenvalues, _MOST_EIGENVALUES)}.")
    verdict = "" if analysis.significant_axes else " The groups are not shown to differ."
    chance = f"; against chance, p {say.p_relation(analysis.chance.p)}" if analysis.chance else ""
    lines.append(f"Wilks' test, p {say.p_relation(analysis.tests.wilks.p[0])}{chance}.{verdict}")
    main = [path for path in written if path.name in ("report.pdf", "report.tex", "results.json")]
    named = [*map(str, sorted(main)), *filter(None, [options.scores])]
    lines.append(f"Wrote {', '.join(named)} and {len(written) - len(named)} more files in {options.out}.")
    return "\n".join(lines).replace("\u00a0", " ")
