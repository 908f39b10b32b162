"""The choice between approximations, for problems that no exact solver can do in good time."""

from gpcore.solvers.base import Problem, Solver
from gpcore.solvers.inducing import Inducing
from gpcore.solvers.placement import missed_share, place
from gpcore.solvers.vecchia import Vecchia

# An error variance, as a multiple of the noise. A few dozen noisy neighbours leave about as much.
_TOLERATED = 0.05
_MOST_WORK = 1e11  # rows × points², a few seconds' worth
_FEW_POINTS = 250


class _InducingOnceFitted(Inducing):
    """Climbing a loose lower bound would smooth the function until the points suffice.

    So an optimiser gets the points only where a few capture everything; else the neighbours.
    """

    def pinned(self, problem: Problem) -> Solver:
        is_few = len(place(problem, None)) <= _FEW_POINTS
        return (Inducing() if is_few else Vecchia()).pinned(problem)


def choose_approximation(problem: Problem) -> Solver:
    """Inducing points where an affordable number capture the function, else nearest neighbours."""
    affordable = max(int((_MOST_WORK / problem.observations.distinct_count) ** 0.5), 100)
    count = min(len(place(problem, None)), affordable)
    return _InducingOnceFitted(count) if missed_share(problem, count) <= _TOLERATED else Vecchia()
