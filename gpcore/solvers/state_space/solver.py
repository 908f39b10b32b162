"""Kalman filtering and smoothing, behind the interface of a solver."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from gpcore import progress
from gpcore.arrays import Array, Indices
from gpcore.errors import InputError
from gpcore.kernels import Kernel
from gpcore.kernels.basic import weighted_sum
from gpcore.linalg import JITTERS, NotPositiveDefinite, gaussian_draws
from gpcore.solvers.base import (
    MEMORY_LIMIT,
    DirectSolver,
    Method,
    Problem,
    Solution,
    require_memory,
)
from gpcore.solvers.dense import held_out, require_joint_memory
from gpcore.solvers.score import Score
from gpcore.solvers.state_space.form import Form, NoForm
from gpcore.solvers.state_space.kernels import form_of

if TYPE_CHECKING:
    from gpcore.solvers.state_space.passes import Chain, Filtered, Smoothed

Kept = TypeVar("Kept")
Noise = Callable[[slice], Array]

_FINEST = 1e-12  # the least error of a series, as a share of the kernel's variance


def _form(problem: Problem, kernel: Kernel, tolerance: float) -> Form:
    """The form of the problem's kernel, or of one of its terms."""
    share = tolerance * problem.typical_noise / problem.typical_variance
    return form_of(kernel, _origin(problem), min(max(share, _FINEST), tolerance))


def _origin(problem: Problem) -> float:
    """A point amid the data, from which a large offset costs no digits."""
    rows = problem.observations
    return rows.derived("middle", lambda: float(np.median(rows.sample.x)))


def _finest_tolerance(problem: Problem) -> float:
    """The best that a series can do, as a share of the noise."""
    return _FINEST * problem.typical_variance / (problem.typical_noise or 1e-100)


def _floats(form: Form, rows: float) -> float:
    """The most that a smoothing pass keeps."""
    return rows * (7 * form.size + 12)


def _suits_lanes(form: Form, scores: int) -> bool:
    """Whether filters for that many noise variances gain by running side by side."""
    return scores >= 4 and scores * form.size**2 <= 2**17


class _Filter:
    """A problem as a chain of rows."""

    def __init__(self, problem: Problem, tolerance: float) -> None:
        from gpcore.solvers.state_space.passes import Chain

        if problem.observations.x.shape[1] > 1:
            raise InputError("State space needs one input. Leave the choice of solver to gpcore.")
        self.data, self.variance = problem.observations.distinct, problem.typical_variance
        form = _form(problem, problem.kernel, tolerance)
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


def _require_memory(chain: "Chain") -> None:
    task = f"State space on {len(chain.x):,} points"
    require_memory(_floats(chain.form, len(chain.x)), task, "Use fewer, or a simpler kernel.")


def _smoothed(chain: "Chain", noise: Noise, keep: Callable[["Smoothed"], Kept]) -> list[Kept]:
    """What `keep` takes from each batch, in order."""
    _require_memory(chain)
    with progress.stage("Smoothing", 0.0, 0.5):
        batches = list(chain.filter(noise))
    with progress.stage("Smoothing", 0.5, 1.0):
        return list(map(keep, chain.smooth(batches)))[::-1]


def _at_points(each: "Smoothed") -> Array:
    """The mean and variance at the points of a batch. Their y is 0."""
    batch, at = each.batch, np.flatnonzero(each.batch.precision == 0)
    return np.array([each.shift[at] - batch.residual[at], batch.variance[at] - each.drop[at]])


class StateSpaceSolution(Solution):
    """Keeps nothing but the score: each question takes one more pass each way."""

    def __init__(self, problem: Problem, tolerance: float) -> None:
        self.problem, self.tolerance = problem, tolerance
        self.filter = _Filter(problem, tolerance)
        self.score, jitter = self.filter.score(problem.noise_variance)
        self.noise = self.filter.noise(problem.noise_variance, jitter)
        form = self.filter.chain.form
        detail = f"{len(self.filter.data):,} distinct inputs, {form.size} states"
        if jitter:
            detail += f", with a jitter of {jitter:.0e}"
        tolerance = max(tolerance, _finest_tolerance(problem))
        if form.is_exact:
            self.method = Method("State space", "exact", detail)
        elif tolerance < 1e-2:
            self.method = Method("State space", "tolerance", detail, tolerance)
        else:
            self.method = Method("State space", "approximate", detail)

    def _with_points(self, x: Array, term: int | None = None) -> tuple["Chain", Noise, Indices]:
        """The chain with x among its rows, its noise, and for each x its rank."""
        chain, order = self.filter.chain, np.argsort(x[:, 0])
        places = np.searchsorted(chain.x, x[order, 0])
        noise = np.insert(self.noise(slice(None)), places, np.inf)
        chain = replace(
            chain, x=np.insert(chain.x, places, x[order, 0]), y=np.insert(chain.y, places, 0.0)
        )
        if term is not None:
            sizes = [_form(self.problem, k, self.tolerance).size for k in self.problem.kernel.terms]
            chain = replace(chain, shown=np.repeat(np.eye(len(sizes))[term], sizes))
        return chain, noise.__getitem__, np.argsort(order)

    def predict(self, x: Array, term: int | None = None) -> tuple[Array, Array]:
        chain, noise, rank = self._with_points(x, term)
        mean, variance = np.hstack(_smoothed(chain, noise, _at_points))
        return mean[rank], variance[rank].clip(0)

    def sample(self, x: Array, count: int, rng: np.random.Generator) -> Array:
        require_joint_memory(len(x))
        chain, noise, rank = self._with_points(x)
        with progress.stage("Drawing", 0.0, 0.7):
            smoothed = _smoothed(chain, noise, lambda each: each)
        with progress.stage("Drawing", 0.7, 1.0):
            covariance = chain.covariance(smoothed, len(x))[np.ix_(rank, rank)]
        mean = np.hstack([_at_points(each)[0] for each in smoothed])[rank]
        return mean + gaussian_draws(covariance, count, rng)

    def leave_one_out(self) -> tuple[Array, Array]:
        parts = _smoothed(self.filter.chain, self.noise, lambda s: (s.alpha, s.inverse_diagonal))
        return held_out(self.problem, *np.hstack(parts))


@dataclass(frozen=True)
class StateSpace(DirectSolver):
    """For one input, in O(m s²) for m distinct x and s states.

    Matérn kernels and trends are exact. Periodic and smooth kernels become series, which match
    them to `tolerance` times a row's noise variance.
    """

    tolerance: float = 1e-9

    def cost_at(self, problem: Problem, size: float, scores: int = 1) -> float:
        if problem.observations.x.shape[1] > 1:
            return np.inf
        try:
            form = _form(problem, problem.kernel, self.tolerance)
        except NoForm:
            return np.inf
        falls_short = not form.is_exact and _finest_tolerance(problem) > self.tolerance
        if falls_short or 8 * _floats(form, size) > MEMORY_LIMIT:
            return np.inf
        features = 1e-8 * form.size + 1e-8 * len(form.transitions) * (not form.is_exact)
        if _suits_lanes(form, scores):
            return 1e-3 + size * (features + scores * (3e-9 + 5e-10 * form.size**2))
        return scores * (4e-4 + size * (features + 1e-8 + 2.3e-10 * form.size**2))

    def condition(self, problem: Problem) -> StateSpaceSolution:
        return StateSpaceSolution(problem, self.tolerance)

    def gradient(self, problem: Problem) -> tuple[float, Array]:
        own = _Filter(problem, self.tolerance)
        _require_memory(own.chain)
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
        own = _Filter(problem.with_noise(noise_variances.min()), self.tolerance)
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
