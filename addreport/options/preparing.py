"""Options for the steps between the table and the analysis."""

from .declaring import Options


class PreparingOptions(Options, frozen=True):
    """Preparing the data"""
