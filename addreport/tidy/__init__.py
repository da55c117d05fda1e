"""Cells to a TidyTable: the header, numbers, rows and roles, with a record of each decision."""

from .categories import BLANK, Categories
from .decisions import Decision, Reason, about
from .header import find_header
from .samples import tidy_samples
from .store import Kept, Store
from .table import Chunk, TidyTable, Wanted, about_rows
from .tidying import tidy

__all__ = [
    "BLANK",
    "Categories",
    "Chunk",
    "Decision",
    "Kept",
    "Reason",
    "Store",
    "TidyTable",
    "Wanted",
    "about",
    "about_rows",
    "find_header",
    "tidy",
    "tidy_samples",
]
