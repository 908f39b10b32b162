"""A surface over a map."""

import numpy as np

from gpcore.analysis.fitted.components.base import Component
from gpcore.analysis.fitted.components.shapes import Curve
from gpcore.analysis.wording import plain
from gpcore.arrays import Array
from gpcore.kernels import Kernel, Matern, Parameter, Spatial
from gpcore.model.space import Prior

_SHAPES = "stretch", "shear"
_COMPASS = "north–south", "northeast–southwest", "east–west", "northwest–southeast"


class Field(Component):
    """Of true distance: the same in all directions, unless it has been given a grain."""

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return isinstance(kernel.factors[0], Spatial)

    @property
    def spatial(self) -> Spatial:
        first = self.kernel.factors[0]
        assert isinstance(first, Spatial)
        return first

    @property
    def has_grain(self) -> bool:
        return (self.spatial.stretch, self.spatial.shear) != (1, 1)

    @property
    def name(self) -> str:
        shape = Curve.SHAPES[Matern(self.spatial.nu)][0].replace("curve", "surface")
        return shape + " with a grain" * self.has_grain

    @property
    def choices(self) -> float:
        return float(self.has_grain)

    @property
    def held(self) -> list[Parameter]:
        return [] if self.has_grain else [p for p in self.kernel.parameters if p.field in _SHAPES]

    def prior_of(self, parameter: Parameter) -> Prior | None:
        return (
            self.priors.usual["grain"]
            if parameter.field in _SHAPES
            else super().prior_of(parameter)
        )

    @property
    def grain(self) -> tuple[float, float]:
        """The bearing along which it changes least, in degrees from north; and by what factor."""
        _, rates, directions = np.linalg.svd(self.spatial.distortion)
        return float(np.degrees(np.arctan2(*directions[1])) % 180), float(rates[0] / rates[1])

    def sentence(self, x: Array, heights: Array) -> str:
        text = f"A pattern over the map that {self._course(x, heights)}"
        if place := self.encoding.coordinates:
            text += (
                f". Places within about {place.distance_text(self.spatial.length_scale)} are alike"
            )
        if self.has_grain:
            bearing, factor = self.grain
            text += (
                f", and {plain(factor, 2)} times as far {_COMPASS[round(bearing / 45) % 4]} "
                f"({bearing:.0f}° from north) as across that"
            )
        return text + "."
