"""One triangle of a covariance matrix, in blocks of rows, and its gradient.

On evenly spaced x most kernels need only be evaluated once for each lag, not for each pair.
"""

from dataclasses import dataclass

import numpy as np

from gpcore.arrays import Array, Indices, blocks
from gpcore.kernels import BasicKernel, Kernel, Linear, Product
from gpcore.kernels.base import Pullback
from gpcore.kernels.pairs import AllPairs, RowPairs
from gpcore.kernels.wandering import WanderingKernel

_FEWEST_ROWS = 50  # for which lags save time
_MOST_LAGS = 20  # for each row


def triangle_of(kernel: Kernel, x: Array) -> Triangle:
    steps = _steps(x[:, 0]) if x.shape[1] == 1 and len(x) >= _FEWEST_ROWS else None
    if steps is None or not all(_is_stationary(k) or _wanders(k) for k in kernel.terms):
        return Triangle(kernel, x)
    return _TriangleByLags(kernel, x, steps)


@dataclass(frozen=True, eq=False)
class Triangle:
    """Each block of rows is paired with itself and all later rows."""

    kernel: Kernel
    x: Array

    def _evaluated(self, rows: slice) -> tuple[Array, Pullback]:
        return self.kernel.evaluate(AllPairs(self.x[rows], self.x[rows.start :]))

    def fill(self, matrix: Array) -> None:
        for rows in blocks(len(self.x), len(self.x)):
            matrix[rows, rows.start :] = self._evaluated(rows)[0]

    def gradient(self, weights: Array) -> Array:
        """Σ weights ∂k/∂log θ, for weights that are zero below the diagonal."""
        parts = blocks(len(self.x), len(self.x))
        return np.sum([self._evaluated(rows)[1](weights[rows, rows.start :]) for rows in parts], 0)


@dataclass(frozen=True, eq=False)
class _TriangleByLags(Triangle):
    """A term that wanders is (k(x, x) + k(z, z) − k(r, r)) / 2."""

    steps: Indices  # of each row from the least x

    def _terms(self) -> list[tuple[bool, Array, Pullback]]:
        """Each at every lag, and then at every row if it wanders."""
        lags = np.linspace(0, np.ptp(self.x), self.steps.max() + 1)[:, None]
        both = np.vstack([lags, self.x])
        pairs = {False: RowPairs(lags, 0 * lags), True: RowPairs(both, both)}
        return [(_wanders(k), *k.evaluate(pairs[_wanders(k)])) for k in self.kernel.terms]

    def _lags(self, rows: slice) -> Indices:
        return np.abs(self.steps[rows, None] - self.steps[rows.start :])

    def fill(self, matrix: Array) -> None:
        count = self.steps.max() + 1
        by_lag, by_row = np.zeros(count), np.zeros(len(self.x))
        for wanders, values, _ in self._terms():
            by_lag += -values[:count] / 2 if wanders else values
            by_row += values[count:] / 2 if wanders else 0.0
        for rows in blocks(len(self.x), len(self.x)):
            block = by_lag[self._lags(rows)]
            block += by_row[rows, None]
            np.add(block, by_row[rows.start :], out=matrix[rows, rows.start :])

    def gradient(self, weights: Array) -> Array:
        by_lag = np.zeros(self.steps.max() + 1)
        for rows in blocks(len(self.x), len(self.x)):
            block = weights[rows, rows.start :]
            by_lag += np.bincount(self._lags(rows).ravel(), block.ravel(), len(by_lag))
        both = np.append(-by_lag, weights.sum(axis=0) + weights.sum(axis=1)) / 2
        return np.hstack([pull(both if wanders else by_lag) for wanders, _, pull in self._terms()])


def _steps(x: Array) -> Indices | None:
    """The whole number of steps to each x from the least, if they lie on a grid to rounding."""
    span, gap = np.ptp(x), np.abs(np.diff(x)).min()
    if not span < _MOST_LAGS * len(x) * gap:
        return None
    steps = (x - x.min()) * (round(span / gap) / span)
    whole = np.rint(steps)
    return whole.astype(np.intp) if np.abs(steps - whole).max() < 1e-14 * whole.max() else None


def _is_stationary(kernel: Kernel) -> bool:
    if isinstance(kernel, Product) and kernel.evaluates_as(Product):
        return all(map(_is_stationary, kernel.parts))
    return isinstance(kernel, BasicKernel) and kernel.is_stationary


def _wanders(kernel: Kernel) -> bool:
    return kernel.evaluates_as(WanderingKernel) or kernel.evaluates_as(Linear)
