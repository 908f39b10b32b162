"""Rules for ∫ g(f) N(f; mean, sd²) df in many rows at once."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from gpcore.arrays import Array, blocks

# Up to these ruggednesses, Gauss–Hermite rules of so many nodes are enough.
_HERMITE = {0.03: hermegauss(3), 0.35: hermegauss(9)}
GENTLE = max(_HERMITE)
_STEPS = np.linspace(0, 1, 33)[:, None]
_REACH = 6.0  # sds


def rules(
    sd: Array, centre: Array, width: Array, ruggedness: Array
) -> Iterator[tuple[Any, Array, Array]]:
    """Groups of rows, each with its nodes f − mean and their log weights, of shape (nodes, rows).

    The integrand has its bulk, or its sharpest turn, within about `width` of mean + `centre`.
    `ruggedness` is how far it is from a Gaussian there: the change in log g's slope, roughly.
    """
    kinds = np.searchsorted(list(_HERMITE), ruggedness)
    for kind, hermite in enumerate([*_HERMITE.values(), None]):
        chosen = np.flatnonzero(kinds == kind)
        for block in blocks(len(chosen), len(hermite[0] if hermite else _STEPS), cells=2**15):
            rows = block if len(chosen) == len(sd) else chosen[block]
            if hermite:
                nodes, weights = (each[:, None] for each in hermite)
                offsets = centre[rows] + width[rows] * nodes
                log_steps = np.log(weights) + nodes**2 / 2 + np.log(width[rows])
            else:
                offsets, log_steps = _stretched(sd[rows], centre[rows], width[rows])
            log_normal = -0.5 * (offsets / sd[rows]) ** 2 - np.log(np.sqrt(2 * np.pi) * sd[rows])
            yield rows, offsets, log_steps + log_normal


def _stretched(sd: Array, centre: Array, width: Array) -> tuple[Array, Array]:
    """The trapezoid rule, in steps that are fine at the centre and widen out to the tails."""
    scale = 2 * np.minimum(width, 1.0)
    low = np.arcsinh((-_REACH * sd - centre.clip(0, _REACH * sd)) / scale)
    high = np.arcsinh((_REACH * sd - centre.clip(-_REACH * sd, 0)) / scale)
    growth = np.exp(low + _STEPS * (high - low))
    steps = (growth + 1 / growth) * (scale * _STEPS[1] * (high - low) / 2)
    return centre + (growth - 1 / growth) * (scale / 2), np.log(steps)
