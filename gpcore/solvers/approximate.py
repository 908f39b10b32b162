"""The choice between approximations, for problems that no exact solver can do in good time."""

from gpcore.solvers.base import Problem, Solver
from gpcore.solvers.inducing import Inducing
from gpcore.solvers.placement import missed_share
from gpcore.solvers.vecchia import Vecchia

# An error variance, as a multiple of the noise. A few dozen noisy neighbours leave about as much.
_TOLERATED = 0.05


def choose_approximation(problem: Problem) -> Solver:
    """Inducing points where they capture the function, else nearest neighbours."""
    return Inducing() if missed_share(problem) <= _TOLERATED else Vecchia()
