"""Gaussian process regression, on arrays and on tables."""

from gpcore import progress
from gpcore.analysis import questions
from gpcore.analysis.checks import check
from gpcore.analysis.describe import describe, relevance
from gpcore.analysis.encoding import NoiseProfile
from gpcore.analysis.fit import Fit
from gpcore.analysis.fitting import fit
from gpcore.analysis.predictions import predict_rows
from gpcore.analysis.saving import load
from gpcore.analysis.suggest import suggest
from gpcore.analysis.warp import Warp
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
from gpcore.model import features
from gpcore.model.gp import GP
from gpcore.model.surface import likelihood_grid
from gpcore.model.weight_space import WeightSpace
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
    "NoiseProfile",
    "Periodic",
    "Polynomial",
    "RationalQuadratic",
    "Warp",
    "WeightSpace",
    "check",
    "describe",
    "features",
    "fit",
    "likelihood_grid",
    "load",
    "predict_rows",
    "progress",
    "questions",
    "read_table",
    "relevance",
    "suggest",
]
