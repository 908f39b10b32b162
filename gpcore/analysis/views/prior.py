"""What a model believes before it sees the target."""

import numpy as np

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.views.curve import Path
from gpcore.arrays import Array
from gpcore.kernels import Kernel


def prior_scale(target: Scale) -> Scale:
    """The scale on which prior draws are shown: a transform would make them too wild to read."""
    return Scale(target.units, "number", centre=target.centre, sd=target.sd)


def prior_reach(kernel: Kernel, path: Path) -> float:
    """A standardised height that holds nearly every draw, and at least the data's own."""
    return 3.3 * float(np.sqrt(max(kernel.diagonal(path.x).max(), 1.0)))


def covariance_along(kernel: Kernel, path: Path) -> tuple[Array, Array]:
    """Standardised distances from the start of the path, and the covariance at each."""
    distances = np.linalg.norm(path.x - path.x[0], axis=1)
    return distances, kernel.matrix(path.x[:1], path.x)[0]
