"""Choosing what each figure shows, and captioning it."""

from .catalogue import PrintedFigures, all_figures, printed_figures

__all__ = ["PrintedFigures", "all_figures", "printed_figures"]
