"""The whole analysis: one immutable record of its parts, and the function that makes them."""

from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from ..options import AnalysisOptions
from ..prepare.dataset import Dataset
from .description.descriptives import Description
from .description.geometry import Geometry, Scaling
from .description.placing import place_all
from .description.prediction import Prediction, predict
from .description.supplementary_variables import supplementary_correlations
from .diagnostics.diagnostics import Diagnostics
from .diagnostics.outliers import find_outliers
from .diagnostics.skewness import find_skewed
from .fitting import Models
from .inference.inference import Inference, infer
from .model.model import Model
from .model.selection import Selection
from .second_look.search import design_in_force
from .second_look.stakes import Stakes
from .study.design import Design
from .study.sample import Lottery, draw_sample
from .study.study import Study
from .study.units import declared_design
from .validation.bootstrap import Bootstrap, bootstrap
from .validation.held_out_plane import CrossValidation, cross_validate
from .validation.hit_rates import Confusion, Validation, confusion_of, needs_refitting, validate
from .variant import Variant


class Analysis(Struct, frozen=True, eq=False, dict=True):
    options: AnalysisOptions
    # The prepared rows with the variables that are analysed, and how they belong together.
    dataset: Dataset
    design: Design
    selection: Selection | None
    model: Model
    geometry: Geometry
    description: Description
    inference: Inference
    validation: Validation
    diagnostics: Diagnostics
    bootstrap: Bootstrap | None
    cross_validation: CrossValidation | None
    variants: tuple[Variant, ...] = ()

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
    analysed, tested = _studies(models, declared_design(dataset), lottery)
    if not options.independent:
        found = design_in_force(Stakes(tested, len(model.axes.eigenvalues), dataset.names, options.spread))
        if found is not tested.design:
            analysed, tested = _studies(models, found, lottery)

    inference = infer(analysed, tested, options)
    placing = place_all(lottery, leave_one_out=not needs_refitting(tested))
    skewed = find_skewed(analysed.rows, dataset)
    outliers = find_outliers(analysed, skewed, models.analysed.moments.extremes, placing.own_distances)
    correlations = supplementary_correlations(dataset, model)

    resampled = cross_validated = None
    if options.bootstrap:
        resampled = bootstrap(analysed, inference.intervals.ends, options.bootstrap, options.seed)
    if options.cross_validate or inference.overfits:
        cross_validated = cross_validate(analysed, tested)
    return Analysis(
        options,
        dataset,
        analysed.design,
        models.selection,
        model,
        Geometry(dataset, model, options.scaling or "total", placing.individuals, correlations),
        Description(analysed),
        inference,
        validate(analysed, tested, placing, inference.group_tests.joint, outliers),
        Diagnostics(analysed, inference, skewed, outliers),
        resampled,
        cross_validated,
    )


def _studies(models: Models, design: Design, lottery: Lottery) -> tuple[Study, Study]:
    """Of the analysed model, and of the tested one."""
    analysed, tested = models.analysed, models.tested
    sample = draw_sample(lottery, design, tested.model.basis.k)
    study = Study(analysed.dataset, analysed.model, design, sample, analysed.model.specification)
    if tested is analysed:
        return study, study
    return study, Study(tested.dataset, tested.model, design, sample, models.specification)
