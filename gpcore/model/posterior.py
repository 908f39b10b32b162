"""A GP after it has seen data."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gpcore.arrays import Array, as_inputs
from gpcore.errors import InputError
from gpcore.solvers import Method, Score, Solution


@dataclass(frozen=True, eq=False)
class Prediction:
    mean: Array
    std: Array  # of the curve f
    observed_std: Array  # of a reading y


def check_count(count: int) -> None:
    if not isinstance(count, int | np.integer) or count < 0:
        raise InputError(f"count must be a whole number of draws, not {count!r}.")


@dataclass(frozen=True, eq=False)
class Posterior:
    solution: Solution

    @property
    def log_marginal_likelihood(self) -> float:
        return float(self.score.total)

    @property
    def score(self) -> Score:
        """The log marginal likelihood, split into data fit and complexity."""
        return self.solution.score

    @property
    def method(self) -> Method:
        """Which solver ran, and whether it is exact."""
        return self.solution.method

    def _inputs(self, x: ArrayLike) -> Array:
        return as_inputs(x, columns=self.solution.problem.observations.x.shape[1])

    def predict(self, x: ArrayLike, term: int | None = None) -> Prediction:
        """f at x, shape (n,) or (n, d); with `term`, that part of a sum of kernels alone."""
        mean, variance = self.solution.predict(self._inputs(x), term)
        noise = self.solution.problem.noise_variance
        return Prediction(mean, np.sqrt(variance), np.sqrt(variance + noise))

    def mean(self, x: ArrayLike) -> Array:
        """`predict(x).mean`, without the cost of the band."""
        return self.solution.mean(self._inputs(x))

    def sample(self, x: ArrayLike, count: int = 5, seed: int = 0) -> Array:
        """Joint draws of f at x, shape (count, n)."""
        check_count(count)
        return self.solution.sample(self._inputs(x), count, np.random.default_rng(seed))

    def leave_one_out(self) -> Prediction:
        """A prediction for each row from all the others, with that row's own noise."""
        problem = self.solution.problem
        mean, variance = self.solution.leave_one_out()
        noise = problem.observations.noise(problem.noise_variance)
        return Prediction(mean, np.sqrt(variance), np.sqrt(variance + noise))
