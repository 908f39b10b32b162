"""Leave-one-out residuals, and the patterns in them that chance would seldom make.

A pattern must be unlikely by chance, and also large enough to matter: with very many rows,
every model is detectably wrong.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.spatial import KDTree
from scipy.special import betainc, chdtr, fdtrc, ndtri, stdtrit

from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Array, Indices, own_rng
from gpcore.model.inference import is_conjugate
from gpcore.model.periodogram import Peak, strongest_peaks

CHANCE = 0.001  # of a false alarm from one kind of test
FEWEST_ROWS = 10  # in which a pattern can be seen
_MOST_ROWS = 50_000  # that a test of spread looks at
_MOST_NEIGHBOURS = 4000


def quantile_residuals(ranks: Array) -> Array:
    """Standard normal where the ranks are uniform (Dunn and Smyth, 1996)."""
    return ndtri(ranks.clip(1e-15, 1 - 1e-15))


def coverage(ranks: Array, level: float) -> float:
    """The share of the readings that lie within their central band of that `level`."""
    return float(np.mean(np.abs(ranks - 0.5) <= level / 2))


@dataclass(frozen=True)
class Spread:
    """How the residuals' size differs between groups of rows."""

    ratio: float  # of the widest group's sd to the narrowest's
    chance: float  # of such differences, were all groups alike
    widest: float  # the median key in that group
    narrowest: float


@dataclass(frozen=True, eq=False)
class Residuals:
    fit: Fit
    predicted: Array  # on the likelihood's scale, as are the next two
    noise: Array  # the variance of an ordinary reading about the curve
    stds: Array
    scores: Array  # standard normal, if the model is right
    ranks: Array  # the predicted probability of a lower reading

    @classmethod
    def of(cls, fit: Fit) -> Self:
        """Unless y is Gaussian, scores are randomised quantile residuals."""
        held_out, link = fit.held_out, fit.model.likelihood.link
        readings = fit.encoding.data.readings
        mean, variance = held_out.predictive.latent_moments()
        average = link.expected(mean, variance)
        noise = held_out.predictive.noise_variance(average)
        stds = np.sqrt(noise + variance * (readings.size * link.slope(mean)) ** 2).clip(1e-12)
        if is_conjugate(fit.model, fit.encoding.data):
            scores = (readings.y - mean) / stds
        else:
            scores = quantile_residuals(held_out.ranks)
        return cls(fit, readings.size * average, noise, stds, scores, held_out.ranks)

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def x(self) -> Array:
        return self.fit.encoding.x

    @cached_property
    def is_negligible(self) -> bool:
        """Whether the fit is all but exact, so that the residuals are mostly rounding error."""
        errors = np.abs(self.fit.encoding.data.readings.y - self.predicted)
        return bool(
            np.median(errors) < 1e-4
            and np.abs(self.scores).max() < 5
            and not self.fit.model.likelihood.is_discrete
        )

    @cached_property
    def explained(self) -> float:
        """The share of y's variance that is predicted, each row weighted by its precision."""
        readings = self.fit.encoding.data.readings
        y, predicted = readings.y / readings.size, self.predicted / readings.size
        noise = self.fit.model.noise_variance * readings.noise_scale + readings.error**2
        weights = np.full(len(self), readings.size / (noise + 1e-12))
        weights[self.fit.outliers] = 0
        total = np.average((y - np.average(y, weights=weights)) ** 2, weights=weights)
        return float(1 - np.average((y - predicted) ** 2, weights=weights) / (total + 1e-300))

    @property
    def is_noise(self) -> bool:
        """Whether the errors tell of the noise, and not only of gaps between rows or of misfit."""
        return bool(np.median(self.noise / self.stds**2) > 0.1) and self._neighbours[0] < 0.7

    @property
    def levels(self) -> Array:
        """The curve's height at each row: one for all repeats, or it would mirror their errors."""
        groups = self.fit.encoding.data.observations.groups
        return (np.bincount(groups, self.predicted) / np.bincount(groups))[groups]

    @cached_property
    def is_outlier(self) -> np.ndarray:
        """By Student's t with Bonferroni's correction, on an sd that outliers cannot inflate."""
        sizes = np.abs(self.scores)
        if self.fit.model.likelihood.is_robust:  # Its outliers have lost their pull already.
            return np.zeros(len(self), dtype=bool)
        typical = np.quantile(sizes, 0.8) / ndtri(0.9)
        # That estimate of the sd is worth about 0.6 of the rows.
        reach = -typical * stdtrit(0.6 * len(self), CHANCE / len(self))
        # An outlier drags its neighbours' predictions; they are judged again once it has gone.
        is_outlier = sizes > max(reach, 3.0, sizes.max() / 3)
        return is_outlier & (len(self) >= FEWEST_ROWS and not self.is_negligible)

    @property
    def outliers_dominate(self) -> bool:
        """Whether a few rows hold most of the error, and so bend the fit and every other test."""
        squares = self.scores**2
        is_few = self.is_outlier.sum() <= max(3, len(self) / 1000)
        return bool(is_few and squares[self.is_outlier].sum() > 0.6 * squares.sum())

    def _some(self, most: int) -> Indices:
        return own_rng().choice(len(self), min(most, len(self)), replace=False)

    def spread(self, key: Array, is_category: bool = False) -> Spread | None:
        """Levene's test between groups of rows: a category each, or a stretch of `key`."""
        rows = self._some(_MOST_ROWS)
        key, sizes = key[rows], np.abs(self.scores[rows])
        sizes = sizes.clip(0, 2 * np.quantile(sizes, 0.9))  # A few outliers are not a pattern.
        count = int(np.clip(len(key) // 25, 2, 8))
        edges = np.unique(key) if is_category else np.quantile(key, np.arange(count) / count)
        groups = edges.searchsorted(key, side="right") - 1
        counts = np.bincount(groups)
        means = np.bincount(groups, sizes) / counts.clip(1)
        kept = np.flatnonzero(counts >= max(8, len(key) / 100))
        if len(kept) < 2 or not sizes.any():
            return None
        between = counts[kept] @ (means[kept] - np.average(means[kept], weights=counts[kept])) ** 2
        freedom = len(key) - (counts > 0).sum()
        within = np.sum((sizes - means[groups]) ** 2) / freedom
        f_ratio = between / (len(kept) - 1) / (within * self._design_effect + 1e-100)
        chance = fdtrc(len(kept) - 1, freedom, f_ratio)
        wide, narrow = kept[means[kept].argmax()], kept[means[kept].argmin()]
        places = (float(np.median(key[groups == each])) for each in (wide, narrow))
        return Spread(means[wide] / (means[narrow] + 1e-100), float(chance), *places)

    def cycle(self, position: int) -> Peak | None:
        """A cycle along one input that stands above nearby frequencies and above white noise."""
        power = np.mean((scores := self.scores.clip(-4, 4)) ** 2)
        distinct = len(np.unique(self.x[:, position]))
        by_chance = 2 / len(self) * np.log(distinct * self.x.shape[1] / CHANCE)
        by_chance *= min(4, (1 + self._anticorrelation) / (1 - self._anticorrelation))
        for peak in strongest_peaks(self.x[:, position], scores, 1):
            is_clear = peak.prominence > 1.5 and peak.variance > max(by_chance, 0.03) * power
            if is_clear and 3 * peak.period < np.ptp(self.x[:, position]):
                return peak
        return None

    @cached_property
    def _neighbours(self) -> tuple[float, int]:
        """The correlation between neighbouring rows' residuals, and the number of such pairs."""
        scores = self.scores.clip(*np.quantile(self.scores, [0.02, 0.98]))
        if self.x.shape[1] == 1:
            # Repeats are shuffled: no curve can follow a drift in the order of their rows.
            rows = self._some(len(self))
            order = rows[np.argsort(self.x[rows, 0], kind="stable")]
            first, second = order[:-1], order[1:]
        else:
            rows = self._some(_MOST_NEIGHBOURS)
            nearest = KDTree(x := self.x[rows] * self._metric).query(x, k=2)[1]
            first, second = rows[np.unique(np.sort(nearest), axis=0).T]
        power = np.mean(scores[first] ** 2 + scores[second] ** 2) / 2 + 1e-100
        return float(np.mean(scores[first] * scores[second]) / power), len(first)

    @property
    def _metric(self) -> Array:
        """A factor on each column, such that a row's neighbours are of its own subject."""
        inputs = len(self.fit.dataset.x)
        return np.where(np.arange(self.x.shape[1]) < inputs, 1.0, 100.0)

    @property
    def _anticorrelation(self) -> float:
        """Where noise is low, neighbours predict each other and so err in opposite ways."""
        return float(np.clip(-self._neighbours[0], 0, 0.9))

    @property
    def _design_effect(self) -> float:
        """How many such residuals say as much about the variance as one independent one."""
        return (1 + self._anticorrelation**2) / (1 - self._anticorrelation**2)

    @property
    def neighbours_agree(self) -> bool:
        correlation, pairs = self._neighbours
        return bool(correlation > max(0.1, -ndtri(CHANCE) / np.sqrt(pairs)))

    @property
    def is_too_narrow(self) -> bool:
        missed, count = 1 - coverage(self.ranks, 0.95), len(self) / self._design_effect
        # A binomial tail, for counts that need not be whole.
        return missed > 0.1 and betainc(missed * count, (1 - missed) * count + 1, 0.05) < CHANCE

    @property
    def is_too_wide(self) -> bool:
        power, count = float(np.mean(self.scores**2)), len(self) / self._design_effect
        return power < 0.5 and chdtr(count, count * power) < CHANCE
