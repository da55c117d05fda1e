"""Columns that add up others. They are found before any transform, which would hide the sum."""

from collections.abc import Iterator, Mapping

import numpy as np

from ...common.arrays import Floats
from ...common.text import names_meant
from ...options import DataOptions
from ...options.as_flags import typed
from ..decisions import Decision, about
from ..tidy_table import TidyTable

# As for any other column, the first rows decide.
_ROWS_EXAMINED = 1000
# Total, sum, suma, soma and somme, also inside a name. The values have the last word.
_STEMS = ("tot", "sum", "som", "σ", "∑")
# Under such a name, a few totals may be mistyped, and all may be off by rounding, up to this share.
_SHARE_MATCHED, _MOST_ROUNDED = 0.9, 0.02
# Fewer rows than this, or under another name fewer different values, may add up by chance.
_FEWEST = 5
# The error of floating point, as a share of the total.
_EXACT = 1e-9


def find_totals(
    table: TidyTable, options: DataOptions, transform: str | Mapping[str, str] | None
) -> list[Decision]:
    """A total is analysed after all if --keep, --variables or --transform names it."""
    names = [name for name in table.variables if name not in table.categories]
    named = [j for j, name in enumerate(map(str.lower, names)) if any(stem in name for stem in _STEMS)]
    # Without a transform, the analysis itself finds every exact dependence.
    if len(names) < 3 or not (named or transform):
        return []
    chunk, positions = table.chunks[0], [table.position[name] for name in names]
    values = chunk.values.get()[positions, :_ROWS_EXAMINED]
    # A sum counts a cell such as <0.05 as anything from zero to that limit.
    below = chunk.below.get()[positions, :_ROWS_EXAMINED] if chunk.below else np.zeros(values.shape, bool)
    limits, values = np.where(below, values, 0), np.where(below, 0, values)
    totals: set[int] = set()
    for j in named:
        before, after = range(j - 1, -1, -1), range(j + 1, len(names))
        sides = ([k for k in side if k not in totals] for side in (before, after))
        if any(_adds_up(values[j], values[side], limits[side]) for side in sides):
            totals.add(j)
    if not (totals or transform):
        return []
    exact = set(_exact_sums(values[:, np.isfinite(values).all(0)]))
    asked = [*options.keep, *options.variables, *(transform if isinstance(transform, Mapping) else ())]
    kept = names_meant(asked, table.columns)
    found = [names[j] for j in sorted(totals | exact) if names[j] not in kept]
    # Untransformed, an exact sum cannot be analysed beside its parts.
    return about("dependent", found, typed("--keep", found) if transform or not exact else "")


def _adds_up(total: Floats, beside: Floats, limits: Floats) -> bool:
    """Whether the nearest two or more of the columns beside a total add up to it, but for rounding."""
    rounding = np.cumsum(_half_units(np.vstack([total, beside])))[1:, None]
    slack = np.fmax(np.fmin(rounding, _MOST_ROUNDED * np.abs(total)), _EXACT * np.abs(total))
    # A spreadsheet counts an empty cell as zero.
    errors = np.abs(total - np.nancumsum(beside, axis=0)) - limits.cumsum(0)
    matches = (errors <= slack)[:, np.abs(total) > 0]
    if matches.shape[1] < _FEWEST:
        return False
    fits = matches.mean(1) >= _SHARE_MATCHED
    # A total that is one column alone, as total iron may be, is no sum.
    return bool(fits.any() and not fits[0])


def _half_units(values: Floats) -> Floats:
    """For each column, half the unit of its last digit."""
    halves = np.zeros(len(values))
    for decimals in range(6, -1, -1):
        halves[(np.isnan(values) | (values == values.round(decimals))).all(1)] = 0.501 * 10.0**-decimals
    return halves


def _exact_sums(values: Floats) -> Iterator[int]:
    """The columns that are exactly the sum of two or more smaller ones, wherever those stand."""
    if values.shape[1] <= len(values):
        return
    order = np.argsort(np.abs(values).sum(1), kind="stable")
    # The diagonal of R is the length of what the smaller columns leave unexplained of each.
    unexplained = np.abs(np.diag(np.linalg.qr(values[order].T, mode="r")))
    parts: list[int] = []
    for j, rest in zip(order.tolist(), unexplained, strict=True):
        if rest > _EXACT * np.linalg.norm(values[j]):
            parts.append(j)
        elif len(np.unique(values[j])) >= _FEWEST or np.ptp(values[j]) == 0:
            terms = values[parts][np.linalg.lstsq(values[parts].T, values[j])[0] > 0.5]
            if len(terms) > 1 and np.allclose(terms.sum(0), values[j], rtol=_EXACT, atol=0):
                yield j
