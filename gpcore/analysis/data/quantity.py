"""What the curve stands for, in words: its name and its unit."""

from dataclasses import dataclass
from typing import Self

from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.wording import rounded, split_unit, together, with_unit


@dataclass(frozen=True)
class Quantity:
    name: str  # "average weight", "the chance of survived = yes"
    unit: str = ""
    factor: float = 1.0  # from the curve to that unit: chances are told in percent

    @classmethod
    def of(cls, dataset: Dataset, target: Scale) -> Self:
        roles = dataset.roles
        if roles.trials is not None:
            return cls(f"the share of {roles.y} out of {roles.trials}", "%", 100.0)
        if roles.exposure is not None:
            per = split_unit(roles.exposure)[1] or f"unit of {roles.exposure}"
            return cls(f"the rate of {roles.y} per {per}")
        if target.title:
            return cls(f"the chance of {roles.y} = {roles.yes or 1}", "%", 100.0)
        name, unit = split_unit(roles.y)
        is_plural = name.endswith("s") and not name.endswith(("ss", "us"))
        return cls(f"the average of {name}" if is_plural else f"average {name}", unit)

    @property
    def gap_unit(self) -> str:
        """Of a difference between two of its values."""
        return "percentage points" if self.unit == "%" else self.unit

    def text(self, value: float, width: float) -> str:
        """A value of the curve that is known to within `width`."""
        (number,) = together([self.factor * value], self.factor * width)
        return with_unit(number, self.unit)

    def gap_text(self, gap: float) -> str:
        """The rough size of a difference."""
        return with_unit(rounded(self.factor * gap), self.gap_unit)
