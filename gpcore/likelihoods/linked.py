"""The base of likelihoods whose average is a nonlinear function of f. Subclass it to add one.

A subclass gives the density, distribution and variance of y for a known f. The integrals over f
follow by quadrature.
"""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from gpcore.arrays import Array, blocks
from gpcore.likelihoods.base import Likelihood, Tilted
from gpcore.likelihoods.quadrature import GENTLE, rules
from gpcore.likelihoods.readings import Readings

_LEAST_VARIANCE = 1e-12
_PROBES = np.array([[-1e-3], [0.0], [1e-3]])  # for differences in f


@dataclass(frozen=True)
class Linked(Likelihood):
    """In the methods of a subclass, f has shape (nodes, n) and y is within `bounds`."""

    @abstractmethod
    def log_density(self, readings: Readings, f: Array) -> Array:
        """log p(y | f): a probability where y is discrete."""

    @abstractmethod
    def cdf(self, readings: Readings, f: Array) -> Array:
        """P(Y ≤ y | f). Where y is discrete, it rises smoothly from one value to the next."""

    def working(self, readings: Readings) -> tuple[Array, Array]:
        """One step of Fisher scoring, from each reading shrunk towards the average of all."""
        rates = readings.y / readings.size
        overall = self.link.average(
            np.array(self.link.level(np.mean(readings.y) / np.mean(readings.size)))
        )
        scatter = np.mean((readings.y - readings.size * overall) ** 2)
        noise = np.mean(self.variance(readings, np.full(1, overall)))
        trust = np.clip(1 - noise / (scatter + 1e-300), 0, 1 - 1e-6)
        guess = overall + trust * (rates - overall)
        f = self.link.latent(guess)
        step = (rates - guess) / self.link.slope(f)
        return f + step.clip(-4, 4), self.information(readings, f)

    def _bounded_cdf(self, readings: Readings, y: Array, f: Array) -> Array:
        low, high = self.bounds(readings)
        is_below = y <= low - 1 if self.is_discrete else y < low
        is_inside = ~is_below & (y < high)
        inside = self.cdf(readings.at(np.where(is_inside, y, low)), f)
        return np.where(is_inside, inside, y >= high)

    def _log_likelihood(self, readings: Readings, f: Array) -> Array:
        """`log_density`, or for a limit the log of its chance."""
        if not readings.is_censored:
            return self.log_density(readings, f)
        at = np.flatnonzero(np.broadcast_to(readings.side, len(readings)))
        logs, limits = self.log_density(readings, f), readings.take(at)
        low, high = (self._bounded_cdf(limits, end, f[:, at]) for end in self.cell(limits))
        logs[:, at] = np.log(np.maximum(high - low, 1e-300))
        return logs

    def _mode(
        self, readings: Readings, mean: Array, variance: Array, start: Array
    ) -> tuple[Array, Array]:
        """The mode of p(y | f) N(f; mean, variance) less the mean, and the sd there, by Newton."""
        centre, width = start - mean, np.empty(len(mean))
        rows: slice | np.ndarray = slice(None)
        for step_number in range(60):
            own, precision = centre[rows], 1 / variance[rows]
            before, here, after = self._log_likelihood(
                readings.take(rows), mean[rows] + own + _PROBES
            )
            curvature = np.maximum((2 * here - before - after) / _PROBES[2] ** 2, 0) + precision
            step = ((after - before) / (2 * _PROBES[2]) - own * precision) / curvature
            # A full step overshoots on the straight flanks of a logistic or an exponential.
            longest = 2 * 0.95**step_number
            centre[rows], width[rows] = own + step.clip(-longest, longest), curvature**-0.5
            rows = np.arange(len(mean))[rows][np.abs(step) > 0.1]
            if not len(rows):
                break
        return centre, width

    def tilted(
        self, readings: Readings, mean: Array, variance: Array, near: Array | None = None
    ) -> Tilted:
        variance, found = np.maximum(variance, _LEAST_VARIANCE), np.empty((3, len(mean)))
        for rows in blocks(len(mean), 8):
            found[:, rows] = self._tilted(
                readings.take(rows),
                mean[rows],
                variance[rows],
                None if near is None else near[rows],
            )
        return Tilted(*found)

    def _tilted(
        self, readings: Readings, mean: Array, variance: Array, near: Array | None
    ) -> Array:
        sd, found = np.sqrt(variance), np.empty((3, len(mean)))
        if near is not None and self._is_weak(readings, mean, variance, near):
            centre, width = near - mean, sd
        else:
            centre, width = self._mode(readings, mean, variance, mean if near is None else near)
        ruggedness = width
        if readings.is_censored:
            ruggedness = np.where(readings.side, self._ruggedness(readings, mean, sd), width)
        for rows, offsets, logs in rules(sd, centre, width, ruggedness):
            logs += self._log_likelihood(readings.take(rows), mean[rows] + offsets)
            top = logs.max(axis=0)
            shares = np.exp(logs - top)
            mass = shares.sum(axis=0)
            shift = (shares * offsets).sum(axis=0) / mass
            spread = (shares * (offsets - shift) ** 2).sum(axis=0) / mass
            own = variance[rows]
            found[:, rows] = top + np.log(mass), shift / own, (own - spread) / own**2
        return found

    def _is_weak(self, readings: Readings, mean: Array, variance: Array, near: Array) -> bool:
        """Whether no reading changes the belief about f much, as among very many rows."""
        if variance.max() > 1e-3 or ((near - mean) ** 2 > variance).any():
            return False
        return bool((variance * self.information(readings, near)).max() < 2e-3)

    def _ruggedness(self, readings: Readings, mean: Array, sd: Array) -> Array:
        """How sharply P(Y ≤ y | f) turns in f, for `rules`. Precise readings make it a step."""
        return sd * np.maximum(0.4 * np.sqrt(self.information(readings, mean)), 1)

    def marginal_cdf(self, readings: Readings, mean: Array, variance: Array) -> Array:
        sd = np.sqrt(np.maximum(variance, _LEAST_VARIANCE))
        ruggedness, centre, width = self._ruggedness(readings, mean, sd), 0 * mean, sd.copy()
        if len(at := np.flatnonzero(ruggedness > GENTLE)):
            some = readings.take(at)
            low, high = self.bounds(some)
            some = some.at(some.y.clip(low + 1e-9, np.minimum(high, 1e100) - 1e-9))
            centre[at], width[at] = self._mode(some, mean[at], sd[at] ** 2, mean[at])
        found = np.empty(len(mean))
        for rows, offsets, logs in rules(sd, centre.clip(-4 * sd, 4 * sd), width, ruggedness):
            some, weights = readings.take(rows), np.exp(logs)
            chances = self._bounded_cdf(some, some.y, mean[rows] + offsets)
            found[rows] = (weights * chances).sum(axis=0) / weights.sum(axis=0)
        return found


def softplus(f: Array) -> Array:
    """log(1 + exp f), several times as quick as `np.logaddexp`."""
    return np.maximum(f, 0) + np.log1p(np.exp(-np.abs(f)))
