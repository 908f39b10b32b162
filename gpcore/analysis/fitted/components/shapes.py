"""Levels, lines and curves."""

from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from gpcore.analysis.fitted.components.base import Component
from gpcore.analysis.wording import listed
from gpcore.arrays import Array
from gpcore.kernels import (
    RBF,
    Additive,
    Category,
    Constant,
    Kernel,
    Linear,
    Matern,
    Parameter,
    Polynomial,
    Product,
    Role,
)
from gpcore.kernels.radial import RadialKernel
from gpcore.model.space import Prior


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
        """A rebate: a constant pays for y's level in the evidence, and a curve gets it free."""
        return 0.0 if self.categories else -1.0

    @property
    def held(self) -> list[Parameter]:
        """y is centred, so to fit a constant's variance would claim that the level is known."""
        return [] if self.categories else list(self.kernel.parameters)

    @property
    def _variance_prior(self) -> Prior:
        return self.priors.variance("level")

    def sentence(self, x: Array, heights: Array) -> str:
        if not self.categories or np.ptp(heights) < 1e-4:
            return super().sentence(x, heights) if self.categories else "A constant level."
        return f"A level that differs by {listed(self.categories)}, and {self._course(x, heights)}."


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
    def _noun(self) -> str:
        """Behind a transform or a link, it is no straight line in the data's own units."""
        inputs = (self.encoding.inputs[i] for i in self.inputs)
        is_straight = self.encoding.is_additive and all(each.warp.is_linear for each in inputs)
        return self.name if is_straight else "trend"

    @property
    def surcharge(self) -> float:
        """A rebate: the evidence already holds the Occam factor of its slope."""
        return -0.3

    @property
    def _variance_prior(self) -> Prior:
        return self.priors.variance("line", per_time=2)


class Effects(Component):
    """A line or a curve for each input."""

    name = "curve for each input"

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return isinstance(kernel, Additive)

    @property
    def _noun(self) -> str:
        return "curve" if len(self.inputs) == 1 else "sum of one curve for each input"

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
        return _resized(self._radial, like=RBF())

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
        first, *others = _resized(shape, like=self._radial), *self.kernel.factors[1:]
        return replace(self, kernel=Product((first, *others)) if others else first)

    def stretched(self, stretch: float, variance: float) -> Kernel:
        """Its kernel with every length scale multiplied, and with that variance."""
        lengths = {each.name: stretch * min(each.value, 30) for each in self.lengths}
        return self.kernel.with_parameters(lengths).scaled(variance / self.variance)


def _shapes(kernel: Kernel) -> list[Kernel]:
    return [each for each in kernel.factors if not isinstance(each, Category | Constant)]


def _resized(kernel: RadialKernel, like: RadialKernel) -> RadialKernel:
    """`kernel` with the length scales, variance and inputs of `like`."""
    sizes = {name: getattr(like, name) for name in ("length_scale", "variance", "inputs")}
    return replace(kernel, **sizes)
