"""What the answers share, and how their numbers are put into words."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from gpcore.analysis.belief import tail_probabilities
from gpcore.analysis.scale import Scale, plain
from gpcore.arrays import Array

DRAWS = 2000


@dataclass(frozen=True)
class Estimate:
    """A value and its central interval: floats, or Timestamps along an input of dates."""

    value: Any
    lower: Any
    upper: Any

    @classmethod
    def of(cls, draws: Array, level: float, value: float | None = None) -> Self:
        """The interval of `draws`, around `value` or else their median."""
        lower, upper = np.quantile(draws, tail_probabilities(level)).tolist()
        value = float(np.median(draws) if value is None else value)
        return cls(value, min(lower, value), max(upper, value))

    def on(self, scale: Scale) -> Self:
        """This estimate of an input's number, as values of that input."""
        return type(self)(*values_of(scale, [self.value, self.lower, self.upper]))

    def text(self, level: float) -> str:
        """Such as "12.3 (95% interval 11.8 to 12.9)"."""
        value, lower, upper = (
            value_text(each, self.upper - self.lower)
            for each in (self.value, self.lower, self.upper)
        )
        return f"{value} ({100 * level:g}% interval {lower} to {upper})"


@dataclass(frozen=True, eq=False)
class Answer:
    sentence: str  # plain text
    level: float


@dataclass(frozen=True, eq=False)
class LineAnswer(Answer):
    along: str
    between: tuple[Any, Any]
    at: dict[str, Any]  # the other inputs


def values_of(scale: Scale, numbers: Any) -> list[Any]:
    """Floats, Timestamps or texts."""
    return pd.Series(scale.values(np.asarray(numbers, dtype=float))).tolist()


def value_text(value: Any, width: Any = None) -> str:
    """A value with the digits that tell apart others `width` away."""
    if isinstance(value, str):
        return value
    if not isinstance(value, int | float | np.number):
        seconds = width.total_seconds() if width else 60
        unit = (
            "D" if seconds > 5 * 86400 else "min" if seconds > 300 else "s" if seconds > 5 else "ms"
        )
        return str(pd.Timestamp(value).round(unit)).removesuffix(" 00:00:00")
    value = float(value)
    digits = np.log10(abs(value) / width) + 2.5 if width and value else 5
    text = plain(value, int(np.clip(digits, 2, 15)))
    return text.replace(",", "") if abs(value) < 1e4 else text  # It may be a year.


def chance_text(probability: float) -> str:
    if not 0.01 <= probability <= 0.99:
        return "under 1%" if probability < 0.5 else "over 99%"
    return f"{probability:.0%}"
