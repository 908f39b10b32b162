"""The rows that a search can afford: some to tune each model on, and more to judge it by."""

from dataclasses import dataclass, field, replace

import numpy as np

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.budget import polish_within_budget
from gpcore.arrays import Indices, own_rng
from gpcore.kernels import Role
from gpcore.model.gp import GP
from gpcore.model.optimize import optimize

# Seconds of `Solver.cost` for one score, at these sizes of table: a larger is worth a longer wait.
_SIZES = 1000, 8000
_TUNING_COST = 0.001, 0.004
_JUDGING_COST = 0.03, 0.2
_REFINING_COST = 0.15
_FEWEST_ROWS = 300
_MOST_ROWS = 64_000


@dataclass(frozen=True, eq=False)
class _Part(Encoding):
    """Some rows on the scales of all of them, so that one model serves both."""

    whole: Encoding = field(kw_only=True)

    def _scale(self, name: str) -> Scale:
        return next(s for s in (*self.whole.inputs, self.whole.target) if s.name == name)


def on_rows(fit: Fit, rows: Indices) -> Fit:
    """A copy of `fit` that sees only `rows`. What it computes is not kept in `fit`."""
    whole = fit.encoding
    dataset = replace(fit.dataset, frame=fit.dataset.frame.iloc[rows])
    return replace(fit, encoding=_Part(dataset, whole.warps, whole.noise_profile, whole=whole))


@dataclass(frozen=True, eq=False)
class Sample:
    """Positions of rows, in an order of which every beginning is a fair sample too."""

    tuning: Indices
    judging: Indices

    @classmethod
    def of(cls, fit: Fit) -> "Sample":
        """The sample that suits models as costly as this one."""
        order = _by_priority(fit.encoding)
        tuning_cost, judging_cost = (
            float(np.interp(len(order), _SIZES, costs)) for costs in (_TUNING_COST, _JUDGING_COST)
        )
        tuning = _affordable(fit, order[: _MOST_ROWS // 4], tuning_cost)
        judging = _affordable(fit, order[: min(32 * len(tuning), _MOST_ROWS)], judging_cost)
        return cls(tuning, judging)

    def explored(self, fit: Fit) -> Fit:
        """`fit` at the best optimum found from many starts."""
        problem = fit.model.problem(on_rows(fit, self.tuning).encoding.observations)
        best = optimize(problem, fit.solver, fit.fixed)
        return fit.with_model(GP(best.kernel, best.noise_variance))

    def tuned(self, *starts: Fit) -> Fit:
        """The best optimum near any of `starts`, with their periods held."""
        fits = [_polished(fit, self.tuning, _periods(fit), 2e-4) for fit in starts]
        if len(fits) == 1:
            return fits[0]
        return max(fits, key=lambda fit: on_rows(fit, self.judging).log_evidence)

    def refined(self, fit: Fit) -> Fit:
        """`fit` at the nearest optimum on as many of the judging rows as it can afford.

        Periods move apart from the rest: their peaks are so narrow as to shorten every step.
        """
        rows = _affordable(fit, self.judging, _REFINING_COST)
        tolerance = min(3e-5, 0.3 / len(rows))
        if periods := _periods(fit):
            others = {each.name for each in fit.model.parameters} - periods
            fit = _polished(fit, rows, others, tolerance)
        return _polished(fit, rows, periods, tolerance)


def _periods(fit: Fit) -> set[str]:
    return {each.name for each in fit.model.parameters if each.role is Role.PERIOD}


def _polished(fit: Fit, rows: Indices, held: set[str], tolerance: float) -> Fit:
    problem = fit.model.problem(on_rows(fit, rows).encoding.observations)
    best = polish_within_budget(problem, fit.solver, fit.fixed | held, tolerance)
    return fit.with_model(GP(best.kernel, best.noise_variance))


def _by_priority(encoding: Encoding) -> Indices:
    """The rows in a random order. With one input, every other one extends a run of neighbours.

    Scattered rows show the slow changes, and runs show the quick ones.
    """
    count = len(encoding.dataset)
    priority = own_rng().random(count)
    scale, *others = encoding.inputs
    if not others and scale.kind != "text":
        order = np.argsort(scale.numbers(encoding.dataset.frame[scale.name]), kind="stable")
        from_a_centre = np.abs(2 * (3 * np.arange(count) / count % 1) - 1)
        priority[order] = np.minimum(priority, from_a_centre + 1e-9 * priority)
    return np.argsort(priority)


def _affordable(fit: Fit, rows: Indices, budget: float) -> Indices:
    """As many of the first `rows` as can be scored within `budget`."""
    observations, count = on_rows(fit, rows).encoding.observations, len(rows)
    while count > _FEWEST_ROWS:
        if fit.solver.cost(fit.model.problem(observations.take(slice(count)))) <= budget:
            break
        count = count * 4 // 5
    return rows[:count]
