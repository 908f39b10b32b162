"""The interface of every solver. It asks for statistical results, never for a factor."""

from abc import ABC, abstractmethod
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from gpcore import progress
from gpcore.arrays import Array
from gpcore.kernels import Kernel
from gpcore.solvers.observations import Observations
from gpcore.solvers.score import Score

NEGLIGIBLE = 1e-3  # seconds of cost that are not worth the search for a cheaper solver


@dataclass(frozen=True)
class Method:
    """How a result was computed."""

    name: str
    accuracy: Literal["exact", "tolerance", "approximate"]
    detail: str
    tolerance: float = 0.0

    @classmethod
    def within(cls, tolerance: float, name: str, detail: str) -> Method:
        """Exact to `tolerance`, unless that is too loose to be called exact."""
        if tolerance < 1e-2:
            return cls(name, "tolerance", detail, tolerance)
        return cls(name, "approximate", detail)

    def __str__(self) -> str:
        accuracy = (
            f"exact to {self.tolerance:.0e}" if self.accuracy == "tolerance" else self.accuracy
        )
        return f"{self.name}, {accuracy}: {self.detail}"


@dataclass(frozen=True, eq=False)
class Problem:
    """A GP and the data on which to condition it."""

    kernel: Kernel
    noise_variance: float
    observations: Observations

    def with_noise(self, noise_variance: float) -> Problem:
        return Problem(self.kernel, float(noise_variance), self.observations)

    @cached_property
    def typical_variance(self) -> float:
        """The prior variance of f, in the middle of its range over the rows."""
        x = self.observations.sample.x
        variances = np.sort(self.kernel.diagonal(x[:: 1 + len(x) // 32]))
        return float(variances[len(variances) // 2]) or 1.0

    @cached_property
    def typical_noise(self) -> float:
        """The harmonic mean of the rows' noise variances, against which tolerances are set."""
        noise = self.observations.sample.noise(self.noise_variance)
        return float(1 / np.mean(1 / noise)) if noise.all() else 0.0

    @property
    def is_quiet(self) -> bool:
        """Whether the noise is so slight that rounding, not a tolerance, limits the digits."""
        return self.typical_noise < 1e-6 * self.typical_variance

    @property
    def rounding(self) -> float:
        """The kernel's rounding error, as a share of the noise."""
        return 1e-15 * self.typical_variance / (self.typical_noise or 1e-100)


class Solution(ABC):
    """A solved problem. Every x is a checked array of shape (n, d)."""

    problem: Problem
    method: Method
    score: Score

    @abstractmethod
    def predict(self, x: Array, term: int | None = None) -> tuple[Array, Array]:
        """The mean and variance of f(x), or of its part `kernel.terms[term]`."""

    def mean(self, x: Array) -> Array:
        """The mean alone, which some solvers can give much sooner."""
        return self.predict(x)[0]

    @abstractmethod
    def sample(self, x: Array, count: int, rng: np.random.Generator) -> Array:
        """Joint draws of f(x), shape (count, n). For one seed they move smoothly with the model."""

    def leave_one_out(self) -> tuple[Array, Array]:
        """The mean and variance of f at each of the problem's rows, given all the others.

        This general form divides each row's own likelihood out of the posterior there. It
        loses digits where one row settles f nearly alone.
        """
        rows = self.problem.observations
        mean, variance = self.predict(rows.x)
        share = np.minimum(variance / rows.noise(self.problem.noise_variance), 1 - 1e-12)
        return (mean - share * rows.y) / (1 - share), variance / (1 - share)


class Solver(ABC):
    """A way to condition a GP."""

    @abstractmethod
    def cost(self, problem: Problem) -> float:
        """Rough seconds for `score`, from sizes alone; infinite if this solver cannot do it."""

    def scan_cost(self, problem: Problem, scores: int) -> float:
        """Rough seconds for `scan` over that many noise variances."""
        return scores * self.cost(problem)

    @abstractmethod
    def condition(self, problem: Problem) -> Solution: ...

    @abstractmethod
    def gradient(self, problem: Problem) -> tuple[float, Array]:
        """The log likelihood, and its gradient in the logs of the kernel's parameters and τ²."""

    def score(self, problem: Problem) -> Score:
        return self.condition(problem).score

    def scan(self, problem: Problem, noise_variances: Array) -> Score:
        """The score at each of `noise_variances`, in place of the problem's own."""
        problems = map(problem.with_noise, noise_variances)
        return Score.stack(progress.each("Scanning the noise", self.score, problems))

    def _scan_in_two(self, problem: Problem, noise_variances: Array, is_first: np.ndarray) -> Score:
        """`scan` over some of the noise variances, and then over the rest."""
        parts = np.empty((3, len(noise_variances)))
        for start, some in (0.0, is_first), (0.5, ~is_first):
            with progress.stage("Scanning the noise", start, start + 0.5):
                score = self.scan(problem, noise_variances[some])
            parts[:, some] = np.broadcast_arrays(*astuple(score))
        return Score(*parts)

    def pinned(self, problem: Problem) -> Solver:
        """This solver with its discrete choices held, so that an optimiser sees a smooth score."""
        return self

    def for_sites(self, problem: Problem) -> Solver:
        """As `pinned`, for solving `problem` many times over with other values and weights."""
        return self.pinned(problem)


class DirectSolver(Solver):
    """A solver of all distinct rows as they are, whose cost follows from their number."""

    @abstractmethod
    def cost_at(self, problem: Problem, size: float, scores: int = 1) -> float:
        """`scan_cost`, if the problem had `size` distinct rows."""

    def scan_cost(self, problem: Problem, scores: int) -> float:
        return self.cost_at(problem, problem.observations.distinct_count, scores)

    def cost(self, problem: Problem) -> float:
        return self.scan_cost(problem, 1)
