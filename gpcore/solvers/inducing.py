"""Inducing points (Titsias, 2009): the data speak about f only through its values at m points.

With L the Cholesky factor of the points' covariance, f(x) is v(x) · u plus a remainder, where
v(x) = L⁻¹k(points, x) and u ~ N(0, I). That is linear regression on m features, in O(nm²).
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.linalg import blas, eigh, lapack

from gpcore import progress
from gpcore.arrays import Array, blocks
from gpcore.errors import InputError
from gpcore.kernels import Kernel
from gpcore.kernels.pairs import AllPairs, RowPairs
from gpcore.linalg import cholesky, gaussian_draws, gram, matmul
from gpcore.solvers.base import Method, Problem, Solution, Solver
from gpcore.solvers.dense import require_joint_memory
from gpcore.solvers.observations import Observations
from gpcore.solvers.placement import Basis, floored_noise, place
from gpcore.solvers.score import Score
from gpcore.threads import threads_for


def _work(rows: int, points: Array) -> float:
    """In a pass over the rows, if its chunks are large enough to share among threads."""
    return 4 * rows * len(points) ** 2 * (len(points) > 250)


def _chunks(rows: int, basis: Basis, task: str) -> Iterator[slice]:
    for chunk in blocks(rows, len(basis.points), cells=2**18):
        progress.report(task, chunk.start / rows)
        yield chunk


@dataclass(frozen=True, eq=False)
class Summary:
    """All that the bounds need of the rows, with V their features and Λ their noise."""

    gram: Array  # VΛ⁻¹Vᵀ, lower triangle
    moment: Array  # VΛ⁻¹y
    square: float  # yᵀΛ⁻¹y
    missed: float  # tr Λ⁻¹(K − VᵀV)
    log_noise: float  # log det Λ
    count: int

    @classmethod
    def of(cls, basis: Basis, data: Observations, noise: Array) -> Summary:
        m, root = len(basis.points), noise**-0.5
        products, moment, missed = np.zeros((m, m), order="F"), np.zeros(m), 0.0
        for rows in _chunks(len(data), basis, "Summarising the rows"):
            features = basis.features(data.x[rows])
            missed += (basis.remainder(data.x[rows], features) / noise[rows]).sum()
            features *= root[rows]
            products = gram(features, onto=products)
            moment += matmul(features, root[rows] * data.y[rows])
        return cls(
            products, moment, (data.y**2 / noise).sum(), missed, np.log(noise).sum(), len(data)
        )

    @cached_property
    def _spectrum(self) -> tuple[Array, Array]:
        values, vectors = eigh(self.gram, driver="evd", check_finite=False)
        return values.clip(0), matmul(vectors.T, self.moment) ** 2

    def lower_bound(self, factors: Array) -> Score:
        """The bound when Λ is multiplied by each of `factors`."""
        values, squares = self._spectrum
        fit = (self.square - (squares / (values + factors[:, None])).sum(axis=1)) / factors
        log_det = np.log1p(values / factors[:, None]).sum(axis=1) + self.count * np.log(factors)
        complexity = log_det + self.log_noise + self.missed / factors
        return Score(-0.5 * fit, -0.5 * complexity, self.count)


class InducingSolution(Solution):
    def __init__(self, problem: Problem, points: Array) -> None:
        self.problem, self.data = problem, problem.observations.distinct
        absorbed = self.data.absorbed.score(problem.noise_variance)
        self.basis = Basis.of(problem.kernel, points)
        self.points = self.basis.points
        self.noise = floored_noise(self.data, problem.noise_variance)
        self.summary = summary = Summary.of(self.basis, self.data, self.noise)
        identity = np.eye(len(self.points), order="F")
        self.factor = cholesky(lambda: summary.gram + identity)[0]  # of u's posterior precision
        self.weights = lapack.dpotrs(self.factor, summary.moment, lower=1)[0]  # u's posterior mean
        fit = summary.square - (summary.moment * self.weights).sum()
        log_det = 2 * np.log(self.factor.diagonal()).sum() + summary.log_noise
        self.score = absorbed + Score(-0.5 * fit, -0.5 * (log_det + summary.missed), summary.count)
        self._fit = fit
        detail = (
            f"{len(self.points):,} points stand for {len(self.data):,} distinct inputs, and miss "
            f"a variance of {summary.missed / summary.count:.2g} times the noise"
        )
        self.method = Method("Inducing points", "approximate", detail)

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """The exact log likelihood lies between these, as 0 ≤ K − VᵀV ≤ missed × Λ."""
        lower, missed = float(self.score.total), self.summary.missed
        least_fit = -2 * self.summary.lower_bound(np.array([1 + missed])).data_fit[0]
        return lower, lower + 0.5 * float(missed + max(self._fit - least_fit, 0))

    def _spread(self, features: Array) -> Array:
        """R such that RᵀR is the posterior covariance of v · u. Overwrites `features`."""
        return blas.dtrsm(1.0, self.factor, features, lower=1, overwrite_b=1)

    def _moments(self, x: Array, kernel: Kernel) -> Array:
        """The mean and variance of v(x) · u, and the variance of the remainder."""
        basis, moments = replace(self.basis, kernel=kernel), np.empty((3, len(x)))
        for rows in _chunks(len(x), basis, "Predicting"):
            features = basis.features(x[rows])
            moments[0, rows] = matmul(features.T, self.weights)
            moments[2, rows] = basis.remainder(x[rows], features)
            spread = self._spread(features)
            moments[1, rows] = np.einsum("ij,ij->j", spread, spread)
        return moments

    def mean(self, x: Array) -> Array:
        mean, alpha = np.empty(len(x)), matmul(self.basis.inverse.T, self.weights)
        for rows in _chunks(len(x), self.basis, "Predicting"):
            mean[rows] = matmul(self.problem.kernel.matrix(x[rows], self.points), alpha)
        return mean

    def predict(self, x: Array, term: int | None = None) -> tuple[Array, Array]:
        kernel = self.problem.kernel if term is None else self.problem.kernel.terms[term]
        mean, variance, remainder = self._moments(x, kernel)
        return mean, variance + remainder

    def sample(self, x: Array, count: int, rng: np.random.Generator) -> Array:
        require_joint_memory(len(x))
        features = self.basis.features(x)
        covariance = self.problem.kernel.matrix(x, x) - matmul(features.T, features)
        spread = self._spread(features)
        return self.mean(x) + gaussian_draws(covariance + matmul(spread.T, spread), count, rng)

    def leave_one_out(self) -> tuple[Array, Array]:
        """A row informs u alone, so it is divided out of v · u and the remainder stays."""
        mean, variance, remainder = self._moments(self.data.x, self.problem.kernel)
        share = np.minimum(variance / self.noise, 1 - 1e-14)
        return self.problem.observations.rows_held_out(
            (mean - share * self.data.y) / (1 - share),
            variance / (1 - share) + remainder,
            self.problem.noise_variance,
        )

    def gradient(self) -> Array:
        """Of the lower bound, with the points held."""
        kernel, data, basis = self.problem.kernel, self.data, self.basis
        covariance = lapack.dpotri(self.factor, lower=1)[0]
        learnt = np.eye(len(covariance), order="F") - covariance  # lower triangle
        by_kernel, by_noise = np.zeros(len(kernel.parameters)), 0.0
        for rows in _chunks(len(data), basis, "Differentiating"):
            x, noise = data.x[rows], self.noise[rows]
            cross, pullback = kernel.evaluate(AllPairs(x, self.points))
            prior, pull_prior = kernel.evaluate(RowPairs(x, x))
            features = blas.dtrmm(1.0, basis.inverse, cross.T, lower=1)
            alpha = (data.y[rows] - matmul(features.T, self.weights)) / noise
            by_features = blas.dsymm(1.0, learnt, features, lower=1)
            variance = prior - np.einsum("ij,ij->j", features, by_features)
            by_noise += ((alpha**2 + (variance / noise - 1) / noise) / data.weight[rows]).sum()
            by_features /= noise
            by_features = blas.dger(1.0, self.weights, alpha, a=by_features, overwrite_a=1)
            by_cross = blas.dtrmm(1.0, basis.inverse, by_features, lower=1, trans_a=1)
            by_kernel += pullback(by_cross.T) + pull_prior(-0.5 / noise)
        inner = np.tril(self.summary.gram - learnt + np.outer(self.weights, self.weights))
        by_points = matmul(basis.inverse.T, matmul(inner + np.tril(inner, -1).T, basis.inverse))
        by_kernel -= 0.5 * kernel.evaluate(AllPairs(self.points, self.points))[1](by_points)
        tau = self.problem.noise_variance
        return np.append(by_kernel, 0.5 * tau * by_noise + data.absorbed.noise_gradient(tau))


@dataclass(frozen=True)
class Inducing(Solver):
    """For smooth functions. Its score is a lower bound on the exact one.

    It uses `count` points, or by default as many as the kernel and the noise call for; in both
    cases none that the others already determine.
    """

    count: int | None = None
    _points: Array | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.count is not None and (not isinstance(self.count, int) or self.count < 1):
            raise InputError(f"count must be a whole number of points, not {self.count!r}.")

    def _placed(self, problem: Problem) -> Array:
        return place(problem, self.count) if self._points is None else self._points

    def cost(self, problem: Problem) -> float:
        n = len(problem.observations.distinct)
        m = min(n, self.count or len(self._placed(problem)))
        return 1e-3 + n * m * (2e-9 * len(problem.kernel.parameters) ** 0.5 + 3.5e-11 * m)

    def scan_cost(self, problem: Problem, scores: int) -> float:
        return self.cost(problem) * (1 if problem.observations.error is None else scores)

    def condition(self, problem: Problem) -> InducingSolution:
        points = self._placed(problem)
        with threads_for(_work(len(problem.observations), points)):
            return InducingSolution(problem, points)

    def gradient(self, problem: Problem) -> tuple[float, Array]:
        with progress.stage("Differentiating", 0.0, 0.35):
            solution = self.condition(problem)
        work = _work(len(solution.data), solution.points)
        with progress.stage("Differentiating", 0.35, 1.0), threads_for(work):
            return float(solution.score.total), solution.gradient()

    def scan(self, problem: Problem, noise_variances: Array) -> Score:
        """Without error bars Λ is proportional to τ², so one pass over the rows serves all."""
        data, least = problem.observations.distinct, float(noise_variances.min())
        if data.error is not None or least == 0:
            return super().scan(problem, noise_variances)
        basis = Basis.of(problem.kernel, self._placed(problem.with_noise(least)))
        summary = Summary.of(basis, data, data.noise(1.0))
        return summary.lower_bound(noise_variances) + data.absorbed.score(noise_variances)

    def pinned(self, problem: Problem) -> Solver:
        # Spare points leave the optimiser room to shorten a length scale or lower the noise.
        return replace(self, _points=self._placed(problem.with_noise(problem.noise_variance / 10)))
