"""The additive parts of a model, as an analyst thinks of them.

A component owns its kernel, its priors, its name, its description and its price in the search.
`components_of` is the one place where the terms of a kernel, whoever made it, are recognised.
"""

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.components.base import Component
from gpcore.analysis.fitted.components.events import Change, Detail, Event
from gpcore.analysis.fitted.components.field import Field
from gpcore.analysis.fitted.components.groups import FreeLevels
from gpcore.analysis.fitted.components.individual import Individual
from gpcore.analysis.fitted.components.series import Course, Cycle, Memory, Trend, Walk
from gpcore.analysis.fitted.components.shapes import Curve, Effects, Level, Line
from gpcore.analysis.fitted.priors import Priors
from gpcore.kernels import Kernel, Matern

__all__ = [
    "Change",
    "Component",
    "Course",
    "Curve",
    "Cycle",
    "Detail",
    "Effects",
    "Event",
    "Field",
    "FreeLevels",
    "Individual",
    "Level",
    "Line",
    "Memory",
    "Trend",
    "Walk",
    "components_of",
]


def components_of(kernel: Kernel, encoding: Encoding) -> list[Component]:
    """One for each of `kernel.terms`."""
    priors = Priors.of(kernel, encoding)

    def kind_of(term: Kernel) -> type[Component]:
        if priors.pace and isinstance(term, Matern) and term.nu == 0.5:
            return Memory
        kinds = (
            Individual,
            FreeLevels,
            Change,
            Detail,
            Cycle,
            Trend,
            Walk,
            Effects,
            Field,
            Curve,
            Line,
            Level,
            Component,
        )
        return next(kind for kind in kinds if kind.matches(term))

    return [kind_of(term)(term, encoding, priors, at == 0) for at, term in enumerate(kernel.terms)]
