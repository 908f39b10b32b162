"""A fit's parameters as people meet them: their names, units and usual ranges."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.describe import term_titles
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import amount_text, duration_unit, plain, plural
from gpcore.kernels import (
    Category,
    Constant,
    DriftingTrend,
    Kernel,
    Kink,
    Linear,
    Parameter,
    Polynomial,
    RandomWalk,
    Role,
)
from gpcore.kernels.structure import subject_column
from gpcore.model.gp import GP
from gpcore.model.space import Extent

_USUAL_RANGES = {Role.VARIANCE: (0.01, 100.0), Role.NOISE: (0.001, 3.0), Role.SHAPE: (0.1, 10.0)}


def adjustable(fit: Fit) -> list[Parameter]:
    return [each for each in fit.model.parameters if not each.redundant]


def input_of(fit: Fit, parameter: Parameter) -> Scale | None:
    """The one input that a parameter measures, if there is just one."""
    inputs = parameter.inputs or range(len(fit.dataset.x))
    is_of_y = parameter.role in (Role.VARIANCE, Role.NOISE, Role.SCATTER)
    return fit.encoding.inputs[inputs[0]] if len(inputs) == 1 and not is_of_y else None


def growth(kernel: Kernel, parameter: Parameter) -> float:
    """The functions of the term that has this parameter grow as x to this power."""
    powers = {Linear: 1, Kink: 1, DriftingTrend: 1, RandomWalk: 0.5}
    return sum(
        each.degree if isinstance(each, Polynomial) else powers.get(type(each), 0)
        for each in kernel.terms[kernel.term_of(parameter)].factors
    )


def own_label(kernel: Kernel, parameter: Parameter) -> str:
    """The σ² of a walk is that of its steps, and the σ² of a line that of its slope."""
    if parameter.role is not Role.VARIANCE:
        return parameter.label
    labels = {0.5: "Step variance σ²", 1: "Slope variance σ²"}
    return labels.get(growth(kernel, parameter), parameter.label)


def part_title(fit: Fit, parameter: Parameter) -> str:
    """Of the term that has this parameter; nothing if there is no other term to take it for."""
    kernel = fit.model.kernel
    has_part = len(kernel.terms) > 1 and parameter not in fit.model.likelihood.parameters
    return term_titles(fit)[kernel.term_of(parameter)] if has_part else ""


def label_of(fit: Fit, parameter: Parameter, with_part: bool = True) -> str:
    """A name that tells it from the model's other parameters."""
    label, scale = own_label(fit.model.kernel, parameter), input_of(fit, parameter)
    if scale and len(fit.dataset.x) > 1:
        label = f"{label.removeprefix('Length scale ')} of {scale.name}"
    part = part_title(fit, parameter) * with_part
    return f"{part}: {label[0].lower()}{label[1:]}" if part else label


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
    """What a variance means. `per_sd` times its root, in `unit`, goes between the two texts."""

    before: str
    per_sd: float
    unit: str
    after: str = ""


def spread_of(fit: Fit, parameter: Parameter) -> Spread:
    """A variance as an sd in the data's units: of heights, of a walk's steps, or of a slope."""
    latent, kernel = fit.encoding.latent, fit.model.kernel
    power = growth(kernel, parameter) if parameter.role is Role.VARIANCE else 0
    if power not in (0.5, 1):
        return Spread("an sd of ", latent.sd, latent.name)
    term = kernel.terms[kernel.term_of(parameter)]
    growing = next(f for f in term.factors if growth(f, f.parameters[0]))
    inputs = growing.parameters[0].inputs or range(len(fit.dataset.x))
    step = Unit("SD of each input", "", 1.0)
    if len(inputs) == 1:
        step = _unit_for(fit.encoding.inputs[inputs[0]], 1.0)
    before, link = ("a slope of ±", "per") if power == 1 else ("moves ±", "in one")
    return Spread(before, latent.sd / step.per_sd**power, latent.name, f" {link} {step.singular}")


def in_own_units(fit: Fit, parameter: Parameter) -> str:
    """Such as "19.2 horsepower" or "an sd of 3.9 mpg"; nothing if it has no units."""
    if parameter.role in (Role.VARIANCE, Role.NOISE):
        before, per_sd, unit, after = spread_of(fit, parameter)
        return before + amount_text(per_sd * parameter.value**0.5, unit) + after
    scale = input_of(fit, parameter)
    return (
        scale.distance_text(parameter.value) if scale and parameter.role is not Role.SHAPE else ""
    )


def value_text(fit: Fit, parameter: Parameter) -> str:
    """Its symbol and value, a distance both ways: "ℓ = 0.5 SD (19.2 horsepower)"."""
    text = f"{parameter.label.split()[-1]} = {plain(parameter.value)}"
    if parameter.role is Role.VARIANCE and (part := part_title(fit, parameter)):
        return f"{text} ({part[0].lower()}{part[1:]})"
    if parameter.role not in (Role.LENGTH, Role.PERIOD):
        return text
    return f"{text} SD ({own})" if (own := in_own_units(fit, parameter)) else f"{text} SD"


def main_parameter(fit: Fit, position: int | None = None) -> Parameter:
    """The length scale that shapes the functions most, or the nearest thing to one.

    A walk has none, yet outgrows all that has one, so its variance comes first.
    """
    kernel = fit.model.kernel
    sizes = [
        -term.diagonal(Extent.of(fit.encoding.data.observations).x).mean() for term in kernel.terms
    ]

    def rank(each: Parameter) -> tuple:
        elsewhere = position is not None and position not in (each.inputs or [position])
        term = kernel.terms[at := kernel.term_of(each)]
        form = (
            isinstance(term, Constant),
            fit.components[at].stays,
            not isinstance(term, RandomWalk),
        )
        kind = each.role is not Role.LENGTH, each.field != "length_scale"
        return elsewhere, *form, *kind, sizes[at], each.value

    return min(kernel.parameters, key=rank)


def main_input(kernel: Kernel) -> int:
    """The position of the input along which the kernel changes fastest."""
    distances = [each for each in kernel.parameters if each.role in (Role.LENGTH, Role.PERIOD)]
    others = [p for p in kernel.parameters if (p.inputs or [0])[0] != subject_column(kernel)]
    shortest = min(distances or others or kernel.parameters, key=lambda each: each.value)
    return (shortest.inputs or [0])[0]


def parameter_table(fit: Fit) -> pd.DataFrame:
    rows = [(label_of(fit, each), each.value, in_own_units(fit, each)) for each in adjustable(fit)]
    return pd.DataFrame(rows, columns=["Parameter", "Standardised", "In the data's units"])


def usual_range(fit: Fit, parameter: Parameter, *others: float) -> tuple[float, float]:
    """The range worth exploring, widened by whole decades to hold its value and `others`."""
    if parameter.limits:
        low, high = parameter.limits
        middle = others[0] if others else parameter.value
        return min(max(low, middle / 100), parameter.value), max(
            min(high, middle * 100), parameter.value
        )
    if parameter.role in _USUAL_RANGES:
        low, high = _USUAL_RANGES[parameter.role]
    else:
        gap, span = Extent.of(fit.encoding.data.observations).gap_and_span(parameter)
        low, high = (float(f"{end:.1g}") for end in (max(gap / 2, span / 150), 3 * span))
    if parameter.role is Role.VARIANCE:  # Those of a series are small, and need room below.
        others = *others, *(each / 7 for each in others)
    values = [max(each, 1e-11) for each in (parameter.value, *others)]
    if min(values) < low:
        low = float(10 ** np.floor(np.log10(min(values) / 2)))
    if max(values) > high:
        high = float(10 ** np.ceil(np.log10(max(values) * 2)))
    return low, high


def plain_title(kernel: Kernel) -> str:
    """The kernel's title without the factor that text inputs always get."""
    factors = [each.title for each in kernel.factors if not isinstance(each, Category)]
    return factors[0] if len(factors) == 1 else kernel.title


def form_of(model: GP) -> tuple[Kernel, type]:
    """What models have in common if they differ only in their values."""
    return model.kernel.with_values([1.0] * len(model.kernel.parameters)), type(model.likelihood)
