"""Panels: cells of width 2^level, counted from the least x, on which f is a polynomial."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev

from gpcore.arrays import Array, Indices
from gpcore.kernels import BasicKernel, Kernel, Linear, Polynomial, Product, Sum
from gpcore.linalg import matmul
from gpcore.solvers.observations import Observations

NODES = 16  # observations that a panel keeps; its polynomial has as many coefficients

# Where a kernel is probed on a panel of width one, from the point that it is centred on.
# They are short binary fractions, so that adding them to an x rounds nothing.
_PROBES = np.union1d(np.round(512 * chebyshev.chebpts2(3 * NODES)) + 128, 0) / 1024
_HALVINGS = 40


def trend_degree(kernel: Kernel) -> int | None:
    """The degree of a kernel made of polynomial and stationary parts; None for any other."""
    if isinstance(kernel, Sum | Product) and any(map(kernel.evaluates_as, (Sum, Product))):
        degrees = [each for each in map(trend_degree, kernel.parts) if each is not None]
        if len(degrees) < len(kernel.parts):
            return None
        return max(degrees) if isinstance(kernel, Sum) else sum(degrees)
    if isinstance(kernel, Polynomial) and kernel.evaluates_as(Polynomial):
        return kernel.degree
    if kernel.evaluates_as(Linear):
        return 1
    return 0 if isinstance(kernel, BasicKernel) and kernel.is_stationary else None


@cache
def _misfit() -> Array:
    """The matrix from values at the probes to the residuals of their best polynomial."""
    basis = chebyshev.chebvander(2 * _PROBES - 0.25, NODES - 1)
    return np.eye(len(_PROBES)) - basis @ np.linalg.pinv(basis)


def _errors(kernel: Kernel, place: float, levels: Indices) -> Array:
    """How far k(place, ·) is from a polynomial, beyond rounding, on a panel of each level."""
    offsets = np.outer(np.ldexp(1.0, levels), _PROBES)
    values = kernel.matrix(np.array([[place]]), place + offsets.reshape(-1, 1))
    values = values.reshape(offsets.shape)
    errors = np.abs(matmul(values - values[:, :1], _misfit())).max(axis=1)
    # Probes that are closer than x's own rounding say nothing.
    is_resolved = np.ldexp(1.0, levels - 11) >= np.spacing(abs(place))
    return np.where(is_resolved, errors - 2e-15 * np.abs(values).max(axis=1), 0.0)


@dataclass(frozen=True, eq=False)
class Layout:
    """Where the rows lie, known without sorting them all."""

    marks: Array  # a sorted sample of x, from the least to the greatest
    rows: int
    # The kernel that was probed last, and its errors: one solve asks about it several times.
    _latest: list[Any] = field(default_factory=lambda: [(None, None)], repr=False)

    @classmethod
    def of(cls, rows: Observations) -> Layout:
        def measure() -> Layout:
            marks = np.append(rows.sample.x, [rows.x.min(), rows.x.max()])
            return cls(np.sort(marks), len(rows))

        return rows.geometry("layout", measure)

    @property
    def top_level(self) -> int:
        """The level at which one panel holds every row."""
        return int(np.frexp(self.marks[-1] - self.marks[0])[1])

    def panel(self, x: Array, level: int) -> Array:
        """The number of the panel that holds each x."""
        return np.floor(np.ldexp(x - self.marks[0], -level))

    def size(self, level: int) -> float:
        """About how many observations compression leaves. Empty stretches cost nothing."""
        nodes = NODES * np.ldexp(np.diff(self.marks), -level)
        return NODES + float(np.minimum(nodes, self.rows / len(nodes)).sum())

    def widest_level(self, kernel: Kernel, allowed: float) -> int | None:
        """The highest level at which polynomials match `kernel` to within `allowed`, if any."""
        levels = np.arange(self.top_level - _HALVINGS, self.top_level + 1)
        latest, errors = self._latest[0]
        if latest != kernel:
            if trend_degree(kernel) is None:
                return None  # It could be rough between any probes.
            # At both ends of the data and at its quartiles, as a trend changes with x.
            places = self.marks[np.arange(5) * (len(self.marks) - 1) // 4]
            errors = np.max([_errors(kernel, place, levels) for place in places], axis=0)
            self._latest[0] = kernel, errors
        # Count from the narrowest, as a wide panel can hit a cycle at one phase only.
        passed = int(np.cumprod(errors <= allowed).sum())
        return int(levels[passed - 1]) if passed else None
