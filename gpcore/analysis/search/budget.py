"""A limit on the work of one climb, since a score may grow far dearer as the parameters move."""

from dataclasses import dataclass, field, replace

from gpcore.arrays import Array
from gpcore.model.optimize import polish
from gpcore.solvers import Problem, Solution, Solver

_SCORES = 100  # at the cost of the first
_LEAST_BUDGET = 0.4  # seconds of `Solver.cost`


def polish_within_budget(
    problem: Problem, solver: Solver, fixed: frozenset[str], tolerance: float
) -> Problem:
    """`problem` at the nearest optimum, or at the best point reached when the budget ran out."""
    metered = _Metered(solver, max(_SCORES * solver.cost(problem), _LEAST_BUDGET))
    try:
        return polish(problem, metered, fixed, tolerance)
    except _OverBudgetError:
        return max(metered.trials, key=lambda each: each[0], default=(0.0, problem))[1]


class _OverBudgetError(Exception):
    pass


@dataclass(frozen=True, eq=False)
class _Metered(Solver):
    """`solver`, with a record of its gradients that pinned copies share."""

    solver: Solver
    budget: float
    costs: list[float] = field(default_factory=list)
    trials: list[tuple[float, Problem]] = field(default_factory=list)

    def cost(self, problem: Problem) -> float:
        return self.solver.cost(problem)

    def condition(self, problem: Problem) -> Solution:
        return self.solver.condition(problem)

    def pinned(self, problem: Problem) -> Solver:
        pinned = self.solver.pinned(problem)
        return self if pinned is self.solver else replace(self, solver=pinned)

    def gradient(self, problem: Problem) -> tuple[float, Array]:
        self.costs.append(self.cost(problem))
        if sum(self.costs) > self.budget:
            raise _OverBudgetError
        value, gradient = self.solver.gradient(problem)
        self.trials.append((value, problem))
        return value, gradient
