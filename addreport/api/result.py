"""What analyse returns."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, Unpack

import polars as pl
from msgspec import Struct

from ..analysis.analysis import Analysis
from ..analysis.description.coefficients import Classification, Coefficients, Covariates
from ..analysis.description.descriptives import BoxSummaries, Descriptives
from ..analysis.description.geometry import Scaling
from ..analysis.description.prediction import Prediction, predict
from ..analysis.description.principal import Principal
from ..analysis.diagnostics.influence import Influential
from ..analysis.diagnostics.normality import Mardia
from ..analysis.diagnostics.skewness import Skewed
from ..analysis.inference.claims import Claims
from ..analysis.inference.manova import Manova
from ..analysis.inference.terms import Terms
from ..analysis.model.selection import Selection
from ..analysis.study.design import Design
from ..analysis.validation.bootstrap import Bootstrap
from ..analysis.validation.held_out_plane import CrossValidation
from ..analysis.validation.hit_rates import Validation
from ..analysis.validation.permutation import Chance
from ..analysis.validation.rates import Rates
from ..analysis.variant import Variant
from ..common.arrays import Floats, Ints
from ..document.model import Document
from ..errors import InputError, suggestion
from ..options import ReportOptions, check_names, validate
from ..output.exports import prepared_frames, score_frames
from ..prepare.samples import load_samples
from ..render.frames import as_frame
from ..report.compose import as_reported, compose
from ..report.quantities import BY_NAME, Quantity
from ..tidy import Decision
from .keywords import ReportKeywords

if TYPE_CHECKING:
    from matplotlib.figure import Figure

T = TypeVar("T")


class _Part(property, Generic[T]):
    """The quantity that has this name; or, for a record that results.json spreads out, the one at path."""

    def __init__(self, meaning: str, path: str = "") -> None:
        super().__init__(lambda result: self._quantity.of(result.analysis))
        self.__doc__, self._path = meaning, path

    def __set_name__(self, owner: type, name: str) -> None:
        self._quantity = Quantity(self._path) if self._path else BY_NAME[name]

    if TYPE_CHECKING:

        def __get__(self, result: object, owner: type | None = None, /) -> T: ...  # type: ignore[override]


class Result(Struct, frozen=True, eq=False):
    """An analysis, with the means to place new samples and to show its tables and figures.

    It is immutable. Matrices have a row for each variable, group or individual, and a column for each axis.
    """

    analysis: Analysis

    n = _Part[int]("The number of individuals.")
    variables = _Part[tuple[str, ...]]("The names of the p variables.")
    groups = _Part[tuple[str, ...]]("The names of the r groups.")
    group_sizes = _Part[tuple[int, ...]]("The individuals in each group.")
    group_means = _Part[Floats]("r × p, after any transform or adjustment.")
    labels = _Part[tuple[str, ...]]("The individuals' labels, in file order.")
    left_out = _Part[tuple[Decision, ...]]("What was not analysed, and why.")

    scaling = _Part[Scaling]("The variance that is 1 on each axis.")
    eigenvalues = _Part[Floats]("λ, the discriminant powers.")
    eigenvalue_estimates = _Part[Floats]("λ, corrected for its bias.")
    eigenvalue_intervals = _Part[Floats]("t × 2, at 95%, around those.")
    inertia_shares = _Part[Floats]("Each axis's share of Σλ.")
    within_eigenvalues = _Part[Floats]("μ = λ/(1 − λ).")
    canonical_correlations = _Part[Floats]("√λ.")
    significant_axes = _Part[int]("Axes up to the first whose test fails.")

    correlations = _Part[Floats]("p × t: of the variables with the axes.")
    mean_variables = _Part[Floats]("p × t: √λ times those.")
    supplementary_correlations = _Part[Floats]("Of further variables.")
    coefficients = _Part[Coefficients]("For scores of unit within-group variance.", "geometry.coefficients")
    classification = _Part[Classification | None]("Fisher's functions.")

    barycentre_coordinates = _Part[Floats]("r × t.")
    barycentre_cos2 = _Part[Floats]("How well each axis shows each group.")
    barycentre_contributions = _Part[Floats]("Shares of each λ.")
    individual_coordinates = _Part[Floats]("In file order.")
    individual_cos2 = _Part[Floats]("Shares of the distance on the t axes.")
    individual_cos2_full = _Part[Floats]("Shares of the whole distance.")
    individual_contributions = _Part[Floats]("Shares of each variance.")

    claims = _Part[Claims]("What the report says differs, with the tests behind it.")
    spread = _Part[Literal["equal", "unequal"]]("Which tests those are.")
    tests = _Part[Manova]("The classical tests.", "inference.tests")
    chance = _Part[Chance | None]("The permutation test, and the eigenvalues by chance.")
    letters = _Part[tuple[tuple[str, ...], ...]]("For each variable and group.")
    descriptives = _Part[Descriptives]("Means and SD, in the original units.")
    quartiles = _Part[BoxSummaries]("Quartiles and whiskers, in the original units.", "description.quartiles")

    design = _Part[Design]("The clusters, blocks and counts that tests and validation respect.")
    adjustment = _Part[Covariates | None]("The covariates' slopes.")
    selection = _Part[Selection | None]("The steps of a forward selection.")
    shrinkage = _Part[float]("γ, or 0.")
    terms = _Part[Terms | None]("The tests of the groups, a second factor and their interaction.")
    pca = _Part[Principal | None]("The principal components.")
    variants = _Part[tuple[Variant, ...]]("The further analyses that this one is compared with.")

    validation = _Part[Validation]("The cross-validated allocation, and the outliers.")
    sensitivity = _Part[Floats | None]("The share of each group that is allocated to it, when held out.")
    specificity = _Part[Floats | None]("The share of the others that is not.")
    precision = _Part[Floats | None]("The share of those allocated to it that belong.")
    auc = _Part[Floats | None]("The area under each group's ROC curve.")
    rates = _Part[Rates | None]("Those four with their intervals, and the curves.", "rates")
    bootstrap = _Part[Bootstrap | None]("Intervals for the correlations.")
    cross_validation = _Part[CrossValidation | None]("The cross-validated plane.", "cross_validation")
    normality = _Part[Mardia | None]("Mardia's tests.", "diagnostics.normality")
    skewed = _Part[tuple[Skewed, ...]]("The strongly skewed variables, worst first.")
    influential = _Part[Influential | None]("One who changes a conclusion.")
    supplementary = _Part[Prediction]("The new samples.", "supplementary")
    supplementary_confusion = _Part[Ints | None]("r × r: those of known group, with that group by row.")

    def transform(self, data: Any) -> Floats:
        """The coordinates of new samples, given as a path, a frame or an array."""
        return self.predict(data).coordinates

    def predict(self, data: Any) -> Prediction:
        """New samples' groups, posterior probabilities, coordinates and "far" flags."""
        return predict(self.analysis.geometry, load_samples(data, self.analysis.dataset))

    def scores(self) -> pl.DataFrame:
        """Every individual's coordinates and allocation, as the option scores exports them."""
        return pl.concat(score_frames(self.analysis))

    def prepared(self) -> pl.DataFrame:
        """The analysed table, as the option prepared exports it."""
        return pl.concat(prepared_frames(self.analysis))

    def table(self, name: str, /, **options: Unpack[ReportKeywords]) -> pl.DataFrame:
        """A table of the report, such as "eigenvalues", with its row names and unrounded numbers.

        Percentages are shares of 1. The keywords are the report's options.
        """
        document = self._document(report_options(options), every_column=True)
        if name not in document.tables:
            raise InputError(f'There is no table "{name}". {suggestion(name, document.tables)}')
        return as_frame(document.tables[name], document.notation)

    def latex(self, name: str, /, **options: Unpack[ReportKeywords]) -> str:
        """The fragment of a table, figure or text, as write_report would write it with these options."""
        from ..render.latex.renderer import Renderer

        settings = report_options(options)
        return str(Renderer(self._document(settings), settings).fragment(name))

    def markdown(self, name: str, /, refer_to: Sequence[str] = (), **options: Unpack[ReportKeywords]) -> str:
        """A table, figure or text as Pandoc's Markdown, which Quarto and notebooks display.

        refer_to names the tables and figures of your Quarto document, for a text to refer to.
        """
        from ..render.markdown import fragment

        settings = report_options(options)
        return fragment(self._document(settings), settings, name, refer_to)

    def value(self, key: str, /, **options: Unpack[ReportKeywords]) -> str:
        """A live value, such as "eigenvalue.1", as plain text in the report's language."""
        from ..render.value_text import value_text

        return value_text(self._document(report_options(options)), key)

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

    def _document(self, options: ReportOptions, *, every_column: bool = False) -> Document:
        return compose(as_reported(self.analysis, options), options, every_column=every_column)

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
