"""What analyse returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import polars as pl

from ..analysis.prediction import Prediction, predict
from ..analysis.result import Analysis
from ..common.arrays import Floats
from ..errors import InputError, suggestion
from ..options import DataOptions, ReportOptions, check_names, validate
from ..output.exports import score_frames
from ..prepare.samples import load_samples
from ..report.compose import compose
from ..report.document import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Result(Analysis):
    """An analysis, with the means to place new samples and to draw."""

    data_options: DataOptions

    def transform(self, data: Any) -> Floats:
        """The coordinates of new samples, given as a path, a frame or an array."""
        return self.predict(data).coordinates

    def predict(self, data: Any) -> Prediction:
        """New samples' groups, posterior probabilities, coordinates and "far" flags."""
        return predict(self.rule, load_samples(data, self.dataset, self.data_options), self.scale)

    def scores(self) -> pl.DataFrame:
        """The table that the option scores exports."""
        return pl.concat(score_frames(self))

    def figure(self, name: str | None = None, **options: Any) -> "Figure":
        """A figure of the report, drawn by matplotlib: by default the first plane."""
        from ..render.plotting import draw

        document = compose(self, report_options(options))
        if name and name not in document.figures:
            raise InputError(f'There is no figure "{name}". {suggestion(name, document.figures)}')
        return draw((document.figures[name] if name else document.main_figure).figure)

    def __repr__(self) -> str:
        eigenvalues = ", ".join(f"{value:.4f}" for value in self.eigenvalues)
        sizes = f"n={self.n}, variables={len(self.variables)}, groups={len(self.groups)}"
        return f"Result({sizes}, eigenvalues=[{eigenvalues}])"

    def _repr_html_(self) -> str:
        from ..render.html import notebook_view

        document = compose(self, ReportOptions())
        summary = " ".join(sentence.text for sentence in document.texts["summary"][0])
        shown = ("eigenvalues", "barycentres", "correlations")
        tables = [item for item in document.exhibits if isinstance(item, Table) and item.name in shown]
        return notebook_view(summary, tables, document.main_figure)


def report_options(given: dict[str, Any]) -> ReportOptions:
    check_names(given, ReportOptions)
    return validate(ReportOptions, given)
