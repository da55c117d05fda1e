"""What analyse returns."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self, Unpack

import polars as pl

from ..analysis.prediction import Prediction, predict
from ..analysis.result import Analysis
from ..common.arrays import Floats
from ..document.model import Document
from ..errors import InputError, suggestion
from ..options import ReportOptions, check_names, validate
from ..output.exports import score_frames
from ..prepare.samples import load_samples
from ..render.frames import as_frame
from ..report.compose import compose
from .keywords import ReportKeywords

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Result(Analysis, frozen=True, eq=False):
    """An analysis, with the means to place new samples and to show its tables and figures.

    It is immutable. Matrices have a row for each variable, group or individual, and a column for each axis.
    """

    def transform(self, data: Any) -> Floats:
        """The coordinates of new samples, given as a path, a frame or an array."""
        return self.predict(data).coordinates

    def predict(self, data: Any) -> Prediction:
        """New samples' groups, posterior probabilities, coordinates and "far" flags."""
        return predict(self.rule, load_samples(data, self.dataset), self.scale)

    def scores(self) -> pl.DataFrame:
        """Every individual's coordinates and allocation, as the option scores exports them."""
        return pl.concat(score_frames(self))

    def table(self, name: str, /, **options: Unpack[ReportKeywords]) -> pl.DataFrame:
        """A table of the report, such as "eigenvalues", with its row names and unrounded numbers.

        Percentages are shares of 1. The keywords are the report's options.
        """
        document = self._document(report_options(options))
        if name not in document.tables:
            raise InputError(f'There is no table "{name}". {suggestion(name, document.tables)}')
        return as_frame(document.tables[name], document.notation)

    def latex(self, name: str, /, **options: Unpack[ReportKeywords]) -> str:
        """The fragment of a table, figure or text, as write_report would write it with these options."""
        from ..render.latex.renderer import Renderer

        settings = report_options(options)
        return str(Renderer(self._document(settings), settings).fragment(name))

    def figure(self, name: str | None = None, ax: Any = None, **options: Any) -> "Figure":
        """A figure of the report, by default the first plane, on matplotlib axes in data units.

        ax is the Axes to draw into, or one for each panel. The keywords are the report's options.
        """
        from ..render.matplotlib_figure import plot

        settings = report_options(options)
        document = self._document(settings)
        if name and name not in document.figures:
            raise InputError(f'There is no figure "{name}". {suggestion(name, document.figures)}')
        chosen = document.figures[name] if name else document.main_figure
        return plot(chosen, settings.width_of(chosen.name) or settings.line_width, ax)

    def as_reported(self, options: ReportOptions) -> Self:
        """In the scaling that the report's convention asks for, unless the user chose one."""
        return self.rescaled("within") if options.convention == "apa" and not self.options.scaling else self

    def _document(self, options: ReportOptions) -> Document:
        return compose(self.as_reported(options), options)

    def __repr__(self) -> str:
        eigenvalues = ", ".join(f"{value:.4f}" for value in self.eigenvalues)
        sizes = f"n={self.n}, variables={len(self.variables)}, groups={len(self.groups)}"
        return f"Result({sizes}, eigenvalues=[{eigenvalues}])"

    def _repr_html_(self) -> str:
        from ..render.html import notebook_view

        return notebook_view(self._document(ReportOptions()))


def report_options(given: Mapping[str, Any]) -> ReportOptions:
    check_names(given, ReportOptions)
    return validate(ReportOptions, given)
