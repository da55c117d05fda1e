"""Cells to a TidyTable: the header, numbers, rows and roles, with a record of each decision."""

from .categories import BLANK
from .decisions import Decision, Reason, about
from .doubts import ask, typed
from .group_names import doubt_spellings
from .header import find_header
from .samples import tidy_samples
from .store import Kept, Store
from .table import Chunk, TidyTable, Wanted, about_rows
from .tidying import tidy
from .words import MISSING_TEXT, is_control

__all__ = [
    "BLANK",
    "MISSING_TEXT",
    "Chunk",
    "Decision",
    "Kept",
    "Reason",
    "Store",
    "TidyTable",
    "Wanted",
    "about",
    "about_rows",
    "ask",
    "doubt_spellings",
    "find_header",
    "is_control",
    "tidy",
    "tidy_samples",
    "typed",
]
