"""The base of likelihoods in which y = f + noise, and the noise is a mixture of Gaussians.

Everything about them has a closed form, with error bars and limits too.
"""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import log_ndtr, ndtr, ndtri

from gpcore.arrays import Array, blocks
from gpcore.kernels.parameters import Role, parameter
from gpcore.likelihoods.base import Likelihood, Tilted
from gpcore.likelihoods.links import Link
from gpcore.likelihoods.readings import BELOW, Readings

NOISE = "noise_variance"
_LOG_ROOT_TAU = 0.5 * np.log(2 * np.pi)


@dataclass(frozen=True)
class ScaleMixture(Likelihood):
    noise_variance: float = parameter(0.1, Role.NOISE, "Noise variance τ²")

    link = Link()

    @abstractmethod
    def mixture(self, least: Array, most: Array) -> tuple[Any, Any]:
        """Log weights, and factors on τ², of shape (components, n) or broadcast to it.

        It need only be accurate for noise whose square, in units of τ², lies in each row
        between `least` and `most`.
        """

    @property
    def ordinary_variance(self) -> float:
        """Of the noise in a reading that is no outlier."""
        return self.noise_variance

    def variance(self, readings: Readings, average: Array) -> Array:
        noise = self.ordinary_variance * readings.noise_scale + readings.error**2
        return np.broadcast_to(noise, average.shape)

    def working(self, readings: Readings) -> tuple[Array, Array]:
        y = winsorised(readings.y) if self.is_robust else readings.y
        return y, 1 / np.maximum(self.variance(readings, y), 1e-12)

    def is_outlier(self, readings: Readings, mean: Array, variance: Array) -> np.ndarray:
        """Which readings lie too far from f ~ N(mean, variance) to have ordinary noise."""
        error = readings.y - mean
        reach = max(3.5, -ndtri(0.025 / len(readings)))
        is_far = error**2 > reach**2 * (variance + self.variance(readings, mean))
        return is_far & (error * readings.side >= 0)

    def _components(self, readings: Readings, error: Array, variance: Array) -> tuple[Any, Array]:
        """Log weights, and the variance of y less the mean of f under each."""
        known = variance + readings.error**2
        noise = np.maximum(self.noise_variance * readings.noise_scale, 1e-100)
        most = np.minimum(error**2, 1e100) / noise
        # The doubt about f may explain an error, and a limit may lie far from its reading.
        is_noise = (error**2 > 100 * known) & (readings.side == 0)
        log_weights, factors = self.mixture(most * is_noise, most)
        return log_weights, known + factors * noise

    def tilted(
        self, readings: Readings, mean: Array, variance: Array, near: Array | None = None
    ) -> Tilted:
        found = np.empty((3, len(readings)))
        for rows in blocks(len(readings), 8):
            found[:, rows] = self._tilted(readings.take(rows), mean[rows], variance[rows])
        return Tilted(*found)

    def _tilted(self, readings: Readings, mean: Array, variance: Array) -> Tilted:
        error = (readings.y - mean).clip(-1e50, 1e50)
        log_weights, total = self._components(readings, error, variance)
        slopes, curvatures = error / total, 1 / total
        logs = -0.5 * (error * slopes + np.log(total)) - _LOG_ROOT_TAU
        if readings.is_censored:  # Rasmussen and Williams, equation 3.58
            at = np.flatnonzero(np.broadcast_to(readings.side, len(readings)))
            scale = readings.take(at).side * np.sqrt(curvatures[:, at])
            z = (-error[at] * scale).clip(-1e4, 1e4)
            logs[:, at] = log_ndtr(z)
            hazard = np.exp(-0.5 * z * z - _LOG_ROOT_TAU - logs[:, at])
            slopes[:, at] = hazard * scale
            curvatures[:, at] *= (hazard * (z + hazard)).clip(0, 1)
        logs += log_weights
        top = logs.max(axis=0)
        shares = np.exp(logs - top)
        mass = shares.sum(axis=0)
        shares /= mass
        slope = (shares * slopes).sum(axis=0)
        curvature = (shares * (curvatures - (slopes - slope) ** 2)).sum(axis=0)
        return Tilted(top + np.log(mass), slope, curvature)

    def marginal_cdf(self, readings: Readings, mean: Array, variance: Array) -> Array:
        found, limits = np.empty(len(readings)), replace(readings, side=BELOW)
        for rows in blocks(len(readings), 8):
            error = (readings.y[rows] - mean[rows]).clip(-1e50, 1e50)
            log_weights, total = self._components(limits.take(rows), error, variance[rows])
            tail = (np.exp(log_weights) * ndtr(-np.abs(error) / np.sqrt(total))).sum(axis=0)
            found[rows] = np.where(error > 0, 1 - tail, tail)
        return found


def winsorised(values: Array) -> Array:
    """`values`, with those far outside the middle 70% drawn in."""
    low, high = np.quantile(values, [0.15, 0.85])
    return values.clip(2 * low - high, 2 * high - low) if high > low else values
