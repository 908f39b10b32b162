"""The public names, which `gpcore` itself hands out."""

from gpcore import progress
from gpcore.analysis.answers import questions
from gpcore.analysis.answers.headlines import headlines
from gpcore.analysis.answers.kept import KeptQuestion
from gpcore.analysis.checks import check
from gpcore.analysis.data.encoding import NoiseProfile
from gpcore.analysis.data.guess import guess
from gpcore.analysis.data.rounds import add_round
from gpcore.analysis.data.warp import Warp
from gpcore.analysis.experiments.design import design
from gpcore.analysis.experiments.history import best_so_far
from gpcore.analysis.experiments.suggest import suggest
from gpcore.analysis.fitted.describe import describe, relevance
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.horizon import forecast
from gpcore.analysis.fitted.predictions import predict_rows
from gpcore.analysis.fitted.subjects import variance_split
from gpcore.analysis.search.analyse import analyse
from gpcore.analysis.search.fitting import fit
from gpcore.analysis.storage.saving import load
from gpcore.batch.running import run
from gpcore.batch.template import refit
from gpcore.errors import InputError
from gpcore.figures.report import report
from gpcore.kernels import (
    RBF,
    Additive,
    Category,
    Constant,
    DriftingTrend,
    Kernel,
    Kink,
    Linear,
    Matern,
    Periodic,
    Polynomial,
    RandomWalk,
    RationalQuadratic,
    Spatial,
    Step,
    Subject,
    Window,
)
from gpcore.likelihoods import (
    Bernoulli,
    Beta,
    BetaBinomial,
    Binomial,
    Contaminated,
    Gamma,
    Gaussian,
    HurdleGamma,
    Likelihood,
    NegativeBinomial,
    Poisson,
    StudentT,
)
from gpcore.model import features
from gpcore.model.gp import GP
from gpcore.model.surface import likelihood_grid
from gpcore.model.weight_space import WeightSpace
from gpcore.tables import read_table

__all__ = [
    "GP",
    "RBF",
    "Additive",
    "Bernoulli",
    "Beta",
    "BetaBinomial",
    "Binomial",
    "Category",
    "Constant",
    "Contaminated",
    "DriftingTrend",
    "Fit",
    "Gamma",
    "Gaussian",
    "HurdleGamma",
    "InputError",
    "KeptQuestion",
    "Kernel",
    "Kink",
    "Likelihood",
    "Linear",
    "Matern",
    "NegativeBinomial",
    "NoiseProfile",
    "Periodic",
    "Poisson",
    "Polynomial",
    "RandomWalk",
    "RationalQuadratic",
    "Spatial",
    "Step",
    "StudentT",
    "Subject",
    "Warp",
    "WeightSpace",
    "Window",
    "add_round",
    "analyse",
    "best_so_far",
    "check",
    "describe",
    "design",
    "features",
    "fit",
    "forecast",
    "guess",
    "headlines",
    "likelihood_grid",
    "load",
    "predict_rows",
    "progress",
    "questions",
    "read_table",
    "refit",
    "relevance",
    "report",
    "run",
    "suggest",
    "variance_split",
]
