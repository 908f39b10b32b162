"""Gaussians in two dimensions: conditioning at its smallest."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gpcore.arrays import Array


@dataclass(frozen=True)
class OneFromAnother:
    """A value f and a reading y, with Var f = 1, Var y = 1 + τ² and Cov(f, y) = c."""

    c: float
    tau: float

    @property
    def covariance(self) -> Array:
        """Of (y, f)."""
        return np.array([[1 + self.tau**2, self.c], [self.c, 1.0]])

    @property
    def slope(self) -> float:
        """E[f | y] = slope × y."""
        return self.c / (1 + self.tau**2)

    @property
    def variance(self) -> float:
        """Var[f | y], whatever y is."""
        return 1 - self.c * self.slope


def density(values: Array, mean: float, variance: float) -> Array:
    return np.exp(-0.5 * (values - mean) ** 2 / variance) / np.sqrt(2 * np.pi * variance)


def ellipse(mean: ArrayLike, covariance: Array, sds: float) -> Array:
    """The contour `sds` standard deviations from the mean, shape (2, points)."""
    angles = np.linspace(0, 2 * np.pi, 73)
    circle = sds * np.array([np.cos(angles), np.sin(angles)])
    # The symmetric root exists even if the ellipse is flat, and turns smoothly with it.
    values, vectors = np.linalg.eigh(covariance)
    return np.asarray(mean)[:, None] + (vectors * np.sqrt(values.clip(0))) @ vectors.T @ circle


def covariance_of(first_sd: float, second_sd: float, correlation: float) -> Array:
    sds = np.array([first_sd, second_sd])
    return np.outer(sds, sds) * [[1, correlation], [correlation, 1]]
