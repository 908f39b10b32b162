"""The likelihood map of a fit, and its local optima."""

import math

import numpy as np
from scipy import ndimage

from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.parameters import form_of
from gpcore.arrays import Array
from gpcore.kernels import Role
from gpcore.likelihoods import NOISE
from gpcore.model.budget import Budget, sampler
from gpcore.model.data import Data
from gpcore.model.gp import GP
from gpcore.model.inference import is_conjugate
from gpcore.model.surface import Axis, Surface, likelihood_surface

_TOUCHING = np.ones((3, 3))


def with_unit_variance(model: GP) -> GP:
    variance = next(each.value for each in model.parameters if each.role is Role.VARIANCE)
    return model.with_kernel(model.kernel.scaled(1 / variance))


def backdrop(fit: Fit, names: tuple[str, ...], optimize_variance: bool) -> object:
    """The model without what a map varies: models with one backdrop have the same map."""
    model = with_unit_variance(fit.model) if optimize_variance else fit.model
    rounded = {each.name: float(f"{each.value:.12g}") for each in model.parameters}
    held = {name: value for name, value in rounded.items() if name not in names}
    return form_of(model), held


def rows_to_map(fit: Fit, axes: dict[str, Array], optimize_variance: bool) -> Data:
    """All of the rows, or as many as a map can afford."""
    data = fit.encoding.data
    # One solve serves every τ² of a conjugate model, and every signal variance without error bars.
    is_shared = {NOISE} if is_conjugate(fit.model, data) else set()
    solves = math.prod(len(values) for name, values in axes.items() if name not in is_shared)
    if fit.is_iterative:
        solves *= 2  # for its sweeps
    elif optimize_variance and data.observations.error is not None:
        solves *= 25
    count = Budget.of(fit.model, data).mapping(solves)
    return sampler(fit.model, data, count)(count)


def landscape(fit: Fit, rows: Data, axes: dict[str, Array], optimize_variance: bool) -> Surface:
    first, second = (Axis((name,), values) for name, values in axes.items())
    return likelihood_surface(fit.model, rows, first, second, fit.solver, optimize_variance)


def local_optima(scores: Array, prominence: float = 0.1) -> list[tuple[int, int]]:
    """The best cell, then every other peak inside the map, from high to low.

    A peak must stand `prominence` above the pass to a higher one.
    """
    heights = _with_crests(scores)
    best = np.unravel_index(scores.argmax(), scores.shape)
    is_peak = heights == ndimage.maximum_filter(heights, footprint=_TOUCHING)
    found = [(int(best[0]), int(best[1]))]
    for i, j in sorted(np.argwhere(is_peak[1:-1, 1:-1]) + 1, key=lambda at: -heights[tuple(at)]):
        level = min(heights[i, j], heights[found[0]]) - prominence
        islands, _ = ndimage.label(heights >= level, _TOUCHING)
        island = islands == islands[i, j]
        if heights[island].max() == heights[i, j] and not any(island[at] for at in found):
            found.append((int(i), int(j)))
    return found


def _with_crests(scores: Array) -> Array:
    """Cells on a ridge raised to the crest between them, or the ridge would be a row of peaks."""
    heights = scores.copy()
    for raised, grid in (heights, scores), (heights.T, scores.T):
        before, here, after = grid[:-2], grid[1:-1], grid[2:]
        on_ridge = (here > before) & (here >= after)
        bend = np.where(on_ridge, 2 * here - before - after, np.inf)
        raised[1:-1] = np.maximum(raised[1:-1], here + (after - before) ** 2 / (8 * bend))
    return heights


def why_off_peak(fit: Fit, surface: Surface, peak: tuple[int, int]) -> str:
    """A sentence, if the cell at `peak` scores noticeably higher than `fit` on the same rows."""
    gap, space = surface.scores[peak] - fit.posterior.log_marginal_likelihood, fit.space
    if gap < 0.05 or not space.free:
        return ""
    best = surface.model_at(*peak)
    own, its = (space.log_prior(space.point(each))[0] for each in (fit.model, best))
    nearest = space.at(space.point(best))
    within, wanted = ([p.value for p in each.parameters] for each in (nearest, best))
    why = "its settings were not tuned to this score"
    if not np.allclose(within, wanted, atol=0):
        why = "the peak needs a setting that is fixed, or beyond the range that fitting allows"
    elif own - its > gap - 0.1:
        why = "the automatic fit also weighs priors, which find the peak's settings less plausible"
    return f"The current model scores {gap:,.2f} less: {why}."
