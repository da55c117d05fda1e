"""A paper as a flat archive that a publisher can compile."""

from .steps import Bundle, bundle

__all__ = ["Bundle", "bundle"]
