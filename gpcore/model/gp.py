"""The prior, and what can be asked of it."""

from collections.abc import Collection
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gpcore.arrays import Array, as_inputs, require_draws
from gpcore.linalg import gaussian_draws
from gpcore.model.data import Data
from gpcore.model.inference import condition
from gpcore.model.model import Model
from gpcore.model.optimize import optimize
from gpcore.model.posterior import Posterior
from gpcore.model.space import Space
from gpcore.solvers import Solver, as_solver
from gpcore.solvers.dense import require_joint_memory
from gpcore.threads import one_thread


class GP(Model):
    """f has mean zero and covariance `kernel`, and y arises from f by the `likelihood`.

    By default y = f + Gaussian noise of variance `noise_variance`, which by default is zero.
    """

    @one_thread()
    def sample_latent(self, x: ArrayLike, count: int = 5, seed: int = 0) -> Array:
        """Prior draws of f at x, shape (count, n)."""
        x = as_inputs(x)
        require_draws(count, len(x))
        require_joint_memory(len(x))
        return gaussian_draws(self.kernel.matrix(x, x), count, np.random.default_rng(seed))

    def sample(self, x: ArrayLike, count: int = 5, seed: int = 0) -> Array:
        """Prior draws of the average of y at x, shape (count, n)."""
        return self.likelihood.link.average(self.sample_latent(x, count, seed))

    def condition(
        self,
        x: ArrayLike,
        y: ArrayLike,
        y_error: ArrayLike | None = None,
        solver: Solver | str | None = None,
        *,
        exposure: ArrayLike | None = None,
        trials: ArrayLike | None = None,
        censored: ArrayLike | None = None,
    ) -> Posterior:
        """The posterior given y, shape (n,), at x, shape (n,) or (n, d).

        Args:
            y_error: one sd a row, on top of the noise.
            solver: a solver or its name; by default it is chosen by size.
            exposure: for counts and amounts, a factor on each row's average.
            trials: for successes, the number of trials in each row.
            censored: −1 where the reading is below y, 1 where it is above, and otherwise 0.
        """
        data = Data.of(self.likelihood, x, y, y_error, exposure, trials, censored)
        return condition(self, data, as_solver(solver))

    def optimize(
        self,
        x: ArrayLike,
        y: ArrayLike,
        y_error: ArrayLike | None = None,
        solver: Solver | str | None = None,
        fixed: Collection[str] = (),
        *,
        exposure: ArrayLike | None = None,
        trials: ArrayLike | None = None,
        censored: ArrayLike | None = None,
    ) -> Self:
        """The model of this form with the highest marginal likelihood.

        Parameters named in `fixed` keep their values, and so does a noise variance of zero. The
        other arguments are those of `condition`.
        """
        data = Data.of(self.likelihood, x, y, y_error, exposure, trials, censored)
        return optimize(Space(self, data, fixed), as_solver(solver))
