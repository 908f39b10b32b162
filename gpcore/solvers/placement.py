"""Where inducing points go: each where the earlier ones leave f least known (pivoted Cholesky)."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from scipy.linalg import blas, lapack

from gpcore.arrays import Array, Indices, own_rng, require_memory
from gpcore.kernels import Kernel
from gpcore.solvers.base import Problem
from gpcore.solvers.dense import lower_covariance
from gpcore.solvers.observations import Observations

MOST_POINTS = 600  # unless a number is asked for
_NEGLIGIBLE = 1e-4  # a variance, as a multiple of the noise
_PROBES = 300  # rows on which the points are tried out


@dataclass(frozen=True, eq=False)
class Basis:
    """The features v(x) = L⁻¹k(points, x), where LLᵀ is the covariance of the points."""

    kernel: Kernel
    points: Array  # (m, d), the most telling first
    inverse: Array  # L⁻¹

    @classmethod
    def of(cls, kernel: Kernel, candidates: Array, most: int | None = None) -> Basis:
        """On those candidates that add more than rounding error."""
        matrix = lower_covariance(kernel, candidates)
        tolerance = 1e-12 * matrix.diagonal().max()
        if tolerance == 0:  # f is zero at every candidate
            return cls(kernel, candidates[:1], np.ones((1, 1)))
        factor, pivots, rank, _ = lapack.dpstrf(matrix, tol=tolerance, lower=1, overwrite_a=1)
        m = min(rank, most or rank)
        inverse = lapack.dtrtri(np.tril(factor[:m, :m]), lower=1)[0]
        return cls(kernel, candidates[pivots[:m] - 1], inverse)

    def features(self, x: Array) -> Array:
        """Shape (m, n), in LAPACK's order."""
        cross = self.kernel.matrix(x, self.points).T
        return blas.dtrmm(1.0, self.inverse, cross, lower=1, overwrite_b=1)

    def remainder(self, x: Array, features: Array) -> Array:
        """The variance of f(x) that the points leave."""
        return (self.kernel.diagonal(x) - np.einsum("ij,ij->j", features, features)).clip(0)


def floored_noise(data: Observations, noise_variance: float) -> Array:
    """Each observation's noise variance. The bounds divide by it, so zero becomes a jitter."""
    noise = data.noise(noise_variance)
    return noise if noise.all() else np.maximum(noise, 1e-10 * (np.mean(data.y**2) or 1.0))


@dataclass(frozen=True, eq=False)
class Ranking:
    """Points in the order of their use to one kernel."""

    points: Array
    gains: Array  # the variance of f at each point, given those before it
    remainders: Array  # the variance left at a typical row after each point

    @staticmethod
    def of(problem: Problem, count: int | None) -> Ranking:
        """Of `count` points or more, unless fewer determine all the rest."""
        data = problem.observations.distinct
        recent = data.geometry("rankings", lambda: lru_cache(4)(partial(_rank, *_pools(data.x))))
        return recent(problem.kernel, max(count or 0, MOST_POINTS))


def _noise(problem: Problem) -> float:
    """The harmonic mean, over observations in which repeats are merged."""
    data = problem.observations.distinct.sample
    return float(1 / np.mean(1 / floored_noise(data, problem.noise_variance)))


def missed_share(problem: Problem, count: int) -> float:
    """The variance that `count` points miss at a typical row, as a multiple of the noise."""
    return float(Ranking.of(problem, count).remainders[:count][-1]) / _noise(problem)


def place(problem: Problem, count: int | None) -> Array:
    """`count` points, or by default all that make a difference beside the noise."""
    ranking = Ranking.of(problem, count)
    useful = np.count_nonzero(ranking.gains > _NEGLIGIBLE * _noise(problem))
    return ranking.points[: count or max(useful, 1)]


def _pools(x: Array) -> tuple[Array, Indices, Array]:
    """The rows, their order as candidates, and a fair sample of them.

    The order favours remote rows, which a fair sample would leave without a point nearby,
    and begins with a row of every category.
    """
    rng = own_rng()
    remoteness = sum(((z - z.mean()) / (z.std() or 1.0)) ** 2 for z in x.T) / x.shape[1]
    order = np.argsort(rng.exponential(size=len(x)) / (1 + remoteness**3))
    is_later = np.ones(len(x), dtype=bool)
    for z in x[order[: 100 * MOST_POINTS]].T:
        if (z == z.round()).all() and len(firsts := np.unique_all(z).indices) <= MOST_POINTS:
            is_later[firsts] = False
    order = order[np.argsort(is_later, kind="stable")]
    return x, order, x[rng.choice(len(x), min(len(x), _PROBES), replace=False)]


def _rank(x: Array, order: Indices, probes: Array, kernel: Kernel, most: int) -> Ranking:
    candidates = x[np.sort(order[: 3 * most // 2])]
    require_memory(3 * len(candidates) ** 2, f"{most:,} inducing points", "Use fewer points.")
    basis = Basis.of(kernel, candidates, most)
    explained = (basis.features(probes) ** 2).mean(axis=1).cumsum()
    remainders = kernel.diagonal(probes).mean() - explained
    return Ranking(basis.points, basis.inverse.diagonal() ** -2, remainders)
