"""The allocation rule on one plane, for drawing its regions."""

import numpy as np

from ..common.arrays import Floats, Ints, ReadOnly


class PlaneRule(ReadOnly, frozen=True):
    """A Gaussian rule on d axes: r × d centres, r × d × d covariances and r priors."""

    centres: Floats
    covariances: Floats
    priors: Floats
    is_linear: bool
    # Whether these are the regions of the full rule, which may also use other directions.
    exact: bool

    def scores(self, points: Floats) -> Floats:
        """m × r for m × d points: the logarithm of prior × density, less a constant."""
        gaps = points - self.centres[:, None]
        distances = ((gaps @ np.linalg.inv(self.covariances)) * gaps).sum(2)
        return np.asarray(np.log(self.priors) - (distances.T + np.linalg.slogdet(self.covariances)[1]) / 2)

    def allocate(self, points: Floats) -> Ints:
        return np.asarray(self.scores(points).argmax(1))

    @property
    def slopes(self) -> Floats:
        """r × d. A linear rule names the group with the highest points @ slopes.T + intercepts."""
        return np.linalg.solve(self.covariances[0], self.centres.T).T

    @property
    def intercepts(self) -> Floats:
        return np.asarray(np.log(self.priors) - (self.slopes * self.centres).sum(1) / 2)
