"""The additive parts of a model, as an analyst thinks of them.

A component owns its kernel, its priors, its name, its description and its price in the search.
`components_of` is the one place where the terms of a kernel, whoever made it, are recognised.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from gpcore.analysis.data.calendar import CYCLES
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.priors import Priors
from gpcore.analysis.wording import capitalised
from gpcore.arrays import Array
from gpcore.kernels import (
    RBF,
    Additive,
    Category,
    Constant,
    DriftingTrend,
    Kernel,
    Linear,
    Matern,
    Parameter,
    Periodic,
    Polynomial,
    Product,
    RandomWalk,
    Role,
)
from gpcore.kernels.radial import RadialKernel
from gpcore.model.space import Prior


@dataclass(frozen=True, eq=False)
class Component:
    """Any term of a kernel. Subclasses are the terms that have a name of their own."""

    kernel: Kernel
    encoding: Encoding
    priors: Priors
    is_first: bool  # among the model's terms
    verb: ClassVar[str] = "it bends"  # over the distance of its length scales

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

    @property
    def held(self) -> list[Parameter]:
        """The parameters that are known, and so are not fitted."""
        return []

    def prior_of(self, parameter: Parameter) -> Prior | None:
        if parameter.role is Role.VARIANCE:
            return self._variance_prior
        if parameter.role is Role.PERIOD:
            return None  # The periodogram finds it, and the search charges for that.
        return self.priors.length(len(self.inputs))

    @property
    def inputs(self) -> list[int]:
        """The positions of those that it reads."""
        return sorted({i for each in self.kernel.parameters for i in self._inputs_of(each)})

    @property
    def _variance_prior(self) -> Prior:
        return self.priors.variance("curve" if self.is_first else "minor")

    def _inputs_of(self, parameter: Parameter) -> Sequence[int]:
        return parameter.inputs or range(len(self.encoding.inputs))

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
        along, *others = self.inputs
        rise = heights[x[:, along].argmax()] - heights[x[:, along].argmin()]
        if others or self.categories or abs(rise) < 0.9 * np.ptp(heights):
            return self._swing(heights)
        change = self.encoding.difference_text(np.ptp(heights))
        where = f" along {self.encoding.inputs[along].name}" * (x.shape[1] > 1)
        return f" that {'rises' if rise > 0 else 'falls'} by about {change}{where}"

    def _swing(self, heights: Array) -> str:
        return f", about ±{self.encoding.difference_text(np.ptp(heights) / 2)}"

    def _distances(self, parameters: Sequence[Parameter]) -> str:
        """The shortest three, each in its own input's units."""
        scales = self.encoding.inputs
        has_two_times = sum(each.kind == "date" for each in scales) > 1
        texts = [
            scales[i].distance_text(each.value)
            + (f" of {scales[i].name}" if scales[i].kind == "date" and has_two_times else "")
            for each in sorted(parameters, key=lambda each: each.value)
            for i in self._inputs_of(each)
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

    @property
    def held(self) -> list[Parameter]:
        """y is centred, so to fit a constant's variance would claim that the level is known."""
        return [] if self.categories else list(self.kernel.parameters)

    @property
    def _variance_prior(self) -> Prior:
        return self.priors.variance("level")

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

    @property
    def _variance_prior(self) -> Prior:
        return self.priors.variance("line", per_time=2)


class Walk(Component):
    name = "random walk"

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return isinstance(kernel.factors[0], RandomWalk)

    @property
    def _variance_prior(self) -> Prior:
        return self.priors.variance("walk", per_time=1)


class Trend(Component):
    name = "drifting trend"
    verb = "its slope changes"

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return isinstance(kernel.factors[0], DriftingTrend)

    def prior_of(self, parameter: Parameter) -> Prior | None:
        is_length = parameter.role is Role.LENGTH
        return self.priors.time("trend length") if is_length else super().prior_of(parameter)

    @property
    def _variance_prior(self) -> Prior:
        return self.priors.variance("trend", per_time=2)


class Course(Component):
    """The terms of a series that make its trend, taken as one. Its kernel is their sum."""

    name = "trend"

    def sentence(self, x: Array, heights: Array) -> str:
        rise = heights[x[:, self.inputs[0]].argmax()] - heights[x[:, self.inputs[0]].argmin()]
        net, swing = map(self.encoding.difference_text, (abs(rise), np.ptp(heights)))
        text = f"A trend that {'rises' if rise > 0 else 'falls'} by about {net} overall"
        return f"{text}." if abs(rise) > 0.9 * np.ptp(heights) else f"{text}, and spans {swing}."


class Memory(Component):
    """In a series, the departures that soon fade."""

    name = "short-term variation"

    def prior_of(self, parameter: Parameter) -> Prior | None:
        if parameter.role is Role.VARIANCE:
            return self.priors.variance("memory")
        return self.priors.memory()

    def sentence(self, x: Array, heights: Array) -> str:
        return f"Short-term variation{self._swing(heights)}."


class Effects(Component):
    """A line or a curve for each input."""

    name = "curve for each input"

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return isinstance(kernel, Additive)

    def prior_of(self, parameter: Parameter) -> Prior | None:
        if parameter.role is Role.VARIANCE:
            return self.priors.usual["curve"]
        return self.priors.usual["additive length"]


class Curve(Component):
    """A kernel of distance, perhaps with its own version for each category."""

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
        if not self.is_first and len(self.inputs) > 1:
            return f"interaction ({self._shape_name})"
        return self._shape_name

    @property
    def _shape_name(self) -> str:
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
        return any(set(self._inputs_of(p)) != {self.position} for p in self.kernel.parameters)

    @property
    def is_of_calendar(self) -> bool:
        scale = self.encoding.inputs[self.position]
        is_exact = np.isclose(self.period * scale.sd, CYCLES, rtol=1e-9).any()
        return scale.kind == "date" and bool(is_exact)

    @property
    def held(self) -> list[Parameter]:
        return self._periods if self.is_of_calendar else []

    def prior_of(self, parameter: Parameter) -> Prior | None:
        if parameter.role is Role.VARIANCE:
            return self.priors.variance("cycle")
        if parameter.role is Role.PERIOD or set(self._inputs_of(parameter)) != {self.position}:
            return super().prior_of(parameter)
        if parameter.role is Role.LENGTH:
            return self.priors.time("cycle length")
        usual = self.priors.own["cycle smoothness"]
        return usual.times(1 / 4) if self._holds_days else usual

    @property
    def _holds_days(self) -> bool:
        """Whether it is a week of dates that show the time of day."""
        known = self.encoding.pace(self.position).periods if self.is_of_calendar else ()
        return bool(np.isclose(self.period / 7, known).any())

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

    def _size(self, x: Array, heights: Array) -> str:
        grows = any(isinstance(each, Linear | Polynomial) for each in self.kernel.factors)
        return self._swing(heights) + "; its size changes steadily" * grows


def components_of(kernel: Kernel, encoding: Encoding) -> list[Component]:
    """One for each of `kernel.terms`."""
    priors = Priors.of(kernel, encoding)

    def kind_of(term: Kernel) -> type[Component]:
        if priors.pace and isinstance(term, Matern) and term.nu == 0.5:
            return Memory
        kinds = Cycle, Trend, Walk, Effects, Curve, Line, Level, Component
        return next(kind for kind in kinds if kind.matches(term))

    return [kind_of(term)(term, encoding, priors, at == 0) for at, term in enumerate(kernel.terms)]


def _shapes(kernel: Kernel) -> list[Kernel]:
    return [each for each in kernel.factors if not isinstance(each, Category | Constant)]


def _resized(kernel: RadialKernel, like: RadialKernel) -> RadialKernel:
    sizes = {name: getattr(like, name) for name in ("length_scale", "variance", "inputs")}
    return replace(kernel, **sizes)
