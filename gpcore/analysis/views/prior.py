"""What a model believes before it sees the target."""

import numpy as np

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.views.curve import Path
from gpcore.arrays import Array
from gpcore.kernels import Kernel
from gpcore.model.gp import GP


def covariance_along(kernel: Kernel, path: Path) -> tuple[Array, Array]:
    """Standardised distances from the start of the path, and the covariance at each."""
    distances = np.linalg.norm(path.x - path.x[0], axis=1)
    return distances, kernel.matrix(path.x[:1], path.x)[0]


def formula_of(kernel: Kernel) -> str:
    """In LaTeX, with a line for each term, since a series has too many for one."""
    lines = r" \\ &+ ".join(term.formula for term in kernel.terms)
    return rf"\begin{{aligned}} k(x, z) &= {lines} \end{{aligned}}"


def prior_scale(encoding: Encoding) -> Scale:
    """Draws pass through the link, but not a transform, which would make them too wild to read."""
    return encoding.latent if encoding.family.link.is_identity else encoding.target


def prior_draws(encoding: Encoding, model: GP, path: Path, count: int, seed: int) -> Array:
    """On `prior_scale`, shape (count, points)."""
    f = encoding.offset + model.sample_latent(path.x, count, seed)
    return prior_scale(encoding).restore(encoding.family.link.average(f))


def prior_range(encoding: Encoding, kernel: Kernel, path: Path) -> Array:
    """Heights that hold the data, and most of the draws."""
    scale, link = prior_scale(encoding), encoding.family.link
    sd = np.sqrt(max(kernel.diagonal(path.x).max(), 1.0))
    low, high = scale.restore(link.average(encoding.offset + 3.3 * sd * np.array([-1, 1])))
    if not link.is_identity:  # An exponential's rare peaks would flatten all the rest.
        low, high = scale.centre, min(high, 2.5 * scale.high)
        low, high = low - 0.03 * (high - low), high + 0.03 * (high - low)
    return np.array([low, high])
