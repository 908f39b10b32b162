"""The one rule that picks a solver."""

from dataclasses import dataclass

from gpcore.arrays import Array
from gpcore.solvers.approximate import choose_approximation
from gpcore.solvers.base import Problem, Solution, Solver
from gpcore.solvers.dense import Dense
from gpcore.solvers.score import Score

EXACT_BUDGET = 0.7  # seconds; an exact route that costs more gives way to an approximation


def choose(problem: Problem) -> Solver:
    return Dense() if Dense().cost(problem) <= EXACT_BUDGET else choose_approximation(problem)


@dataclass(frozen=True)
class Auto(Solver):
    """Hands each problem to the solver that `choose` picks for it."""

    def cost(self, problem: Problem) -> float:
        return choose(problem).cost(problem)

    def condition(self, problem: Problem) -> Solution:
        return choose(problem).condition(problem)

    def gradient(self, problem: Problem) -> tuple[float, Array]:
        return choose(problem).gradient(problem)

    def score(self, problem: Problem) -> Score:
        return choose(problem).score(problem)

    def scan(self, problem: Problem, noise_variances: Array) -> Score:
        return choose(problem).scan(problem, noise_variances)

    def pinned(self, problem: Problem) -> Solver:
        return choose(problem).pinned(problem)
