"""Variables whose names are an ordered scale, such as wavelengths, and the bands along it."""

import re
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ..analysis.analysis import Analysis
from ..common.arrays import Floats, Ints, Mask, largest
from ..errors import InputError

# Fewer variables are read more easily one by one.
_FEWEST = 30
_NUMBERED = re.compile(r"(\D*?)(\d+(?:[.,]\d+)?)(\D.*)?")
# R and others put these before a name that is a number.
_NO_PREFIX = ("", "x")
# Numbers that could as well be codes are a scale if neighbours are correlated so much, as a median.
_SMOOTH = 0.7
# A step this many times the usual one is a part of the scale that was cut out.
_GAP = 10
# A band is where a correlation exceeds this share of the strongest. Dips narrower than the second share of
# the scale do not split it.
_HEIGHT, _DIP = 0.7, 0.01


class Band(NamedTuple):
    """The variables at its lower and upper end, and at its peak."""

    first: int
    last: int
    peak: int


class Scale(Struct, frozen=True):
    # For each variable: its number, and that as written. order puts them from low to high.
    positions: Floats
    written: tuple[str, ...]
    order: Ints
    # What follows the number in every name, such as nm.
    unit: str

    @property
    def descends(self) -> bool:
        """In the file, as infrared spectra do."""
        return bool((np.diff(self.positions) < 0).all())

    @property
    def stretches(self) -> list[Ints]:
        """The variables in order, split at any gap."""
        steps = np.diff(self.positions[self.order])
        gaps = np.flatnonzero(steps > _GAP * np.median(steps)) + 1
        # Peaks of a mass spectrum lie at any distance, and are still one curve.
        return np.split(self.order, gaps) if len(gaps) <= _DIP * len(steps) + 1 else [self.order]

    def bands(self, correlations: Floats, allowed: Mask) -> list[Band]:
        """The strongest first."""
        strengths = np.where(allowed, np.abs(correlations), 0)
        bands = []
        for stretch in self.stretches:
            high = np.flatnonzero((strengths[stretch] >= _HEIGHT * strengths.max()) & allowed[stretch])
            turns = np.diff(np.sign(correlations[stretch[high]])) != 0
            for run in np.split(high, np.flatnonzero(turns | (np.diff(high) > 1 + _DIP * len(allowed))) + 1):
                if len(own := stretch[run]):
                    bands.append(Band(int(own[0]), int(own[-1]), int(own[strengths[own].argmax()])))
        return sorted(bands, key=lambda band: -strengths[band.peak])

    def spread_out(self, merits: Floats, count: int) -> Ints:
        """The best variables, each the best of its own neighbourhood, since neighbours tell the same."""
        left, reach = merits[self.order].copy(), len(merits) // (4 * count)
        chosen = []
        for _ in range(count):
            chosen.append(best := int(largest(left, 1)[0]))
            left[max(best - reach, 0) : best + reach + 1] = -1
        return self.order[chosen]


def find_scale(analysis: Analysis, *, is_declared: bool) -> Scale | None:
    """The names differ by nothing but a number, which is a measure and no mere count or code."""
    names = analysis.dataset.names
    if len(names) < _FEWEST and not is_declared:
        return None
    parts = [match for name in names if (match := _NUMBERED.fullmatch(name))]
    positions = np.array([float(match[2].replace(",", ".")) for match in parts])
    if len(set(positions)) < max(len(names), 2) or len({(match[1], match[3]) for match in parts}) > 1:
        if is_declared and not analysis.selection:
            raise InputError("--scale needs variables whose names differ only by a number. Leave it out.")
        return None
    order, prefix = np.argsort(positions), parts[0][1].strip(" _.").casefold()
    is_measure = prefix in _NO_PREFIX and positions.min() > 1
    if analysis.selection or not (is_declared or is_measure or _is_smooth(analysis, order)):
        return None
    unit = (parts[0][3] or "").strip(" _.()[]") or ("nm" if prefix == "nm" else "")
    return Scale(positions, tuple(match[2] for match in parts), order, unit)


def _is_smooth(analysis: Analysis, order: Ints) -> bool:
    values = analysis.inference.analysed.rows.values[order]
    return bool(np.median((values[1:] * values[:-1]).mean(1)) > _SMOOTH)
