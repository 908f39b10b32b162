"""The one rule that picks a solver."""

from dataclasses import dataclass

import numpy as np

from gpcore.arrays import Array
from gpcore.solvers.approximate import choose_approximation
from gpcore.solvers.base import NEGLIGIBLE, Problem, Solution, Solver
from gpcore.solvers.compressed import Compressed
from gpcore.solvers.dense import Dense
from gpcore.solvers.score import Score
from gpcore.solvers.state_space import StateSpace

SMALL = 600  # distinct rows up to which nothing is worth loading compiled code for
EXACT_BUDGET = 0.7  # seconds; an exact route that costs more gives way to an approximation
# Each looser tolerance is tried only if the best route so far takes longer than these seconds.
_TOLERANCES = {1e-9: NEGLIGIBLE, 1e-6: 0.005, 1e-4: EXACT_BUDGET}


def _exact_route(problem: Problem, scores: int = 1) -> Solver | None:
    """The cheapest exact way to `scores` noise variances, unless an approximation must do."""
    if problem.observations.distinct_count <= SMALL:
        return Dense()
    costs: dict[Solver, float] = {Dense(): Dense().scan_cost(problem, scores)}
    for tolerance, patience in _TOLERANCES.items():
        for route in Compressed(tolerance), StateSpace(tolerance):
            if min(costs.values()) > patience:
                costs[route] = route.scan_cost(problem, scores)
    best = min(costs, key=costs.__getitem__)
    # Among many inputs no row has near neighbours, so an approximation loses more.
    budget = EXACT_BUDGET * (4 if problem.observations.x.shape[1] > 4 else 1)
    if costs[best] <= budget or (cost := best.cost(problem)) <= budget:
        return best
    return best if cost < choose_approximation(problem).cost(problem) else None


def choose(problem: Problem, scores: int = 1) -> Solver:
    return _exact_route(problem, scores) or choose_approximation(problem)


@dataclass(frozen=True)
class Auto(Solver):
    """Hands each problem to the solver that `choose` picks for it."""

    def cost(self, problem: Problem) -> float:
        return choose(problem).cost(problem)

    def scan_cost(self, problem: Problem, scores: int) -> float:
        return choose(problem, scores).scan_cost(problem, scores)

    def condition(self, problem: Problem) -> Solution:
        return choose(problem).condition(problem)

    def gradient(self, problem: Problem) -> tuple[float, Array]:
        return choose(problem).gradient(problem)

    def score(self, problem: Problem) -> Score:
        return choose(problem).score(problem)

    def scan(self, problem: Problem, noise_variances: Array) -> Score:
        """The least noise sets the route, so the noisier half may find a far cheaper one."""
        count, middle = len(noise_variances), np.median(noise_variances)
        problem, is_noisier = problem.with_noise(noise_variances.min()), noise_variances > middle
        solver = choose(problem, count)
        if count >= 24 and is_noisier.any() and isinstance(solver, Compressed | StateSpace):
            cost = solver.scan_cost(problem, count)
            if cost > 0.02 and 3 * self.scan_cost(problem.with_noise(middle), count) < cost:
                return self._scan_in_two(problem, noise_variances, is_noisier)
        return solver.scan(problem, noise_variances)

    def pinned(self, problem: Problem) -> Solver:
        """Exact routes agree with each other, so the choice among them stays free."""
        return self if _exact_route(problem) else choose_approximation(problem).pinned(problem)
