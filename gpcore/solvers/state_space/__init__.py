"""One input in linear time, for kernels whose past acts on their future through a few states."""

from gpcore.solvers.state_space.solver import StateSpace

__all__ = ["StateSpace"]
