from dataclasses import dataclass

import numpy as np

from gpcore.arrays import Array
from gpcore.likelihoods.scale_mixture import ScaleMixture


@dataclass(frozen=True)
class Gaussian(ScaleMixture):
    """y = f + noise of variance `noise_variance`."""

    title = "Measurements (Gaussian)"
    words = "measurements with Gaussian noise"

    def mixture(self, least: Array, most: Array) -> tuple[Array, Array]:
        return np.zeros((1, 1)), np.ones((1, 1))
