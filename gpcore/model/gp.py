"""The prior: a kernel and a noise variance."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gpcore.arrays import Array, as_inputs, as_numbers
from gpcore.errors import InputError
from gpcore.kernels import Kernel, Parameter
from gpcore.linalg import gaussian_draws
from gpcore.model.optimize import optimize
from gpcore.model.posterior import Posterior, check_count
from gpcore.model.space import NOISE, parameters_of
from gpcore.solvers import Observations, Problem, Solver, as_solver
from gpcore.solvers.dense import require_joint_memory


@dataclass(frozen=True)
class GP:
    """y = f(x) + noise, where f has mean zero and covariance `kernel`."""

    kernel: Kernel
    noise_variance: float = 0.0

    def __post_init__(self) -> None:
        if not isinstance(self.kernel, Kernel):
            raise InputError(f"kernel must be a kernel such as RBF(), not {self.kernel!r}.")
        noise = as_numbers(self.noise_variance, NOISE)
        if noise.ndim or noise < 0:
            raise InputError(
                "noise_variance must be one number, zero or more. Give error bars as y_error."
            )
        object.__setattr__(self, NOISE, float(noise))

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The kernel's hyperparameters, then the noise variance."""
        return parameters_of(self.kernel, self.noise_variance)

    def value_of(self, name: str) -> float:
        return {each.name: each.value for each in self.parameters}[name]

    def with_parameters(self, changes: Mapping[str, float]) -> "GP":
        """This model with the named parameters changed."""
        changes = dict(changes)
        noise_variance = changes.pop(NOISE, self.noise_variance)
        return GP(self.kernel.with_parameters(changes), noise_variance)

    def problem(self, observations: Observations) -> Problem:
        return Problem(self.kernel, self.noise_variance, observations)

    def sample(self, x: ArrayLike, count: int = 5, seed: int = 0) -> Array:
        """Prior draws of f at x, shape (count, n)."""
        x = as_inputs(x)
        check_count(count)
        require_joint_memory(len(x))
        return gaussian_draws(self.kernel.matrix(x, x), count, np.random.default_rng(seed))

    def condition(
        self,
        x: ArrayLike,
        y: ArrayLike,
        y_error: ArrayLike | None = None,
        solver: Solver | str | None = None,
    ) -> Posterior:
        """The posterior given y at x. `y_error` is one sd a row, on top of the noise."""
        problem = self.problem(Observations.of(x, y, y_error))
        return Posterior(as_solver(solver).condition(problem))

    def optimize(
        self,
        x: ArrayLike,
        y: ArrayLike,
        y_error: ArrayLike | None = None,
        solver: Solver | str | None = None,
        fixed: Collection[str] = (),
    ) -> "GP":
        """The model of this form with the highest marginal likelihood.

        Parameters named in `fixed` keep their values, and so does a noise variance of zero.
        """
        best = optimize(self.problem(Observations.of(x, y, y_error)), as_solver(solver), fixed)
        return GP(best.kernel, best.noise_variance)
