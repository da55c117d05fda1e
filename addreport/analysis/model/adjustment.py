"""Taking the effect of covariates out of the variables."""

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats, Ints, ReadOnly
from .basis import TOLERANCE
from .moments import Moments


class Adjustment(ReadOnly, frozen=True):
    """x − (z − z̄)b, for c covariates z. The slopes b, c × p, are pooled within the groups."""

    means: Floats
    deviations: Floats
    slopes: Floats

    def effect(self, covariates: Floats, variables: Ints | slice) -> Floats:
        """What c × m covariates add to these variables."""
        return self.slopes[:, variables].T @ (covariates - self.means[:, None])


def adjusted(moments: Moments, c: int) -> tuple[Adjustment, Moments]:
    """From the moments of c covariates and p variables: b = W_zz⁻¹W_zx, and the adjusted moments."""
    means, deviations = moments.mean[:c], np.sqrt(moments.variances[:c])
    scales = np.where(deviations > 0, deviations, 1)[:, None]
    products = moments.within_times(np.eye(len(moments.origin), c)).T / scales
    slopes = np.linalg.pinv(products[:, :c] / scales.T, TOLERANCE, hermitian=True) @ products[:, c:] / scales
    rest = moments.mapped(lambda both: both[..., c:] - both[..., :c] @ slopes)
    return Adjustment(means, deviations, slopes), replace(rest, origin=rest.origin + means @ slopes)
