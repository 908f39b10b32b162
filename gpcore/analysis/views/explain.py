"""Why a fit predicts what it does: the mean as a sum of bumps, and as a weighted sum of rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.linalg import cho_solve, lstsq

from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Array, Indices, own_rng
from gpcore.linalg import matmul
from gpcore.solvers import Dense
from gpcore.solvers.dense import DenseSolution
from gpcore.tables.table import unique_names

MOST_ROWS = 2500
_MOST_BUMPS = 100


@dataclass(frozen=True, eq=False)
class Explanation:
    """Values are of f less its prior mean, where the sums hold. Sites stand in for readings."""

    fit: Fit
    rows: Indices  # the rows explained: all of them, or a sample of many
    solution: DenseSolution

    @classmethod
    def of(cls, fit: Fit) -> Explanation:
        problem = fit.posterior.solution.problem
        data = problem.observations
        rows = np.sort(own_rng().permutation(len(data))[:MOST_ROWS])
        return cls(fit, rows, Dense().condition(replace(problem, observations=data.take(rows))))

    def as_curve(self, x: Array, values: Array) -> Array:
        """Values at x, as the average of y."""
        return self.fit.response_at(x).average(values + self.fit.encoding.offset)

    def bumps(self, x: Array, position: int) -> Array:
        """αᵢ k(x, xᵢ), one a row. Neighbours along an input are added up where there are many."""
        data = self.solution.data
        order = np.argsort(data.x[:, position], kind="stable")
        each = self.solution.problem.kernel.matrix(data.x[order], x)
        starts = np.unique(np.linspace(0, len(data), _MOST_BUMPS, endpoint=False).astype(int))
        return np.add.reduceat(self.solution.alpha[order, None] * each, starts)

    @cached_property
    def _ridge_coefficients(self) -> Array:
        """Minimise Σ (y − f)² / noise + |f|², by a route that shares nothing with the GP's."""
        data = self.solution.data
        penalised = self.solution.problem.kernel.matrix(data.x, data.x) + np.diag(
            self.solution.noise
        )
        return lstsq(penalised, data.y, lapack_driver="gelsy")[0]

    def kernel_ridge(self, x: Array) -> Array:
        kernel = self.solution.problem.kernel
        return matmul(kernel.matrix(x, self.solution.data.x), self._ridge_coefficients)

    def weights(self, point: Array) -> Array:
        """w = C⁻¹k*, one a row: the mean at `point` is Σ wᵢ yᵢ."""
        rows, data = self.solution.problem.observations, self.solution.data
        cross = self.solution.problem.kernel.matrix(data.x, point[None])[:, 0]
        by_group = cho_solve((self.solution.factor, True), cross) / data.weight
        return by_group[rows.groups] * rows.weight

    def drivers(self, point: Array, count: int = 8) -> pd.DataFrame:
        """The rows with the most weight at `point`, numbered from 1."""
        weights = self.weights(point)
        strongest = np.argsort(-np.abs(weights), kind="stable")[:count]
        table = self.fit.dataset.frame.iloc[self.rows[strongest]].copy()
        table.insert(0, unique_names([*map(str, table), "row's weight"])[-1], weights[strongest])
        return table.set_axis(table.index + 1)


def uncertainty_split(fit: Fit, point: Array) -> tuple[float, float, float]:
    """At `point`: the mean, the sd of the curve, and the sd of the noise, in the target's units."""
    belief = fit.belief_at(point[None])
    return belief.curve.mean.item(), belief.curve.std.item(), belief.noise_std.item()
