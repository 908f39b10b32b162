"""The choice between approximations, for problems that no exact solver can do in good time."""

import numpy as np

from gpcore.kernels.structure import subject_column
from gpcore.solvers.base import Problem, Solver
from gpcore.solvers.blocks import Blocks
from gpcore.solvers.inducing import Inducing
from gpcore.solvers.placement import MOST_POINTS, missed_share, place
from gpcore.solvers.vecchia import Vecchia

# An error variance, as a multiple of the noise. A few dozen noisy neighbours leave about as much.
_TOLERATED = 0.05
_SLIGHT = 2e-4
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
    """Blocks for subjects; inducing points where an affordable number capture the function; else
    nearest neighbours.
    """
    has_subjects = subject_column(problem.kernel) is not None
    if has_subjects and Blocks().are_small(problem, problem.observations.distinct_count):
        return Blocks()
    affordable = max(int((_MOST_WORK / problem.observations.distinct_count) ** 0.5), 100)
    count = min(len(place(problem, None)), affordable)
    return _InducingOnceFitted(count) if missed_share(problem, count) <= _TOLERATED else Vecchia()


def sufficient_points(problem: Problem) -> Solver | None:
    """Pinned inducing points that miss next to nothing, if few enough do to save much."""
    most = min(problem.observations.distinct_count // 4, MOST_POINTS)
    counts = np.unique(np.geomspace(8, most, 12).astype(int)).tolist()
    count = next((each for each in counts if missed_share(problem, each) <= _SLIGHT), None)
    return Inducing(count).pinned(problem) if count else None


def approximation_for_sites(problem: Problem) -> Solver:
    """Noisy sites say little one by one, so a few neighbours would miss what many rows say."""
    chosen = choose_approximation(problem)
    return (Inducing(chosen.count) if isinstance(chosen, Inducing) else chosen).pinned(problem)
