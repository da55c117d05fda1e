"""The one linear model: weighted least squares on the groups and the covariates, within blocks."""

import numpy as np

from ...common.arrays import Floats, add_by_code
from ...prepare.rows import Reader, Rows

# A direction of standardised variables with less variance than this is taken to be absent.
NO_VARIATION = 1e-10
# Gaps are refilled until none moves by so many standard deviations, or so many times.
_SETTLED, _MOST_REFILLS = 1e-11, 2000


class LinearModel:
    """Y = blocks + XΒ + errors, for d variables, where X holds r group indicators and c covariates.

    The blocks are absorbed by centring Y and X within them (the Frisch–Waugh–Lovell theorem), so
    thousands of them cost little more than one. It takes one pass over the rows, which must be
    standardised: the sums of products are centred afterwards.
    """

    def __init__(self, read: Reader, r: int, blocks: int, *, with_error: bool = False) -> None:
        self._r = r
        sums: Floats | None = None
        for rows in read():
            self._width, roots = r + len(rows.covariates), np.sqrt(rows.masses)
            stacked = np.vstack([np.ones(len(rows)), self._regressors(rows), rows.values])
            stacked *= roots
            # YᵀWY is left out unless it is wanted, since there may be thousands of variables.
            wanted = slice(1, None if with_error else 1 + self._width)
            if sums is None:
                sums = np.zeros((len(stacked), blocks))
                products = np.zeros((len(stacked[wanted]), len(stacked) - 1))
            products += stacked[wanted] @ stacked[1:].T
            stacked *= roots
            add_by_code(sums, rows.blocks, stacked)
        assert sums is not None
        self._block_masses = sums[0]
        self._block_means = sums[1:] / np.where(sums[0] > 0, sums[0], 1)
        products -= sums[wanted] @ self._block_means.T
        # About the means of the blocks: XᵀWX, (r + c) × (r + c), XᵀWY, (r + c) × d, and YᵀWY.
        self._gram, cross = np.hsplit(products[: self._width], [self._width])
        self._squares = products[self._width :, self._width :]
        self._inverse = self._pseudo_inverse(self._gram)
        self._coefficients = self._inverse @ cross

    def leave_out_gaps(self, read: Reader) -> None:
        """Makes it each variable's fit to its measured values. read gives the same rows again.

        Healy and Westmacott (1956) put the fitted value in each gap and fit again, until nothing moves.
        """
        parts = []
        for rows in read():
            j, i = np.nonzero(rows.gaps)
            parts.append((self._centred(rows)[0][:, i], j, rows.blocks[i], rows.masses[i], rows.values[j, i]))
        regressors, variables, blocks, masses, values = (
            np.concatenate(part, axis=-1) for part in zip(*parts, strict=True)
        )
        means = self._block_means[self._width :]
        for _ in range(_MOST_REFILLS):
            fitted = means[variables, blocks] + (self._coefficients[:, variables] * regressors).sum(0)
            if np.abs(fitted - values).max(initial=0) < _SETTLED:
                return
            moves, values = masses * (fitted - values), fitted
            np.add.at(means, (variables, blocks), moves / self._block_masses[blocks])
            cross = np.array([np.bincount(variables, row * moves, len(means)) for row in regressors])
            self._coefficients += self._inverse @ cross

    @property
    def effects(self) -> Floats:
        """r × d: the groups' adjusted means, up to a constant."""
        return self._coefficients[: self._r]

    @property
    def information(self) -> Floats:
        """r × r: DᵀWD, for the indicators D once blocks and covariates are taken out of them."""
        r, gram = self._r, self._gram
        return gram[:r, :r] - gram[:r, r:] @ self._pseudo_inverse(gram[r:, r:]) @ gram[r:, :r]

    @property
    def separates_groups(self) -> bool:
        """False if blocks or covariates account for some difference between the groups."""
        return int((np.linalg.eigvalsh(self.information) > self._floor).sum()) == self._r - 1

    @property
    def rank(self) -> int:
        """The degrees of freedom that the model uses."""
        return int((self._block_masses > 0).sum() + (np.linalg.eigvalsh(self._gram) > self._floor).sum())

    @property
    def error(self) -> Floats:
        """d × d: the weighted squares and products of the residuals. The model must be made with_error."""
        return np.asarray(self._squares - self._coefficients.T @ self._gram @ self._coefficients)

    def residuals(self, rows: Rows) -> tuple[Floats, Floats]:
        """The residuals, d × m, and the leverage h = w(1/w_block + xᵀ(XᵀWX)⁻¹x) of one individual."""
        regressors, values = self._centred(rows)
        in_block = 1 / np.maximum(self._block_masses[rows.blocks], 1e-300)
        leverages = rows.weights * (in_block + np.einsum("ij,ij->j", self._inverse @ regressors, regressors))
        return values - self._coefficients.T @ regressors, leverages

    def influence(self, rows: Rows) -> Floats:
        """r × m: how far each effect moves when one individual's value rises by 1."""
        return np.asarray(self._inverse[: self._r] @ self._centred(rows)[0] * rows.weights)

    @property
    def _floor(self) -> float:
        return NO_VARIATION * float(self._block_masses.sum())

    def _pseudo_inverse(self, gram: Floats) -> Floats:
        spectrum, vectors = np.linalg.eigh(gram)
        present = spectrum > self._floor
        return np.asarray((vectors[:, present] / spectrum[present]) @ vectors[:, present].T)

    def _regressors(self, rows: Rows) -> Floats:
        return np.vstack([rows.groups == np.arange(self._r)[:, None], rows.covariates])

    def _centred(self, rows: Rows) -> tuple[Floats, Floats]:
        has_blocks = len(self._block_masses) > 1
        means = self._block_means[:, rows.blocks] if has_blocks else self._block_means
        return self._regressors(rows) - means[: self._width], rows.values - means[self._width :]
