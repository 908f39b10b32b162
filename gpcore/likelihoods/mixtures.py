"""Distribution functions and quantiles of mixtures, for many rows at once."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from gpcore.arrays import Array

_MOST_STEPS = 100
_TOLERANCE = 1e-10  # in Gaussian scores


def mixture_cdf(weights: Array, means: Array, sds: Array, values: Any) -> Array:
    """Of a mixture of k Gaussians at each of n rows. `means` and `sds` have shape (k, n)."""
    scores = (values - means).clip(-1e100, 1e100) / np.maximum(sds, 1e-100)
    return np.einsum("k,kn->n", weights, ndtr(scores))


def mixture_quantile(weights: Array, means: Array, sds: Array, probability: float) -> Array:
    """The inverse of `mixture_cdf`. It lies between the quantiles of the members."""
    own = means + ndtri(probability) * sds
    if len(own) == 1:
        return own[0]
    return quantile_between(
        lambda values: mixture_cdf(weights, means, sds, values), probability, own.min(0), own.max(0)
    )


def gaussian_scores(chances: Array) -> Array:
    return ndtri(chances.clip(1e-12, 1 - 1e-12))


def quantile_between(
    cdf: Callable[[Array], Array], probability: float, a: Array, b: Array
) -> Array:
    """By false position (the Illinois method) on Gaussian scores, which are nearly straight.

    SciPy's root finders cost more than the work itself on the few hundred points of a chart.
    """

    def excess(values: Array) -> Array:
        return gaussian_scores(cdf(values)) - ndtri(probability)

    at_a, at_b = excess(a), excess(b)
    for _ in range(_MOST_STEPS):
        is_open = (np.abs(at_b) > _TOLERANCE) & (at_a * at_b <= 0)
        if not is_open.any():
            break
        new = b + (a - b) * np.divide(at_b, at_b - at_a, out=np.zeros(len(b)), where=is_open)
        at_new = excess(new)
        has_crossed = at_new * at_b < 0
        a, at_a = np.where(has_crossed, b, a), np.where(has_crossed, at_b, at_a / 2)
        b, at_b = new, at_new
    # Rounding may leave the root just outside, and then the nearer end stands for it.
    return np.where((at_a * at_b > 0) & (at_b > 0), np.minimum(a, b), b)
