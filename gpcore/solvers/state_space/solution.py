"""Predictions, draws and leave-one-out, by smoothing."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from gpcore import progress
from gpcore.arrays import Array, Indices
from gpcore.linalg import gaussian_draws
from gpcore.solvers.base import (
    Method,
    Problem,
    Solution,
)
from gpcore.solvers.dense import held_out, require_joint_memory
from gpcore.solvers.state_space.filtering import (
    Filter,
    Noise,
    form_for,
    frame_of,
    reached_tolerance,
    require_chain_memory,
)

if TYPE_CHECKING:
    from gpcore.solvers.state_space.passes import Chain, Smoothed


def _smoothed[Kept](chain: Chain, noise: Noise, keep: Callable[[Smoothed], Kept]) -> list[Kept]:
    """What `keep` takes from each batch, in order."""
    require_chain_memory(chain)
    with progress.stage("Smoothing", 0.0, 0.5):
        batches = list(chain.filter(noise))
    with progress.stage("Smoothing", 0.5, 1.0):
        return list(map(keep, chain.smooth(batches)))[::-1]


def _at_points(each: Smoothed) -> Array:
    """The mean and variance at the points of a batch. Their y is 0."""
    batch, at = each.batch, np.flatnonzero(each.batch.precision == 0)
    return np.array([each.shift[at] - batch.residual[at], batch.variance[at] - each.drop[at]])


class StateSpaceSolution(Solution):
    """Keeps nothing but the score: each question takes one more pass each way."""

    def __init__(self, problem: Problem, tolerance: float) -> None:
        self.problem, self.tolerance = problem, tolerance
        self.filter = Filter(problem, tolerance)
        self.score, jitter = self.filter.score(problem.noise_variance)
        self.noise = self.filter.noise(problem.noise_variance, jitter)
        form = self.filter.chain.form
        detail = f"{len(self.filter.data):,} distinct inputs, {form.size} states"
        if jitter:
            detail += f", with a jitter of {jitter:.0e}"
        if form.is_exact:
            self.method = Method("State space", "exact", detail)
        else:
            self.method = Method.within(
                reached_tolerance(problem, tolerance), "State space", detail
            )

    def __reduce__(self) -> tuple:
        """Its form is made of functions, so a copy filters the rows again."""
        return type(self), (self.problem, self.tolerance)

    def _with_points(self, x: Array, term: int | None = None) -> tuple[Chain, Noise, Indices]:
        """The chain with x among its rows, its noise, and for each x its rank."""
        chain, kernel, frame = self.filter.chain, self.problem.kernel, frame_of(self.problem, x)
        order = np.argsort(x[:, frame.axis])
        places = np.searchsorted(chain.x[:, frame.axis], x[order, frame.axis])
        noise = np.insert(self.noise(slice(None)), places, np.inf)
        chain = replace(
            chain,
            form=form_for(self.problem, kernel, self.tolerance, frame)
            if frame.codes
            else chain.form,
            x=np.column_stack(
                [
                    np.insert(old, places, new)
                    for old, new in zip(chain.x.T, x[order].T, strict=True)
                ]
            ),
            y=np.insert(chain.y, places, 0.0),
        )
        if term is not None:
            sizes = [form_for(self.problem, k, self.tolerance, frame).size for k in kernel.terms]
            chain = replace(chain, shown=np.repeat(np.eye(len(sizes))[term], sizes))
        return chain, noise.__getitem__, np.argsort(order)

    def predict(self, x: Array, term: int | None = None) -> tuple[Array, Array]:
        chain, noise, rank = self._with_points(x, term)
        mean, variance = np.hstack(_smoothed(chain, noise, _at_points))
        return mean[rank], variance[rank].clip(0)

    def sample(self, x: Array, count: int, rng: np.random.Generator) -> Array:
        require_joint_memory(len(x))
        chain, noise, rank = self._with_points(x)
        with progress.stage("Drawing", 0.0, 0.7):
            smoothed = _smoothed(chain, noise, lambda each: each)
        with progress.stage("Drawing", 0.7, 1.0):
            covariance = chain.covariance(smoothed, len(x))[np.ix_(rank, rank)]
        mean = np.hstack([_at_points(each)[0] for each in smoothed])[rank]
        return mean + gaussian_draws(covariance, count, rng)

    def leave_one_out(self) -> tuple[Array, Array]:
        parts = _smoothed(self.filter.chain, self.noise, lambda s: (s.alpha, s.inverse_diagonal))
        found = np.empty((2, len(self.filter.data)))
        found[:, self.filter.order] = np.hstack(parts)
        return held_out(self.problem, *found)
