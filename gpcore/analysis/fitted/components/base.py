"""What every additive part of a model owns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.priors import Priors
from gpcore.analysis.wording import capitalised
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
    encoding: Encoding
    priors: Priors
    is_first: bool  # among the model's terms
    verb: ClassVar[str] = "it bends"  # over the distance of its length scales
    stays: ClassVar[bool] = False  # when the curve takes another form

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
        """Those that have no prior, such as a place, and that the search pays for by the rows."""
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
        """The positions of those that it reads."""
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
        where = f" along {self.encoding.inputs[along].name}" * (len(self.encoding.inputs) > 1)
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
