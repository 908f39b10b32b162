"""A fit's parameters as people meet them: their names, units and usual ranges."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import duration_unit, plain
from gpcore.kernels import Category, Kernel, Parameter, Role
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


def label_of(fit: Fit, parameter: Parameter, with_part: bool = True) -> str:
    """A name that tells it from the model's other parameters."""
    label, scale = parameter.label, input_of(fit, parameter)
    if scale and len(fit.dataset.x) > 1:
        label = f"{label.removeprefix('Length scale ')} of {scale.name}"
    if (
        with_part
        and len(fit.model.kernel.terms) > 1
        and parameter not in fit.model.likelihood.parameters
    ):
        label = f"Part {fit.model.kernel.term_of(parameter) + 1}: {label}"
    return label


class Unit(NamedTuple):
    singular: str
    plural: str
    per_sd: float


def own_unit(fit: Fit, parameter: Parameter) -> Unit | None:
    """What a length or period of one input is measured in: for dates, a unit that suits it."""
    scale = input_of(fit, parameter)
    if scale is None or parameter.role is Role.SHAPE:
        return None
    if scale.kind == "date" and scale.warp.is_linear:
        name, seconds = duration_unit(parameter.value * scale.sd)
        return Unit(name, f"{name}s", scale.sd / seconds)
    return Unit(scale.units, scale.units, scale.sd)


def in_own_units(fit: Fit, parameter: Parameter) -> str:
    """Such as "19.2 horsepower" or "an sd of 3.9 mpg"; nothing if it has no units."""
    if parameter.role in (Role.VARIANCE, Role.NOISE):
        return f"an sd of {fit.encoding.latent.distance_text(parameter.value**0.5)}"
    scale = input_of(fit, parameter)
    return (
        scale.distance_text(parameter.value) if scale and parameter.role is not Role.SHAPE else ""
    )


def value_text(fit: Fit, parameter: Parameter) -> str:
    """Its symbol and value, a distance both ways: "ℓ = 0.5 SD (19.2 horsepower)"."""
    text = f"{parameter.label.split()[-1]} = {plain(parameter.value)}"
    kernel = fit.model.kernel
    if parameter.role is Role.VARIANCE and len(kernel.terms) > 1:
        return f"{text} in part {kernel.term_of(parameter) + 1}"
    if parameter.role not in (Role.LENGTH, Role.PERIOD):
        return text
    return f"{text} SD ({own})" if (own := in_own_units(fit, parameter)) else f"{text} SD"


def main_parameter(fit: Fit, position: int | None = None) -> Parameter:
    """The length scale that shapes the functions most, or the nearest thing to one."""
    kernel = fit.model.kernel
    sizes = [
        -term.diagonal(Extent.of(fit.encoding.data.observations).x).mean() for term in kernel.terms
    ]

    def rank(each: Parameter) -> tuple:
        elsewhere = position is not None and position not in (each.inputs or [position])
        kind = each.role is not Role.LENGTH, each.field != "length_scale"
        return elsewhere, *kind, sizes[kernel.term_of(each)], each.value

    return min(kernel.parameters, key=rank)


def main_input(kernel: Kernel) -> int:
    """The position of the input along which the kernel changes fastest."""
    distances = [each for each in kernel.parameters if each.role in (Role.LENGTH, Role.PERIOD)]
    shortest = min(distances or kernel.parameters, key=lambda each: each.value)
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
