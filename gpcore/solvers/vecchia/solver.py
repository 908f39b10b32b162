"""p(y) = Π p(yᵢ | earlier rows), where each row keeps only the nearest of those."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gpcore import progress
from gpcore.arrays import Array, Indices, blocks, require_memory
from gpcore.errors import InputError
from gpcore.kernels.base import Pullback
from gpcore.solvers.base import Method, Problem, Solution, Solver
from gpcore.solvers.dense import DenseSolution, require_joint_memory
from gpcore.solvers.score import Score
from gpcore.solvers.vecchia.metric import Metric
from gpcore.solvers.vecchia.neighbours import NO_ROW, Neighbours
from gpcore.solvers.vecchia.sets import Factors, SetPairs, diagonal, predicted

_WIDER = 4  # Predictions are fewer than rows, so each can afford this many times the neighbours.
_ROWS_FOR_DRAWS = 1200
_FEWEST_SETS = 48  # in a chunk; with fewer, calls to numpy cost more than their work


def _chunks(count: int, size: int, task: str, done: float = 0.0) -> Iterator[slice]:
    """Slices of `count` sets of `size` points, for a task of which a share is already `done`."""
    require_memory(8 * size**2 * _FEWEST_SETS, f"Sets of {size:,} rows", "Use fewer neighbours.")
    for chunk in blocks(count, size**2, cells=max(2**18, _FEWEST_SETS * size**2)):
        progress.report(task, done + (1 - done) * chunk.start / count)
        yield chunk


class VecchiaSolution(Solution):
    def __init__(self, problem: Problem, metric: Metric, count: int) -> None:
        self.problem, self.data, self.count = problem, problem.observations.distinct, count
        self.absorbed = self.data.absorbed.score(problem.noise_variance)
        self.neighbours = Neighbours.of(self.data, metric, count)
        n = len(self.data)
        detail = (
            f"each of {n:,} distinct inputs is conditioned on {self.neighbours.count} neighbours, "
            f"and each prediction on {min(_WIDER * count, n)}"
        )
        self.method = Method("Nearest neighbours (Vecchia)", "approximate", detail)

    def _points(self, sets: Indices) -> Array:
        return np.ascontiguousarray(self.data.x[sets].transpose(2, 0, 1))

    def _noise(self, sets: Indices, noise_variance: float) -> Array:
        error = 0.0 if self.data.error is None else self.data.error[sets]
        # A reading with boundless noise says nothing, as a missing one should.
        return np.where(sets == NO_ROW, 1e150, (noise_variance + error) / self.data.weight[sets])

    def _covariances(self) -> Iterator[tuple[Indices, Array, Pullback]]:
        """The sets of the likelihood in chunks, with the kernel on each."""
        task = "Conditioning on neighbours"
        with progress.stage(task, 0.0, 0.5):
            earlier = self.neighbours.earlier
        for chunk in _chunks(len(self.data), len(earlier), task, done=0.5):
            sets = earlier[:, chunk].astype(np.intp)
            yield sets, *self.problem.kernel.evaluate(SetPairs.of(self._points(sets)))

    def _factors(self, sets: Indices, covariance: Array, noise_variance: float) -> Factors:
        return Factors(covariance, self._noise(sets, noise_variance), self.data.y[sets])

    def scores(self, noise_variances: Array) -> list[Score]:
        scores = [self.data.absorbed.score(each) for each in noise_variances]
        for sets, covariance, _ in self._covariances():
            for i, each in enumerate(noise_variances):
                scores[i] += _score(self._factors(sets, covariance, each))
        return scores

    @cached_property
    def score(self) -> Score:  # type: ignore[override]
        return self.scores(np.array([self.problem.noise_variance]))[0]

    def gradient(self) -> tuple[float, Array]:
        tau, score = self.problem.noise_variance, self.absorbed
        gradient = np.zeros(len(self.problem.kernel.parameters) + 1)
        for sets, covariance, pullback in self._covariances():
            factors = self._factors(sets, covariance, tau)
            score, weights = score + _score(factors), factors.weights()
            gradient[:-1] += pullback(weights)
            gradient[-1] += tau * (weights[diagonal(len(sets))] / self.data.weight[sets]).sum()
        gradient[-1] += self.data.absorbed.noise_gradient(tau)
        return float(score.total), gradient

    def _given(self, rows: Indices, x: Array, term: int | None = None) -> tuple[Array, Array]:
        """The mean and variance of f at each point of x, given its column of `rows`."""
        kernel = self.problem.kernel
        pairs = SetPairs.of(np.concatenate([self._points(rows), x.T[:, None]], axis=1))
        covariance = kernel.evaluate(pairs)[0]
        if term is not None:
            last_row = np.append(diagonal(pairs.size)[1:], len(covariance)) - 1
            covariance[last_row] = kernel.terms[term].evaluate(pairs)[0][last_row]
        noise = self._noise(rows, self.problem.noise_variance)
        return predicted(covariance, noise, self.data.y[rows])

    def predict(self, x: Array, term: int | None = None) -> tuple[Array, Array]:
        mean, variance = np.empty((2, len(x)))
        count = min(_WIDER * self.count, len(self.data))
        for chunk in _chunks(len(x), count, "Predicting"):
            rows = self.neighbours.nearest(x[chunk], count)
            mean[chunk], variance[chunk] = self._given(rows, x[chunk], term)
        return mean, variance

    def sample(self, x: Array, count: int, rng: np.random.Generator) -> Array:
        """With the mean and band of `predict`, and the correlations that the nearest rows give."""
        require_joint_memory(len(x))
        if len(x) == 0:
            return np.empty((count, 0))
        nearest = self.neighbours.nearest(x, _WIDER * self.count).ravel()
        first_seen = np.sort(np.unique(nearest, return_index=True)[1])
        rows = self.data.take(nearest[first_seen[:_ROWS_FOR_DRAWS]])
        local = DenseSolution(replace(self.problem, observations=rows))
        (mean, variance), (local_mean, local_variance) = self.predict(x), local.predict(x)
        ratio = np.divide(variance, local_variance, out=np.ones(len(x)), where=local_variance > 0)
        return mean + np.sqrt(ratio) * (local.sample(x, count, rng) - local_mean)

    def leave_one_out(self) -> tuple[Array, Array]:
        mean, variance = np.empty((2, len(self.data)))
        count = min(2 * self.count, len(self.data) - 1)
        for chunk in _chunks(len(self.data), count, "Predicting each row from the others"):
            own = self.neighbours.tree.indices[chunk]
            rows = self.neighbours.others(own, count)
            mean[own], variance[own] = self._given(rows, self.data.x[own])
        return self.problem.observations.rows_held_out(mean, variance, self.problem.noise_variance)


def _score(factors: Factors) -> Score:
    return Score(-0.5 * (factors.z[-1] ** 2).sum(), -np.log(factors.std).sum(), len(factors.std))


@dataclass(frozen=True)
class Vecchia(Solver):
    """For rough functions, in O(n × neighbours³). With all rows as neighbours it is exact."""

    neighbours: int = 20
    _metric: Metric | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.neighbours, int) or self.neighbours < 1:
            raise InputError(f"neighbours must be a whole number of rows, not {self.neighbours!r}.")

    def _metric_for(self, problem: Problem) -> Metric:
        return self._metric or Metric.of(problem.kernel, problem.observations.distinct.x)

    def cost(self, problem: Problem) -> float:
        return self.scan_cost(problem, 1)

    def scan_cost(self, problem: Problem, scores: int) -> float:
        n, inputs = problem.observations.distinct.x.shape
        size = min(self.neighbours + 1, n)
        search = 1e-7 * min(inputs, 10) * size
        kernel = 2e-9 * len(problem.kernel.parameters) ** 0.5 * size**2
        return 1e-3 + n * (search + kernel + 2e-10 * scores * size**3)

    def condition(self, problem: Problem) -> VecchiaSolution:
        return VecchiaSolution(problem, self._metric_for(problem), self.neighbours)

    def gradient(self, problem: Problem) -> tuple[float, Array]:
        return self.condition(problem).gradient()

    def scan(self, problem: Problem, noise_variances: Array) -> Score:
        solution = self.condition(problem.with_noise(noise_variances.max()))
        return Score.stack(solution.scores(noise_variances))

    def pinned(self, problem: Problem) -> Vecchia:
        return replace(self, _metric=self._metric_for(problem))
