"""The library: analyse data, then write its report."""

from ..analysis.prediction import Prediction
from .analysing import analyse
from .result import Result
from .writing import write_files, write_report

__all__ = ["Prediction", "Result", "analyse", "write_files", "write_report"]
