"""The checks of the data. Those that no other result needs are made when they are first asked for."""

from functools import cached_property

from msgspec import Struct

from ..inference.inference import Inference
from ..study.study import Study
from .influence import Influential, find_influential
from .normality import Mardia, mardia
from .outliers import Outliers
from .skewness import Skewed


class Diagnostics(Struct, frozen=True, eq=False, dict=True):
    study: Study
    inference: Inference
    # The strongly skewed variables, worst first.
    skewed: tuple[Skewed, ...]
    outliers: Outliers
    # Whether both were judged from the centres of a second factor's cells.
    are_within_cells: bool

    @cached_property
    def normality(self) -> Mardia | None:
        """Mardia's tests; None with qualitative variables or too few rows."""
        return mardia(self.study)

    @cached_property
    def influential(self) -> Influential | None:
        """An individual without which the number of significant axes changes."""
        return find_influential(self.study, self.inference.group_tests, self.inference.claims)
