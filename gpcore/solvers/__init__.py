"""Ways to condition a GP, behind one interface."""

from gpcore.errors import InputError
from gpcore.solvers.auto import Auto
from gpcore.solvers.base import Method, Problem, Solution, Solver
from gpcore.solvers.blocks import Blocks
from gpcore.solvers.compressed import Compressed
from gpcore.solvers.dense import Dense
from gpcore.solvers.inducing import Inducing
from gpcore.solvers.observations import Observations
from gpcore.solvers.score import Score
from gpcore.solvers.state_space import StateSpace
from gpcore.solvers.vecchia import Vecchia

__all__ = [
    "Auto",
    "Blocks",
    "Compressed",
    "Dense",
    "Inducing",
    "Method",
    "Observations",
    "Problem",
    "Score",
    "Solution",
    "Solver",
    "StateSpace",
    "Vecchia",
    "as_solver",
]

SOLVERS: dict[str, type[Solver]] = {
    "auto": Auto,
    "dense": Dense,
    "compressed": Compressed,
    "state-space": StateSpace,
    "blocks": Blocks,
    "inducing": Inducing,
    "vecchia": Vecchia,
}


def as_solver(solver: Solver | str | None) -> Solver:
    """A solver from its name; by default, the automatic choice."""
    if isinstance(solver, Solver):
        return solver
    if (solver or "auto") not in SOLVERS:
        raise InputError(f"There is no solver named {solver!r}. There are: {list(SOLVERS)}.")
    return SOLVERS[solver or "auto"]()
