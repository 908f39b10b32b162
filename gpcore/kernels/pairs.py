"""The pairs of points on which a kernel is evaluated.

A kernel is written once against `Pairs`. It then serves a whole matrix (`AllPairs`), its
diagonal blocks (`BlockPairs`), and a diagonal or a sparse pattern (`RowPairs`). In every method,
`a` holds features of the rows of `x` and `b` the same features of the rows of `z`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.linalg import matmul


@dataclass(frozen=True)
class Pairs(ABC):
    x: Array
    z: Array

    @property
    def origin(self) -> Array | float:
        """A point among the data. Measuring from it keeps a large offset from eating the digits."""
        return self.x[len(self.x) // 2] if len(self.x) else 0.0

    def select(self, inputs: tuple[int, ...] | None) -> Self:
        if inputs is None:
            return self
        if max(inputs) >= self.x.shape[1]:
            raise InputError(
                f"The kernel reads input {max(inputs)}, but x has {self.x.shape[1]} "
                "(inputs count from 0)."
            )
        return replace(self, x=self.x[:, inputs], z=self.z[:, inputs])

    @abstractmethod
    def align(self, a: Array, b: Array) -> tuple[Array, Array]:
        """Two vectors, shaped so that they broadcast to one value a pair."""

    @abstractmethod
    def inner(self, a: Array, b: Array) -> Array:
        """a · b for each pair."""

    @abstractmethod
    def squared_distance(self, a: Array, b: Array) -> Array:
        """|a − b|² for each pair."""

    @abstractmethod
    def contract(self, weights: Array, a: Array, b: Array, da: Array, db: Array) -> Array:
        """Σ weights (a − b)(da − db) over the pairs, for each feature."""


class AllPairs(Pairs):
    """Every row of x with every row of z: values have shape (len(x), len(z))."""

    def align(self, a: Array, b: Array) -> tuple[Array, Array]:
        return a[:, None], b

    def inner(self, a: Array, b: Array) -> Array:
        return matmul(a, b.T)

    def squared_distance(self, a: Array, b: Array) -> Array:
        if a.shape[1] == 1:
            difference = a - b.T
            return np.square(difference, out=difference)
        if a.shape[1] > 4 and len(a) * len(b) > 10_000:
            # a² + b² − 2ab is one quick product, but has too few digits where points nearly meet.
            a2, b2 = ((each * each).sum(axis=1, keepdims=True) for each in (a, b))
            left, right = [-2 * a, a2, np.ones_like(a2)], [b, np.ones_like(b2), b2]
            squares = matmul(np.hstack(left), np.hstack(right).T)
            if squares.min() > 1e-5 * (a2.max() + b2.max()):
                return squares
        return cdist(a, b, "sqeuclidean")

    def contract(self, weights: Array, a: Array, b: Array, da: Array, db: Array) -> Array:
        return _contracted(matmul(weights, _moments(b, db)), a, da)


class RowPairs(Pairs):
    """Each row of x with the same row of z: values have shape (len(x),)."""

    def align(self, a: Array, b: Array) -> tuple[Array, Array]:
        return a, b

    def inner(self, a: Array, b: Array) -> Array:
        return np.einsum("ij,ij->i", a, b)

    def squared_distance(self, a: Array, b: Array) -> Array:
        difference = a - b
        return self.inner(difference, difference)

    def contract(self, weights: Array, a: Array, b: Array, da: Array, db: Array) -> Array:
        return np.einsum("i,ij,ij->j", weights, a - b, da - db)


@dataclass(frozen=True)
class BlockPairs(Pairs):
    """All pairs within each run of `size` rows: values have shape (runs, size, size)."""

    size: int

    def _runs(self, features: Array) -> Array:
        return features.reshape(-1, self.size, *features.shape[1:])

    def align(self, a: Array, b: Array) -> tuple[Array, Array]:
        return self._runs(a)[:, :, None], self._runs(b)[:, None]

    def inner(self, a: Array, b: Array) -> Array:
        return np.einsum("rik,rjk->rij", self._runs(a), self._runs(b))

    def squared_distance(self, a: Array, b: Array) -> Array:
        differences = (np.subtract(*self.align(*each)) for each in zip(a.T, b.T, strict=True))
        return reduce(np.add, (np.square(each, out=each) for each in differences))

    def contract(self, weights: Array, a: Array, b: Array, da: Array, db: Array) -> Array:
        return _contracted((weights @ self._runs(_moments(b, db))).reshape(len(a), -1), a, da)


def _moments(b: Array, db: Array) -> Array:
    return np.hstack([b, db, b * db, np.ones((len(b), 1))])


def _contracted(sums: Array, a: Array, da: Array) -> Array:
    """`Pairs.contract`, from each row's weighted sums of `_moments`."""
    d = a.shape[1]
    terms = a * da * sums[:, -1:] - da * sums[:, :d] - a * sums[:, d : 2 * d]
    return (terms + sums[:, 2 * d : -1]).sum(axis=0)
