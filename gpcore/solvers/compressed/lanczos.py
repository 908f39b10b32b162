"""The compiled loop of compression. Importing this module loads numba."""

from math import sqrt

from gpcore.arrays import Array, Indices
from gpcore.solvers.compiling import compiled

_compiled = compiled(fastmath=True, error_model="numpy")


@_compiled
def _inner(a: Array, b: Array, weight: Array) -> float:
    total = 0.0
    for i in range(len(weight)):
        total += weight[i] * a[i] * b[i]
    return total


@_compiled
def _remove(vector: Array, unit: Array, weight: Array) -> float:
    """Take from `vector` its component along `unit`, and return that component."""
    component = _inner(vector, unit, weight)
    for i in range(len(weight)):
        vector[i] -= component * unit[i]
    return component


@_compiled
def lanczos(
    x: Array, y: Array, weight: Array, edges: Indices, basis: Array, jacobi: Array, fit: Array
) -> None:
    """Fit y by the orthonormal polynomials of each run of rows, and leave the residual in y.

    `jacobi[run]` receives the matrix of their recurrence, and `fit[run]` the coefficients of y.
    Both start as zeros. `basis` is work space for one run.
    """
    for run in range(len(edges) - 1):
        rows = slice(edges[run], edges[run + 1])
        t, residual, w = x[rows], y[rows], weight[rows]
        for i in range(len(w)):
            basis[0, i] = 1.0
        norm = sqrt(_inner(basis[0], basis[0], w))
        for k in range(fit.shape[1]):
            unit, following = basis[k], basis[k + 1]
            for i in range(len(w)):
                unit[i] /= norm
                following[i] = t[i] * unit[i]
            fit[run, k] = _remove(residual, unit, w)
            jacobi[run, k, k] = _remove(following, unit, w)
            _remove(following, basis[max(k - 1, 0)], w)
            # Again and against all, since clusters defeat the three-term recurrence.
            for earlier in range(k + 1):
                _remove(following, basis[earlier], w)
            norm = sqrt(_inner(following, following, w))
            if norm < 1e-11 or k + 1 == fit.shape[1]:  # A tiny norm: no distinct x is left.
                break
            jacobi[run, k + 1, k] = norm
