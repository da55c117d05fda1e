"""The corrected F as docs/tests.md gives it, for independent rows of equal weight."""

import numpy as np
from scipy import linalg, stats


class PlainCorrectedF:
    def __init__(self, values, groups):
        own = [values[groups == g] for g in range(groups.max() + 1)]
        self.n = np.array([len(rows) for rows in own])
        self.nu_g, self.nu, self.r = self.n - 1, len(values) - len(own), len(own)
        self.means = np.array([rows.mean(0) for rows in own])
        self.S = np.array([np.atleast_2d(np.cov(rows.T)) for rows in own])
        self.E = sum(nu * S for nu, S in zip(self.nu_g, self.S, strict=True))
        centred = self.means - values.mean(0)
        self.H = centred.T * self.n @ centred
        mu, vectors = linalg.eigh(self.H, self.E)
        self.mu, self.vectors = mu[::-1], vectors[:, ::-1]
        self.is_skewed = np.abs(stats.skew(np.vstack([stats.zscore(rows) for rows in own]))) > 1

    def mean_square(self, shares, v, compared, is_skewed):
        nu, own = self.nu_g[compared], shares @ v[compared]
        return max(own, nu @ v[compared] / nu.sum()) if is_skewed or nu.min() < 4 else own

    def projection(self, j):
        granted = (
            np.column_stack([np.ones(self.r), self.means @ self.vectors[:, :j]]) * np.sqrt(self.n)[:, None]
        )
        return np.eye(self.r) - granted @ np.linalg.pinv(granted)

    def one_variable(self, mean_square, v, nu_g, is_skewed):
        pi, q = self.projection(0), self.r - 1
        parts, own = np.diag(pi) * v, np.diag(pi) @ v / q
        expected = max(own, nu_g @ v / nu_g.sum()) if is_skewed or nu_g.min() < 4 else own
        return (
            mean_square / expected,
            parts.sum() ** 2 / (v @ pi**2 @ v),
            parts.sum() ** 2 / (parts**2 / nu_g).sum(),
        )

    def variable(self, j):
        return self.one_variable(self.H[j, j] / (self.r - 1), self.S[:, j, j], self.nu_g, self.is_skewed[j])

    def scales(self, j):
        """s, O, c and c_g."""
        nu, nu_g, k = self.nu, self.nu_g, len(self.E) - j
        if nu == k:
            return np.ones(self.r), np.full((self.r, self.r), 1 / k), 1, np.full(self.r, 1 / nu)
        T = [self.vectors[:, j:].T @ S @ self.vectors[:, j:] for S in self.S]
        t = np.array([np.trace(own) for own in T])
        omega = nu * (nu - k) / (k * (nu - 1) * (nu + 2) - 2 * (nu - k))
        o = np.full((self.r, self.r), omega)
        for g, h in np.ndindex(o.shape):
            if nu_g[g] >= 2 and nu_g[h] >= 2:
                overlap = np.trace(T[g] @ T[h]) / (t[g] * t[h])
                if g == h:
                    overlap = (nu_g[g] * overlap - 1) / (nu_g[g] + 1 - 2 * overlap)
                o[g, h] = np.clip(overlap, 0, 1)
        c_g, c = 1 - t * (1 - np.diag(o)), 1 - k / nu * (1 - omega)
        rho = c / c_g
        return t * rho * nu / k, np.minimum(1, o * np.outer(rho, rho) / (omega * k)), c, c_g

    def degrees(self, j, pi, compared, d1, d2):
        s, overlap, c, _ = self.scales(j)
        k, overlap = len(self.E) - j, overlap[np.ix_(compared, compared)]
        w = s[compared] / (np.diag(pi) @ s[compared])
        own = (np.diag(pi) * w) ** 2 * np.maximum(np.diag(overlap), 1 / k) / self.nu_g[compared]
        a = own.sum() - 1 / (k * self.nu)
        return min(d1, 1 / (w @ (pi**2 * overlap) @ w)), 1 / (1 / d2 + max(0, a) / c)

    def axes_after(self, j):
        k, q, pi, everyone = len(self.E) - j, self.r - 1 - j, self.projection(j), list(range(self.r))
        s = self.mean_square(np.diag(pi) / q, self.scales(j)[0], everyone, self.is_skewed.any())
        wilks = np.prod(1 / (1 + self.mu[j:] / s))
        b = np.sqrt((k**2 * q**2 - 4) / (k**2 + q**2 - 5)) if k**2 + q**2 > 5 else 1
        d1, d2 = k * q, b * (self.nu - (k - q + 1) / 2) - k * q / 2 + 1
        return (wilks ** (-1 / b) - 1) * d2 / d1, *self.degrees(j, pi, everyone, d1, d2)

    def pair(self, first, second):
        compared, k = [first, second], len(self.E)
        a, d = 1 / self.n[compared] / (1 / self.n[compared]).sum(), self.means[first] - self.means[second]
        d2, s = self.nu - k + 1, self.mean_square(a, self.scales(0)[0], compared, self.is_skewed.any())
        f = d @ np.linalg.solve(self.E, d) / (1 / self.n[compared]).sum() * d2 / (k * s)
        return f, *self.degrees(0, np.sqrt(np.outer(a, a)), compared, k, d2)

    def removal(self, j):
        inverse, k = np.linalg.inv(self.E), len(self.E)
        partial, e = (
            np.linalg.inv(self.E + self.H)[j, j] / inverse[j, j],
            inverse[:, j] / np.sqrt(inverse[j, j]),
        )
        v = np.array([e @ S @ e for S in self.S]) / self.scales(0)[3]
        nu_g = np.maximum(self.nu_g * (self.nu - k + 1) / self.nu, 1 / self.r)
        return self.one_variable((1 / partial - 1) / (self.r - 1), v, nu_g, self.is_skewed[j])
