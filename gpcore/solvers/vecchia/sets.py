"""Many small GPs at once. Each is a set of s points, of which the last is to be predicted.

The last axis of every array runs over the sets, so each step of a factorisation is one vector
operation for all of them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise, starmap

import numpy as np
from scipy.linalg import lapack

from gpcore.arrays import Array, Indices
from gpcore.kernels.pairs import Pairs
from gpcore.linalg import cholesky

JITTER = 1e-13  # relative to each point's variance


@cache
def columns(size: int) -> tuple[slice, ...]:
    """Where each column of a lower triangle lies, when they are packed one after another."""
    stops = np.arange(size, 0, -1).cumsum().tolist()
    return tuple(starmap(slice, pairwise([0, *stops])))


def diagonal(size: int) -> Indices:
    return np.array([column.start for column in columns(size)])


@dataclass(frozen=True)
class SetPairs(Pairs):
    """The pairs within each set: values are packed triangles, of shape (s(s + 1)/2, sets)."""

    size: int

    @classmethod
    def of(cls, points: Array) -> SetPairs:
        """From points of shape (d, s, sets)."""
        x = points.reshape(len(points), -1).T
        return cls(x, x, points.shape[1])

    def select(self, inputs: tuple[int, ...] | None) -> SetPairs:
        x = self.x if inputs is None else self.x.T[list(inputs)].T
        return SetPairs(x, x, self.size)

    def _by_column(self, a: Array, b: Array) -> Iterator[tuple[Array, Array]]:
        a, b = (np.ascontiguousarray(each.T).reshape(a.shape[1], self.size, -1) for each in (a, b))
        return ((a[:, j:], b[:, j : j + 1]) for j in range(self.size))

    def align(self, a: Array, b: Array) -> tuple[Array, Array]:
        column, row = np.triu_indices(self.size)
        return a.reshape(self.size, -1)[row], b.reshape(self.size, -1)[column]

    def inner(self, a: Array, b: Array) -> Array:
        return np.vstack([np.einsum("dis,dis->is", *pair) for pair in self._by_column(a, b)])

    def squared_distance(self, a: Array, b: Array) -> Array:
        values = np.empty((columns(self.size)[-1].stop, len(a) // self.size))
        for column, (below, top) in zip(columns(self.size), self._by_column(a, b), strict=True):
            difference = below - top
            np.einsum("dis,dis->is", difference, difference, out=values[column])
        return values

    def contract(self, weights: Array, a: Array, b: Array, da: Array, db: Array) -> Array:
        total = np.zeros(a.shape[1])
        steps = zip(columns(self.size), self._by_column(a, b), self._by_column(da, db), strict=True)
        for column, pair, motion in steps:
            product = np.subtract(*pair)
            product *= product if da is a and db is b else np.subtract(*motion)
            total += np.einsum("dis,is->d", product, weights[column])
        return total


class Factors:
    """The Cholesky factor L of each set's covariance, and z = L⁻¹y."""

    def __init__(self, covariance: Array, noise: Array, y: Array) -> None:
        self.size = size = len(y)
        # upper[j, i] is L[i, j]. As one more row of the matrix, y turns into z on the way.
        self.upper = upper = np.empty((size, size + 1, y.shape[1]))
        jitter = JITTER * covariance[diagonal(size)] + 1e-150
        for j, column in enumerate(columns(size)):
            new = upper[j, j:]
            new[:-1], new[-1] = covariance[column], y[j]
            new -= np.einsum("kis,ks->is", upper[:j, j:], upper[:j, j])
            new[0] = np.maximum(new[0] + noise[j], 0) + jitter[j]
            new /= np.sqrt(new[0])
        self.z = upper[:, -1]
        self.std = upper[-1, -2]  # of the last point, given the others

    def weights(self) -> Array:
        """∂ log p(last | others) / ∂ covariance, which is uvᵀ + vuᵀ off the diagonal."""
        last = self.z[-1]
        solved = np.zeros((2, *self.z.shape))
        solved[0, -1], solved[1], solved[1, -1] = 1, last * self.z, (last**2 - 1) / 2
        for j in reversed(range(self.size)):
            solved[:, j] -= np.einsum("is,ris->rs", self.upper[j, j + 1 : -1], solved[:, j + 1 :])
            solved[:, j] /= self.upper[j, j]
        weights = np.empty((columns(self.size)[-1].stop, len(last)))
        for j, column in enumerate(columns(self.size)):
            np.einsum("ris,rs->is", solved[:, j:], solved[::-1, j], out=weights[column])
        weights[diagonal(self.size)] *= (1 + JITTER) / 2
        return weights


@cache
def _unpacked(size: int) -> Indices:
    """Where each packed value lies in a square matrix."""
    return np.ravel_multi_index(np.triu_indices(size), (size, size))


def predicted(covariance: Array, noise: Array, y: Array) -> tuple[Array, Array]:
    """The mean and variance of each set's last point, given the `noise` and the y of the others.

    These sets are wide enough for LAPACK, one at a time, to beat `Factors`.
    """
    size, sets = y.shape
    matrices = np.zeros((sets, size + 1, size + 1))
    matrices.reshape(sets, -1)[:, _unpacked(size + 1)] = covariance.T
    rows = matrices[:, :-1, :-1]
    np.einsum("sii->si", rows)[:] += (noise + JITTER * covariance[diagonal(size + 1)[:-1]]).T
    sides = np.stack([matrices[:, :-1, -1], y.T], axis=1)
    for matrix, side in zip(rows, sides, strict=True):
        factor, info = lapack.dpotrf(matrix.T, lower=1, clean=0)
        factor = cholesky(partial(np.add, matrix.T, 1e-150 * np.eye(size)))[0] if info else factor
        lapack.dtrtrs(factor, side.T, lower=1, overwrite_b=1)
    explained, mean = np.einsum("si,sri->rs", sides[:, 0], sides)
    return mean, (covariance[-1] - explained).clip(0)
