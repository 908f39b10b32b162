"""Many rows of one input, reduced to a few weighted observations that say the same about f."""

from gpcore.solvers.compressed.solver import Compressed

__all__ = ["Compressed"]
