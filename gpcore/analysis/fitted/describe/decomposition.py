"""The parts of which the fitted curve is the sum, as a reader would group its terms."""

from typing import NamedTuple

import numpy as np

from gpcore.analysis.fitted.components import (
    Component,
    Course,
    Curve,
    Individual,
    Line,
    Trend,
    Walk,
)
from gpcore.analysis.fitted.describe.inputs import some_rows
from gpcore.analysis.fitted.describe.titles import term_titles, varies
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import capitalised
from gpcore.arrays import Array
from gpcore.kernels import Sum


class Part(NamedTuple):
    """Something that the data are made of."""

    title: str
    component: Component
    terms: tuple[int, ...]  # positions in `kernel.terms`


def parts(fit: Fit) -> list[Part]:
    """The terms that vary, with those that make the trend of a series as one.

    The data can hardly tell a walk from a line, so each is far less certain than their sum.
    """
    titled = enumerate(zip(term_titles(fit), fit.components, strict=True))
    every = [Part(title, component, (at,)) for at, (title, component) in titled]
    own = [each for each in every if isinstance(each.component, Individual)]
    varying = [each for each in every if each not in own and varies(each.component)]
    for first in (each.component for each in own[:1] if each.component.categories):
        title = f"Differences by {' and '.join(first.categories)}"
        varying.append(Part(title, first, tuple(each.terms[0] for each in own)))
    varying = varying or every[:1]
    time = next((c.inputs[:1] for c in fit.components if isinstance(c, Trend | Walk)), None)
    slow = [each for each in varying if each.component.inputs == time and _is_slow(each.component)]
    if len(slow) < 2:
        return varying
    kernel = Sum(tuple(each.component.kernel for each in slow))
    course = Course(kernel, fit.encoding, slow[0].component.priors, is_first=True)
    trend = Part(capitalised(course.name), course, tuple(each.terms[0] for each in slow))
    return [trend, *(each for each in varying if each not in slow)]


def _is_slow(component: Component) -> bool:
    is_bend = isinstance(component, Curve) and component.lengths[0].value > 1  # sd of the input
    is_alone = len(component.kernel.factors) == 1
    return is_alone and (is_bend or isinstance(component, Trend | Walk | Line))


def part_heights(fit: Fit, part: Part) -> Array:
    """On the scale of f, at some of the rows, for the population."""
    x = fit.encoding.of_subject(some_rows(fit))
    return np.sum([fit.posterior.latent(x, at)[0] for at in part.terms], axis=0)


def part_sentence(fit: Fit, part: Part) -> str:
    return part.component.sentence(some_rows(fit), part_heights(fit, part))
