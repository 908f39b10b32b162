"""Gaussian process regression, on arrays and on tables."""

from gpcore.analysis.fit import Fit
from gpcore.analysis.fitting import fit
from gpcore.errors import InputError
from gpcore.kernels import (
    RBF,
    Category,
    Constant,
    Kernel,
    Linear,
    Matern,
    Periodic,
    Polynomial,
    RationalQuadratic,
)
from gpcore.model.gp import GP
from gpcore.model.surface import likelihood_grid
from gpcore.tables import read_table

__all__ = [
    "GP",
    "RBF",
    "Category",
    "Constant",
    "Fit",
    "InputError",
    "Kernel",
    "Linear",
    "Matern",
    "Periodic",
    "Polynomial",
    "RationalQuadratic",
    "fit",
    "likelihood_grid",
    "read_table",
]
