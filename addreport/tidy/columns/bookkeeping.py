"""Columns of numbers that measure nothing. A rule is proof when a column's name and values agree."""

import math
import re
from collections import Counter

import numpy as np

from ...common.arrays import Floats, Ints
from ..decisions import Guess
from ..first_rows import Head, HeadColumn, Kind
from . import vocabulary
from .codes import guess_category, guess_code

# A pattern is proof, or a doubt, if chance would give it to one of a table's columns this rarely.
_PROOF, _DOUBT = 0.001, 0.01
# Some work is done after this hour.
_DAWN = 6
# This share of durations end in 00 to 59, as all times of day do.
_LIKE_MINUTES = 0.6
# Spreadsheets count days from 1900, in five digits, and clocks count up to fifteen.
_DAY_NUMBERS = (20_000, 1e15)
# Few measurements would stay so close to the present year.
_RECENT_YEARS = (1970, 2040)
# Map grids count metres in hundreds of thousands.
_GRID_METRES = (1e5, 1e7)
# A site lies this far from the origin of a grid in metres, and is this many times smaller than that.
_FAR_METRES, _SMALLER = 1e4, 10
# A site in degrees spans no more than this, mostly lies further from zero, and needs more decimals.
_SITE_DEGREES, _FAR_DEGREES, _DECIMALS = 2, 10, 3
# Text may hide measurements if this many of its different cells, and this share, start with a number.
_FEWEST_DISGUISED, _SHARE_DISGUISED = 5, 0.8
_NUMBER_AND_MORE = re.compile(
    r"(?P<about>[~≈\[] ?)?[-−]?[0-9]+(?P<fraction>[.,][0-9]+)?(?P<more>(?![0-9]|[-/.,:_][0-9A-Za-z]).*)"
)
# After a day, a month is capitalised or has a year.
_WORD = re.compile(r" [a-zà-ÿµ][^0-9]*[0-9]?")
_SCALE_LABEL = re.compile(
    r"(?i)agree|never|always|satisf|very|acuerdo|nunca|siempre|muy |"
    r"cord[oa]|sempre|muito|jamais|toujours|très"
)


def guess_column(column: HeadColumn, head: Head, groups: Ints) -> Guess | None:
    """groups has a code for each of the head's rows."""
    if column.kind is Kind.EMPTY or column.has_unit or column.name not in head.examined:
        return None
    if column.name in head.source.value_labels:
        return _labelled(column, head)
    return (
        _coordinate(column, head) or _date(column) or _clock_time(column) or guess_code(column, head, groups)
    )


def _labelled(column: HeadColumn, head: Head) -> Guess | None:
    """Codes that all have labels are categories, unless they are the steps of a rating scale."""
    source = head.source
    labels, level = source.value_labels[column.name], source.levels.get(column.name)
    if not head.counts(column.name).keys() <= set(labels.values()):
        return None
    # The items of a questionnaire share their labels.
    is_shared = sum(other == labels for other in source.value_labels.values()) > 1
    is_graded = level == "ordinal" or is_shared or _SCALE_LABEL.search(" ".join(labels.values()))
    if (is_shared and level != "nominal") or (is_graded and len(labels) > 2):
        return None
    return Guess("category", level == "nominal" or len(labels) == 2 or guess_category(column) is not None)


def _coordinate(column: HeadColumn, head: Head) -> Guess | None:
    """Longitud is also a length and lat a latency, so most of these names need their partner."""

    def is_axis(other: HeadColumn, names: frozenset[str], bound: float) -> bool:
        own = set(other.words) - vocabulary.PLACE_WORDS
        return len(own) == 1 and own <= names and other.lies_within(-bound, bound)

    axes = [(vocabulary.LATITUDES, 90), (vocabulary.LONGITUDES, 360)]
    for axis, partner in (axes, axes[::-1]):
        if is_axis(column, *axis):
            is_plain = bool({"latitude", "latitud", "longitude"} & set(column.words))
            has_partner = any(is_axis(other, *partner) for other in head.columns.values())
            if is_plain or (has_partner and column.kind is Kind.REAL):
                return Guess("coordinate")
    is_named = vocabulary.names_grid_axis(column.words)
    if vocabulary.MAP_GRIDS & set(column.words) or (is_named and column.lies_within(*_GRID_METRES)):
        return Guess("coordinate")
    # A plain x or y may be a landmark, or any measurement.
    partners = (c for c in head.columns.values() if c is not column and vocabulary.names_grid_axis(c.words))
    return Guess("coordinate", False) if is_named and any(_are_places(column, c) for c in partners) else None


def _are_places(x: HeadColumn, y: HeadColumn) -> bool:
    """Whether two columns give the points of a small site far from the origin, or the nodes of a grid."""
    points = np.array([x.values, y.values])[:, np.isfinite(x.values + y.values)]
    if not points.size:
        return False
    spans, distances = np.ptp(points, axis=1), np.abs(points).min(1)
    in_metres = (distances >= np.maximum(_FAR_METRES, _SMALLER * spans)).all()
    in_degrees = spans.max() <= _SITE_DEGREES and _FAR_DEGREES <= distances.max() <= 180
    # Each node of a grid is visited equally often, whereas some pairs of scores would soon coincide.
    visits = np.unique(points, axis=1, return_counts=True)[1]
    chance = np.prod(1 - np.arange(len(visits)) / (len(x.levels) * len(y.levels)))
    is_grid = np.ptp(visits) == 0 and chance < _PROOF and min(len(x.levels), len(y.levels)) > 1
    return bool(in_metres or is_grid or (in_degrees and (points != points.round(_DECIMALS)).any(1).all()))


def _date(column: HeadColumn) -> Guess | None:
    named = set(column.words)
    # A flowering date of 140 is a trait.
    if named & vocabulary.DATES and column.lies_within(*_DAY_NUMBERS) and not named & vocabulary.RADIOCARBON:
        return Guess("date", named != {"data"})
    # A year may have a fraction, as in 2015.25.
    if named & vocabulary.YEARS and column.lies_within(1000, 2100):
        return Guess("date")
    if column.kind is not Kind.WHOLE:
        is_recent = named <= vocabulary.CALENDAR and column.lies_within(1900, 2100)
        return Guess("date") if named and is_recent else None
    if column.lies_within(1900_01_01, 2100_12_31):
        months, days = column.levels // 100 % 100, column.levels % 100
        if ((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)).all():
            return Guess("date")
    if len(named) == 1 and named <= vocabulary.CALENDAR:
        return Guess("date")
    return Guess("date", False) if column.lies_within(*_RECENT_YEARS) and len(column.levels) > 1 else None


def _clock_time(column: HeadColumn) -> Guess | None:
    """Times of day such as 745 and 1310. A duration would soon end in 60 or more."""
    if column.kind is not Kind.WHOLE or not vocabulary.CLOCK & set(column.words):
        return None
    hours, minutes = np.divmod(column.levels, 100)
    if not column.lies_within(0, 2400) or minutes.max() >= 60 or hours[-1] < _DAWN or np.ptp(hours) == 0:
        return None
    chance = _LIKE_MINUTES ** len(np.unique(minutes))
    return Guess("date", chance < _PROOF)


def guess_disguised(cells: Counter[str]) -> Guess | None:
    """Text that is mostly a fraction with something after it, or any number with the same word after it."""
    found = [match for cell in cells if (match := _NUMBER_AND_MORE.fullmatch(cell))]
    if len(found) < max(_FEWEST_DISGUISED, _SHARE_DISGUISED * len(cells)):
        return None
    has_fractions = sum(bool(match["fraction"] or match["about"]) for match in found) > len(found) / 2
    shares_word = len({match["more"] for match in found}) == 1 and bool(_WORD.fullmatch(found[0]["more"]))
    return Guess("text", False) if has_fractions or shares_word else None


def guess_design(runs: Floats, columns: int) -> Guess | None:
    """Numbers that occur equally often in every group, where chance cannot explain it.

    runs is groups × their rows. Any of the table's columns that are tried might balance by chance.
    """
    if not (np.sort(runs) == np.sort(runs[0])).all() or np.ptp(runs) == 0:
        return None
    uses, size = np.unique_counts(runs[0]).counts, runs.shape[1]
    # The chances that a group drawn with these frequencies gives one sequence, or any order of it.
    log_sequence = float(uses @ np.log(uses / size))
    log_any_order = log_sequence + math.lgamma(size + 1) - sum(math.lgamma(count + 1) for count in uses)
    log_chance = (len(runs) - 1) * (log_sequence if (runs == runs[0]).all() else log_any_order)
    # The frequencies were taken from the first group, which proves something only if they are all equal.
    chance = columns * math.exp(log_chance + (log_any_order if np.ptp(uses) == 0 else 0))
    return Guess("design", chance < _PROOF) if chance < _DOUBT else None
