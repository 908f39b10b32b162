"""Nearest-neighbour conditioning (Vecchia, 1988), for rough functions and for maps."""

from gpcore.solvers.vecchia.solver import Vecchia

__all__ = ["Vecchia"]
