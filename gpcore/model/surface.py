"""The log marginal likelihood over two hyperparameters."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline, PPoly, make_interp_spline

from gpcore import progress
from gpcore.arrays import Array, as_numbers, require_memory
from gpcore.errors import InputError
from gpcore.kernels import Kernel, Role
from gpcore.likelihoods import NOISE
from gpcore.model.data import Data
from gpcore.model.gp import GP
from gpcore.model.inference import ROUGH, condition, gaussian_problem, is_conjugate
from gpcore.model.space import Extent
from gpcore.solvers import Score, Solver, as_solver
from gpcore.threads import one_thread

_TASK = "Mapping the likelihood"
# Factors on the kernel among which the best signal variance is sought, as natural logs.
_LOG_SCALES = np.linspace(-10, 14, 481)


@dataclass(frozen=True, eq=False)
class Axis:
    """Values that the named parameters take, together."""

    names: tuple[str, ...]
    values: Array

    def at(self, position: int) -> dict[str, float]:
        return dict.fromkeys(self.names, float(self.values[position]))


@dataclass(frozen=True, eq=False)
class Surface:
    model: GP
    first: Axis
    second: Axis
    scores: Array  # (len(first), len(second))
    scales: Array  # each cell's factor on the kernel: 1 unless the signal variance is optimised

    def model_at(self, i: int, j: int) -> GP:
        model = self.model.with_parameters(self.first.at(i) | self.second.at(j))
        return model.with_kernel(model.kernel.scaled(self.scales[i, j]))


@one_thread()
def likelihood_surface(
    model: GP,
    data: Data,
    first: Axis,
    second: Axis,
    solver: Solver,
    optimize_variance: bool = False,
) -> Surface:
    """The score of `model` in every cell, with its other parameters held.

    Only a conjugate model can have its signal variance optimised in each cell.
    """
    if not is_conjugate(model, data):
        scores = _cell_by_cell(model, data, first, second, solver)
        return Surface(model, first, second, scores, np.ones_like(scores))
    if first.names == (NOISE,):
        flipped = likelihood_surface(model, data, second, first, solver, optimize_variance)
        return Surface(model, first, second, flipped.scores.T, flipped.scales.T)
    scan = _scan_with_best_scale if optimize_variance else _scan

    def row(i: int) -> Array:
        moved = model.with_parameters(first.at(i))
        if second.names == (NOISE,):
            return scan(moved, data, solver, second.values)
        cells = [moved.with_parameters(second.at(j)) for j in range(len(second.values))]
        noise = np.array([moved.noise_variance])
        return np.hstack(progress.each(_TASK, lambda m: scan(m, data, solver, noise), cells))

    scores, scales = np.stack(progress.each(_TASK, row, range(len(first.values))), axis=1)
    return Surface(model, first, second, scores, scales)


def _cell_by_cell(model: GP, data: Data, first: Axis, second: Axis, solver: Solver) -> Array:
    """Each cell starts from the sites of the one before."""

    def row(i: int) -> list[float]:
        scores, sites = [], None
        for j in range(len(second.values)):
            with progress.stage(_TASK, j / len(second.values), (j + 1) / len(second.values)):
                cell = model.with_parameters(first.at(i) | second.at(j))
                posterior = condition(cell, data, solver, sites, ROUGH)
            scores.append(posterior.log_marginal_likelihood)
            sites = posterior.sites
        return scores

    return np.array(progress.each(_TASK, row, range(len(first.values))))


def _scan(model: GP, data: Data, solver: Solver, noises: Array) -> Array:
    """Scores over the noise variances, above the factors on the kernel."""
    problem = gaussian_problem(model, data).with_noise(noises.min())
    return np.array([solver.scan(problem, noises).total, np.ones(len(noises))])


def _scan_with_best_scale(model: GP, data: Data, solver: Solver, noises: Array) -> Array:
    """As `_scan`, with the best factor on the kernel for each noise variance."""
    centre = np.log(Extent.of(data.observations).matching(model.kernel))
    log_scales = centre + _LOG_SCALES
    if data.observations.error is None and noises.min() > 0:
        # sK + τ²I is s(K + (τ²/s)I), so one scan over the ratio τ²/s serves every cell.
        wanted = np.log(noises) - log_scales[:, None]
        lowest = max(wanted.min(), min(-centre - 21, wanted[len(wanted) // 2].min()))
        knots = np.linspace(lowest, wanted.max(), int(2 * (wanted.max() - lowest)) + 6)
        ratios = np.exp(knots)
        scan = solver.scan(gaussian_problem(model, data).with_noise(ratios[0]), ratios)
        log_fit, complexity = (
            PPoly.from_spline(make_interp_spline(knots, part, k=5))(wanted.clip(lowest))
            for part in (np.log(scan.best_scale), scan.complexity)
        )
        count = np.max(scan.count)
        score = Score(-0.5 * count * np.exp(log_fit), complexity, count)
        scores = np.where(wanted < lowest, -np.inf, score.scaled(np.exp(log_scales)[:, None]).total)
    else:
        knots = log_scales[::20]
        models = [model.with_kernel(model.kernel.scaled(np.exp(knot))) for knot in knots]
        found = np.array([_scan(each, data, solver, noises)[0] for each in models])
        # The score falls exponentially away from its peak, so interpolate the log of the fall.
        top = found.max(axis=0) + len(data)
        scores = top - np.exp(CubicSpline(knots, np.log(top - found))(log_scales))
    return np.array([scores.max(axis=0), np.exp(log_scales[scores.argmax(axis=0)])])


def likelihood_grid(
    kernel: Kernel,
    x: ArrayLike,
    y: ArrayLike,
    length_scales: ArrayLike,
    noise_variances: ArrayLike,
    y_error: ArrayLike | None = None,
    solver: Solver | str | None = None,
    optimize_variance: bool = False,
) -> Array:
    """The log marginal likelihood, shape (len(length_scales), len(noise_variances)).

    Args:
        kernel: its other parameters are held.
        x, y, y_error, solver: as for `GP.condition`.
        length_scales: the values that every length scale of the kernel takes in turn.
        noise_variances: those of τ², for Gaussian noise.
        optimize_variance: whether each cell has its best signal variance, in place of the kernel's.
    """
    scales = [each for each in kernel.parameters if each.field == "length_scale"]
    names = tuple(each.name for each in scales if each.role is Role.LENGTH)
    if not scales:
        raise InputError(f"The kernel {kernel.title} has no length scale to vary.")
    lengths = as_numbers(length_scales, "length_scales").ravel()
    noises = as_numbers(noise_variances, "noise_variances").ravel()
    if not len(lengths) or not len(noises) or noises.min() < 0:
        raise InputError("The grid needs length scales, and noise variances of zero or more.")
    task = f"A grid of {len(lengths):,} by {len(noises):,}"
    require_memory(8 * len(lengths) * len(noises), task, "Use a coarser grid.")
    return likelihood_surface(
        model := GP(kernel),
        Data.of(model.likelihood, x, y, y_error),
        Axis(names or tuple(each.name for each in scales), lengths),
        Axis((NOISE,), noises),
        as_solver(solver),
        optimize_variance,
    ).scores
