"""Between a column's own values and the standardised numbers that the GP sees."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.data.warp import Warp
from gpcore.analysis.wording import (
    amount_text,
    between_text,
    date_text,
    duration_text,
    duration_unit,
    plain,
    resolution_for,
    resolution_of,
    split_unit,
    together,
)
from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.tables import column_kind

_EPOCH = np.datetime64(0, "us")
_SECOND = np.timedelta64(1, "s")
_MICROSECOND = 1e-6


@dataclass(frozen=True)
class Scale:
    """z = (warp(number) − centre) / sd.

    A column's number is itself, a date's is seconds since 1970, and a text's is its position in
    `categories`, or −1 if it is not there. Categories are neither warped nor standardised.
    """

    name: str
    kind: str
    low: float = 0.0  # the least and greatest number in the data, but for wild ones
    high: float = 0.0
    centre: float = 0.0
    sd: float = 1.0
    warp: Warp = field(default_factory=Warp)
    categories: tuple[str, ...] = ()
    title: str = ""  # what its curve is, if that is not the column itself
    resolution: str = field(default="D", compare=False)  # of dates, as one of numpy's codes

    @classmethod
    def of(cls, column: pd.Series, warp: Warp, is_coded: bool = False) -> Scale:
        """Categories are in alphabetical order, or in that of their numbers if they are codes."""
        kind = column_kind(column)
        if kind == "text":
            categories = tuple(
                sorted(column.astype(str).unique(), key=_by_size if is_coded else str)
            )
            return cls(column.name, kind, 0, len(categories) - 1, categories=categories)
        numbers = cls(column.name, kind, warp=warp).numbers(column)
        if kind == "date":
            _require_microseconds(column, numbers)
        warped = warp.forward(numbers)
        if warp.fences:
            numbers = numbers[numbers.clip(*warp.fences) == numbers]
        sizes = numbers.min(), numbers.max(), warped.mean(), warped.std(ddof=1)
        low, high, centre, sd = map(float, sizes)
        resolution = resolution_of(numbers) if kind == "date" else ""
        return cls(column.name, kind, low, high, centre, sd, warp, resolution=resolution)

    def numbers(self, values: Any) -> Array:
        """The numbers of a column's values; NaN where one is missing."""
        is_plain = isinstance(values, pd.Series) and values.dtype in (np.float64, np.int64)
        if is_plain and self.kind == "number" and not self.warp.eastward:
            return values.to_numpy(float)  # A search asks often, and pandas' checks are slow.
        values = pd.Series(values)
        if self.kind == "text":
            codes = pd.Index(self.categories).get_indexer(values.astype(str))
            if values.dtype.kind == "f":  # One missing value turns the category 1 into 1.0.
                whole = values.astype(str).str.removesuffix(".0")
                codes = np.where(codes < 0, pd.Index(self.categories).get_indexer(whole), codes)
            return np.where(values.isna(), np.nan, codes)
        if values.isna().all():
            return np.full(len(values), np.nan)
        # Either would convert to the other without complaint, and be wrong.
        if {self.kind, column_kind(values)} == {"number", "date"}:
            raise InputError(f"“{self.name}” must hold {self.kind}s, as in the fitted data.")
        try:
            if self.kind == "number":
                numbers = pd.to_numeric(values).to_numpy(float, na_value=np.nan)
                return numbers % 360 if self.warp.eastward else numbers
            if values.dtype.kind != "M":
                values = pd.to_datetime(values, utc=True, format="ISO8601", cache=False)
            return (values.to_numpy(f"datetime64[{values.array.unit}]") - _EPOCH) / _SECOND
        except TypeError, ValueError:
            example = "numbers" if self.kind == "number" else "dates such as 2024-12-31"
            raise InputError(f"“{self.name}” must hold {example}, and nothing else.") from None

    def values(self, numbers: Array) -> np.ndarray:
        """The inverse of `numbers`."""
        if self.kind == "text":
            return np.array(self.categories, dtype=object)[np.rint(numbers).astype(int)]
        if self.kind == "date":
            return _EPOCH + np.rint(np.asarray(numbers) * 1e6).astype("timedelta64[us]")
        return numbers

    def text(self, number: float) -> str:
        """A number of this column as one would type it, to about a thousandth of its range."""
        (value,), span = self.values(np.array([number])), self.high - self.low
        if self.kind == "date":
            unit = "D" if span > 100 * 86400 else "m" if span > 6000 else "ms"
            return str(value.astype(f"datetime64[{unit}]")).replace("T", " ")
        if self.kind == "text":
            return str(value)
        digits = 4 + int(np.log10(max(abs(number) / (span or 1), 1)))
        return plain(number, digits).replace(",", "" if abs(number) < 1e4 else ",")

    def words(self, number: float) -> str:
        """As `text`, for a sentence: a date is spelled out, to the resolution of the data."""
        if self.kind != "date":
            return self.text(number)
        return date_text(number, resolution_for((self.high - self.low) / 2000, self.resolution))

    def roughly(self, numbers: Any, width: float) -> list[str]:
        """Numbers of this column that are known to within `width`."""
        if self.kind == "date":
            return [date_text(n, resolution_for(width, self.resolution)) for n in numbers]
        return together(numbers, max(width, 10) if self.holds_years else width, may_be_years=True)

    @property
    def holds_years(self) -> bool:
        return self.unit == "year" and self.low > 1000 and self.high - self.low >= 10

    def named(self, text: str) -> str:
        """Such as "dose = 5". A date or a year needs no name."""
        return text if self.kind == "date" or self.holds_years else f"{self.name} = {text}"

    def at(self, text: str) -> str:
        """Such as "at dose = 5", "in May 1983" or "on 1 May 1983"."""
        if self.kind == "text":
            return f"for {self.named(text)}"
        if self.named(text) != text:
            return f"at {self.named(text)}"
        return f"{'on' if len(text.split()) > 2 else 'in'} {text}"

    def between(self, low: float, high: float) -> str:
        """Such as "between dose = 5 and 6" or "between January and February 1983"."""
        first, last = self.words(low), self.words(high)
        return self.at(last) if first == last else between_text(self.named(first), last)

    def span(self, first: str, last: str) -> str:
        """Such as "for dose from 5 to 8" or "from 1871 to 1970"."""
        return f"for {self.name} " * (self.named(first) != first) + f"from {first} to {last}"

    def per(self, duration: float) -> tuple[str, float]:
        """The unit of a rate along it, and its size. For dates, one that fits in `duration`."""
        if self.kind == "date":
            return duration_unit(duration)
        return self.unit or f"unit of {self.name}", 1.0

    @property
    def unit(self) -> str:
        """That which its name gives, or ""."""
        return split_unit(self.name)[1] if self.kind == "number" else ""

    def standardise(self, numbers: Array) -> Array:
        return (self.warp.forward(numbers) - self.centre) / self.sd

    def restore(self, z: Array) -> Array:
        """The inverse of `standardise`."""
        return self.warp.inverse(z * self.sd + self.centre)

    def encode(self, values: Any) -> Array:
        return self.standardise(self.numbers(values))

    def decode(self, z: Array) -> np.ndarray:
        return self.values(self.restore(z))

    def slope(self, numbers: Array) -> Array:
        """dz / d number."""
        return self.warp.slope(numbers) / self.sd

    @property
    def label(self) -> str:
        return self.title or self.name

    @property
    def units(self) -> str:
        """What `sd` is measured in."""
        return self.name if self.warp.is_linear else f"{self.warp.title} {self.name}"

    def distance_text(self, z: float) -> str:
        """A standardised distance in the column's units: "19.2 mm", "1.5 years"."""
        distance = z * self.sd
        if not self.warp.is_linear:
            return f"{plain(distance)} in {self.units}"
        if self.kind == "date":
            return duration_text(distance)
        if self.unit:
            return amount_text(distance, self.unit)
        return f"{plain(distance)} unit{'s' * (plain(distance) != '1')} of {self.name}"


def _by_size(code: str) -> tuple[float, str]:
    return float(np.nan_to_num(pd.to_numeric(code, errors="coerce"))), code


def _require_microseconds(dates: pd.Series, seconds: Array) -> None:
    """Seconds since 1970, as floats, cannot tell closer dates apart."""
    span = np.ptp(seconds) + _MICROSECOND / 2  # with room for rounding
    if span < _MICROSECOND * (len(dates) - 1) and span < _MICROSECOND * (dates.nunique() - 1):
        raise InputError(
            f"The times in “{dates.name}” are less than a microsecond apart, which is too fine for "
            "dates. Give them as numbers, such as nanoseconds since the first."
        )


def values_of(scale: Scale, numbers: Any) -> list[Any]:
    """Floats, Timestamps or texts."""
    return pd.Series(scale.values(np.asarray(numbers, dtype=float))).tolist()
