"""How the search scores a model: its log evidence in y's units, less a price for its choices."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np

from gpcore.analysis.fitted.components import Curve, Cycle, Individual, Level
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.families import (
    likely_families,
    outliers_have_company,
    rounding_step,
    siblings_of,
)
from gpcore.analysis.search.noise import occam_factor
from gpcore.kernels import Role
from gpcore.likelihoods import Gaussian, Likelihood

# The log of how much narrower than its prior the data leave a typical parameter.
_OCCAM_FACTOR = 0.6


def price_of_a_choice(rows: int) -> float:
    """Schwarz's criterion."""
    return max(0.5 * float(np.log(rows)), 1.0)


@dataclass(frozen=True)
class Scoring:
    # A density cannot be compared with a probability. Where both occur, each row's density is
    # replaced by the probability of the step to which y is rounded.
    step: float | None
    usual: Collection[type[Likelihood]]  # the kinds of reading that pay no price

    @classmethod
    def of(cls, fit: Fit) -> Self:
        likeliest = likely_families(fit.dataset)[0]
        usual = [Gaussian] if likeliest is Gaussian else [likeliest, *siblings_of(likeliest)]
        return cls(rounding_step(fit.dataset), usual)

    def __call__(self, fit: Fit) -> float:
        encoding, evidence, space = fit.encoding, fit.log_evidence, fit.space
        if encoding.family.is_robust and outliers_have_company(fit):
            return -np.inf
        if self.step is not None:
            evidence += float(fit.held_out.log_rounding(self.step).sum())
        if encoding.noise_profile:
            evidence -= occam_factor(encoding.noise_profile, encoding.x)
        if space.free:
            evidence += space.log_prior(space.point(fit.model))[0]
        price = price_of_a_choice(len(fit.dataset))
        return evidence - _OCCAM_FACTOR * _parameters(fit) - price * self._choices(fit)

    def _choices(self, fit: Fit) -> float:
        """The choices that have no prior. A period is one of about n frequencies, then tuned."""
        encoding = fit.encoding
        # Wild values stay drawn in unless the data speak against that.
        warps = sum((not w.is_linear) - (w.fences is not None) for w in encoding.warps.values())
        # Most dated series wander, and a curve or a line forecasts those with false confidence.
        is_dated = any(each.kind == "date" for each in encoding.inputs)
        is_rigid = not fit.is_series and not all(
            isinstance(c, Level | Cycle | Individual) for c in fit.components
        )
        # Beside a curve, a change may only stand in for a bend that the curve finds too sharp.
        bends = any(isinstance(each, Curve) for each in fit.components)
        return (
            warps
            + (bends and any(not each.is_given for each in fit.changes))
            + sum(each.choices for each in fit.components)
            + 3 * len(fit.space.of_role(Role.PERIOD))
            + 1.5 * (encoding.family not in self.usual)
            + (encoding.noise_profile is not None)
            + 4 * (is_dated and is_rigid)
        )


def _parameters(fit: Fit) -> float:
    """The number to charge for. A second curve adds one, and each of the likelihood's is three."""
    parts, free = fit.components, fit.space.free
    surcharges = sum(
        part.surcharge + (isinstance(part, Curve) and not part.is_first) for part in parts
    )
    return (
        len(free) + 2 * sum(each.role in (Role.NOISE, Role.SCATTER) for each in free) + surcharges
    )
