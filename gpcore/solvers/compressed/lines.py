"""Rows as lines on which f is smooth: one for each group, and for each stretch between changes."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import add

import numpy as np

from gpcore.arrays import Array, Indices
from gpcore.solvers.compressed.panels import NODES, Layout
from gpcore.solvers.compressed.reduction import compress
from gpcore.solvers.observations import Observations

_FEWEST_ROWS = 6 * NODES  # in an average line, for compression to pay


@dataclass(frozen=True, eq=False)
class Lines:
    rows: Observations
    axis: int
    breaks: tuple[float, ...] = ()  # the places of steps and kinks, in order

    @property
    def _members(self) -> list[Indices]:
        """The rows of each line; no lines if they are too short to compress."""

        def split() -> list[Indices]:
            codes = self.rows.x.copy()
            codes[:, self.axis] = np.searchsorted(self.breaks, codes[:, self.axis], side="right")
            order = np.lexsort(codes.T)
            starts = np.flatnonzero(np.diff(codes[order], axis=0).any(axis=1)) + 1
            return np.split(order, starts) if _FEWEST_ROWS * len(starts) < len(order) else []

        return self.rows.geometry(("lines", self.axis, self.breaks), split)

    def _line(self, rows: Indices | slice, key: object) -> Observations:
        def build() -> Observations:
            some = self.rows.take(rows)
            geometry: dict = self.rows.geometry(("of a line", self.axis, key), dict)
            return replace(some, x=some.x[:, [self.axis]], _geometry=geometry)

        return self.rows.derived(("line", self.axis, key), build)

    @property
    def is_one(self) -> bool:
        return self.rows.x.shape[1] == 1 and not self.breaks

    @property
    def each(self) -> list[Observations]:
        """With the axis as their one input."""
        if self.is_one:
            return [self.rows]
        return [self._line(rows, (self.breaks, at)) for at, rows in enumerate(self._members)]

    @property
    def layout(self) -> Layout:
        """Of all the rows along the axis."""
        return Layout.of(self.rows if self.rows.x.shape[1] == 1 else self._line(slice(None), "all"))

    def size(self, level: int) -> float:
        """About how many observations `compressed` leaves."""

        def count() -> float:
            return sum(Layout.of(line).size(level) for line in self.each) or np.inf

        return self.rows.geometry(("compressed size", self.axis, self.breaks, level), count)

    def compressed(self, level: int, noise_variance: float) -> Observations:
        if self.is_one:
            return compress(self.rows, level, noise_variance)
        if self.rows.error is not None:
            return self._joined(level, noise_variance)
        return self.rows.derived(
            (self.axis, self.breaks, level), lambda: self._joined(level, noise_variance)
        )

    def _joined(self, level: int, noise_variance: float) -> Observations:
        lines = [compress(line, level, noise_variance) for line in self.each]
        firsts = [rows[0] for rows in self._members]
        x = self.rows.x[firsts].repeat([len(line) for line in lines], axis=0)

        def joined(name: str) -> Array:
            return np.concatenate([getattr(line, name) for line in lines])

        x[:, self.axis] = joined("x")[:, 0]
        error = None if self.rows.error is None else joined("error")
        absorbed = reduce(add, (line.absorbed for line in lines), self.rows.absorbed)
        return Observations(x, joined("y"), joined("weight"), error, absorbed)
