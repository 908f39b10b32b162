"""A few wild readings, such as −999 for "missing", must not choose the form of the model."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.warp import target_warps
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import value_text
from gpcore.arrays import Array, Indices
from gpcore.model.gp import GP

_FEWEST_ROWS = 20
_NEIGHBOURS = 5
_NONE = np.empty(0, int)


def gross_outliers(dataset: Dataset) -> Indices:
    """Rows whose y is far from all the rest, and which their inputs and error bars do not explain.

    The worst come first. No model is used, since these rows would bend it.
    """
    y = dataset.frame[dataset.y].to_numpy(float)
    if len(y) < _FEWEST_ROWS or not len(rows := _beyond_a_gap(y)):
        return _NONE
    if dataset.y_error is not None:
        errors = dataset.frame[dataset.y_error].to_numpy(float)
        rows = rows[np.abs(y[rows] - np.median(y)) > 5 * errors[rows]]
    x = Encoding(dataset).encode(dataset.frame)
    others = np.delete(x, rows, axis=0)
    margin = np.ptp(others, axis=0) / 10
    is_inside = (x[rows] >= others.min(axis=0) - margin) & (x[rows] <= others.max(axis=0) + margin)
    rows = rows[is_inside.all(axis=1)]  # Far out in x, a trend may well lead there.
    has_company = np.isin(KDTree(x).query(x[rows], k=4)[1], rows).sum(axis=1) > 1
    return _NONE if has_company.sum() > len(rows) / 2 else rows  # Together, they are a peak.


def _beyond_a_gap(y: Array) -> Indices:
    """The few values that lie further from the rest than the rest's whole range."""
    order = np.argsort(np.abs(y - np.median(y)))
    low, high = np.minimum.accumulate(y[order]), np.maximum.accumulate(y[order])
    most = max(3, len(y) // 100)
    gaps = np.flatnonzero((high - low)[-most:] > 2 * (high - low)[-most - 1 : -1])
    if not len(gaps):
        return _NONE
    rest, rows = np.split(order, [len(y) - most + gaps[0]])
    if len(np.unique(y[rest])) <= 3:
        return _NONE
    for warp in target_warps(y[rest])[-1:]:  # On a log scale, a long tail leaves no such gap.
        least, greatest = warp.forward(np.array([y[rest].min(), y[rest].max()]))
        is_far = warp.forward(y[rows]) > greatest + (greatest - least) / 2
        rows = rows[is_far | (y[rows] < y[rest].min())]
    return rows[::-1]


def rows_text(dataset: Dataset, rows: Indices) -> str:
    """The first few of `rows`, such as "y = 50 at x = 3.2"."""
    first = dataset.frame[[dataset.x[0], dataset.y]].iloc[rows[:3]]
    texts = [
        f"{dataset.y} = {value_text(y)} at {dataset.x[0]} = {value_text(x)}"
        for x, y in first.itertuples(index=False)
    ]
    return "; ".join(texts + ["and more"] * (len(rows) > 3))


@dataclass(frozen=True, eq=False)
class Taming:
    """To a data set without its outliers' readings, and back. The inputs keep their scales."""

    wild: Dataset
    rows: Indices

    @cached_property
    def tame(self) -> Dataset:
        """Each outlier reads as the median of its neighbours."""
        frame, name = self.wild.frame.copy(), self.wild.y
        x, y = Encoding(self.wild).encode(frame), frame[name].to_numpy(float, copy=True)
        nearest = KDTree(np.delete(x, self.rows, axis=0)).query(x[self.rows], _NEIGHBOURS)[1]
        y[self.rows] = np.median(np.delete(y, self.rows)[nearest], axis=1)
        frame[name] = y
        return replace(self.wild, frame=frame)

    def restored(self, fit: Fit) -> Fit:
        """A fit of the tame rows on the real ones, with the outliers' errors added to its noise."""
        tame, warps = fit.encoding.target, dict(fit.encoding.warps)
        readings = tame.numbers(self.wild.frame[tame.name].iloc[self.rows])
        if tame.name in warps and readings.min() < tame.low:
            warps[tame.name] = replace(tame.warp, floor=tame.low)
        encoding = replace(fit.encoding, dataset=self.wild, warps=warps)
        target, shrinkage = encoding.target, (tame.sd / encoding.target.sd) ** 2
        errors = target.standardise(readings) - target.encode(
            self.tame.frame[tame.name].iloc[self.rows]
        )
        scales = encoding.noise_scale(encoding.encode(self.wild.frame.iloc[self.rows]))
        noise = shrinkage * fit.model.noise_variance + (errors**2 / scales).sum() / len(self.wild)
        model = GP(fit.model.kernel.scaled(shrinkage), float(noise))
        return replace(fit, encoding=encoding, model=model)
