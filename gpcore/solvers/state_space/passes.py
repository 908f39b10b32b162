"""Passes along sorted rows, a batch at a time. Importing this module loads numba."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gpcore import progress
from gpcore.arrays import Array, blocks
from gpcore.linalg import matmul
from gpcore.solvers.state_space import loops
from gpcore.solvers.state_space.form import JUMPS, Features, Form, Frame, Pullback
from gpcore.solvers.state_space.loops import Moves


@dataclass(frozen=True, eq=False)
class Filtered:
    """A batch of rows, each given the rows before it."""

    rows: slice
    moves: Moves
    h: Array
    pullback: Pullback
    u: Array  # the covariance of f with the states
    variance: Array
    residual: Array  # y less its mean
    precision: Array  # of the residual


@dataclass(frozen=True, eq=False)
class Smoothed:
    """What the later rows add to a batch."""

    batch: Filtered
    r: Array
    w: Array
    shift: Array  # to the mean
    drop: Array  # from the variance
    corner: Array  # (k, k, rows): N among the last k states

    @cached_property
    def alpha(self) -> Array:
        """C⁻¹y."""
        return self.batch.precision * (self.batch.residual - self.shift)

    @cached_property
    def inverse_diagonal(self) -> Array:
        """The diagonal of C⁻¹."""
        return self.batch.precision * (1 + self.batch.precision * self.drop)

    @cached_property
    def by_diagonal(self) -> Array:
        """The derivative of the score in each diagonal entry of C."""
        return 0.5 * (self.alpha**2 - self.inverse_diagonal)


@dataclass(frozen=True, eq=False)
class Chain:
    """Rows in order along the axis. One with infinite noise is a point at which to predict."""

    form: Form
    frame: Frame
    x: Array  # (n, d)
    y: Array
    shown: Array | None = None  # 1 for each state that predictions include, otherwise 0

    def _state(self) -> Array:
        return np.zeros((self.form.size + loops.EXTRA_ROWS, self.form.size))

    @cached_property
    def _packed(self) -> tuple[Array, Array, Array, Array]:
        """The transitions, as `Moves` holds them."""
        transitions = self.form.transitions
        tables = np.zeros((len(transitions), JUMPS, 3, 3))
        groups = [np.zeros((0, 3), dtype=np.intp)]
        for table, each in zip(tables, transitions, strict=True):
            spare = 3 - each.groups.shape[1]
            table[:, spare:, spare:] = each.table
            groups.append(each.groups[:, [0] * spare + list(range(3 - spare))])
        edges = np.cumsum([len(each) for each in groups])
        rates = np.array([each.rate for each in transitions], dtype=float)
        return rates, tables, np.vstack(groups).astype(np.uintp), edges

    def _batches(self) -> Iterator[tuple[slice, Moves, Array, Features]]:
        """The rows of each batch, and their moves, y and features."""
        along = self.x[:, self.frame.axis]
        for rows in blocks(len(self.x), 1 + self.form.size):
            progress.report("Filtering", rows.start / len(self.x))
            x = np.concatenate([[along[max(rows.start - 1, 0)]], along[rows]]) - self.frame.origin
            yield rows, (x, *self._packed), self.y[rows].copy(), self.form.features(self.x[rows])

    def filter(self, noise_of: Callable[[slice], Array]) -> Iterator[Filtered]:
        state = self._state()
        for rows, moves, y, (h, g, pullback) in self._batches():
            noise = noise_of(rows)
            if self.shown is not None:
                mask = np.where(np.isinf(noise), self.shown[:, None], 1.0)
                h, g = mask * h, mask * g
            u, out = np.empty_like(h), np.empty((3, len(y)))
            loops.forward(state, moves, h, g, y, noise, u, out)
            yield Filtered(rows, moves, h, pullback, u, *out)

    def scan(self, floor: Array, share: Array, noise_variances: Array) -> Array:
        """The data fit, complexity and highest precision at each noise of floor + share × τ²."""
        state = np.zeros((self.form.size + 1, self.form.size, len(noise_variances)))
        totals = np.zeros((3, len(noise_variances)))
        for rows, moves, y, (h, g, _) in self._batches():
            noise = floor[rows], share[rows], noise_variances.astype(float)
            loops.scan(state, moves, h, g, y, noise, totals)
        return totals

    def smooth(self, batches: list[Filtered], watched: int = 0) -> Iterator[Smoothed]:
        """The filtered batches from last to first, each dropped from the list as it is used.

        `watched` is the size of `Smoothed.corner`.
        """
        state = self._state()
        transposed = self._packed[1].swapaxes(2, 3).copy()
        while batches:
            batch = batches.pop()
            progress.report("Smoothing", 1 - batch.rows.stop / len(self.x))
            moves = *batch.moves[:2], transposed, *batch.moves[3:]
            r, w = np.empty_like(batch.u), np.empty_like(batch.u)
            count = len(batch.residual)
            out, corner = np.empty((2, count)), np.empty((watched, watched, count))
            loops.backward(
                state, moves, batch.h, batch.u, batch.residual, batch.precision, r, w, out, corner
            )
            yield Smoothed(batch, r, w, out[0], out[1], corner)

    def kernel_gradient(self, smoothed: list[Smoothed]) -> Array:
        """½ tr((ααᵀ − C⁻¹) ∂K) by way of the features, from the batches in order."""
        state, parts = self._state(), []
        for each in smoothed:
            batch = each.batch
            progress.report("Differentiating", batch.rows.start / len(self.x))
            by_g = each.alpha * each.r + batch.precision * each.w + each.by_diagonal * batch.h
            by_h = each.by_diagonal * batch.u
            loops.replay(
                state, batch.moves, batch.u, batch.residual, batch.precision, each.alpha, by_g, by_h
            )
            parts.append(batch.pullback(by_h, by_g))
        return np.sum(parts, axis=0)

    def covariance(self, smoothed: list[Smoothed], count: int) -> Array:
        """The posterior covariance of the `count` points, from the batches in order."""
        size, state = self.form.size, self._state()
        links = np.zeros((count, size))  # the covariance of each earlier point with the states
        covariance, point = np.zeros((count, count)), 0
        for each in smoothed:
            batch, start = each.batch, 0
            arguments = state, batch.moves, batch.h, batch.u, batch.precision
            for i in np.flatnonzero(batch.precision == 0).tolist():
                progress.report("Drawing", point / count)
                loops.carry(*arguments, start, i + 1)
                links[:point], links[point] = matmul(links[:point], state[:size]), batch.u[:, i]
                row = matmul(links[: point + 1], batch.h[:, i] - each.w[:, i])
                covariance[point, : point + 1] = covariance[: point + 1, point] = row
                state[:size], start, point = np.eye(size), i + 1, point + 1
            loops.carry(*arguments, start, len(batch.residual))
        return covariance
