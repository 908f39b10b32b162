"""Kalman filtering and smoothing, behind the interface of a solver."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from gpcore import progress
from gpcore.arrays import MEMORY_LIMIT, Array
from gpcore.kernels.structure import axis_of
from gpcore.solvers.base import DirectSolver, Problem
from gpcore.solvers.score import Score
from gpcore.solvers.state_space.filtering import (
    Filter,
    finest_tolerance,
    floats_kept,
    form_for,
    frame_of,
    require_chain_memory,
)
from gpcore.solvers.state_space.form import Form, NoForm
from gpcore.solvers.state_space.solution import StateSpaceSolution

if TYPE_CHECKING:
    from gpcore.solvers.state_space.passes import Filtered

# States may be this many times larger than the kernel that is their sum, and leave it nine digits.
_MOST_CANCELLED = 1e7


def _suits_lanes(form: Form, scores: int) -> bool:
    """Whether filters for that many noise variances gain by running side by side."""
    return scores >= 4 and scores * form.size**2 <= 2**17


@dataclass(frozen=True)
class StateSpace(DirectSolver):
    """For one input and a few groups, in O(m s²) for m distinct x and s states.

    Matérn kernels and trends are exact. Periodic and smooth kernels become series, which match
    them to `tolerance` times a row's noise variance.
    """

    tolerance: float = 1e-9

    def usable_form(self, problem: Problem, size: float) -> Form | None:
        """The kernel's form, if it meets the tolerance and fits in memory on `size` rows."""
        if axis_of(problem.kernel, problem.observations.x.shape[1]) is None:
            return None
        try:
            form = form_for(problem, problem.kernel, self.tolerance, frame_of(problem))
        except NoForm:
            return None
        h, g, _ = form.features(problem.observations.x[:1])
        if np.abs(h * g).sum() > _MOST_CANCELLED * problem.typical_variance:
            return None
        falls_short = not form.is_exact and finest_tolerance(problem) > self.tolerance
        return None if falls_short or 8 * floats_kept(form, size) > MEMORY_LIMIT else form

    def cost_at(self, problem: Problem, size: float, scores: int = 1) -> float:
        if (form := self.usable_form(problem, size)) is None:
            return np.inf
        features = 1e-8 * form.size + 4e-8 * len(form.transitions) * (not form.is_exact)
        if _suits_lanes(form, scores):
            return 1e-3 + size * (features + scores * (3e-9 + 7e-10 * form.size**2))
        return scores * (4e-4 + size * (features + 1e-8 + 2.3e-10 * form.size**2))

    def condition(self, problem: Problem) -> StateSpaceSolution:
        return StateSpaceSolution(problem, self.tolerance)

    def gradient(self, problem: Problem) -> tuple[float, Array]:
        own = Filter(problem, self.tolerance)
        require_chain_memory(own.chain)
        batches: list[Filtered] = []
        with progress.stage("Differentiating", 0.0, 0.3):
            score, _ = own.score(problem.noise_variance, batches)
        with progress.stage("Differentiating", 0.3, 0.6):
            smoothed = list(own.chain.smooth(batches))[::-1]
        with progress.stage("Differentiating", 0.6, 1.0):
            by_kernel = own.chain.kernel_gradient(smoothed)
        by_diagonal = np.hstack([each.by_diagonal for each in smoothed])
        by_noise = own.data.noise_gradient(by_diagonal, problem.noise_variance)
        return float(score.total), np.append(by_kernel, by_noise)

    def scan(self, problem: Problem, noise_variances: Array) -> Score:
        own = Filter(problem.with_noise(noise_variances.min()), self.tolerance)
        if not _suits_lanes(own.chain.form, len(noise_variances)):
            return super().scan(problem, noise_variances)
        data = own.data
        *parts, highest = own.chain.scan(data.noise(0.0), 1 / data.weight, noise_variances)
        is_sound = (highest < own.highest_precision) & np.isfinite(parts).all(axis=0)
        return Score.stack(
            Score(data_fit, complexity, len(data)) + data.absorbed.score(noise)
            if sound
            else own.score(noise)[0]
            for noise, sound, data_fit, complexity in zip(
                noise_variances, is_sound, *parts, strict=True
            )
        )
