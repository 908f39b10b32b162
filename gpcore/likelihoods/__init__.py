"""How a reading arises from the curve. A likelihood imported here can be chosen and saved."""

from collections.abc import Mapping
from inspect import isabstract
from typing import Any

from gpcore.errors import InputError
from gpcore.likelihoods.base import Likelihood
from gpcore.likelihoods.bernoulli import Bernoulli
from gpcore.likelihoods.beta import Beta
from gpcore.likelihoods.beta_binomial import BetaBinomial
from gpcore.likelihoods.binomial import Binomial
from gpcore.likelihoods.contaminated import Contaminated
from gpcore.likelihoods.gamma import Gamma
from gpcore.likelihoods.gaussian import Gaussian
from gpcore.likelihoods.hurdle_gamma import HurdleGamma
from gpcore.likelihoods.linked import Linked
from gpcore.likelihoods.negative_binomial import NegativeBinomial
from gpcore.likelihoods.poisson import Poisson
from gpcore.likelihoods.predictive import Predictive
from gpcore.likelihoods.readings import Readings
from gpcore.likelihoods.scale_mixture import NOISE, ScaleMixture
from gpcore.likelihoods.student_t import StudentT

__all__ = [
    "NOISE",
    "Bernoulli",
    "Beta",
    "BetaBinomial",
    "Binomial",
    "Contaminated",
    "Gamma",
    "Gaussian",
    "HurdleGamma",
    "Likelihood",
    "Linked",
    "NegativeBinomial",
    "Poisson",
    "Predictive",
    "Readings",
    "ScaleMixture",
    "StudentT",
    "likelihood_from_dict",
    "likelihood_kinds",
]


def likelihood_kinds() -> dict[str, type[Likelihood]]:
    return {name: kind for name, kind in Likelihood.kinds.items() if not isabstract(kind)}


def likelihood_from_dict(description: Mapping[str, Any]) -> Likelihood:
    """The inverse of `Likelihood.to_dict`."""
    arguments = dict(description)
    if (name := arguments.pop("kind")) not in likelihood_kinds():
        raise InputError(f"There is no likelihood named {name!r}.")
    return likelihood_kinds()[name](**arguments)
