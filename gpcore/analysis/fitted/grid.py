"""A fit over two inputs, on a grid."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.belief import CurveBelief
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.slices import anchor, through
from gpcore.arrays import Array, own_rng
from gpcore.errors import InputError

_MARGIN = 0.03  # round the rows, as a share of their span
_SPACINGS = 1.5  # from the nearest row, in the usual distance to a row's third neighbour
_LEAST_LEARNT = 0.1  # of the prior variance
_MOST_ROWS = 200_000


@dataclass(frozen=True, eq=False)
class Grid:
    """Each layer has the shape (len(up), len(across)), and is NaN where the data say little."""

    fit: Fit
    positions: tuple[int, int]
    across: Array  # the numbers of each input
    up: Array
    x: Array  # the encoded cells, row by row
    is_near: np.ndarray  # for each, whether a row lies within a few usual spacings

    @classmethod
    def of(cls, fit: Fit, positions: tuple[int, int], point: Array, side: int) -> Self:
        """With `side` cells along the longer edge, and the other inputs as in `point`."""
        scales = [fit.encoding.inputs[i] for i in positions]
        counts = np.full(2, side)
        if (place := fit.encoding.coordinates) and place.positions == positions:
            spans = np.array([each.high - each.low for each in scales]) * [1, place.aspect]
            counts = np.maximum(np.rint(side * spans / spans.max()), 8).astype(int)
        across, up = map(_ticks, scales, counts, strict=True)
        cells = zip(positions, scales, np.meshgrid(across, up), strict=True)
        x = through(point, {i: scale.standardise(z.ravel()) for i, scale, z in cells})
        cell = [np.ptp(x[:, i]) / count for i, count in zip(positions, counts, strict=True)]
        rows = fit.encoding.x[own_rng().permutation(len(fit.dataset))[:_MOST_ROWS]]
        is_near = _are_near(x[:, positions] / cell, rows[:, positions] / cell, 0.02 * side)
        return cls(fit, positions, across, up, x, is_near)

    @classmethod
    def of_map(cls, fit: Fit, side: int, at: Mapping[str, Any] | None = None) -> Self:
        """Over the coordinates, with other inputs as in `at` or else at typical values."""
        if not fit.encoding.coordinates:
            raise InputError("A map needs two inputs named as coordinates, such as lon and lat.")
        return cls.of(fit, fit.encoding.coordinates.positions, anchor(fit.encoding, at), side)

    @property
    def mapped(self) -> Array:
        """The encoded cells that are not blank."""
        return self.x[self.is_near][self._is_informed]

    def under(self, fit: Fit) -> Self:
        """Another model of the same rows, on the same scales."""
        return replace(self, fit=fit)

    @cached_property
    def curve(self) -> CurveBelief:
        """At the cells that are near a row."""
        return self.fit.belief_at(self.x[self.is_near]).curve

    @cached_property
    def _is_informed(self) -> np.ndarray:
        prior = self.fit.model.kernel.diagonal(self.x[self.is_near])
        return self.curve.latent_moments()[1] ** 2 < (1 - _LEAST_LEARNT) * prior

    def _layer(self, values: Array) -> Array:
        layer = np.full(len(self.x), np.nan)
        layer[self.is_near] = np.where(self._is_informed, values, np.nan)
        return layer.reshape(len(self.up), -1)

    @property
    def estimate(self) -> Array:
        return self._layer(self.curve.mean)

    @property
    def uncertainty(self) -> Array:
        """The sd of the estimate."""
        return self._layer(self.curve.std)

    def chance_above(self, limit: float) -> Array:
        """That the curve passes `limit`."""
        return self._layer(self.curve.probability_above(limit))

    def table(self, limit: float | None = None) -> pd.DataFrame:
        """A row for each cell, with blanks where the data say little."""
        scales, name = [self.fit.encoding.inputs[i] for i in self.positions], self.fit.dataset.y
        cells = zip(scales, np.meshgrid(self.across, self.up), strict=True)
        lower, upper = map(self._layer, self.curve.interval(0.95))
        layers = {f"predicted_{name}": self.estimate, "curve_sd": self.uncertainty}
        layers |= {"curve_lower_95": lower, "curve_upper_95": upper}
        if limit is not None:
            layers[f"chance_above_{limit:g}"] = self.chance_above(limit)
        places = pd.DataFrame({scale.name: scale.values(z.ravel()) for scale, z in cells})
        return pd.concat([places, pd.DataFrame({n: z.ravel() for n, z in layers.items()})], axis=1)


def _ticks(scale: Scale, count: int) -> Array:
    margin = _MARGIN * (scale.high - scale.low) * scale.warp.is_linear
    return np.linspace(scale.low - margin, scale.high + margin, count)


def _are_near(cells: Array, rows: Array, least: float) -> np.ndarray:
    rows = np.unique(rows[:, 0] + 1j * rows[:, 1]).view(float).reshape(-1, 2)
    tree = KDTree(rows, balanced_tree=False)
    spacings = tree.query(rows[:: 1 + len(rows) // 2000], [min(4, len(rows))])[0]
    reach = max(_SPACINGS * np.quantile(spacings, 0.75), least)
    return tree.query(cells, distance_upper_bound=reach)[0] < np.inf
