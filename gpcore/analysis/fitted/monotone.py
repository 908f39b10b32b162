"""A curve that only rises, or only falls: each draw is replaced by the nearest such curve.

That is the projection of Lin and Dunson (2014). It leaves the evidence and the residuals alone.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.optimize import isotonic_regression

from gpcore.analysis.data.dataset import DIRECTIONS
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.slices import through
from gpcore.arrays import Array
from gpcore.model.posterior import Posterior

_DRAWS = 200  # and as many that mirror them
_POINTS = 60  # in even steps, and as many again where the rows are
_BEYOND = 0.5  # of the data's span; past that the curve is taken as level


@dataclass(frozen=True, eq=False)
class Monotone:
    """In place of a `Posterior`, for predictions and draws."""

    posterior: Posterior
    encoding: Encoding
    _tables: dict[tuple, PchipInterpolator] = field(default_factory=dict)

    @property
    def _axis(self) -> int:
        return self.encoding.numeric[0]

    @property
    def _is_rising(self) -> bool:
        return DIRECTIONS[str(self.encoding.dataset.roles.monotone)] > 0

    def _projected(self, draws: Array, variance: Array) -> Array:
        """The isotonic regression of each draw, in order along the axis, weighted by precision."""
        weights = 1 / (variance + 1e-12)
        each = (isotonic_regression(d, weights=weights, increasing=self._is_rising) for d in draws)
        return np.reshape([result.x for result in each], draws.shape)

    def _table(self, point: Array) -> PchipInterpolator:
        """The projection's mean and sd along the line through `point`."""
        if (key := tuple(point)) not in self._tables:
            rows = self.encoding.x[:, self._axis]
            margin, shares = _BEYOND * np.ptp(rows), np.linspace(0, 1, _POINTS)
            even = np.linspace(rows.min() - margin, rows.max() + margin, 2 * _POINTS)
            z = np.unique(np.append(even, np.quantile(rows, shares)).round(9))
            x = through(point, {self._axis: z})
            mean, variance = self.posterior.latent(x)
            draws = self.posterior.sample_latent(x, _DRAWS)
            # Mirrored and rescaled, so that where no draw needs mending the moments are exact.
            offsets = draws - mean
            offsets *= np.sqrt(variance / (np.mean(offsets**2, axis=0) + 1e-300))
            draws = self._projected(mean + np.vstack([offsets, -offsets]), variance)
            self._tables[key] = PchipInterpolator(z, [draws.mean(0), draws.std(0)], axis=1)
        return self._tables[key]

    def _lines(self, x: Array) -> list[tuple[Array, np.ndarray]]:
        """A point of each line that the rows of x lie on, and the positions of its rows."""
        others = x.copy()
        others[:, self._axis] = 0
        points, line = np.unique(others, axis=0, return_inverse=True)
        return [(point, np.flatnonzero(line == at)) for at, point in enumerate(points)]

    def latent(self, x: Array) -> tuple[Array, Array]:
        """As `Posterior.latent`. A subject keeps its own departure from the population's curve."""
        shared, moments = self.encoding.of_subject(x), np.empty((2, len(x)))
        for point, rows in self._lines(shared):
            table = self._table(point)
            moments[:, rows] = table(x[rows, self._axis].clip(table.x[0], table.x[-1]))
        moments[1] **= 2
        if (own := (x != shared).any(axis=1)).any():
            its, everyones = (np.array(self.posterior.latent(z[own])) for z in (x, shared))
            moments[:, own] += its - everyones
        return moments[0], moments[1].clip(0)

    def sample_latent(self, x: Array, count: int, seed: int) -> Array:
        draws, variance = self.posterior.sample_latent(x, count, seed), self.posterior.latent(x)[1]
        for _, rows in self._lines(x):
            rows = rows[np.argsort(x[rows, self._axis])]
            draws[:, rows] = self._projected(draws[:, rows], variance[rows])
        return draws
