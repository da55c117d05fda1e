"""The steps that use the groups, in order: adjusting, selecting, and the space that is then analysed."""

from msgspec import Struct
from msgspec.structs import replace

from ..errors import InputError
from ..options import AnalysisOptions
from ..prepare.dataset import Dataset
from .adjustment import adjusted
from .basis import build_space, candidate_space
from .design import Design
from .detection import find_design
from .forward import Choice, choose
from .space import Space


class Fitted(Struct, frozen=True):
    space: Space
    design: Design
    # After a selection, all that it chose from. Tests and folds start from there.
    candidates: Space | None = None
    selection: Choice | None = None
    # After imputation, the space of the dataset's for_tests.
    for_tests: Space | None = None

    @property
    def dataset(self) -> Dataset:
        """With the variables that are analysed."""
        return self.space.dataset

    def with_dataset(self, dataset: Dataset) -> "Fitted":
        """For the same rows and variables, with further new samples."""
        return replace(self, space=replace(self.space, source=replace(self.space.source, dataset=dataset)))


def fit(dataset: Dataset, options: AnalysisOptions) -> Fitted:
    """Raises UnusableVariables if some variables must be left out first."""
    source, search = adjusted(dataset), not options.independent
    tested = adjusted(dataset.for_tests) if dataset.for_tests else None
    if not options.select:
        space = build_space(source, options.components)
        for_tests = build_space(tested, options.components) if tested else None
        return Fitted(space, find_design(space, search=search), for_tests=for_tests)
    if options.components:
        raise InputError("--select and --components are two ways to reduce the variables. Give one of them.")
    candidates = candidate_space(source)
    chosen, selection = choose(candidates)
    space = build_space(source.keeping(chosen), None)
    design = find_design(candidates, search=search)
    return Fitted(space, design, candidates, selection, candidate_space(tested) if tested else None)
