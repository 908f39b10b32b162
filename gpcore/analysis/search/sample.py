"""The rows that a search can afford: some to tune each model on, and more to judge it by."""

from dataclasses import dataclass, replace

from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Indices
from gpcore.kernels import Role
from gpcore.kernels.structure import subject_column
from gpcore.model.budget import Budget, sample_rows
from gpcore.model.optimize import optimize, polish


@dataclass(frozen=True, eq=False)
class Sample:
    # Positions of rows, in an order of which every beginning is a fair sample too.
    judging: Indices
    budget: Budget

    @classmethod
    def of(cls, fit: Fit) -> Sample:
        """The sample that suits models as large as this one."""
        budget = Budget.of(fit.model, fit.encoding.data)
        subjects = subject_column(fit.model.kernel)
        return cls(sample_rows(fit.encoding.x, budget.judging, subjects), budget)

    def _budget_of(self, fit: Fit) -> Budget:
        return replace(self.budget, is_iterative=fit.is_iterative)

    def explored(self, fit: Fit) -> Fit:
        """`fit` at the best optimum found from many starts."""
        tuning = self.judging[: self._budget_of(fit).tuning]
        return fit.with_model(optimize(fit.on_rows(tuning).space, fit.solver))

    def tuned(self, *starts: Fit) -> Fit:
        """The best optimum near any of `starts`, with their periods held."""
        tuning = self.judging[: self._budget_of(starts[0]).tuning]
        # A series' parts stand in for one another, so the last steps would change little.
        tolerance = min(0.4 / len(tuning), 2e-3) if starts[0].is_series else 2e-4
        fits = [_polished(fit, tuning, _periods(fit), tolerance) for fit in starts]
        if len(fits) == 1:
            return fits[0]
        return max(fits, key=lambda fit: fit.on_rows(self.judging).log_evidence)

    def can_refine(self, fit: Fit) -> bool:
        """Whether `tuned` left out any rows or periods."""
        return self._budget_of(fit).tuning < len(self.judging) or bool(
            fit.space.of_role(Role.PERIOD)
        )

    def refined(self, fit: Fit) -> Fit:
        """`fit` at the nearest optimum on as many of the judging rows as it can afford.

        Periods move apart from the rest: their peaks are so narrow as to shorten every step.
        """
        rows = self.judging[: replace(self._budget_of(fit), cycles=len(fit.cycles)).refining]
        tolerance = 2e-4 if fit.is_iterative else min(3e-5, 0.3 / len(rows))
        if periods := _periods(fit):
            others = {each.name for each in fit.model.parameters} - periods
            fit = _polished(fit, rows, others, tolerance)
        return _polished(fit, rows, periods, tolerance)


def _periods(fit: Fit) -> set[str]:
    return {each.name for each in fit.model.parameters if each.role is Role.PERIOD}


def _polished(fit: Fit, rows: Indices, held: set[str], tolerance: float) -> Fit:
    space = replace(fit.on_rows(rows).space, fixed=fit.fixed | held)
    return fit.with_model(polish(space, fit.solver, tolerance))
