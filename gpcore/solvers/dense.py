"""The textbook solver: a Cholesky factor of C = K + noise (Rasmussen and Williams, alg. 2.1)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import blas, lapack

from gpcore import progress
from gpcore.arrays import MEMORY_LIMIT, Array, blocks, require_memory
from gpcore.kernels import Kernel
from gpcore.linalg import cholesky, gaussian_draws, gram, matmul, shifted_forms
from gpcore.solvers.base import DirectSolver, Method, Problem, Solution
from gpcore.solvers.score import Score
from gpcore.solvers.triangle import triangle_of
from gpcore.threads import threads_for

AFFORDABLE_ROWS = 4250  # distinct rows, past which another solver is worth some accuracy


def lower_covariance(kernel: Kernel, x: Array) -> Array:
    """k(x, x) in LAPACK's order. Only the lower triangle is complete."""
    require_memory(
        2 * len(x) ** 2,
        f"The dense solver on {len(x):,} distinct rows",
        "Leave the choice of solver to gpcore.",
    )
    matrix = np.zeros((len(x), len(x)))
    triangle_of(kernel, x).fill(matrix)
    return matrix.T


def require_joint_memory(points: int) -> None:
    require_memory(4 * points**2, f"Joint draws at {points:,} points", "Draw at fewer points.")


def held_out(problem: Problem, alpha: Array, inverse_diagonal: Array) -> tuple[Array, Array]:
    """Leave-one-out from C⁻¹y and diag C⁻¹ of the distinct rows (Rasmussen and Williams, 5.12)."""
    rows, observed = problem.observations, 1 / inverse_diagonal
    variance = np.maximum(observed - rows.distinct.noise(problem.noise_variance), 1e-16 * observed)
    return rows.rows_held_out(rows.distinct.y - alpha * observed, variance, problem.noise_variance)


class DenseSolution(Solution):
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.data = data = problem.observations.distinct
        absorbed = data.absorbed.score(problem.noise_variance)
        self.noise = data.noise(problem.noise_variance)
        self.factor, self.jitter = cholesky(self._covariance)
        self.alpha = lapack.dpotrs(self.factor, data.y, lower=1)[0]
        self.score = absorbed + Score(
            -0.5 * (data.y * self.alpha).sum(), -np.log(self.factor.diagonal()).sum(), len(data)
        )
        detail = f"{len(data):,} distinct inputs"
        if self.jitter:
            detail += f", with a jitter of {self.jitter:.0e}"
        self.method = Method("Dense Cholesky", "exact", detail)

    def _covariance(self) -> Array:
        matrix = lower_covariance(self.problem.kernel, self.data.x)
        np.einsum("ii->i", matrix)[:] += self.noise
        return matrix

    @cached_property
    def _inverse_factor(self) -> Array:
        with threads_for(len(self.factor) ** 3):
            return lapack.dtrtri(self.factor, lower=1)[0]

    def _cross(self, kernel: Kernel, x: Array) -> Array:
        """k(data, x), in LAPACK's order."""
        cross = np.empty((len(x), len(self.data)))
        for rows in blocks(len(x), len(self.data)):
            cross[rows] = kernel.matrix(x[rows], self.data.x)
        return cross.T

    def _whiten(self, cross: Array, many: bool = False) -> Array:
        """L⁻¹ cross, in place. Multiplying is faster than solving, which pays for `many`."""
        with threads_for(len(cross) * cross.size):
            if many and not self.problem.is_quiet:  # The inverse loses digits that those need.
                return blas.dtrmm(1.0, self._inverse_factor, cross, lower=1, overwrite_b=1)
            return blas.dtrsm(1.0, self.factor, cross, lower=1, overwrite_b=1)

    def mean(self, x: Array) -> Array:
        mean = np.empty(len(x))
        for rows in blocks(len(x), len(self.data)):
            mean[rows] = matmul(self.problem.kernel.matrix(x[rows], self.data.x), self.alpha)
        return mean

    def predict(self, x: Array, term: int | None = None) -> tuple[Array, Array]:
        kernel = self.problem.kernel if term is None else self.problem.kernel.terms[term]
        mean, variance = np.empty(len(x)), kernel.diagonal(x)
        for rows in blocks(len(x), len(self.data), cells=2**21):
            progress.report("Predicting", rows.start / len(x))
            cross = self._cross(kernel, x[rows])
            mean[rows] = matmul(cross.T, self.alpha)
            whitened = self._whiten(cross, many=len(x) > 4 * len(self.data))
            variance[rows] -= np.einsum("ij,ij->j", whitened, whitened)
        return mean, variance.clip(0)

    def sample(self, x: Array, count: int, rng: np.random.Generator) -> Array:
        require_joint_memory(len(x))
        whitened = self._whiten(self._cross(self.problem.kernel, x))
        covariance = self.problem.kernel.matrix(x, x) - matmul(whitened.T, whitened)
        return self.mean(x) + gaussian_draws(covariance, count, rng)

    def leave_one_out(self) -> tuple[Array, Array]:
        inverse_diagonal = np.einsum("ij,ij->j", self._inverse_factor, self._inverse_factor)
        return held_out(self.problem, self.alpha, inverse_diagonal)


@dataclass(frozen=True)
class Dense(DirectSolver):
    """Exact for every kernel, in O(m³) for m distinct inputs."""

    def cost_at(self, problem: Problem, size: float, scores: int = 1) -> float:
        if 16 * size**2 > MEMORY_LIMIT:
            return np.inf
        filling = 1.5e-9 * size**2 * (len(problem.kernel.parameters) + 2) ** 0.5
        return min(scores, 8) * (1e-4 + filling + 8e-12 * size**3)

    def condition(self, problem: Problem) -> DenseSolution:
        return DenseSolution(problem)

    def gradient(self, problem: Problem) -> tuple[float, Array]:
        """½ tr((ααᵀ − C⁻¹) ∂C), on one triangle (Rasmussen and Williams, equation 5.9)."""
        solution = DenseSolution(problem)
        data = solution.data
        with threads_for(2 * len(data) ** 3):
            inverse = lapack.dpotri(solution.factor, lower=1, overwrite_c=1)[0]
        # C⁻¹ − ααᵀ. With its diagonal halved, one triangle gives half of the trace.
        weights = blas.dsyr(-1.0, solution.alpha, a=inverse, lower=1, overwrite_a=1).T
        diagonal = np.einsum("ii->i", weights)
        diagonal *= 0.5
        by_kernel = triangle_of(problem.kernel, data.x).gradient(weights)
        by_noise = data.noise_gradient(-diagonal, problem.noise_variance)
        return float(solution.score.total), np.append(-by_kernel, by_noise)

    def scan(self, problem: Problem, noise_variances: Array) -> Score:
        """One reduction of A = W^½ (K + error) W^½ serves every τ², as C ∝ A + τ²I."""
        data = problem.observations.distinct
        root = np.sqrt(data.weight)
        matrix = lower_covariance(problem.kernel, data.x)
        matrix *= root
        matrix *= root[:, None]
        if data.error is not None:
            np.einsum("ii->i", matrix)[:] += data.error
        rounding = 1e-15 * matrix.diagonal().max()
        is_clear = (noise_variances > 1e5 * rounding) & (rounding > 0)
        if is_clear.sum() < 4:
            return super().scan(problem, noise_variances)
        if not is_clear.all():
            return self._scan_in_two(problem, noise_variances, is_clear)

        # A = LLᵀ with as few columns as rounding allows; then Woodbury's identity.
        with threads_for(len(data) ** 3):
            factor, pivots, rank, _ = lapack.dpstrf(matrix, tol=rounding, lower=1, overwrite_a=1)
            factor, y = np.tril(factor[:, :rank]).T, (root * data.y)[pivots - 1]
            explained, log_det = shifted_forms(gram(factor), matmul(factor, y), noise_variances)
        log_det += (len(data) - rank) * np.log(noise_variances) - np.log(data.weight).sum()
        data_fit = -0.5 * ((y * y).sum() - explained) / noise_variances
        return Score(data_fit, -0.5 * log_det, len(data)) + data.absorbed.score(noise_variances)
