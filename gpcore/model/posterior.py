"""A GP after it has seen data."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gpcore.arrays import Array, as_inputs, require_draws
from gpcore.likelihoods import Readings, ScaleMixture
from gpcore.model.data import Data
from gpcore.model.model import Model
from gpcore.model.propagation import Sites, Sweep
from gpcore.solvers import Method, Score, Solution
from gpcore.threads import one_thread


@dataclass(frozen=True, eq=False)
class Prediction:
    mean: Array  # of the curve: the average of y
    std: Array  # of the curve
    observed_std: Array  # of a reading y


@dataclass(frozen=True, eq=False)
class Posterior:
    model: Model
    data: Data
    solution: Solution  # of the readings themselves, or of their sites
    sweep: Sweep | None = None
    has_settled: bool = True

    @property
    def sites(self) -> Sites | None:
        return self.sweep.sites if self.sweep else None

    @property
    @one_thread()
    def log_marginal_likelihood(self) -> float:
        return float(self.solution.score.total) + (self.sweep.correction if self.sweep else 0.0)

    @property
    def score(self) -> Score | None:
        """The log marginal likelihood, split into data fit and complexity, if y is Gaussian."""
        return None if self.sweep else self.solution.score

    @property
    def method(self) -> Method:
        """Which solver ran, and whether the result is exact."""
        method = self.solution.method
        if not self.sweep:
            return method
        name = f"Expectation propagation by {method.name[0].lower()}{method.name[1:]}"
        unsettled = "; its sites did not settle" * (not self.has_settled)
        return Method(name, "approximate", method.detail + unsettled)

    def _inputs(self, x: ArrayLike) -> Array:
        return as_inputs(x, columns=self.data.x.shape[1])

    @one_thread()
    def latent(self, x: ArrayLike, term: int | None = None) -> tuple[Array, Array]:
        """The mean and variance of f at x; with `term`, of that part of a sum of kernels alone."""
        mean, variance = self.solution.predict(self._inputs(x), term)
        return mean + (self.data.offset if term is None else 0.0), variance

    @one_thread()
    def cavities(self) -> tuple[Array, Array]:
        """The mean and variance of f at each row, given all the others."""
        mean, variance = self.sweep.cavities if self.sweep else self.solution.leave_one_out()
        return mean + self.data.offset, variance

    def _prediction(self, mean: Array, variance: Array, readings: Readings) -> Prediction:
        likelihood, sd = self.model.likelihood, np.sqrt(variance)
        link, size = likelihood.link, readings.size
        average = link.expected(mean, variance)
        if not isinstance(likelihood, ScaleMixture):
            sd = size * (link.average(mean + sd) - link.average(mean - sd)) / 2
        observed = np.sqrt(sd**2 + likelihood.variance(readings, average))
        return Prediction(size * average, sd, observed)

    def predict(self, x: ArrayLike, term: int | None = None) -> Prediction:
        """The average of y at x, shape (n,) or (n, d), for an exposure of one or for one trial.

        With `term`, as if the kernel were that part of its sum alone.
        """
        mean, variance = self.latent(x, term)
        return self._prediction(mean, variance, Readings(mean))

    @one_thread()
    def mean(self, x: ArrayLike) -> Array:
        """`predict(x).mean`, without the cost of the band where y is f plus noise."""
        if isinstance(self.model.likelihood, ScaleMixture):
            return self.solution.mean(self._inputs(x)) + self.data.offset
        return self.predict(x).mean

    @one_thread()
    def sample_latent(self, x: ArrayLike, count: int = 5, seed: int = 0) -> Array:
        """Joint draws of f at x, shape (count, n)."""
        x = self._inputs(x)
        require_draws(count, len(x))
        draws = self.solution.sample(x, count, np.random.default_rng(seed))
        return draws + self.data.offset

    def sample(self, x: ArrayLike, count: int = 5, seed: int = 0) -> Array:
        """Joint draws of the average of y at x, shape (count, n)."""
        return self.model.likelihood.link.average(self.sample_latent(x, count, seed))

    def leave_one_out(self) -> Prediction:
        """A prediction for each row from all the others, with that row's own noise or size."""
        return self._prediction(*self.cavities(), self.data.readings)
