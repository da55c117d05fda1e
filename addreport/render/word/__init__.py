"""A Document as a Word file. It needs no TeX."""

from .body import word_file

__all__ = ["word_file"]
