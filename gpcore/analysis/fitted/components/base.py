"""What every additive part of a model owns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.outline import STEADY, Outline
from gpcore.analysis.fitted.priors import Priors
from gpcore.analysis.wording import capitalised, listed, with_article
from gpcore.arrays import Array
from gpcore.kernels import (
    Category,
    Kernel,
    Parameter,
    Role,
)
from gpcore.model.space import Prior


@dataclass(frozen=True, eq=False)
class Component:
    """Any term of a kernel. Subclasses are the terms that have a name of their own."""

    kernel: Kernel
    encoding: Encoding = field(repr=False)
    priors: Priors = field(repr=False)
    is_first: bool = field(repr=False)  # among the model's terms
    stays: ClassVar[bool] = False  # whether it is kept when the curve takes another form

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return True

    @property
    def name(self) -> str:
        return f"curve ({self.kernel.title})"

    @property
    def surcharge(self) -> float:
        """What the search charges for this form, in parameters beyond its own."""
        return 0.0

    @property
    def choices(self) -> float:
        """The price of what has no prior, such as a place, in multiples of ½ log n."""
        return 0.0

    @property
    def is_given(self) -> bool:
        """Whether the caller asked for it, so that the search may not drop it."""
        return False

    @property
    def held(self) -> list[Parameter]:
        """The parameters that are known, and so are not fitted."""
        return []

    def prior_of(self, parameter: Parameter) -> Prior | None:
        if parameter.role is Role.VARIANCE:
            return self._variance_prior
        if parameter.role is Role.PERIOD:
            return None  # The periodogram finds it, and the search charges for that.
        is_likeness = all(i in self.encoding.groups for i in self._inputs_of(parameter))
        if is_likeness and len(self.encoding.numeric) < 2:
            return self.priors.usual["likeness"]
        return self.priors.length(len(self.inputs))

    @property
    def inputs(self) -> list[int]:
        """The positions of the inputs that it reads."""
        return sorted({i for each in self.kernel.parameters for i in self._inputs_of(each)})

    @property
    def _variance_prior(self) -> Prior:
        return self.priors.variance("curve" if self.is_first else "minor")

    def _inputs_of(self, parameter: Parameter) -> Sequence[int]:
        every = range(len(self.encoding.inputs))
        return [i for i in parameter.inputs or every if i in every]  # without the subject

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
        text = capitalised(with_article(self._noun))
        if np.ptp(heights) < 1e-4:
            return f"{text}, too small to matter."
        by = f"; it differs by {listed(self.categories)}" * bool(self.categories)
        return f"{text} that {self._course(x, heights)}{by}."

    @property
    def _noun(self) -> str:
        return self.name

    def _course(self, x: Array, heights: Array) -> str:
        """Such as "rises by about 12 g, levelling off"."""
        encoding, curve = self.encoding, self.encoding.curve_from(heights)
        size = f"about {encoding.quantity.gap_text(float(np.ptp(curve)))}"
        numeric = [i for i in self.inputs if i not in encoding.groups]
        if len(numeric) != 1:
            return f"spans {size}"
        scale, z = encoding.inputs[numeric[0]], x[:, numeric[0]]
        along = f" along {scale.name}" * (len(encoding.inputs) > 1)
        if self.categories:
            codes = x[:, [i for i in self.inputs if i in encoding.groups]]
            groups = np.unique(codes, axis=0, return_inverse=True)[1].ravel()
            owns = (groups == each for each in np.unique(groups))
            way, *others = {Outline.of(scale, z[own], curve[own]).way for own in owns}
            return f"{way}{along} in every group" if way and not others else f"spans {size}"
        outline = Outline.of(scale, z, curve)
        if len(marks := outline.landmarks) == 3:
            (place,) = scale.roughly([outline.numbers[marks[1]]], np.ptp(outline.numbers) / 10)
            is_peak = outline.heights[marks[1]] > outline.heights[0]
            turn = "rises to a peak" if is_peak else "falls to a low"
            return f"{turn} near {scale.named(place)}, and spans {size}"
        if not outline.run:
            return f"goes up and down{along}, over a range of {size}"
        net = encoding.quantity.gap_text(float(np.ptp(outline.heights[list(outline.run)])))
        # Behind a link or a transform, what a part adds depends on the level of the others.
        by = f" by about {net}" * encoding.is_additive
        comma = "," if by or along or outline.bend == "levelling off" else ""
        bend = f"{comma} {outline.bend}" * (outline.bend not in ("", STEADY))
        return outline.way + by + along + bend

    def _swing(self, heights: Array) -> str:
        return f"about ±{self.encoding.difference_text(np.ptp(heights) / 2)}"
