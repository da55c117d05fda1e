"""Every option, declared once, in the module of the stage that uses it."""

from .analysis import AnalysisOptions
from .declaring import Declaration, Markup, check_names, declarations, validate
from .preparing import PreparingOptions
from .reading import DataOptions
from .report import ReportOptions

STAGES = (DataOptions, PreparingOptions, AnalysisOptions, ReportOptions)

__all__ = [
    "STAGES",
    "AnalysisOptions",
    "DataOptions",
    "Declaration",
    "Markup",
    "PreparingOptions",
    "ReportOptions",
    "check_names",
    "declarations",
    "validate",
]
