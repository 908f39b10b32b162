"""Feature maps φ for the weight-space model: each takes x of shape (n, d) and gives (n, N).

With independent standard normal weights, the last three imply a covariance φ(x) · φ(z) that
approaches the RBF kernel of the same length scale as their number grows.
"""

from collections.abc import Callable
from itertools import combinations_with_replacement, count, islice

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, ndtri, xlogy

from gpcore.arrays import Array, as_inputs, require_matrix
from gpcore.kernels import RBF

type Features = Callable[[Array], Array]


def line(x: Array) -> Array:
    """(1, x): the weights are an intercept and slopes."""
    return np.column_stack([np.ones(len(x)), x])


def polynomial(number: int, length_scale: float = 1.0) -> Features:
    """uᵏ exp(−u²/2) / √k! with u = x/ℓ, lowest degrees first: the kernel's Taylor series."""

    def features(x: Array) -> Array:
        u, inputs = x[:, None] / length_scale, x.shape[1]
        require_matrix(max(len(x), 1), number, copies=4 * inputs)
        terms = (
            t for degree in count() for t in combinations_with_replacement(range(inputs), degree)
        )
        powers = np.array([[t.count(i) for i in range(inputs)] for t in islice(terms, number)])
        # In logs, since uᵏ and k! can overflow although no feature is above 1.
        logs = xlogy(powers, np.abs(u)) - gammaln(powers + 1) / 2 - u * u / 2
        return (np.sign(u) ** powers * np.exp(logs)).prod(axis=2)

    return features


def bumps(centres: ArrayLike, spacing: float, length_scale: float = 1.0) -> Features:
    """exp(−|x − c|² / ℓ²) for centres c on a grid with the given spacing."""
    centres = as_inputs(centres, "centres")
    height = (spacing / (length_scale * np.sqrt(np.pi / 2))) ** (centres.shape[1] / 2)
    bump = RBF(length_scale / np.sqrt(2), height)
    return lambda x: bump(x, centres)


def fourier(number: int, length_scale: float = 1.0, seed: int = 0) -> Features:
    """Cosines and sines of ω · x, with ω drawn from the kernel's spectrum."""

    def features(x: Array) -> Array:
        require_matrix(max(len(x), 1), number, copies=3)
        uniform = np.random.default_rng(seed).random(((number + 1) // 2, x.shape[1]))
        frequencies = ndtri(uniform).repeat(2, axis=0)[:number] / length_scale
        phases = np.pi / 2 * (np.arange(number) % 2)
        return np.sqrt(2 / number) * np.cos(x @ frequencies.T - phases)

    return features
