"""Which parameters matter most, and over what range they are worth moving."""

from collections.abc import Callable

import numpy as np

from gpcore.analysis.fitted.components import Individual
from gpcore.analysis.fitted.fit import Fit
from gpcore.kernels import (
    Constant,
    Kernel,
    Parameter,
    RandomWalk,
    Role,
)
from gpcore.kernels.structure import subject_column
from gpcore.model.space import Extent

FIRST_SLIDERS = 4  # The last of them is the noise.
_USUAL_RANGES = {Role.VARIANCE: (0.01, 100.0), Role.NOISE: (0.001, 3.0), Role.SHAPE: (0.1, 10.0)}


def worth_a_slider(fit: Fit, opening: Callable[[Parameter], float]) -> list[Parameter]:
    """The parameters that the search would tune, with the ones that matter most first.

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


def main_parameter(fit: Fit, position: int | None = None) -> Parameter:
    """The length scale that shapes the functions most, or the nearest thing to one.

    A random walk has no length scale, but dominates at long range, so its variance comes first.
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
        is_of_groups = each.role is Role.SHAPE and each.first_input in fit.encoding.groups
        kind = each.role is not Role.LENGTH, is_of_groups, each.field != "length_scale"
        return elsewhere, *form, *kind, sizes[at], each.value

    return min(kernel.parameters, key=rank)


def main_input(kernel: Kernel) -> int:
    """The position of the input along which the kernel changes fastest."""
    distances = [each for each in kernel.parameters if each.role in (Role.LENGTH, Role.PERIOD)]
    others = [p for p in kernel.parameters if p.first_input != subject_column(kernel)]
    shortest = min(distances or others or kernel.parameters, key=lambda each: each.value)
    return shortest.first_input


def usual_range(fit: Fit, parameter: Parameter, *others: float) -> tuple[float, float]:
    """The range worth exploring, widened by whole decades to hold its value and `others`."""
    if parameter.limits:
        low, high = parameter.limits
        middle = others[0] if others else parameter.value
        low, high = max(low, middle / 100), min(high, middle * 100)
        return min(low, parameter.value), max(high, parameter.value)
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
