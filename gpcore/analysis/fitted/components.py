"""The additive parts of a model, as an analyst thinks of them.

A component owns its kernel, its name, its description and its price in the search. `component`
is the one place where a term of a kernel, whoever made it, is recognised as one of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.wording import capitalised
from gpcore.arrays import Array
from gpcore.kernels import (
    RBF,
    Category,
    Constant,
    Kernel,
    Linear,
    Matern,
    Parameter,
    Periodic,
    Polynomial,
    Product,
    Role,
)
from gpcore.kernels.radial import RadialKernel
from gpcore.model.space import Extent, Prior


@dataclass(frozen=True, eq=False)
class Component:
    """Any term of a kernel. Subclasses are the terms that have a name of their own."""

    kernel: Kernel
    encoding: Encoding
    verb: ClassVar[str] = "it bends"  # over the distance of its length scales
    usual_variance: ClassVar[float] = 0.4  # in logs or log odds

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return True

    @property
    def name(self) -> str:
        return f"curve ({self.kernel.title})"

    @property
    def surcharge(self) -> float:
        """The choices that the search charges for this form, beyond its parameters."""
        return 0.0

    def choices_in(self, parameter: Parameter, extent: Extent) -> float:
        """What the search charges for fitting one of its parameters."""
        is_one_of_several = parameter.role is Role.LENGTH and len(self.lengths) > 1
        is_switched_off = parameter.value > 10 * extent.gap_and_span(parameter)[1]
        return 0.25 if is_one_of_several and is_switched_off else 1.0

    def prior_of(self, parameter: Parameter) -> Prior | None:
        """Only behind a link, where f has a scale of its own and each reading says little of it.

        Among more inputs rows lie further apart, so length scales are expected to be longer.
        """
        if not self.encoding.family.link.title:
            return None
        inputs = len(self.encoding.inputs)
        if parameter.role is Role.VARIANCE:
            return Prior(self.usual_variance, 1.2)
        is_length = parameter.role is Role.LENGTH
        if is_length and inputs == 1:  # A long series may well change quickly.
            return Prior(0.7, 1.3)
        is_likeness = parameter.role is Role.SHAPE and self.categories
        return Prior(1.1 * inputs**0.5, 0.8) if is_length or is_likeness else None

    @property
    def lengths(self) -> list[Parameter]:
        return [each for each in self.kernel.parameters if each.role is Role.LENGTH]

    @property
    def variance(self) -> float:
        return float(np.prod([p.value for p in self.kernel.parameters if p.role is Role.VARIANCE]))

    @property
    def categories(self) -> list[str]:
        """The text inputs by which it differs."""
        names = self.encoding.dataset.x
        return [
            str(names[position])
            for factor in self.kernel.factors
            if isinstance(factor, Category)
            for position in factor.inputs or range(len(names))
        ]

    def sentence(self, x: Array, heights: Array) -> str:
        """What it does, given its fitted `heights` at the encoded rows x."""
        text = capitalised(f"{'an' if self.name[0] in 'aeiou' else 'a'} {self.name}")
        if np.ptp(heights) < 1e-4:
            return f"{text}, too small to matter."
        clauses = [text + self._size(x, heights)]
        if distances := self._distances(self.lengths):
            clauses.append(f"{self.verb} over distances of about {distances}")
        if self.categories:
            clauses.append(f"it differs by {' and '.join(self.categories)}")
        return "; ".join(clauses) + "."

    def _size(self, x: Array, heights: Array) -> str:
        rise = heights[x[:, 0].argmax()] - heights[x[:, 0].argmin()]
        if x.shape[1] > 1 or self.categories or abs(rise) < 0.9 * np.ptp(heights):
            return self._swing(heights)
        change = self.encoding.difference_text(np.ptp(heights))
        return f" that {'rises' if rise > 0 else 'falls'} by about {change}"

    def _swing(self, heights: Array) -> str:
        return f", about ±{self.encoding.difference_text(np.ptp(heights) / 2)}"

    def _distances(self, parameters: Sequence[Parameter]) -> str:
        """The shortest three, each in its own input's units."""
        scales = self.encoding.inputs
        texts = [
            scales[i].distance_text(each.value)
            + (f" of {scales[i].name}" if scales[i].kind == "date" and len(scales) > 1 else "")
            for each in sorted(parameters, key=lambda each: each.value)
            for i in each.inputs or range(len(scales))
            if scales[i].kind != "text"
        ]
        return ", ".join(texts[:3]) + (" (and further in the other inputs)" if texts[3:] else "")


class Level(Component):
    """One unknown level, or one for each category."""

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return not _shapes(kernel)

    @property
    def name(self) -> str:
        return "level for each category" if self.categories else "constant level"

    @property
    def surcharge(self) -> float:
        """A constant has paid in the evidence, whereas a curve takes y's mean for free."""
        return 0.0 if self.categories else -1.0

    def sentence(self, x: Array, heights: Array) -> str:
        return super().sentence(x, heights) if self.categories else "A constant level."


class Line(Component):
    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        match _shapes(kernel):
            case [Linear() | Polynomial(degree=1)]:
                return True
        return False

    @property
    def name(self) -> str:
        return "straight line"

    @property
    def surcharge(self) -> float:
        """Its slope has already paid in the evidence."""
        return -0.3


class Curve(Component):
    """A kernel of distance, perhaps with its own version for each category."""

    usual_variance = 1.5
    # From smooth to rough: each shape with its name and surcharge, so the smoother wins a tie.
    SHAPES: ClassVar[dict[RadialKernel, tuple[str, float]]] = {
        RBF(): ("very smooth curve", 0.0),
        Matern(2.5): ("smooth curve", 0.0),
        Matern(1.5): ("uneven curve", 0.3),
        Matern(0.5): ("rough curve", 1.0),
    }

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return isinstance(kernel.factors[0], RadialKernel)

    @property
    def shape(self) -> RadialKernel:
        """Its kernel of distance, at unit scale and on every input."""
        return _resized(self._radial, RBF())

    @property
    def _radial(self) -> RadialKernel:
        first = self.kernel.factors[0]
        assert isinstance(first, RadialKernel)
        return first

    @property
    def name(self) -> str:
        return self.SHAPES[self.shape][0] if self.shape in self.SHAPES else "curve"

    @property
    def surcharge(self) -> float:
        return self.SHAPES[self.shape][1] if self.shape in self.SHAPES else 0.0

    def shaped(self, shape: RadialKernel) -> Self:
        """With another kernel of distance, at its own length scales."""
        first, *others = _resized(shape, self._radial), *self.kernel.factors[1:]
        return replace(self, kernel=Product((first, *others)) if others else first)

    def stretched(self, stretch: float, variance: float) -> Kernel:
        """Its kernel with every length scale multiplied, and with that variance."""
        lengths = {each.name: stretch * min(each.value, 30) for each in self.lengths}
        return self.kernel.with_parameters(lengths).scaled(variance / self.variance)


class Cycle(Component):
    """A shape that repeats. Further factors let it drift, or depend on other inputs."""

    verb = "its shape drifts"

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return any(isinstance(each, Periodic) for each in kernel.factors)

    @property
    def _periods(self) -> list[Parameter]:
        return [each for each in self.kernel.parameters if each.role is Role.PERIOD]

    @property
    def period(self) -> float:
        return self._periods[0].value

    @property
    def position(self) -> int:
        """Of the input along which it repeats."""
        return (self._periods[0].inputs or [0])[0]

    @property
    def is_shaped_by_others(self) -> bool:
        inputs = range(len(self.encoding.inputs))
        return any(set(p.inputs or inputs) != {self.position} for p in self.kernel.parameters)

    @property
    def drift(self) -> Kernel | None:
        """The one factor that lets its shape change along its own input, if it has just that."""
        match self.kernel.factors:
            case (Periodic(), RadialKernel() as drift) if not self.is_shaped_by_others:
                return drift
        return None

    @property
    def name(self) -> str:
        name = (
            f"{'drifting cycle' if self.lengths else 'cycle'} of {self._distances(self._periods)}"
        )
        is_shaped = len(self.kernel.factors) > 1 and self.is_shaped_by_others
        return name + " shaped by other inputs" * is_shaped

    def choices_in(self, parameter: Parameter, extent: Extent) -> float:
        """A period is picked from about n frequencies, and then tuned."""
        return 3.0 if parameter.role is Role.PERIOD else super().choices_in(parameter, extent)

    def _size(self, x: Array, heights: Array) -> str:
        grows = any(isinstance(each, Linear | Polynomial) for each in self.kernel.factors)
        return self._swing(heights) + "; its size changes steadily" * grows


def component(term: Kernel, encoding: Encoding) -> Component:
    kinds = Cycle, Curve, Line, Level, Component
    return next(kind for kind in kinds if kind.matches(term))(term, encoding)


def _shapes(kernel: Kernel) -> list[Kernel]:
    return [each for each in kernel.factors if not isinstance(each, Category | Constant)]


def _resized(kernel: RadialKernel, like: RadialKernel) -> RadialKernel:
    sizes = {name: getattr(like, name) for name in ("length_scale", "variance", "inputs")}
    return replace(kernel, **sizes)
