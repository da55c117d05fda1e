"""Whether a column that an option names is read as numbers, as times or as categories."""

from typing import Literal

from ..cells.times import TimeFormat, time_formats
from ..first_rows import Head, HeadColumn, Kind
from . import vocabulary
from .bookkeeping import guess_column
from .codes import MOST_CATEGORIES, are_evenly_used, counts_up, guess_by_name
from .declared import NamedParts

Scale = Literal["numbers", "categories"] | TimeFormat


def scale_of(head: Head, name: str, named: NamedParts, *, is_covariate: bool) -> Scale:
    column = head.columns[name]
    if name in named.qualitative:
        return "categories"
    if column.kind is Kind.TEXT:
        return _scale_of_text(head, name, is_covariate)
    if name in named.kept or head.source.is_all_measurements:
        return "numbers"
    if name in head.source.value_labels:
        return "categories" if guess_column(column, head, head.codes([])) else "numbers"
    return "categories" if is_covariate and _are_known_codes(column, head) else "numbers"


def _scale_of_text(head: Head, name: str, is_covariate: bool) -> Scale:
    """A few days of sampling are categories, and so are the days of the batches that are adjusted for."""
    are_few = len(head.counts(name)) <= MOST_CATEGORIES
    if head.repeats(name) and (are_few or is_covariate):
        return "categories"
    formats = time_formats(head.block.cells[name])
    return formats[0] if len(formats) == 1 else "categories"


def _are_known_codes(column: HeadColumn, head: Head) -> bool:
    """By the file's own word, as for a factor of R, or by a name and numbers that agree."""
    if column.name in head.source.category_orders:
        return True
    guess = guess_by_name(column)
    return bool(guess and guess.is_proved and head.repeats(column.name))


def may_be_codes(column: HeadColumn) -> bool:
    """Whether a slope on this covariate is in doubt. Through two values, it is right either way."""
    if column.kind is not Kind.WHOLE or len(column.levels) <= 2 or vocabulary.names_measurement(column.name):
        return False
    if column.has_unit or vocabulary.CALENDAR & set(column.words) or vocabulary.ORDERS & set(column.words):
        return False
    are_few = counts_up(column) and len(column.levels) <= MOST_CATEGORIES
    return bool(guess_by_name(column) or are_evenly_used(column) or are_few)
