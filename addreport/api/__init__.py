"""The library: analyse data, then write its report."""

from ..analysis.description.prediction import Prediction
from ..options import AnalysisOptions, DataOptions, PreparingOptions, ReportOptions
from ..options.settings import Settings, read_settings
from .analysing import analyse
from .result import Result
from .signatures import show_keywords
from .writing import write_report

show_keywords(analyse, DataOptions, PreparingOptions, AnalysisOptions)
show_keywords(write_report, ReportOptions)
analyze = analyse

__all__ = [
    "Prediction",
    "Result",
    "Settings",
    "analyse",
    "analyze",
    "read_settings",
    "write_report",
]
