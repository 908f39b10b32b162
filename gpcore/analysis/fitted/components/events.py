"""What happens at one place: a step, a kink, or detail that is finer than elsewhere."""

from typing import Any

import numpy as np

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.components.base import Component
from gpcore.arrays import Array
from gpcore.kernels import Category, Kernel, Kink, Parameter, Step, Window
from gpcore.model.space import Prior


class Event(Component):
    stays = True

    @property
    def located(self) -> Any:
        """Its `LocatedKernel`."""
        return self.kernel.factors[0]

    @property
    def at(self) -> float:
        return self.located.at

    @property
    def position(self) -> int:
        """Of its input."""
        return (self.located.inputs or [0])[0]

    @property
    def scale(self) -> Scale:
        return self.encoding.inputs[self.position]

    @property
    def number(self) -> float:
        """Its place in the input's own numbers, without the rounding error of scaling."""
        digits = 9 - int(np.log10(self.scale.high - self.scale.low))
        return round(float(self.scale.restore(np.array(self.at))), digits)

    @property
    def place_text(self) -> str:
        return self.scale.text(self.number)

    @property
    def is_given(self) -> bool:
        return not self.located.sought

    @property
    def choices(self) -> float:
        """A place is one of about n. Along anything but time, a sudden change is rarer."""
        return 0.0 if self.is_given else 2.0 + (self.encoding.time != self.position)


class Change(Event):
    """A step in the level, which may differ by group; or a kink, which is a change of slope."""

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        first, *others = kernel.factors
        is_by_group = all(isinstance(each, Category) for each in others)
        return isinstance(kernel, Kink) or (isinstance(first, Step) and is_by_group)

    @property
    def kind(self) -> str:
        return "step" if isinstance(self.located, Step) else "kink"

    @property
    def name(self) -> str:
        return f"{self.kind} at {self.place_text}"

    @property
    def _variance_prior(self) -> Prior:
        return self.priors.variance(self.kind, per_time=2 * (self.kind == "kink"))

    def sentence(self, x: Array, heights: Array) -> str:
        way = "up" if heights[x[:, self.position].argmax()] > 0 else "down"
        where = f"at {self.scale.name} = {self.place_text}"
        if self.kind == "kink":
            return f"A kink {where}, where the slope turns {way}."
        return f"A step {way} {where}, of about {self.encoding.difference_text(np.ptp(heights))}."


class Detail(Event):
    """A curve that is confined to a window, where the length scale is therefore short."""

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return isinstance(kernel.factors[0], Window)

    @property
    def name(self) -> str:
        return f"narrow feature at {self.place_text}"

    def prior_of(self, parameter: Parameter) -> Prior | None:
        names = {"variance": "detail", "width": "detail width", "alpha": "detail tails"}
        return self.priors.usual[names.get(parameter.field, "detail length")]

    def sentence(self, x: Array, heights: Array) -> str:
        kind = "peak" if heights[np.abs(heights).argmax()] >= 0 else "dip"
        return f"A narrow {kind} near {self.scale.name} = {self.place_text}."
