"""The compiled loops of the Kalman filter and its adjoint. Importing this module loads numba.

Each loop takes a batch of rows, and carries `state` on to the next batch. `state` holds a
symmetric matrix, and below it the rows named here. Features have shape (states, rows).
"""

from typing import Any

import numpy as np
from numba import njit

from gpcore.arrays import Array

# Rows after the matrix: a vector, two whose symmetric product is yet to be added to the matrix,
# and work space.
_VECTOR, _LEFT, _RIGHT, _PROBE, _PRODUCT, EXTRA_ROWS = range(6)

# x from the origin, starting at the row before the batch; and for the transitions, their `rates`,
# `tables` padded to 3 × 3, `groups` padded with repeats of a state, and `edges` between those.
Moves = tuple[Array, Array, Array, Any, Any]

_OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
_loop = njit(cache=True, nogil=True, **_OPTIONS)
_step = njit(forceinline=True, **_OPTIONS)


@_step
def _move(state: Array, moves: Moves, i: int, symmetric: bool) -> None:
    """Apply row i's transitions to each row of `state`, and if `symmetric` to each column."""
    x, rates, tables, groups, edges = moves
    size = state.shape[1]
    for j in range(len(rates)):
        cells = np.rint(rates[j] * x[i + 1]) - np.rint(rates[j] * x[i])
        if cells == 0:
            continue
        jump = int(min(cells, tables.shape[1] - 1))
        aa, ab, ac = tables[j, jump, 0, 0], tables[j, jump, 0, 1], tables[j, jump, 0, 2]
        ba, bb, bc = tables[j, jump, 1, 0], tables[j, jump, 1, 1], tables[j, jump, 1, 2]
        ca, cb, cc = tables[j, jump, 2, 0], tables[j, jump, 2, 1], tables[j, jump, 2, 2]
        for row in range(size + _PROBE):
            for k in range(edges[j], edges[j + 1]):
                a, b, c = groups[k, 0], groups[k, 1], groups[k, 2]
                p, q, r = state[row, a], state[row, b], state[row, c]
                state[row, a] = aa * p + ab * q + ac * r
                state[row, b] = ba * p + bb * q + bc * r
                state[row, c] = ca * p + cb * q + cc * r
        for k in range(edges[j], edges[j + symmetric]):
            a, b, c = groups[k, 0], groups[k, 1], groups[k, 2]
            for column in range(size):
                p, q, r = state[a, column], state[b, column], state[c, column]
                state[a, column] = aa * p + ab * q + ac * r
                state[b, column] = ba * p + bb * q + bc * r
                state[c, column] = ca * p + cb * q + cc * r


@_step
def _sweep(state: Array, probes: Array, i: int) -> None:
    """Bring the matrix up to date and multiply it by `probes[:, i]`, in one pass over it."""
    size = state.shape[1]
    for a in range(size):
        state[size + _PROBE, a] = probes[a, i]
    for a in range(size):
        left, right, total = state[size + _LEFT, a], state[size + _RIGHT, a], 0.0
        for b in range(size):
            value = state[a, b] + left * state[size + _RIGHT, b] + right * state[size + _LEFT, b]
            state[a, b] = value
            total += value * state[size + _PROBE, b]
        state[size + _PRODUCT, a] = total


@_loop
def forward(
    state: Array, moves: Moves, h: Array, g: Array, y: Array, noise: Array, u: Array, out: Array
) -> None:
    """The filter. Its matrix is the covariance of the states that earlier rows explain.

    `u` receives each row's covariance with the states, and `out` the variance of f there
    and the residual and precision of y, all given the earlier rows.
    """
    size = state.shape[1]
    for i in range(len(y)):
        _move(state, moves, i, True)
        _sweep(state, h, i)
        mean = variance = 0.0
        for a in range(size):
            u[a, i] = state[size + _LEFT, a] = g[a, i] - state[size + _PRODUCT, a]
            mean += h[a, i] * state[size + _VECTOR, a]
            variance += h[a, i] * u[a, i]
        precision = 1 / (variance + noise[i])
        out[0, i], out[1, i], out[2, i] = variance, y[i] - mean, precision
        for a in range(size):
            state[size + _RIGHT, a] = 0.5 * precision * u[a, i]
            state[size + _VECTOR, a] += precision * (y[i] - mean) * u[a, i]


@_loop
def backward(
    state: Array,
    moves: Moves,
    h: Array,
    u: Array,
    residual: Array,
    precision: Array,
    r: Array,
    w: Array,
    out: Array,
) -> None:
    """The adjoint, with vector r and matrix N (de Jong, 1989; Durbin and Koopman, section 4.4).

    For each row it gives r and w = Nu; and in `out`, what later rows add to the mean of f and
    take from its variance.
    """
    size = state.shape[1]
    for i in range(len(residual) - 1, -1, -1):
        _sweep(state, u, i)
        shift = drop = 0.0
        for a in range(size):
            r[a, i], w[a, i] = state[size + _VECTOR, a], state[size + _PRODUCT, a]
            shift += u[a, i] * r[a, i]
            drop += u[a, i] * w[a, i]
        out[0, i], out[1, i] = shift, drop
        p = precision[i]
        for a in range(size):
            state[size + _LEFT, a] = h[a, i]
            state[size + _RIGHT, a] = p * (0.5 * (1 + p * drop) * h[a, i] - w[a, i])
            state[size + _VECTOR, a] += p * (residual[i] - shift) * h[a, i]
        _move(state, moves, i, True)


@_loop
def replay(
    state: Array,
    moves: Moves,
    u: Array,
    residual: Array,
    precision: Array,
    alpha: Array,
    by_g: Array,
    by_h: Array,
) -> None:
    """Add to `by_h` its part that needs the filter's state, which is rebuilt and never stored."""
    size = state.shape[1]
    for i in range(len(residual)):
        _move(state, moves, i, True)
        _sweep(state, by_g, i)
        for a in range(size):
            by_h[a, i] += alpha[i] * state[size + _VECTOR, a] - state[size + _PRODUCT, a]
            state[size + _LEFT, a] = u[a, i]
            state[size + _RIGHT, a] = 0.5 * precision[i] * u[a, i]
            state[size + _VECTOR, a] += precision[i] * residual[i] * u[a, i]


@_loop
def carry(
    state: Array, moves: Moves, h: Array, u: Array, precision: Array, start: int, stop: int
) -> None:
    """Take the matrix's rows, each a covariance with the states, through those rows of data."""
    size = state.shape[1]
    for i in range(start, stop):
        _move(state, moves, i, False)
        for a in range(size):
            state[size + _PROBE, a], state[size + _PRODUCT, a] = h[a, i], precision[i] * u[a, i]
        for a in range(size):
            total = 0.0
            for b in range(size):
                total += state[a, b] * state[size + _PROBE, b]
            for b in range(size):
                state[a, b] -= total * state[size + _PRODUCT, b]
