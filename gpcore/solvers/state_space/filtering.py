"""A problem as a chain of rows, and its score by the Kalman filter."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from gpcore.arrays import Array, require_memory
from gpcore.errors import InputError
from gpcore.kernels import Kernel
from gpcore.kernels.basic import weighted_sum
from gpcore.kernels.structure import axis_of
from gpcore.linalg import JITTERS, NotPositiveDefinite
from gpcore.solvers.base import Problem
from gpcore.solvers.score import Score
from gpcore.solvers.state_space.form import Form, Frame
from gpcore.solvers.state_space.kernels import form_of

if TYPE_CHECKING:
    from gpcore.solvers.state_space.passes import Chain, Filtered

type Noise = Callable[[slice], Array]

_FINEST = 1e-12  # the least error of a series, as a share of the kernel's variance


def frame_of(problem: Problem, points: Array | None = None) -> Frame:
    """For the problem's rows, and for any `points` at which to predict."""
    rows, width = problem.observations, problem.observations.x.shape[1]
    if (axis := axis_of(problem.kernel, width)) is None:
        raise InputError(
            "State space needs one input, besides groups. Leave the choice of solver to gpcore."
        )

    def measure() -> Frame:
        codes = {i: np.unique(rows.x[:, i]) for i in range(width) if i != axis}
        return Frame(axis, float(np.median(rows.sample.x[:, axis])), codes)

    frame = rows.geometry(("frame", axis), measure)
    if points is None:
        return frame
    return frame._replace(codes={i: np.union1d(c, points[:, i]) for i, c in frame.codes.items()})


def form_for(problem: Problem, kernel: Kernel, tolerance: float, frame: Frame) -> Form:
    """The form of the problem's kernel, or of one of its terms."""
    share = tolerance * problem.typical_noise / problem.typical_variance
    return form_of(kernel, frame, min(max(share, _FINEST), tolerance))


def finest_tolerance(problem: Problem) -> float:
    """The best that a series can do, as a share of the noise."""
    return _FINEST * problem.typical_variance / (problem.typical_noise or 1e-100)


def reached_tolerance(problem: Problem, tolerance: float) -> float:
    """What a series does when asked for `tolerance`. On quiet rows it loses two more digits."""
    return max(tolerance, finest_tolerance(problem) * (100 if problem.is_quiet else 1))


def floats_kept(form: Form, rows: float) -> float:
    """The most that a smoothing pass keeps."""
    return rows * (7 * form.size + 12)


class Filter:
    """A problem as a chain of rows."""

    def __init__(self, problem: Problem, tolerance: float) -> None:
        from gpcore.solvers.state_space.passes import Chain

        frame, distinct = frame_of(problem), problem.observations.distinct
        # Distinct rows are in the order of their first column.
        self.order = np.argsort(distinct.x[:, frame.axis]) if frame.axis else slice(None)
        self.data = replace(distinct.take(self.order), absorbed=distinct.absorbed)
        self.variance = problem.typical_variance
        form = form_for(problem, problem.kernel, tolerance, frame)
        self.chain = Chain(form, frame, self.data.x, self.data.y)
        # Above this, as below zero, a precision is made of rounding error.
        self.highest_precision = 1e15 / self.variance

    def noise(self, noise_variance: float, jitter: float = 0.0) -> Noise:
        return lambda rows: self.data.noise(noise_variance, rows) + jitter

    def score(
        self, noise_variance: float, kept: list[Filtered] | None = None
    ) -> tuple[Score, float]:
        """The score, and the smallest jitter that allowed it. `kept` receives the batches."""
        for jitter in self.variance * np.array(JITTERS):
            score = self.data.absorbed.score(noise_variance)
            for number, batch in enumerate(self.chain.filter(self.noise(noise_variance, jitter))):
                precision = batch.precision
                if not 0 < precision.min() <= precision.max() < self.highest_precision:
                    break
                data_fit = -0.5 * weighted_sum(precision, batch.residual**2)
                score += Score(data_fit, 0.5 * np.log(precision).sum(), len(precision))
                if kept is not None:
                    kept[number:] = [batch]
            else:
                return score, jitter
        raise NotPositiveDefinite


def require_chain_memory(chain: Chain) -> None:
    task = f"State space on {len(chain.x):,} points"
    require_memory(floats_kept(chain.form, len(chain.x)), task, "Use fewer, or a simpler kernel.")
