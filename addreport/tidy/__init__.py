"""Cells to a TidyTable: the header, numbers, rows and roles, with a record of each decision."""

from .cells.categories import BLANK
from .cells.missing import MISSING_TEXT
from .columns.group_names import doubt_spellings
from .columns.totals import find_totals
from .columns.unanalysed import Content, content_of, times_of
from .decisions import Decision, Reason, about
from .layout.header import find_header
from .new_samples import tidy_samples
from .rows.lines import as_ranges
from .rows.titles import is_control
from .store import Kept, Store
from .tidy_table import Chunk, TidyTable, Wanted, about_rows
from .tidying import tidy

__all__ = [
    "BLANK",
    "MISSING_TEXT",
    "Chunk",
    "Content",
    "Decision",
    "Kept",
    "Reason",
    "Store",
    "TidyTable",
    "Wanted",
    "about",
    "about_rows",
    "as_ranges",
    "content_of",
    "doubt_spellings",
    "find_header",
    "find_totals",
    "is_control",
    "tidy",
    "tidy_samples",
    "times_of",
]
