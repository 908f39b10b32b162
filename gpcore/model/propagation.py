"""Expectation propagation: the one loop that turns any likelihood into Gaussian observations.

Each reading is replaced by a Gaussian site. Its cavity is the belief about f there from all the
other sites, which is a solver's leave-one-out. The site is then set so that it moves the cavity's
mean and variance as the reading itself would (Rasmussen and Williams, section 3.6).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gpcore import progress
from gpcore.arrays import Array
from gpcore.likelihoods.base import Tilted
from gpcore.model.data import Data
from gpcore.model.model import Model
from gpcore.solvers import Problem, Solution, Solver

_TASK = "Conditioning on the readings"
_MOST_SWEEPS = 60
_LEAST_STEP = 0.1
_MANY_ROWS = 50_000  # enough to stand for any more, in starting the sweeps and in watching them
# Solvers need a positive precision, which an outlier may not have. Its site keeps its pull on the
# mean, with this share of the usual precision.
_LEAST_PRECISION = 1e-6


class Sites(NamedTuple):
    """Gaussian readings of f − offset, in natural form."""

    precision: Array
    weighted: Array  # precision × value

    @classmethod
    def first(cls, model: Model, data: Data) -> Sites:
        readings = data.working(model.likelihood).readings
        return cls(1 / readings.noise_scale, readings.y / readings.noise_scale)

    @classmethod
    def matching(
        cls, model: Model, data: Data, cavities: tuple[Array, Array], tilted: Tilted
    ) -> Sites:
        """The sites that take each cavity to its tilted mean and variance."""
        (mean, variance), (_, slope, curvature) = cavities, tilted
        some = data.readings.take(slice(None, None, 1 + len(mean) // 100))
        usual = model.likelihood.information(some, np.full(len(some), data.offset)).mean()
        precision = curvature / np.maximum(1 - curvature * variance, 1e-12)
        precision = np.maximum(
            precision, _LEAST_PRECISION * min(usual, 1 / (variance.mean() + 1e-100))
        )
        if model.likelihood.is_robust:  # A pull with nothing to check it could run away.
            precision = np.maximum(precision, 0.05 * slope**2)
        return cls(precision, precision * mean + slope * (1 + precision * variance))

    def problem(self, model: Model, data: Data) -> Problem:
        rows = data.observations.reweighted(self.weighted / self.precision, self.precision)
        return Problem(model.kernel, 1.0, rows)

    def towards(self, other: Sites, step: float) -> Sites:
        return Sites(*((1 - step) * a + step * b for a, b in zip(self, other, strict=True)))


@dataclass(frozen=True, eq=False)
class Sweep:
    """The posterior under one set of sites."""

    model: Model
    data: Data
    sites: Sites
    solution: Solution

    @cached_property
    def cavities(self) -> tuple[Array, Array]:
        """The mean and variance of f − offset at each row, given all the others."""
        return self.solution.leave_one_out()

    @cached_property
    def marginals(self) -> tuple[Array, Array]:
        """The same, given every row."""
        mean, variance = self.cavities
        shrinkage = 1 / (1 + variance * self.sites.precision)
        return (mean + variance * self.sites.weighted) * shrinkage, variance * shrinkage

    def tilted_under(self, model: Model) -> Tilted:
        (mean, variance), offset = self.cavities, self.data.offset
        near = self.marginals[0] + offset
        return model.likelihood.tilted(self.data.readings, mean + offset, variance, near)

    @cached_property
    def tilted(self) -> Tilted:
        return self.tilted_under(self.model)

    @cached_property
    def correction(self) -> float:
        """The log evidence of the readings, less that of the sites."""
        (mean, variance), (precision, weighted) = self.cavities, self.sites
        total = variance + 1 / precision
        of_sites = (weighted / precision - mean) ** 2 / total + np.log(2 * np.pi * total)
        return float(self.tilted.log_density.sum() + 0.5 * of_sites.sum())

    def matched(self) -> Sites:
        return Sites.matching(self.model, self.data, self.cavities, self.tilted)

    @cached_property
    def _watched(self) -> tuple[Array, Array]:
        stride = _stride(self.data)
        return self.solution.predict(self.data.x[::stride]) if stride > 1 else self.marginals

    def distance(self, other: Sweep) -> float:
        """The most by which any row's mean or sd differs from `other`'s, in sds."""
        (mean, variance), (other_mean, other_variance) = self._watched, other._watched
        sd, other_sd = np.sqrt(variance), np.sqrt(other_variance)
        change = np.maximum(np.abs(mean - other_mean), np.abs(sd - other_sd))
        return float((change / (np.minimum(sd, other_sd) + 1e-12)).max())


def _coarse_sweep(model: Model, data: Data, solver: Solver) -> tuple[Sweep, Sites]:
    """The posterior of a sample, and the sites that its beliefs give all the rows."""
    stride = _stride(data)
    sample = propagate(model, data.take(slice(None, None, stride)), solver, 1.0)[0]
    mean, variance = sample.solution.predict(data.x)
    cavities, f = (mean, variance / stride), mean + data.offset
    tilted = model.likelihood.tilted(data.readings, f, cavities[1], f)
    return sample, Sites.matching(model, data, cavities, tilted)


def _stride(data: Data) -> int:
    return len(data) // _MANY_ROWS if len(data) > 4 * _MANY_ROWS else 1


def propagate(
    model: Model, data: Data, solver: Solver, tolerance: float, sites: Sites | None = None
) -> tuple[Sweep, bool]:
    """Update all sites at once, until no marginal moves by `tolerance` sds; and whether it did.

    Steps are shortened while the changes fail to shrink.
    """
    coarse = None
    if sites is None and _stride(data) > 1:
        coarse, sites = _coarse_sweep(model, data, solver)

    def solved(sites: Sites) -> Sweep:
        return Sweep(model, data, sites, solver.condition(sites.problem(model, data)))

    sweep, step = solved(sites or Sites.first(model, data)), 1.0
    last = sweep.distance(coarse) if coarse else None
    for done in range(_MOST_SWEEPS):
        with progress.stage(_TASK, done / (done + 3), (done + 1) / (done + 4)):
            previous, sweep = sweep, solved(sweep.sites.towards(sweep.matched(), step))
            change = sweep.distance(previous) / step
        # Where changes shrink quickly, so does what is left of them.
        if change * (min(change / last, 1) if last else 1) < tolerance:
            return sweep, True
        is_stalled = last is not None and change > 0.9 * last
        step = max(step / 2, _LEAST_STEP) if is_stalled else min(1.25 * step, 1.0)
        last = change
    return sweep, False
