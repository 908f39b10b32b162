"""A standardised parameter in the data's own units."""

from typing import NamedTuple

import numpy as np

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.parameters.labels import part_title
from gpcore.analysis.fitted.parameters.meaning import growth, input_of
from gpcore.analysis.wording import (
    duration_unit,
    is_time_unit,
    plain,
    plural,
    uncapitalised,
)
from gpcore.kernels import (
    Parameter,
    Role,
)
from gpcore.likelihoods.links import Log


class Unit(NamedTuple):
    singular: str
    plural: str
    per_sd: float


def own_unit(fit: Fit, parameter: Parameter) -> Unit | None:
    """What a length or period of one input is measured in: for dates, a unit that suits it."""
    scale = input_of(fit, parameter)
    if scale is None or parameter.role is Role.SHAPE:
        return None
    return _unit_for(scale, parameter.value)


def _unit_for(scale: Scale, distance: float) -> Unit:
    name, size = scale.units, 1.0
    if scale.kind == "date" and scale.warp.is_linear:
        name, size = duration_unit(distance * scale.sd)
    return Unit(name, plural(name), scale.sd / size)


class Spread(NamedTuple):
    """What a variance means. `per_sd` times its root goes between the two texts."""

    before: str
    per_sd: float
    after: str = ""
    is_ratio: bool = False  # whether that number is a log, to be told as a percentage

    def text(self, variance: float) -> str:
        size = self.per_sd * variance**0.5
        size = 100 * np.expm1(min(size, 50)) if self.is_ratio else size
        return f"{self.before}{plain(size)}{self.after}"


def spread_of(fit: Fit, parameter: Parameter) -> Spread:
    """A variance as an sd in the data's units: of heights, of a walk's steps, or of a slope.

    On a log scale it is a percentage. Under another transform, it holds at a middling reading.
    """
    kernel, target, link = fit.model.kernel, fit.encoding.target, fit.model.likelihood.link
    is_ratio = isinstance(link, Log) or (target.warp.power == 0 and not target.warp.origin)
    sd, unit = fit.encoding.latent.sd, ""
    if is_ratio:
        unit = "%"
    elif not link.is_identity:
        unit = f" in {link.title.removesuffix(' of')}"
    else:
        sd = 1 / float(target.slope(target.restore(np.zeros(1)))[0])
    power = growth(kernel, parameter) if parameter.role is Role.VARIANCE else 0
    if power not in (0.5, 1):
        return Spread("varies by about " if is_ratio else "about ±", sd, unit, is_ratio)
    term = kernel.terms[kernel.term_of(parameter)]
    growing = next(f for f in term.factors if growth(f, f.parameters[0]))
    inputs = growing.parameters[0].inputs or range(len(fit.dataset.x))
    step = Unit("SD of each input", "", 1.0)
    if len(inputs) == 1:
        step = _unit_for(fit.encoding.inputs[inputs[0]], 1.0)
    before, per = ("a slope of ±", "per") if power == 1 else ("moves ±", "in one")
    each = (
        step.singular
        if is_time_unit(step.singular) or len(inputs) > 1
        else f"unit of {step.singular}"
    )
    return Spread(before, sd / step.per_sd**power, f"{unit} {per} {each}", is_ratio)


def in_own_units(fit: Fit, parameter: Parameter) -> str:
    """Such as "19.2 horsepower" or "about ±3.9"; nothing if it has no units."""
    if parameter.role in (Role.VARIANCE, Role.NOISE):
        return spread_of(fit, parameter).text(parameter.value)
    scale = input_of(fit, parameter)
    return (
        scale.distance_text(parameter.value) if scale and parameter.role is not Role.SHAPE else ""
    )


def value_text(fit: Fit, parameter: Parameter) -> str:
    """Its symbol and value, a distance both ways: "ℓ = 0.5 SD (19.2 horsepower)"."""
    text = f"{parameter.label.split()[-1]} = {plain(parameter.value)}"
    if parameter.role is Role.VARIANCE and (part := part_title(fit, parameter)):
        return f"{text} ({uncapitalised(part)})"
    if parameter.role not in (Role.LENGTH, Role.PERIOD):
        return text
    return f"{text} SD ({own})" if (own := in_own_units(fit, parameter)) else f"{text} SD"
