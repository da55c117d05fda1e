"""Placing individuals on the axes."""

from msgspec import Struct

from ..common.arrays import Floats, squared_lengths
from .axes import Axes
from .space import Space

# Standard deviations of offset that centring after the product can bear: it then costs three digits.
_MODEST_OFFSET = 1e3


class Projected(Struct, frozen=True):
    """A column for each of m individuals."""

    # k × m: uncorrelated variables of total variance 1.
    whitened: Floats
    # t × m, and the squared distances xV⁻¹xᵀ to the mean.
    coordinates: Floats
    norms: Floats


class Projector:
    def __init__(self, space: Space, axes: Axes) -> None:
        self.space, self.axes = space, axes
        self._whitening = (space.to_whitened / space.deviations[:, None]).T
        self._centre_first = bool((abs(space.means) > _MODEST_OFFSET * space.deviations).any())

    def project(self, values: Floats) -> Projected:
        """values, p × m, are adjusted but not standardised."""
        means = self.space.means[:, None]
        if self._centre_first:
            whitened = self._whitening @ (values - means)
        else:
            whitened = self._whitening @ values
            whitened -= self._whitening @ means
        return Projected(whitened, self.axes.directions.T @ whitened, squared_lengths(whitened))
