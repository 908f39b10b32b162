"""The move of the search that gives each narrow peak or dip a length scale of its own."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import median_filter

from gpcore.analysis.fitted.components import Curve
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.forms import on_inputs, with_terms
from gpcore.analysis.search.rescalings import target_transforms
from gpcore.arrays import Array, runs
from gpcore.kernels import Matern, Window
from gpcore.likelihoods import NOISE
from gpcore.model.inference import gaussian_problem

_MOST_BINS = 4000
_FEWEST_BINS = 30
_MOST_FEATURES = 8  # beyond which one short length scale serves them all
_FEWEST_ROWS = 3  # in a feature; fewer may be outliers
_FLANK = 10  # rows on each side of one
_EDGE, _TOP = 2.0, 5.0  # of a feature, in usual distances from the baseline


def narrow_features(fit: Fit) -> Iterator[Fit]:
    """On y's own scale too, since a peak makes y look skewed."""
    yield from _with_features(fit)
    if fit.encoding.axis is not None and not fit.encoding.is_additive:
        for plain in (each for each in target_transforms(fit) if each.encoding.is_additive):
            yield from _with_features(plain)


def _with_features(fit: Fit) -> Iterator[Fit]:
    """A slow curve, and a quick one in a window round each feature that stands clear of it."""
    encoding, axis = fit.encoding, fit.encoding.axis
    if axis is None or len(encoding.numeric) > 1 or any(c.is_of_calendar for c in fit.cycles):
        return
    if not isinstance(fit.components[0], Curve) and not fit.is_series:
        return
    rows = gaussian_problem(fit.model, encoding.data).observations
    x, y = _binned(rows.x[:, axis], rows.y)
    if len(x) < _FEWEST_BINS:
        return
    baseline = median_filter(y, size=len(y) // 8 * 2 + 1, mode="mirror")
    features = _features(x, y - baseline)
    if 0 < len(features) <= _MOST_FEATURES:
        terms = (
            on_inputs(encoding, Window(at, width, 2.0, height**2, sought=True), [axis])
            * on_inputs(encoding, Matern(2.5, 3 * width), [axis])
            for at, width, height in features
        )
        slow = encoding.spread(Matern(2.5, 2.0, float(np.mean(baseline**2)) + 1e-3))
        peaked = with_terms(fit, slow, *terms)
        noise = {NOISE: np.median(np.diff(rows.y[rows.x[:, axis].argsort()]) ** 2) + 1e-6}
        yield peaked.with_model(
            peaked.model.with_parameters(noise if fit.model.noise_variance else {})
        )


def _binned(x: Array, y: Array) -> tuple[Array, Array]:
    """The averages at each x, or at each run of neighbouring ones."""
    values, bins = np.unique(x, return_inverse=True)
    bins //= 1 + len(values) // _MOST_BINS
    return np.bincount(bins, x) / np.bincount(bins), np.bincount(bins, y) / np.bincount(bins)


def _features(x: Array, excess: Array) -> list[tuple[float, float, float]]:
    """The centre, the width and the height of each."""
    usual, found = 1.48 * np.median(np.abs(excess)) + 1e-3 * np.abs(excess).max(), []
    for signed in excess, -excess:
        for start, stop in runs(signed > _EDGE * usual):
            places, heights = x[start:stop], signed[start:stop]
            flanks = excess[max(start - _FLANK, 0) : start], excess[stop : stop + _FLANK]
            if len(places) < _FEWEST_ROWS or min(map(len, flanks)) < _FLANK:
                continue
            # The noise may be greater here than elsewhere.
            local = max(usual, *(np.median(np.abs(np.diff(each))) for each in flanks))
            if np.sort(heights)[-2] > _TOP * local:
                centre = np.average(places, weights=heights**2)
                width = np.average((places - centre) ** 2, weights=heights) ** 0.5
                found.append((float(centre), float(width), float(heights.max())))
    return found
