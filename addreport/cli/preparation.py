"""What the terminal says of the preparing steps and of the variants."""

from collections.abc import Iterator

from ..analysis.analysis import Analysis
from ..errors import listing
from ..options.as_flags import typed
from ..prepare.record import CostlyGaps, Steps

_CHANGES = {
    "groups": "whether the groups differ",
    "axes": "the number of significant axes",
    "pairs": "which pairs differ",
    "directions": "the direction of an axis",
    "means": "how the groups' means differ",
    "terms": "whether the second factor or its interaction has an effect",
}


def step_lines(steps: Steps) -> Iterator[str]:
    """Rows that were left out are told with the other decisions."""
    if steps.costly_gaps:
        yield _costly_gaps(steps.costly_gaps, imputing=steps.imputed is not None)
    for kind, changed in (("below the limit", steps.below_limit), ("missing", steps.imputed)):
        if changed and changed.count:
            counts = ", ".join(f"{count} in {name}" for name, count in list(changed.by_column.items())[:12])
            more = ", …" if len(changed.by_column) > 12 else ""
            yield f"Replaced cells that were {kind} ({changed.method}): {counts}{more}."
    if steps.common_limits:
        limits = ", ".join(f"{name} <{common.limit:g}" for name, common in steps.common_limits.items())
        yield f"Limits differ by group, so all values under the highest count as below it: {limits}."
    if averaged := steps.averaged:
        yield f"Averaged {averaged.rows} rows into {averaged.individuals} individuals by {averaged.column}."
    if steps.second_table and (others := steps.second_table.other_groups):
        yield (
            f"New samples of groups that were not analysed, {listing(others)}, are placed but not counted "
            "as hits or misses. If a name is misspelt, correct it."
        )


def variant_lines(analysis: Analysis) -> Iterator[str]:
    if standing := [variant.name for variant in analysis.variants if variant.stands]:
        yield f"Variants in which the conclusions stand: {listing(standing)}."
    for variant in analysis.variants:
        if not variant.comparable:
            yield f'Variant "{variant.name}" compares other groups, so it does not bear on the conclusions.'
        if variant.changed:
            yield f'Variant "{variant.name}" changes {", and ".join(_CHANGES[c] for c in variant.changed)}.'


def _costly_gaps(gaps: CostlyGaps, imputing: bool) -> str:
    groups = f", among them every row of {listing(gaps.groups)}" if gaps.groups else ""
    # Medians cannot stand in for a whole group's values.
    impute = "" if imputing or gaps.groups else ", or fill the gaps with --impute median"
    return (
        f"Gaps in {listing(gaps.columns)} alone cost {gaps.rows} rows ({gaps.share:.0%}){groups}. "
        f"To keep those rows, give {typed('--drop', gaps.columns)}{impute}."
    )
