"""The rows of each block, stacked so that many blocks are worked on at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gpcore.arrays import Array, Indices, blocks
from gpcore.solvers.observations import Observations

_PADDING = 1.3  # the most by which the blocks of one batch differ in size
_FEW_CELLS = 40_000  # of padding, which cost less than another batch
_CELLS = 2**17  # in the matrices of one batch


@dataclass(frozen=True, eq=False)
class Batch:
    """Blocks that have the same inputs and noise share a design, and so all of their matrices."""

    rows: Indices  # (blocks, size); a smaller block repeats its last row
    is_real: np.ndarray  # (blocks, size): false for those repeats
    design: Indices  # of each block, rising from 0

    @cached_property
    def firsts(self) -> Indices:
        """The first block of each design."""
        return np.flatnonzero(np.diff(self.design, prepend=-1))

    @cached_property
    def counts(self) -> Array:
        """Of the blocks of each design."""
        return np.bincount(self.design).astype(float)

    def total(self, values: Array) -> Array:
        """Over the blocks of each design."""
        is_shared = len(self.firsts) < len(self.design)
        return np.add.reduceat(values, self.firsts) if is_shared else values

    def spread(self, values: Array) -> Array:
        """From each design to each of its blocks."""
        return values[self.design] if len(self.firsts) < len(self.design) else values


def batches_of(data: Observations, column: int) -> list[Batch]:
    """`data` has distinct rows, and `column` holds the code of each one's block."""
    is_even = data.error is None and np.ptp(data.weight) == 0
    return data.geometry(("batches", column, is_even), lambda: _batches(data.x, column, is_even))


def _batches(x: Array, column: int, is_even: bool) -> list[Batch]:
    order = np.argsort(x[:, column], kind="stable")
    _, starts, sizes = np.unique(x[order, column], return_index=True, return_counts=True)
    small = max(_FEW_CELLS / len(sizes), 16) ** 0.5
    classes = np.ceil(np.log(np.maximum(sizes, small)) / np.log(_PADDING))
    batches = []
    for members in (np.flatnonzero(classes == each) for each in np.unique(classes)):
        places, own = np.arange(sizes[members].max()), sizes[members, None]
        rows, is_real = order[starts[members, None] + np.minimum(places, own - 1)], places < own
        design = np.arange(len(rows))
        if is_even:
            keys = np.hstack([own, np.delete(x[rows], column, axis=2).reshape(len(rows), -1)])
            design = np.unique(keys.view(f"V{keys[0].nbytes}").ravel(), return_inverse=True)[1]
        by_design = np.argsort(design, kind="stable")
        for some in blocks(int(design.max()) + 1, len(places) * max(len(places), 64), _CELLS):
            at = by_design[slice(*design[by_design].searchsorted([some.start, some.stop]))]
            batches.append(Batch(rows[at], is_real[at], design[at] - some.start))
    return batches
