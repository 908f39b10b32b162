"""The likelihood map of a fit, and its local optima."""

import math

import numpy as np
from scipy import ndimage

from gpcore.analysis.fitted.editing import with_values
from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Array
from gpcore.kernels import Role
from gpcore.model.gp import GP
from gpcore.model.optimize import thinned
from gpcore.model.space import NOISE
from gpcore.model.surface import Axis, Surface, likelihood_surface
from gpcore.solvers import Observations

_MAP_COST = 20.0  # estimated seconds; a costlier map uses a sample of the rows
_TOUCHING = np.ones((3, 3))


def backdrop(fit: Fit, names: tuple[str, ...], optimize_variance: bool) -> GP:
    """The model without what a map varies: models with one backdrop have the same map."""
    model = fit.model
    if optimize_variance:
        variance = next(each.value for each in model.parameters if each.role is Role.VARIANCE)
        model = GP(model.kernel.scaled(1 / variance), model.noise_variance)
    rounded = {each.name: float(f"{each.value:.12g}") for each in model.parameters}
    return model.with_parameters(rounded | dict.fromkeys(names, 1.0))


def rows_to_map(fit: Fit, axes: dict[str, Array], optimize_variance: bool) -> Observations:
    """All of the rows, or as many as a map can afford."""
    rows = sample = fit.encoding.observations
    scanned = {name: values for name, values in axes.items() if name != NOISE}
    scans, scores = math.prod(map(len, scanned.values())), len(axes.get(NOISE, [0]))
    if optimize_variance:
        scans, scores = (scans, 60) if rows.error is None else (25 * scans, scores)
    lowest = with_values(fit, {name: values[0] for name, values in scanned.items()})

    def cost() -> float:
        problems = [each.model.problem(sample) for each in (fit, lowest)]
        return scans * float(np.mean([fit.solver.scan_cost(each, scores) for each in problems]))

    while len(sample) > 400 and cost() > _MAP_COST:
        sample = thinned(rows, min(len(sample) * 2 // 3, 100_000))
    return sample


def landscape(
    fit: Fit, rows: Observations, axes: dict[str, Array], optimize_variance: bool
) -> Surface:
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
