"""The whole analysis: one immutable record of its parts, and the function that makes them."""

from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Floats
from ..options import AnalysisOptions
from ..prepare.dataset import Dataset
from .description.descriptives import Description
from .description.geometry import Geometry, Scaling
from .description.prediction import Prediction, predict
from .description.principal import Principal, principal_view
from .description.projection import place_all
from .description.supplementary_variables import supplementary_correlations
from .diagnostics.diagnostics import Diagnostics
from .diagnostics.outliers import find_outliers
from .diagnostics.skewness import find_skewed
from .fitting import Fitted, Models
from .inference.inference import Inference, infer
from .model.model import Model
from .model.rule import linear_rule
from .model.selection import Selection
from .model.shrinkage import Shrunk
from .second_look.search import Caveat, design_in_force
from .second_look.stakes import Stakes
from .study.cells import SecondFactor, second_factor
from .study.design import Design
from .study.sample import Lottery, draw_sample
from .study.study import Study
from .study.units import declared_design
from .validation.bootstrap import Bootstrap, bootstrap
from .validation.folds import hold_out, needs_refitting
from .validation.held_out_plane import CrossValidation, HeldOutPlane
from .validation.hit_rates import Confusion, Validation, confusion_of, validate
from .validation.rates import Rates, find_rates
from .variant import Variant


class Analysis(Struct, frozen=True, eq=False, dict=True):
    options: AnalysisOptions
    # The prepared rows with the variables that are analysed, and how they belong together.
    dataset: Dataset
    design: Design
    caveats: tuple[Caveat, ...]
    factor: SecondFactor | None
    selection: Selection | None
    model: Model
    geometry: Geometry
    description: Description
    inference: Inference
    validation: Validation
    diagnostics: Diagnostics
    bootstrap: Bootstrap | None
    cross_validation: CrossValidation | None
    principal: Principal | None
    variants: tuple[Variant, ...] = ()

    @property
    def shrinkage(self) -> float:
        """γ, or 0."""
        method = self.model.specification.method
        return method.intensity if isinstance(method, Shrunk) else 0.0

    @property
    def selection_shares(self) -> Floats | None:
        """For each candidate of a selection, the share of the folds that chose it."""
        return self.validation.folded.chosen if self.selection and self.validation.folded else None

    @cached_property
    def rates(self) -> Rates | None:
        return find_rates(self.inference.analysed, self.validation)

    def rescaled(self, scaling: Scaling) -> "Analysis":
        """The same analysis with its coordinates in that scaling."""
        return replace(self, geometry=replace(self.geometry, scaling=scaling))

    @cached_property
    def supplementary(self) -> Prediction:
        """The new samples."""
        return predict(self.geometry, self.dataset.new_samples())

    @cached_property
    def test_set(self) -> Confusion | None:
        """The allocation of the new samples whose group is known."""
        new, is_known = self.supplementary, self.supplementary.known >= 0
        if not is_known.any():
            return None
        leaked = self.validation.resubstituted.leaked
        return confusion_of(new.known[is_known], new.allocation[is_known], self.model.r, leaked=leaked)


def analyse_models(models: Models, options: AnalysisOptions) -> Analysis:
    dataset, model = models.analysed.dataset, models.analysed.model
    lottery = Lottery(dataset, model)
    analysed, tested, prepared = _studies(models, declared_design(dataset), lottery)
    caveats: tuple[Caveat, ...] = ()
    if not options.independent:
        found, caveats = design_in_force(
            Stakes(tested, len(model.axes.eigenvalues), dataset.names, options.spread)
        )
        if found is not tested.design:
            analysed, tested, prepared = _studies(models, found, lottery)

    inference = infer(analysed, tested, options)
    refits = needs_refitting(tested)
    placing = place_all(lottery, leave_one_out=not refits)
    # A median in place of one part of a composition would throw the row's other ratios far out.
    checked = replace(analysed, dataset=dataset.for_tests) if dataset.for_tests else analysed
    checked = checked.within_cells(tested.factor)
    skewed = find_skewed(checked.rows, dataset)
    extremes = models.analysed.moments.extremes
    outliers = find_outliers(checked, tested.factor, skewed, extremes, placing.own_distances)
    correlations = supplementary_correlations(dataset, model)

    resampled = principal = yardstick = None
    if options.bootstrap:
        resampled = bootstrap(analysed, inference.intervals.ends, options.bootstrap, options.seed)
    if options.pca:
        principal = principal_view(prepared, inference.group_tests)
    plane = HeldOutPlane(analysed, tested) if options.cross_validate or inference.overfits else None
    folded = hold_out(tested, plane) if plane or refits else None
    held_out = folded.plane if folded else None
    if held_out and model.basis.is_shrunk:
        moments = held_out.individuals.moments
        yardstick = linear_rule(
            moments.means, moments.within() * moments.n / moments.df, model.priors, moments.sizes
        )
    scaling = options.scaling or "total"
    stretch = folded.stretch if folded and not yardstick else 1.0
    return Analysis(
        options,
        dataset,
        analysed.design,
        caveats,
        tested.factor,
        models.selection,
        model,
        Geometry(dataset, model, scaling, placing.individuals, correlations, yardstick, stretch),
        Description(analysed, prepared, tested.factor),
        inference,
        validate(analysed, placing, folded if refits else None, inference.group_tests, outliers),
        Diagnostics(analysed, inference, skewed, outliers, checked.centres is not None),
        resampled,
        held_out,
        principal,
    )


def _studies(models: Models, design: Design, lottery: Lottery) -> tuple[Study, Study, Study]:
    """Of the analysed model, of the tested one, and of all the prepared variables."""
    sample, factor = draw_sample(lottery, design, models.tested.model.basis.k), second_factor(lottery.dataset)

    def of(fitted: Fitted) -> Study:
        return Study(fitted.dataset, fitted.model, design, sample, fitted.model.specification)

    analysed = tested = of(models.analysed)
    if factor or models.tested is not models.analysed:
        tested = replace(of(models.tested), specification=models.specification, factor=factor)
    return analysed, tested, of(models.prepared) if models.selection else analysed
