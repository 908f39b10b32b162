"""The compiled loops of the Kalman filter and its adjoint. Importing this module loads numba.

Each loop takes a batch of rows, and carries `state` on to the next batch. `state` holds a
symmetric matrix, and below it the rows named here. Features have shape (states, rows).
A row's change to the matrix waits for the next row's product with it, so one pass does both.
The loops share one file because numba's cache does not notice a change in another.
"""

from typing import Any

import numpy as np
from numba import njit

from gpcore.arrays import Array
from gpcore.solvers.compiling import compiled

# Rows after the matrix: a vector, the two factors of the waiting change, and work space.
_VECTOR, _LEFT, _RIGHT, _PROBE, _SPARE, EXTRA_ROWS = range(6)

# x from the origin, starting at the row before the batch; and for the transitions, their `rates`,
# `tables` padded to 3 × 3, `groups` padded with repeats of a state, and `edges` between those.
type Moves = tuple[Array, Array, Array, Any, Any]

_OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
_loop = compiled(**_OPTIONS)
_step = njit(forceinline=True, **_OPTIONS)


@_step
def _jump(moves: Moves, j: int, i: int) -> int:
    """The cells of transition j that are crossed on reaching row i."""
    x, rates, tables = moves[0], moves[1], moves[2]
    cells = np.rint(rates[j] * x[i + 1]) - np.rint(rates[j] * x[i])
    return int(cells) if cells < tables.shape[1] else tables.shape[1] - 1


@_step
def _mix(matrix: Array, moves: Moves, j: int, jump: int) -> None:
    """Multiply `matrix` from the left by transition j."""
    tables, groups, edges = moves[2], moves[3], moves[4]
    aa, ab, ac = tables[j, jump, 0, 0], tables[j, jump, 0, 1], tables[j, jump, 0, 2]
    ba, bb, bc = tables[j, jump, 1, 0], tables[j, jump, 1, 1], tables[j, jump, 1, 2]
    ca, cb, cc = tables[j, jump, 2, 0], tables[j, jump, 2, 1], tables[j, jump, 2, 2]
    for k in range(edges[j], edges[j + 1]):
        a, b, c = groups[k, 0], groups[k, 1], groups[k, 2]
        for column in range(matrix.shape[1]):
            p, q, r = matrix[a, column], matrix[b, column], matrix[c, column]
            matrix[a, column] = aa * p + ab * q + ac * r
            matrix[b, column] = ba * p + bb * q + bc * r
            matrix[c, column] = ca * p + cb * q + cc * r


@_step
def _move(state: Array, moves: Moves, i: int, symmetric: bool) -> None:
    """Apply row i's transitions to each row of `state`, and if `symmetric` to each column."""
    for j in range(len(moves[1])):
        jump = _jump(moves, j, i)
        if jump > 0:
            _mix(state[: state.shape[1] + _PROBE].T, moves, j, jump)
            if symmetric:
                _mix(state, moves, j, jump)


@_step
def _subtract(state: Array, scale: float, probes: Array, i: int, start: Array, out: Array) -> float:
    """out = start − matrix × probe in column i, after adding scale × left leftᵀ to the matrix.

    Returns probe · out.
    """
    size, along = state.shape[1], 0.0
    for a in range(size):
        state[size + _PROBE, a] = probes[a, i]
    for a in range(size):
        left, total = scale * state[size + _LEFT, a], start[a, i]
        for b in range(size):
            state[a, b] = value = state[a, b] + left * state[size + _LEFT, b]
            total -= value * state[size + _PROBE, b]
        out[a, i] = total
        along += probes[a, i] * total
    return along


@_loop
def forward(
    state: Array, moves: Moves, h: Array, g: Array, y: Array, noise: Array, u: Array, out: Array
) -> None:
    """The filter. Its matrix is the covariance of the states that earlier rows explain.

    `u` receives each row's covariance with the states, and `out` the variance of f there
    and the residual and precision of y, all given the earlier rows.
    """
    size = state.shape[1]
    precision = state[size + _SPARE, 0]
    for i in range(len(y)):
        _move(state, moves, i, True)
        variance, residual = _subtract(state, precision, h, i, g, u), y[i]
        for a in range(size):
            residual -= h[a, i] * state[size + _VECTOR, a]
        precision = 1 / (variance + noise[i])
        out[0, i], out[1, i], out[2, i] = variance, residual, precision
        for a in range(size):
            state[size + _LEFT, a] = u[a, i]
            state[size + _VECTOR, a] += precision * residual * u[a, i]
    state[size + _SPARE, 0] = precision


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
    corner: Array,
) -> None:
    """The adjoint, with vector r and matrix N (de Jong, 1989; Durbin and Koopman, section 4.4).

    For each row it gives r and w = Nu; in `out`, what later rows add to the mean of f and take
    from its variance; and in `corner`, the last rows and columns of N.
    """
    size, first = state.shape[1], state.shape[1] - len(corner)
    for i in range(len(residual) - 1, -1, -1):
        shift = drop = 0.0
        for a in range(size):
            state[size + _PROBE, a] = u[a, i]
        for a in range(size):
            left, right, total = state[size + _LEFT, a], state[size + _RIGHT, a], 0.0
            for b in range(size):
                change = left * state[size + _RIGHT, b] + right * state[size + _LEFT, b]
                state[a, b] = value = state[a, b] + change
                total += value * state[size + _PROBE, b]
            r[a, i], w[a, i] = state[size + _VECTOR, a], total
            shift += u[a, i] * r[a, i]
            drop += u[a, i] * w[a, i]
        out[0, i], out[1, i] = shift, drop
        for a in range(len(corner)):
            for b in range(len(corner)):
                corner[a, b, i] = state[first + a, first + b]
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
        _subtract(state, 1.0, by_g, i, by_h, by_h)
        root = np.sqrt(precision[i])
        for a in range(size):
            by_h[a, i] += alpha[i] * state[size + _VECTOR, a]
            state[size + _LEFT, a] = root * u[a, i]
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
            state[size + _PROBE, a], state[size + _SPARE, a] = h[a, i], precision[i] * u[a, i]
        for a in range(size):
            total = 0.0
            for b in range(size):
                total += state[a, b] * state[size + _PROBE, b]
            for b in range(size):
                state[a, b] -= total * state[size + _SPARE, b]


@_loop
def scan(
    state: Array, moves: Moves, h: Array, g: Array, y: Array, noise: Any, totals: Array
) -> None:
    """`forward` with a last axis over τ², along which the processor works in parallel.

    `state` is the matrix above the vector. A row's noise is floor + share × τ², and `noise` holds
    those three. `totals` gathers the data fit and the complexity, and the highest precision.
    """
    size, lanes = state.shape[1], state.shape[2]
    u, work = np.empty((size, lanes)), np.empty((4, lanes))
    variance, precision, residual, product = work[0], work[1], work[2], work[3]
    floor, share, noise_variances = noise
    for i in range(len(y)):
        for j in range(len(moves[1])):
            jump = _jump(moves, j, i)
            if jump > 0:
                _mix(state.reshape(size + 1, size * lanes), moves, j, jump)
                for a in range(size + 1):
                    _mix(state[a], moves, j, jump)
        for k in range(lanes):
            variance[k], residual[k] = floor[i] + share[i] * noise_variances[k], y[i]
        for a in range(size):
            for k in range(lanes):
                u[a, k] = g[a, i]
            for b in range(size):
                probe = h[b, i]
                for k in range(lanes):
                    u[a, k] -= probe * state[a, b, k]
            probe = h[a, i]
            for k in range(lanes):
                variance[k] += probe * u[a, k]
                residual[k] -= probe * state[size, a, k]
        for k in range(lanes):
            precision[k] = 1 / max(variance[k], 0.0)
            product[k] = precision[k] * (product[k] if i % 8 else 1.0)
        for k in range(lanes):
            totals[0, k] -= 0.5 * precision[k] * residual[k] * residual[k]
            totals[2, k] = max(totals[2, k], precision[k])
        if i % 8 == 7 or i == len(y) - 1:  # A logarithm costs more than all the rest of a row.
            for k in range(lanes):
                totals[1, k] += 0.5 * np.log(product[k])
        for a in range(size):
            for b in range(size):
                for k in range(lanes):
                    state[a, b, k] += precision[k] * u[a, k] * u[b, k]
            for k in range(lanes):
                state[size, a, k] += precision[k] * residual[k] * u[a, k]
