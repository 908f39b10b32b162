"""A problem as a chain of rows, and its score by the Kalman filter."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from gpcore.arrays import Array, require_memory
from gpcore.errors import InputError
from gpcore.kernels import Kernel
from gpcore.kernels.basic import weighted_sum
from gpcore.linalg import JITTERS, NotPositiveDefinite
from gpcore.solvers.base import Problem
from gpcore.solvers.score import Score
from gpcore.solvers.state_space.form import Form
from gpcore.solvers.state_space.kernels import form_of

if TYPE_CHECKING:
    from gpcore.solvers.state_space.passes import Chain, Filtered

Noise = Callable[[slice], Array]

_FINEST = 1e-12  # the least error of a series, as a share of the kernel's variance


def form_for(problem: Problem, kernel: Kernel, tolerance: float) -> Form:
    """The form of the problem's kernel, or of one of its terms."""
    share = tolerance * problem.typical_noise / problem.typical_variance
    return form_of(kernel, _origin(problem), min(max(share, _FINEST), tolerance))


def _origin(problem: Problem) -> float:
    """A point amid the data, from which a large offset costs no digits."""
    rows = problem.observations
    return rows.geometry("middle", lambda: float(np.median(rows.sample.x)))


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

        if problem.observations.x.shape[1] > 1:
            raise InputError("State space needs one input. Leave the choice of solver to gpcore.")
        self.data, self.variance = problem.observations.distinct, problem.typical_variance
        form = form_for(problem, problem.kernel, tolerance)
        self.chain = Chain(form, _origin(problem), self.data.x[:, 0], self.data.y)
        # Above this, as below zero, a precision is made of rounding error.
        self.highest_precision = 1e15 / self.variance

    def noise(self, noise_variance: float, jitter: float = 0.0) -> Noise:
        return lambda rows: self.data.noise(noise_variance, rows) + jitter

    def score(
        self, noise_variance: float, kept: list["Filtered"] | None = None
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


def require_chain_memory(chain: "Chain") -> None:
    task = f"State space on {len(chain.x):,} points"
    require_memory(floats_kept(chain.form, len(chain.x)), task, "Use fewer, or a simpler kernel.")
