"""The priors of the automatic fit. Each is log-normal, on standardised columns."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.pace import Pace
from gpcore.kernels import Kernel, Parameter, Role
from gpcore.kernels.wandering import wandering_in
from gpcore.likelihoods import Likelihood
from gpcore.model.space import Prior

# Of a series, with time in beats and y in typical changes over a beat (see `Pace`).
# `benchmarks/learn_priors.py` learns them from series of the M3 and Tourism competitions.
SERIES = {
    "noise": Prior(0.076, 1.6),
    "walk": Prior(0.5, 1.1),
    "trend": Prior(0.16, 1.2),
    "trend length": Prior(0.85, 1.0),
    "line": Prior(0.07, 1.1),
    "memory": Prior(0.04, 2.0),
    "memory length": Prior(1.1, 0.95),
    "cycle": Prior(0.3, 2.8),
    "cycle smoothness": Prior(0.52, 0.65),
    "cycle length": Prior(15.0, 1.0),
}
# In the same units, but not learned: a change is as large as two usual ones.
_CHANGES = {"step": Prior(4.0, 1.5), "kink": Prior(1.0, 1.5)}

# Of any other model of measurements. Lengths are for one input, and grow with the root of their
# number, as the distances between rows do.
MEASUREMENTS = {
    "noise": Prior(0.15, 2.5),
    "curve": Prior(1.0, 1.5),
    "curve length": Prior(1.5, 1.0),
    "lone length": Prior(1.0, 1.5),  # The one input of a long table may well have fine detail.
    "minor": Prior(0.1, 1.5),
    "level": Prior(0.2, 1.5),
    "additive length": Prior(3.0, 1.2),
    "line": Prior(0.4, 1.5),
    "cycle": Prior(0.3, 2.0),
    "cycle smoothness": Prior(0.7, 1.0),
    "cycle length": Prior(10.0, 1.5),
    "step": Prior(1.0, 1.5),
    "kink": Prior(1.0, 1.5),
    "detail": Prior(10.0, 2.0),
    "detail width": Prior(0.05, 1.5),
    "detail tails": Prior(2.0, 1.5),
    "detail length": Prior(0.1, 1.5),
    # Of groups along one input. A few cannot show how alike they are, so the prior must be firm.
    "likeness": Prior(2.0, 0.5),
    "grain": Prior(1.0, 0.7),
    "subject level": Prior(0.1, 2.5),
    "subject curve": Prior(0.03, 2.5),
}

# Behind a link, f is in logs or log odds, and each reading says little of it.
LINKED = MEASUREMENTS | {
    "curve": Prior(1.5, 1.2),
    "curve length": Prior(1.1, 0.8),
    "lone length": Prior(0.7, 1.3),
    "minor": Prior(0.4, 1.2),
    "line": Prior(0.4, 1.2),
    "cycle": Prior(0.4, 1.2),
}

_MOST_STEPS = 12  # in a beat, among the series that the priors were learned from
_SCATTER_SD = 3.0  # about the default value of a likelihood's own parameter


@dataclass(frozen=True, eq=False)
class Priors:
    """Those that suit one model of one data set, in its standardised units."""

    usual: dict[str, Prior]
    pace: Pace | None  # if the model is of a series

    @classmethod
    def of(cls, kernel: Kernel, encoding: Encoding) -> Self:
        wandering = wandering_in(kernel)
        pace = encoding.pace(wandering.first_input) if wandering else None
        return cls(MEASUREMENTS if encoding.family.link.is_identity else LINKED, pace)

    @property
    def own(self) -> dict[str, Prior]:
        return SERIES if self.pace else self.usual

    def variance(self, name: str, per_time: int = 0) -> Prior:
        """`per_time` is 1 for a variance that grows with time, and 2 for that of a slope."""
        if self.pace and (prior := (SERIES | _CHANGES).get(name)):
            return prior.times(self.pace.change**2 / self.pace.beat**per_time)
        return self.usual[name]

    def time(self, name: str) -> Prior:
        return self.own[name].times(self.pace.beat if self.pace else 1.0)

    def memory(self) -> Prior:
        """Of its length. Where a beat has many steps, it may lie anywhere from a few to a beat."""
        usual = self.time("memory length")
        finer = max(self.pace.beat / self.pace.step / _MOST_STEPS, 1.0) if self.pace else 1.0
        return Prior(usual.median / finer, usual.sd + float(np.log(finer)) / 3)

    def length(self, inputs: int) -> Prior:
        """Of a curve over that many inputs."""
        return self.usual["lone length" if inputs == 1 else "curve length"].times(inputs**0.5)

    def of_likelihood(self, likelihood: Likelihood, parameter: Parameter) -> Prior:
        if parameter.role is Role.NOISE:
            return self.variance("noise")
        return Prior(getattr(type(likelihood)(), parameter.name), _SCATTER_SD)
