"""How the search scores a model: its log evidence in y's units, less a price for its choices."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gpcore.analysis.fitted.components import Curve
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

_PRICE_UNDER_PRIORS = 0.4


def price_of_a_choice(rows: int) -> float:
    """Schwarz's criterion."""
    return max(0.5 * float(np.log(rows)), 1.0)


@dataclass(frozen=True)
class Scoring:
    # A density cannot be compared with a probability. Where both occur, each row's density is
    # replaced by the probability of the step to which y is rounded.
    step: float | None
    usual: Collection[type[Likelihood]]  # the kinds of reading that pay no price
    by_priors: bool = False  # whether priors hold the kernel in check, in place of a full price
    shift: float = 0.0

    @classmethod
    def of(cls, fit: Fit) -> Self:
        likeliest = likely_families(fit.dataset)[0]
        usual = [Gaussian] if likeliest is Gaussian else [likeliest, *siblings_of(likeliest)]
        return cls(rounding_step(fit.dataset), usual)

    def under_priors(self, fit: Fit) -> Self:
        """For models that all have priors, as `fit` does. Its own score stays as it is."""
        lenient = replace(self, by_priors=True)
        return replace(lenient, shift=lenient._penalty(fit) - self._penalty(fit))

    def __call__(self, fit: Fit) -> float:
        encoding, evidence = fit.encoding, fit.log_evidence
        if encoding.family.is_robust and outliers_have_company(fit):
            return -np.inf
        if self.step is not None:
            evidence += float(fit.held_out.log_rounding(self.step).sum())
        if encoding.noise_profile:
            evidence -= occam_factor(encoding.noise_profile, encoding.x)
        return evidence - self._penalty(fit) + self.shift

    def undue_price(self, fit: Fit) -> float:
        """What the score takes, for simplicity's sake, beyond the priors or Akaike's criterion.

        It says nothing against a model's predictions, so an average over models gives it back.
        """
        due = replace(self, by_priors=bool(fit.space.priors))._penalty(fit, price_of_shape=1.0)
        return self._penalty(fit) - self.shift - due

    def _penalty(self, fit: Fit, price_of_shape: float | None = None) -> float:
        encoding, components, kernel = fit.encoding, fit.components, fit.model.kernel
        space, price = fit.space, price_of_a_choice(len(fit.dataset))
        # A second curve is a choice too.
        of_shape = sum(
            c.surcharge + (isinstance(c, Curve) and at > 0) for at, c in enumerate(components)
        )
        # Wild values stay drawn in unless the data speak against that.
        others: float = sum(
            (not w.is_linear) - (w.fences is not None) for w in encoding.warps.values()
        )
        others += 1.5 * (encoding.family not in self.usual) + (encoding.noise_profile is not None)
        for each in space.free:
            is_of_kernel = each in kernel.parameters
            choices = (
                components[kernel.term_of(each)].choices_in(each, space.extent)
                if is_of_kernel
                else 1
            )
            if each.role is Role.PERIOD:
                others += choices
            else:
                of_shape += choices if is_of_kernel or not self.by_priors else 3
        if not self.by_priors:
            return (price_of_shape or price) * of_shape + price * others
        log_prior = space.log_prior(space.point(fit.model))[0] if space.free else 0.0
        return _PRICE_UNDER_PRIORS * of_shape + price * others - log_prior
