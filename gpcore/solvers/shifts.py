"""What a step or a kink would explain, at every place along one input, from a single solve.

Adding h times a size of prior variance s² is a rank-one update. It raises the log evidence by
½ pull² / (1/s² + information) − ½ log(1 + s² information) (de Jong and Penzer, 1998).
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.linalg import lapack

from gpcore.arrays import Array
from gpcore.kernels.structure import axis_of
from gpcore.solvers.auto import SMALL
from gpcore.solvers.base import Problem
from gpcore.solvers.dense import DenseSolution
from gpcore.solvers.state_space import StateSpace
from gpcore.solvers.state_space.filtering import Filter, require_chain_memory
from gpcore.solvers.state_space.form import Features, Form

_FILTER = StateSpace(1e-6)
_MOST_STATES = 150


@dataclass(frozen=True, eq=False)
class Shifts:
    """One for each gap between neighbouring values of the input, placed in its middle."""

    edges: Array  # those values
    pull: Array  # hᵀC⁻¹y
    information: Array  # hᵀC⁻¹h

    @property
    def places(self) -> Array:
        return (self.edges[:-1] + self.edges[1:]) / 2

    def gains(self, variance: float) -> Array:
        """In log evidence, for a size of that prior variance."""
        learnt = variance * self.information.clip(0)
        return (variance * self.pull**2 / (1 + learnt) - np.log1p(learnt)) / 2


def can_filter(problem: Problem, column: int) -> bool:
    """Whether `scan_shifts` takes time linear in the rows."""
    rows = problem.observations
    if rows.distinct_count <= SMALL or axis_of(problem.kernel, rows.x.shape[1]) != column:
        return False
    form = _FILTER.usable_form(problem, rows.distinct_count)
    return form is not None and form.size <= _MOST_STATES


def scan_shifts(problem: Problem, column: int, kinks: bool = True) -> list[Shifts]:
    """Of a step along that column, and if asked for, of a kink."""
    route = _by_filter if can_filter(problem, column) else _by_inverse
    x, pulls, products = route(problem, column, 1 + kinks)
    ends = np.flatnonzero(np.diff(x))
    if len(ends) < len(x) - 1:
        x, pulls, products = np.append(x[ends], x[-1]), pulls[:, ends], products[..., ends]
    pulls, products = pulls[:, : len(x) - 1], products[..., : len(x) - 1]
    steps = Shifts(x, pulls[0], products[0, 0])
    if not kinks:
        return [steps]
    c = steps.places  # A kink is x − c times a step.
    information = products[1, 1] - c * (2 * products[0, 1] - c * products[0, 0])
    return [steps, Shifts(x, pulls[1] - c * pulls[0], information)]


def _by_filter(problem: Problem, column: int, count: int) -> tuple[Array, Array, Array]:
    """Sorted x; and for h = 1, x, … on the rows after each, the hᵀC⁻¹y and the hᵀC⁻¹h′.

    States of no variance change nothing, yet the smoother's r and N for them are those sums.
    """
    own = Filter(problem, _FILTER.tolerance)

    def powers(x: Array) -> Features:
        h = np.array([np.ones(len(x)), x][:count])
        return h, np.zeros_like(h), lambda *_: np.zeros(0)

    own.chain = replace(own.chain, form=own.chain.form + Form(count, powers).on(column))
    require_chain_memory(own.chain)
    batches: list[Any] = []
    own.score(problem.noise_variance, batches)
    pulls, products = np.empty((count, len(own.data))), np.empty((count, count, len(own.data)))
    for each in own.chain.smooth(batches, watched=count):
        pulls[:, each.batch.rows], products[..., each.batch.rows] = each.r[-count:], each.corner
    return own.data.x[:, column], pulls, products


def _by_inverse(problem: Problem, column: int, count: int) -> tuple[Array, Array, Array]:
    """As `_by_filter`, for any kernel."""
    solution = DenseSolution(problem)
    order = np.argsort(solution.data.x[:, column], kind="stable")
    x = solution.data.x[order, column]
    root = lapack.dtrtri(solution.factor, lower=1)[0].T[order]  # C⁻¹ = root rootᵀ

    def after(values: Array) -> Array:
        return np.cumsum(values[:0:-1], axis=0)[::-1]

    powers = [x**degree for degree in range(count)]
    whitened = np.array([after(h[:, None] * root) for h in powers])
    pulls = np.array([after(h * solution.alpha[order]) for h in powers])
    return x, pulls, np.einsum("aij,bij->abi", whitened, whitened)
