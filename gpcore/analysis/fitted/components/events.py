"""What happens at one place: a step, a kink, or detail that is finer than elsewhere."""

from functools import cached_property
from typing import Any

import numpy as np

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.components.base import Component
from gpcore.analysis.wording import date_text, rounded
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
        return self.located.first_input

    @property
    def scale(self) -> Scale:
        return self.encoding.inputs[self.position]

    @property
    def number(self) -> float:
        """Its place in the input's own numbers, without the rounding error of scaling."""
        digits = 9 - int(np.log10(self.scale.high - self.scale.low))
        return round(float(self.scale.restore(np.array(self.at))), digits)

    @cached_property
    def place_text(self) -> str:
        """Such as "at dose = 5" or "in February 1983"."""
        return self.scale.at(self.scale.words(self.number))

    @property
    def is_given(self) -> bool:
        return not self.located.sought

    @property
    def choices(self) -> float:
        """A place is one of about n, and so costs log n. Along anything but time, it is rarer."""
        if self.is_given:
            return 0.0
        return 2.0 if self.encoding.time == self.position else 3.0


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
        return f"{self.kind} {self.place_text}"

    @cached_property
    def place_text(self) -> str:
        """A place that was sought is known only to lie between two rows."""
        scale = self.scale
        if not self.is_given:
            return self.gap_text(self.at)
        is_at_a_row = np.isclose(self._places, self.at, rtol=0, atol=1e-9).any()
        if scale.kind == "date" and scale.resolution in ("Y", "M") and not is_at_a_row:
            return scale.at(date_text(self.number, "D"))
        return scale.at(scale.words(self.number))

    @property
    def _places(self) -> Array:
        return (self.encoding.whole or self.encoding).x[:, self.position]

    def gap_text(self, z: float) -> str:
        """The rows on either side of a standardised place: "between 1898 and 1899"."""
        places = self._places
        before = np.max(places, where=places < z, initial=min(places.min(), z))
        after = np.min(places, where=places >= z, initial=max(places.max(), z))
        return self.scale.between(*self.scale.restore(np.array([before, after])))

    @property
    def _variance_prior(self) -> Prior:
        return self.priors.variance(self.kind, per_time=2 * (self.kind == "kink"))

    def sentence(self, x: Array, heights: Array) -> str:
        way = "up" if heights[x[:, self.position].argmax()] > 0 else "down"
        if self.kind == "kink":
            return f"The slope turns {way} {self.place_text}."
        size = self.encoding.difference_text(np.ptp(heights))
        if self.encoding.is_percentage(np.ptp(heights)):  # of the level before it
            logs = self.encoding.latent.sd * heights[x[:, self.position].argmax()]
            size = f"{rounded(100 * abs(np.expm1(logs)))}%"
        return f"A step {way} of about {size}, {self.place_text}."


class Detail(Event):
    """A curve that is confined to a window, where the length scale is therefore short."""

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return isinstance(kernel.factors[0], Window)

    @property
    def name(self) -> str:
        return f"narrow feature {self.place_text}"

    def prior_of(self, parameter: Parameter) -> Prior | None:
        names = {"variance": "detail", "width": "detail width", "alpha": "detail tails"}
        return self.priors.usual[names.get(parameter.field, "detail length")]

    def sentence(self, x: Array, heights: Array) -> str:
        kind = "peak" if heights[np.abs(heights).argmax()] >= 0 else "dip"
        return f"A narrow {kind} {self.place_text}."
