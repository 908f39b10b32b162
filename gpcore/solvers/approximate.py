"""The choice between approximations, for problems that no exact solver can do in good time."""

from gpcore.solvers.base import Problem, Solver
from gpcore.solvers.dense import Dense


def choose_approximation(problem: Problem) -> Solver:
    return Dense()
