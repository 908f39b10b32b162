"""Many subjects or groups: a shared function of low rank, and an exact block for each."""

from gpcore.solvers.blocks.solver import Blocks

__all__ = ["Blocks"]
