"""Columns that were added beside the measurements."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from ...common.questions import Question, give
from ...errors import listing
from ..first_rows import Head, HeadColumn
from . import vocabulary
from .roles import Roles


def doubt_added_columns(head: Head, roles: Roles, analysed: Sequence[str]) -> Iterator[Question]:
    """People calculate beside a table, instruments write "Rb Error" after Rb, and programs their results."""
    own = [name for name in head.columns if name not in head.source.naming_columns]
    margin = set(takewhile(head.source.unnamed.__contains__, reversed(own)))
    unnamed = [name for name in analysed if name in margin and name in roles.by_default]
    are_few = head.source.origin == "file" and len(unnamed) < len(analysed) / 2
    variables = [head.columns[name] for name in roles.variables if name in head.examined]
    suspects = {
        "a calculation beside the table": unnamed if are_few else [],
        "the uncertainty of the column before": [
            b.name for a, b in pairwise(variables) if _is_error_of(b, a)
        ],
        "from an earlier analysis": list(filter(vocabulary.SAVED_RESULT.fullmatch, roles.variables)),
    }
    for what, columns in suspects.items():
        if names := [name for name in columns if name in roles.by_default]:
            answers = [give("so", drop=names), give("not", keep=names)]
            yield Question(head.source.name, f"{listing(names, 5)} may be {what}", answers)


def _is_error_of(column: HeadColumn, before: HeadColumn) -> bool:
    """After "Soil S", "Soil Se" is selenium."""
    stem, ending = column.words[:-1], column.words[-1:]
    return (
        bool(stem)
        and before.words[: len(stem)] == stem
        and ending[0] in vocabulary.UNCERTAINTIES
        and not column.name.endswith("Se")
    )
