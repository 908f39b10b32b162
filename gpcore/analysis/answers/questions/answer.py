"""What the answers share."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from gpcore.analysis.data.scale import Scale, values_of
from gpcore.analysis.fitted.belief import tail_probabilities
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import together, value_text, with_unit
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

    def __mul__(self, factor: float) -> Self:
        lower, upper = sorted((factor * self.lower, factor * self.upper))
        return type(self)(factor * self.value, lower, upper)

    def __abs__(self) -> Self:
        """Its size, for a sentence that gives its direction in words."""
        return self * (-1 if self.value < 0 else 1)

    @property
    def has_sign(self) -> bool:
        """Whether its interval leaves out zero."""
        return bool(self.lower > 0 or self.upper < 0)

    def texts(self, null: float | None = 0.0) -> list[str]:
        """The value and its limits, to the digits that the interval supports."""
        values, width = [self.value, self.lower, self.upper], self.upper - self.lower
        if isinstance(self.value, pd.Timestamp):
            return [value_text(each, width) for each in values]
        return together(values, width / 2, null)

    def text(self, level: float | None, unit: str = "", after: str = "", null: float = 0.0) -> str:
        """Such as "12.3 g higher (95% interval 11.8 to 12.9)". Without `level`, bare limits."""
        value, lower, upper = self.texts(null)
        if unit == "%":
            lower, upper = f"{lower}%", f"{upper}%"
        return f"{with_unit(value, unit)}{after} {limits_text(lower, upper, level)}"

    def place_text(self, scale: Scale, level: float | None) -> str:
        """Of a value of that input: "at dose = 5.2 (95% interval 4.9 to 5.6)"."""
        numbers = scale.numbers([self.value, self.lower, self.upper])
        if not (width := numbers[2] - numbers[1]):
            return scale.at(scale.words(numbers[0]))
        value, lower, upper = scale.roughly(numbers, width)
        return scale.at(value) + f" {limits_text(lower, upper, level)}" * (lower != upper)


def height_text(fit: Fit, height: Estimate, level: float | None) -> str:
    """A value of the curve, in its unit."""
    quantity = fit.encoding.quantity
    return (height * quantity.factor).text(level, quantity.unit)


def limits_text(lower: str, upper: str, level: float | None) -> str:
    return f"({'' if level is None else f'{100 * level:g}% interval '}{lower} to {upper})"


def simultaneous(draws: Array, centres: Array, level: float) -> tuple[Array, Array]:
    """Lower and upper limits within which `level` of the draws lie in every column at once."""
    tail_probabilities(level)
    sds = draws.std(axis=0) + 1e-12 * np.abs(draws).max() + 1e-300
    reach = np.quantile((np.abs(draws - centres) / sds).max(axis=1), level)
    return centres - reach * sds, centres + reach * sds


@dataclass(frozen=True, eq=False)
class Answer:
    sentence: str  # plain text
    level: float


@dataclass(frozen=True, eq=False)
class LineAnswer(Answer):
    along: str
    between: tuple[Any, Any]
    at: dict[str, Any]  # the other inputs
