"""A fit's parameters as people meet them: their names, units and usual ranges."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.components import Curve, Effects, Field, Individual, Level, Line
from gpcore.analysis.fitted.describe import term_titles
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import capitalised, duration_unit, is_time_unit, plain, plural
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
from gpcore.likelihoods.links import Log
from gpcore.model.gp import GP
from gpcore.model.space import Extent

FIRST_SLIDERS = 4  # The last of them is the noise.
_USUAL_RANGES = {Role.VARIANCE: (0.01, 100.0), Role.NOISE: (0.001, 3.0), Role.SHAPE: (0.1, 10.0)}


def adjustable(fit: Fit) -> list[Parameter]:
    return [each for each in fit.model.parameters if not each.redundant]


def worth_a_slider(fit: Fit, opening: Callable[[Parameter], float]) -> list[Parameter]:
    """Those that the search would tune, with the ones that matter most first.

    Lengths are ranked by their `opening` values, so that a slider stays in place as it is moved.
    """
    kernel, parts = fit.model.kernel, fit.components
    held = (own in part.held for part in parts for own in part.kernel.parameters)
    pairs = zip(kernel.parameters, held, strict=True)
    tuned = [each for each, is_held in pairs if not (is_held or each.redundant)]

    def rank(each: Parameter) -> tuple:
        at, is_length = kernel.term_of(each), each.role is Role.LENGTH
        order = not is_length, each.role is Role.SHAPE, opening(each) * is_length
        return isinstance(parts[at], Individual), parts[at].stays, at, *order

    ranked, noise = sorted(tuned, key=rank), fit.model.likelihood.parameters
    return [*ranked[: FIRST_SLIDERS - 1], *noise, *ranked[FIRST_SLIDERS - 1 :]]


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
    if scale and scale.kind == "text":
        label = f"Similarity across {scale.name}"
    elif scale and len(fit.dataset.x) > 1:
        label = f"{label.removeprefix('Length scale ')} of {scale.name}"
    part = part_title(fit, parameter) * with_part
    return f"{part}: {label[0].lower()}{label[1:]}" if part else label


def slider_label(fit: Fit, parameter: Parameter) -> str:
    """Short, plain words. A lone kernel of one input keeps the textbook's."""
    kernel, scale = fit.model.kernel, input_of(fit, parameter)
    if len(kernel.terms) == len(kernel.factors) == len(fit.dataset.x) == 1:
        return label_of(fit, parameter)
    words = _without_symbol(parameter.label).lower().replace("length scale", "length")
    if parameter in fit.model.likelihood.parameters:
        return "Noise" if parameter.role is Role.NOISE else capitalised(words)
    if parameter.role is Role.VARIANCE:
        words = "size"
    elif scale and scale.kind == "text":
        words = f"similarity across {scale.name}"
    elif scale and len(fit.encoding.numeric) > 1:
        words += f" along {scale.name}"
    return f"{_short_title(fit, kernel.term_of(parameter))}: {words}"


def _short_title(fit: Fit, term: int) -> str:
    """The only term of its kind needs no word for its shape."""
    part = fit.components[term]
    short = {Curve: "Curve", Effects: "Curves", Field: "Surface", Line: "Line"}
    if isinstance(part, Level) and part.categories:
        return "Groups"
    is_alone = sum(type(each) is type(part) for each in fit.components) == 1
    return short[type(part)] if is_alone and type(part) in short else term_titles(fit)[term]


def _without_symbol(label: str) -> str:
    words, _, last = label.rpartition(" ")
    return words if words and len(last) <= 2 else label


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
    sd, unit = (
        fit.encoding.latent.sd,
        "%" if is_ratio else f" in {link.title.removesuffix(' of')}" * bool(link.title),
    )
    if not is_ratio and not link.title:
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
        is_of_groups = each.role is Role.SHAPE and (each.inputs or [0])[0] in fit.encoding.groups
        kind = each.role is not Role.LENGTH, is_of_groups, each.field != "length_scale"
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


def plain_title(fit: Fit) -> str:
    """The kernel's title without what any kernel gets: a level, groups, subjects and changes."""
    own = [each.kernel for each in fit.components if not each.stays]
    shapes = [
        [f.title for f in each.factors if not isinstance(f, Category | Constant)] for each in own
    ]
    titles = [" × ".join(each) for each in shapes if each] or ["Constant"]
    is_short = len(titles) == 1 or len(" + ".join(titles)) < 26
    return " + ".join(titles) if is_short else f"Sum of {len(titles)} parts"


def form_of(model: GP) -> tuple[Kernel, type]:
    """What models have in common if they differ only in their values."""
    return model.kernel.with_values([1.0] * len(model.kernel.parameters)), type(model.likelihood)
