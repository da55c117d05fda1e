"""Choosing what each figure shows, and captioning it."""

from .catalogue import all_figures, needs_full_plane

__all__ = ["all_figures", "needs_full_plane"]
