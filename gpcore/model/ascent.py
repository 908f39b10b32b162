"""Quasi-Newton ascent in a trust region, one step at a time.

Unlike a library's optimiser, it can be paused, so that several starts race and the hopeless
ones stop early, and it carries what it learnt of the curvature from a sample to all the rows.
"""

from dataclasses import dataclass, replace

import numpy as np

from gpcore import progress
from gpcore.arrays import Array
from gpcore.kernels import Role
from gpcore.model.data import Data
from gpcore.model.inference import evidence, pinned
from gpcore.model.propagation import Sites
from gpcore.model.space import Space
from gpcore.solvers import Solver

TRIAL = "Trying a model"  # reported before each evaluation
_MOST_STEPS = 150
_WIDEST = 3.0  # the longest step, in `Space.strides`
_DAMPINGS = np.geomspace(1e-9, 1.01, 120)  # the last keeps any step within the radius


@dataclass(frozen=True, eq=False)
class Ascent:
    space: Space
    solver: Solver
    rows: Data
    point: Array
    strides: Array  # the units of the gradient, the curvature and the radius
    value: float
    gradient: Array
    curvature: Array  # an estimate of minus the Hessian
    radius: float = 1.0
    history: tuple[float, ...] = ()  # the value before each step
    sites: Sites | None = None

    @classmethod
    def start(cls, space: Space, solver: Solver, rows: Data, point: Array) -> Ascent:
        # A first guess: a row says a fixed amount about the likelihood, and less about the kernel.
        of_likelihood = space.has_role(Role.NOISE) / 4 + space.has_role(Role.SCATTER) / 30
        curvature = np.diag(
            np.maximum(0.3 * len(rows) ** 0.5 * (of_likelihood == 0), len(rows) * of_likelihood)
        )
        solver = pinned(space.at(point), rows, solver)
        unmeasured = cls(space, solver, rows, point, space.strides(point), 0.0, point, curvature)
        return unmeasured.at(point)

    def at(self, point: Array) -> Ascent:
        progress.report(TRIAL, 0.0)
        value, gradient, sites = evidence(self.space.at(point), self.rows, self.solver, self.sites)
        log_prior, pull = self.space.log_prior(point)
        value, gradient = value + log_prior, (gradient[self.space.is_free] + pull) * self.strides
        return replace(self, point=point, value=value, gradient=gradient, sites=sites)

    def on(self, solver: Solver, rows: Data) -> Ascent:
        """From the same point, on other rows. More rows sharpen the peak, most of all in τ²."""
        of_likelihood = self.space.has_role(Role.NOISE) | self.space.has_role(Role.SCATTER)
        growth = (len(rows) / len(self.rows)) ** np.where(of_likelihood, 0.5, 0.3)
        solver = pinned(self.space.at(self.point), rows, solver)
        sites = self.sites if rows is self.rows else None
        curvature = self.curvature * np.outer(growth, growth)
        return replace(
            self, solver=solver, rows=rows, curvature=curvature, radius=1, history=(), sites=sites
        ).at(self.point)

    def _move(self) -> Array:
        """The top of the quadratic model within the radius, for parameters not at a bound."""
        low, high = self.space.bounds.T
        moves = np.where(self.gradient > 0, self.point < high, self.point > low)
        values, vectors = np.linalg.eigh(self.curvature[np.ix_(moves, moves)])
        slopes = self.gradient[moves] @ vectors
        dampings = (np.linalg.norm(slopes) / self.radius + 1e-100) * _DAMPINGS
        steps = slopes / (values.clip(0) + dampings[:, None])
        move = np.zeros(len(moves))
        move[moves] = vectors @ steps[np.argmax(np.linalg.norm(steps, axis=1) <= self.radius)]
        return move

    def _gain(self, move: Array) -> float:
        return float(move @ (self.gradient - 0.5 * self.curvature @ move))

    def is_done(self, nats: float) -> bool:
        """Whether the next step promises less than `nats`, and the last one bears that out."""
        last_gain = self.value - self.history[-1] if self.history else 0.0
        return (
            len(self.history) >= _MOST_STEPS or max(last_gain / 10, self._gain(self._move())) < nats
        )

    def stepped(self) -> Ascent:
        """After one more evaluation. A step that loses still teaches the curvature."""
        trial = self.at((self.point + self._move() * self.strides).clip(*self.space.bounds.T))
        move = (trial.point - self.point) / self.strides
        length, gain, expected = np.linalg.norm(move), trial.value - self.value, self._gain(move)
        radius, history = self.radius, (*self.history, self.value)
        if not np.isfinite(gain + trial.gradient.sum()) or length == 0:
            return replace(self, radius=radius / 4, history=history)
        if gain < 0.1 * abs(expected):
            radius = length / 2.5
        elif gain > 0.6 * expected:
            radius = min(max(radius, 2 * length), _WIDEST)
        curvature = self.curvature
        if gain > -10 * abs(expected):
            curvature = _updated(curvature, move, self.gradient - trial.gradient)
        better = trial if gain > 0 else self
        return replace(better, curvature=curvature, radius=radius, history=history)


def _updated(curvature: Array, move: Array, change: Array) -> Array:
    """The BFGS update, with Powell's damping to keep the curvature positive."""
    expected = curvature @ move
    bend, expected_bend = move @ change, move @ expected
    if bend < 0.2 * expected_bend:
        share = 0.8 * expected_bend / (expected_bend - bend)
        change, bend = share * change + (1 - share) * expected, 0.2 * expected_bend
    forgotten = np.outer(expected, expected) / expected_bend
    return curvature - forgotten + np.outer(change, change) / bend
