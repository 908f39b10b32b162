"""Linear algebra shared by kernels and solvers.

numpy and scipy each bring their own BLAS, and the idle threads of one slow the other down.
So every large product goes through scipy's, by `matmul`.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import blas, eigh, lapack

from gpcore.arrays import Array, blocks
from gpcore.errors import InputError
from gpcore.threads import threads_for

JITTERS = (0.0, *np.logspace(-15, -4, 12))  # as shares of the variance, in the order tried

# OpenBLAS's threaded dsyrk, which its dpotrf calls, crashes the process on large matrices: with
# AVX-512 and two threads, at 16,000 rows. Neither is given more rows than this.
_SAFE_ROWS = 8192
_MOST_MORPHED = 1500  # points


class NotPositiveDefinite(InputError):
    def __str__(self) -> str:
        return "The covariance matrix is not positive definite. Add noise, or rescale the inputs."


def matmul(a: Array, b: Array) -> Array:
    """a @ b for a matrix `a` and a matrix or vector `b`, without copying either."""
    if b.ndim == 1:
        return matmul(a, b[:, None])[:, 0]
    if a.size == 0 or b.size == 0:
        return a @ b
    flip_a, flip_b = a.flags.f_contiguous, b.flags.f_contiguous
    left, right = b if flip_b else b.T, a if flip_a else a.T
    with threads_for(2 * a.size * b.shape[1]):
        return blas.dgemm(1.0, left, right, trans_a=flip_b, trans_b=flip_a).T


def gram(a: Array, onto: Array | None = None) -> Array:
    """The lower triangle of a aᵀ, added in place to `onto`, which is in LAPACK's order."""
    onto = np.zeros((len(a), len(a)), order="F") if onto is None else onto
    if len(a) <= _SAFE_ROWS:
        return blas.dsyrk(1.0, a, 1.0, onto, lower=1, overwrite_c=1)
    for columns in blocks(len(a), 1, cells=_SAFE_ROWS // 8):
        onto[columns.start :, columns] += np.tril(matmul(a[columns.start :], a[columns].T))
    return onto


def _factor(matrix: Array) -> tuple[Array, int]:
    """As `dpotrf` on the lower triangle. A large matrix is factored a half at a time."""
    if len(matrix) <= _SAFE_ROWS:
        return lapack.dpotrf(matrix, lower=1, overwrite_a=1)
    top, bottom = slice(len(matrix) // 2), slice(len(matrix) // 2, None)
    matrix[top, top], info = _factor(matrix[top, top])
    if info == 0:
        matrix[bottom, top] = blas.dtrsm(
            1.0, matrix[top, top], matrix[bottom, top], side=1, lower=1, trans_a=1
        )
        matrix[top, bottom] = 0
        matrix[bottom, bottom] -= gram(matrix[bottom, top])
        matrix[bottom, bottom], info = _factor(matrix[bottom, bottom])
    return matrix, info


def cholesky(build: Callable[[], Array]) -> tuple[Array, float]:
    """The lower factor of the matrix from `build`, and the smallest jitter that allowed it.

    The lower triangle is factored in place, so `build` is called again after a failure.
    """
    for relative_jitter in JITTERS:
        matrix = build()
        diagonal = np.einsum("ii->i", matrix)
        # The median, since a row with huge noise says nothing about the others' rounding.
        jitter = relative_jitter and float(
            relative_jitter * (np.median(diagonal) or diagonal.max())
        )
        diagonal += jitter
        rounding = 1e-15 * diagonal
        with threads_for(len(matrix) ** 3):
            factor, info = _factor(matrix)
        # A pivot at the level of rounding error is a failure that happened to be positive.
        if info == 0 and (factor.diagonal() ** 2 > rounding).all():
            return factor, jitter
    raise NotPositiveDefinite


def gaussian_draws(covariance: Array, count: int, rng: np.random.Generator) -> Array:
    """Draws from N(0, covariance), shape (count, n).

    The symmetric square root is continuous in the covariance, so one seed gives draws that
    morph as a hyperparameter moves. At more points than a chart has, a pivoted Cholesky factor is
    far quicker; it overwrites `covariance`. More draws leave the first ones as they were.
    """
    size = len(covariance)
    normals = rng.standard_normal((count, size))
    if size <= _MOST_MORPHED:
        values, vectors = eigh(covariance, driver="evd", check_finite=False)
        return matmul(matmul(normals, vectors) * np.sqrt(values.clip(0)), vectors.T)
    with threads_for(size**3):
        factor, pivots, rank, _ = lapack.dpstrf(covariance.T, lower=1, overwrite_a=1)
    normals[:, rank:], factor[rank:, rank:] = 0, 0
    return blas.dtrmm(1.0, factor, normals.T, lower=1).T[:, np.argsort(pivots)]


def shifted_forms(matrix: Array, vector: Array, shifts: Array) -> tuple[Array, Array]:
    """vᵀ(A + sI)⁻¹v and log det(A + sI) for every shift s > 0, from A's lower triangle.

    Reducing [[0, vᵀ], [v, A]] to tridiagonal form turns v into the first unit vector. That
    costs a fraction of an eigendecomposition, and every shift then takes O(n).
    """
    n = len(vector)
    bordered = np.zeros((n + 1, n + 1), order="F")
    bordered[1:, 0], bordered[1:, 1:] = vector, matrix
    with threads_for(4 * n**3):
        _, diagonal, below, _, _ = lapack.dsytrd(bordered, 1, 32 * (n + 1), overwrite_a=1)
    # One long tridiagonal matrix holds every shift, each reversed so that v's pivot comes last.
    diagonals = np.append((diagonal[:0:-1] + shifts[:, None]).ravel(), 1.0)
    pivots, _, info = lapack.dpttrf(diagonals, np.tile(np.append(below[:0:-1], 0.0), len(shifts)))
    if info:
        raise np.linalg.LinAlgError("A shift is below the matrix's rounding error.")
    pivots = pivots[:-1].reshape(len(shifts), n)
    return below[0] ** 2 / pivots[:, -1], np.log(pivots).sum(axis=1)
