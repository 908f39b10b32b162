"""Woodbury's identity on C = VVᵀ + B, where B is block diagonal (Snelson and Ghahramani, 2007).

V holds each row's features on the shared inducing points, whose weights u are standard normal.
B = K − VVᵀ + noise within each block, so those covariances are exact, and only the ones between
blocks rest on the points.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import blas, lapack

from gpcore import progress
from gpcore.arrays import Array, Indices, blocks
from gpcore.kernels import Kernel
from gpcore.kernels.base import Pullback
from gpcore.kernels.pairs import AllPairs, BlockPairs
from gpcore.linalg import cholesky, gaussian_draws, matmul
from gpcore.solvers.base import Method, Problem, Solution
from gpcore.solvers.blocks.batches import Batch, batches_of
from gpcore.solvers.blocks.shared import Shared
from gpcore.solvers.dense import held_out, require_joint_memory
from gpcore.solvers.placement import floored_noise
from gpcore.solvers.score import Score

_KEPT_BATCHES = 16  # up to which a gradient reuses the first pass


@dataclass(frozen=True, eq=False)
class _Solved:
    """The matrices of a batch, with a first axis over its designs."""

    features: Array  # V
    precision: Array  # B⁻¹
    weighted: Array  # B⁻¹V
    pull_cross: Pullback
    pull_block: Pullback


def _inverted(matrices: Array) -> tuple[Array, Array]:
    """The inverse and the log determinant of each."""
    inverses, diagonals = np.empty_like(matrices), np.empty(matrices.shape[:2])
    for at, matrix in enumerate(matrices):
        factor, info = lapack.dpotrf(matrix.T, lower=1)
        factor = cholesky(matrix.T.copy)[0] if info else factor
        diagonals[at] = factor.diagonal()
        inverses[at] = lapack.dtrtri(factor, lower=1, overwrite_c=1)[0].T
    return inverses @ inverses.swapaxes(1, 2), 2 * np.log(diagonals).sum(axis=1)


def _applied(matrices: Array, vectors: Array) -> Array:
    return np.einsum("bij,bj->bi", matrices, vectors)


def _flat(values: Array) -> Array:
    return values.reshape(-1, values.shape[-1])


class BlockSolution(Solution):
    def __init__(self, problem: Problem, shared: Shared, count: int, keep: bool = False) -> None:
        """On `count` of the shared points. `keep` saves time for `gradient`."""
        self.problem, self.shared, self.basis = problem, shared, shared.basis(count)
        self.data = data = problem.observations.distinct
        self.noise = floored_noise(data, problem.noise_variance)
        self.batches = batches_of(data, shared.column)
        self.precisions: list[Array] = []
        self._kept: list[_Solved] = []
        size = len(self.basis.points)
        gram, moment, square, log_det = np.eye(size), np.zeros(size), 0.0, 0.0
        for batch in self._each("Summarising the rows"):
            solved, log_dets = self._solved(batch)
            y, weighted = data.y[batch.rows] * batch.is_real, _flat(solved.weighted)
            gram += matmul(_flat(solved.features * batch.counts[:, None, None]).T, weighted)
            moment += matmul(weighted.T, batch.total(y).ravel())
            square += float((y * _applied(batch.spread(solved.precision), y)).sum())
            log_det += float(batch.counts @ log_dets)
            self.precisions.append(solved.precision)
            if keep and len(self.batches) <= _KEPT_BATCHES:
                self._kept.append(solved)
        self.factor = cholesky(gram.T.copy)[0]  # of the posterior precision of u
        self.weights = lapack.dpotrs(self.factor, moment, lower=1)[0]  # the posterior mean of u
        log_det += 2 * np.log(self.factor.diagonal()).sum()
        own = Score(-0.5 * (square - moment @ self.weights), -0.5 * log_det, len(data))
        self.score = data.absorbed.score(problem.noise_variance) + own

    def _each(self, task: str) -> Iterator[Batch]:
        for done, batch in enumerate(self.batches):
            progress.report(task, done / len(self.batches))
            yield batch

    def _features(self, batch: Batch) -> tuple[Array, Pullback]:
        rows, is_real = batch.rows[batch.firsts], batch.is_real[batch.firsts]
        pairs = AllPairs(self.data.x[rows.ravel()], self.basis.points)
        cross, pullback = self.problem.kernel.evaluate(pairs)
        features = blas.dtrmm(1.0, self.basis.inverse, cross.T, lower=1).T
        features[~is_real.ravel()] = 0
        return features.reshape(*rows.shape, -1), pullback

    def _solved(self, batch: Batch) -> tuple[_Solved, Array]:
        """With the log determinant of each design's B."""
        rows, is_real = batch.rows[batch.firsts], batch.is_real[batch.firsts]
        x, (features, pull_cross) = self.data.x[rows.ravel()], self._features(batch)
        prior, pull_block = self.problem.kernel.evaluate(BlockPairs(x, x, rows.shape[1]))
        matrices = prior - features @ features.swapaxes(1, 2)
        if not is_real.all():
            matrices *= is_real[:, :, None] & is_real[:, None]
        np.einsum("bii->bi", matrices)[:] += np.where(is_real, self.noise[rows], 1.0)
        precision, log_dets = _inverted(matrices)
        np.einsum("bii->bi", precision)[:] *= is_real
        return _Solved(features, precision, precision @ features, pull_cross, pull_block), log_dets

    def _alpha(self, batch: Batch, features: Array, precision: Array) -> Array:
        """C⁻¹y, by block."""
        errors = self.data.y[batch.rows] - batch.spread(features @ self.weights)
        return _applied(batch.spread(precision), errors)

    def _spread(self, features: Array) -> Array:
        """R such that RᵀR is the posterior covariance of these features, (m, n), times u."""
        return blas.dtrsm(1.0, self.factor, features, lower=1)

    @cached_property
    def method(self) -> Method:  # type: ignore[override]
        rows, count = self.data.sample, sum(len(batch.rows) for batch in self.batches)
        missed = self.shared.variance(rows.x) - (self.basis.features(rows.x) ** 2).sum(axis=0)
        share = float(np.mean(missed.clip(0) / floored_noise(rows, self.problem.noise_variance)))
        detail = f"{count:,} blocks that share {len(self.basis.points):,} inducing points"
        tolerance = 10 ** np.ceil(np.log10(max(share, 1e3 * self.problem.rounding, 1e-12)))
        return Method.within(tolerance, "Blocks", detail)

    @cached_property
    def _places(self) -> dict[float, tuple[Indices, Array]]:
        """By the code of each block, its rows and its B⁻¹."""
        return {
            self.data.x[rows[0], self.shared.column]: (rows[:size], of_designs[at, :size, :size])
            for batch, of_designs in zip(self.batches, self.precisions, strict=True)
            for rows, size, at in zip(batch.rows, batch.is_real.sum(1), batch.design, strict=True)
        }

    def _own_blocks(
        self, kernel: Kernel, x: Array, features: Array
    ) -> Iterator[tuple[Indices, Array, Array, Array, Array]]:
        """For the x of each known block: their positions; r, their covariance with its rows given
        u; B⁻¹r; and the features and the y of those rows.
        """
        order = np.argsort(codes := x[:, self.shared.column], kind="stable")
        for at in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
            if len(at) and (place := self._places.get(codes[at[0]])):
                rows, precision = place
                own = self.basis.features(self.data.x[rows])
                rest = kernel.matrix(self.data.x[rows], x[at]) - matmul(own.T, features[:, at])
                yield at, rest, matmul(precision, rest), own, self.data.y[rows]

    def predict(self, x: Array, term: int | None = None) -> tuple[Array, Array]:
        kernel = self.problem.kernel if term is None else self.problem.kernel.terms[term]
        basis, moments = replace(self.basis, kernel=kernel), np.zeros((2, len(x)))
        order = np.argsort(x[:, self.shared.column], kind="stable")
        for part in blocks(len(x), len(basis.points), cells=2**20):
            progress.report("Predicting", part.start / len(x))
            some = x[order[part]]
            features = basis.features(some)
            mean, variance = np.zeros(len(some)), basis.remainder(some, features)
            for at, rest, gains, own, y in self._own_blocks(kernel, some, features):
                mean[at] = y @ gains
                variance[at] -= np.einsum("ij,ij->j", rest, gains)
                features[:, at] -= matmul(own, gains)
            mean += matmul(features.T, self.weights)
            moments[:, order[part]] = mean, variance + (self._spread(features) ** 2).sum(axis=0)
        return moments[0], moments[1].clip(0)

    def sample(self, x: Array, count: int, rng: np.random.Generator) -> Array:
        require_joint_memory(len(x))
        kernel, features, mean = self.problem.kernel, self.basis.features(x), np.zeros(len(x))
        covariance = kernel.matrix(x, x) - matmul(features.T, features)
        for at, rest, gains, own, y in self._own_blocks(kernel, x, features):
            mean[at] = y @ gains
            covariance[np.ix_(at, at)] -= matmul(rest.T, gains)
            features[:, at] -= matmul(own, gains)
        spread = self._spread(features)
        draws = gaussian_draws(covariance + matmul(spread.T, spread), count, rng)
        return mean + matmul(features.T, self.weights) + draws

    def leave_one_out(self) -> tuple[Array, Array]:
        alpha, diagonal = np.empty((2, len(self.data)))
        for batch, precision in zip(self._each("Predicting"), self.precisions, strict=True):
            features, rows = self._features(batch)[0], batch.rows[batch.is_real]
            learnt = (self._spread(_flat(precision @ features).T) ** 2).sum(axis=0)
            own = np.einsum("bii->bi", precision) - learnt.reshape(len(precision), -1)
            alpha[rows] = self._alpha(batch, features, precision)[batch.is_real]
            diagonal[rows] = batch.spread(own)[batch.is_real]
        return held_out(self.problem, alpha, diagonal)

    def gradient(self) -> Array:
        """½ tr(W ∂C) for W = ααᵀ − C⁻¹: directly within the blocks, and else through V."""
        kernel, basis, size = self.problem.kernel, self.basis, len(self.weights)
        covariance = lapack.dpotrs(self.factor, np.eye(size), lower=1)[0]
        by_kernel, inner, by_noise = np.zeros(len(kernel.parameters)), np.zeros((size, size)), 0.0
        for at, batch in enumerate(self._each("Differentiating")):
            solved = self._kept[at] if self._kept else self._solved(batch)[0]
            features, counts = solved.features, batch.counts[:, None, None]
            alpha = self._alpha(batch, features, solved.precision)
            inverse_features = matmul(_flat(solved.weighted), covariance).reshape(features.shape)
            within = inverse_features @ solved.weighted.swapaxes(1, 2)
            within -= solved.precision
            within *= counts
            within += batch.total(alpha[:, :, None] * alpha[:, None])
            between = batch.total(alpha)[:, :, None] * self.weights - counts * inverse_features
            between = _flat(between - within @ features)  # (W less its blocks) V
            by_kernel += solved.pull_block(within) / 2
            by_kernel += solved.pull_cross(matmul(between, basis.inverse))
            inner += matmul(_flat(features).T, between)
            weight = self.data.weight[batch.rows[batch.firsts]]
            by_noise += float((np.einsum("bii->bi", within) / weight).sum()) / 2
        by_points = matmul(basis.inverse.T, matmul(inner, basis.inverse))
        pairs = AllPairs(basis.points, self.shared.twins(basis.points))
        by_kernel -= kernel.evaluate(pairs)[1](by_points) / 2
        tau = self.problem.noise_variance
        return np.append(by_kernel, tau * by_noise + self.data.absorbed.noise_gradient(tau))
