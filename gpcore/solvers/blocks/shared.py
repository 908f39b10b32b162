"""The part of f that all blocks share, and inducing points that capture it to a tolerance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from scipy.linalg import lapack

from gpcore.arrays import Array
from gpcore.kernels import Kernel
from gpcore.kernels.pairs import RowPairs
from gpcore.kernels.structure import code_columns
from gpcore.solvers.base import Problem
from gpcore.solvers.placement import Basis

_CANDIDATES = 64, 160, 600  # in the order tried
_MOST_USED = 0.7  # of the candidates; if more are needed, they may be too far apart
# Rows whose codes differ share only the common part of f. No block has either of these.
_STRANGER, _OTHER_STRANGER = -2.0, -3.0


def _with_code(x: Array, column: int, code: float) -> Array:
    x = x.copy()
    x[:, column] = code
    return x


@dataclass(frozen=True, eq=False)
class Shared:
    """Points in the order of a pivoted Cholesky factor of the shared covariance."""

    kernel: Kernel
    column: int
    points: Array
    factor: Array
    needed: int  # of the points, for the tolerance
    is_captured: bool

    @staticmethod
    def of(problem: Problem, column: int, tolerance: float) -> Shared:
        rows = problem.observations.distinct
        codes = sorted(code_columns(problem.kernel, rows.x.shape[1]) - {column})
        key = "shared", column, *codes
        candidates = rows.geometry(key, lambda: lru_cache(partial(_thinned, rows.x, column, codes)))
        recent = rows.geometry((*key, "recent"), lambda: lru_cache(2)(partial(_ranked, candidates)))
        return recent(problem.kernel, column, tolerance * problem.typical_noise)

    def basis(self, count: int) -> Basis:
        """On the first `count` points, or on all that add more than rounding error."""
        inverse = lapack.dtrtri(self.factor[:count, :count], lower=1)[0]
        return Basis(self.kernel, self.points[:count], inverse)

    def twins(self, points: Array) -> Array:
        """With `points`, these give the shared covariance."""
        return _with_code(points, self.column, _OTHER_STRANGER)

    def variance(self, x: Array) -> Array:
        return self.kernel.evaluate(RowPairs(x, self.twins(x)))[0]


def _ranked(
    candidates: Callable[[int], tuple[Array, bool]], kernel: Kernel, column: int, allowed: float
) -> Shared:
    """Among the fewest candidates that leave a variance below `allowed`."""
    for most in _CANDIDATES:
        x, is_all = candidates(most)
        matrix = kernel.matrix(x, _with_code(x, column, _OTHER_STRANGER)).T
        rounding = 1e-12 * matrix.diagonal().max()
        if rounding == 0:  # Nothing is shared.
            return Shared(kernel, column, x[:1], np.ones((1, 1)), 1, True)
        factor, pivots, rank, _ = lapack.dpstrf(matrix, tol=rounding, lower=1, overwrite_a=1)
        needed = max(int(np.count_nonzero(factor.diagonal()[:rank] ** 2 > allowed)), 1)
        if is_captured := is_all or needed <= _MOST_USED * len(x):
            break
    factor = np.tril(factor[:rank, :rank])
    return Shared(kernel, column, x[pivots[:rank] - 1], factor, needed, is_captured)


def _thinned(x: Array, column: int, codes: list[int], most: int) -> tuple[Array, bool]:
    """One row from each occupied cell of the finest grid with `most`; and if those are all."""
    x = _with_code(x, column, _STRANGER)
    if len(every := _one_a_cell(x, codes, 2.0**40)) <= most:
        return every, True
    bins = float(most - 1)
    while len(x := _one_a_cell(x, codes, bins)) > most and bins > 1:
        bins *= min(max(most / len(x), 0.25) ** (1 / max(x.shape[1] - 1 - len(codes), 1)), 0.9)
    return x[:: 1 + (len(x) - 1) // most], False


def _one_a_cell(x: Array, codes: list[int], bins: float) -> Array:
    keys = np.zeros(len(x), np.uint64)
    for i, z in enumerate(x.T):
        cells = (z - z.min()) * (2.0**20 if i in codes else bins / (np.ptp(z) or 1.0))
        keys = keys * np.uint64(0x9E3779B97F4A7C15) + np.rint(cells).astype(np.uint64)
    return x[np.sort(np.unique(keys, return_index=True)[1])]
