"""The calendar step in which a series of dates is kept: months, working days, hours and so on."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, timezone, tzinfo
from typing import Any, Literal, Self
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gpcore.errors import InputError

type Times = NDArray[np.datetime64]  # as a wall clock shows them
type Ticks = NDArray[np.int64]

_LATEST = 12  # dates that settle the step alone, if they keep to one without fault
_RECENT = 100  # dates that settle it otherwise
_COMMON = 0.1  # the least share of the gaps that a step must have
_STRAYS = 0.1  # the greatest share of the dates that may fall between steps
_DAY, _MONTH = pd.Timedelta(days=1), pd.Timedelta(days=365.25 / 12)
_FARTHEST_EAST = pd.Timedelta(hours=14)
_LAST_DAY = np.array(["9000-01-01"], "datetime64[us]")
_MONDAY_TO_FRIDAY = "1111100"
# Dates in UTC do not say whose clock changes they follow. These stand for the common rules.
_ZONES = (
    *("Europe/London", "Europe/Berlin", "Europe/Athens", "Asia/Jerusalem", "Africa/Cairo"),
    *("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"),
    *("America/Anchorage", "America/Halifax", "America/Santiago"),
    *("Australia/Sydney", "Australia/Adelaide", "Pacific/Auckland"),
)


class Unit(ABC):
    """A numbering of the calendar, in which neighbouring ticks need not be equally far apart."""

    @abstractmethod
    def ticks(self, times: Times) -> Ticks:
        """The number of the month, day or moment in which each time falls."""

    @abstractmethod
    def times(self, ticks: Ticks) -> Times:
        """The one time that stands for each tick."""


class Microseconds(Unit):
    def ticks(self, times: Times) -> Ticks:
        return times.astype(np.int64)

    def times(self, ticks: Ticks) -> Times:
        return ticks.astype("datetime64[us]")


@dataclass(frozen=True)
class Months(Unit):
    day: int  # A shorter month takes its last day, so 31 means month ends.
    time_of_day: np.timedelta64
    roll: Literal["forward", "backward"] | None = None  # from a weekend to a working day

    def ticks(self, times: Times) -> Ticks:
        return times.astype("datetime64[M]").astype(np.int64)

    def times(self, ticks: Ticks) -> Times:
        starts = np.array([ticks, ticks + 1]).astype("datetime64[M]").astype("datetime64[D]")
        days = np.minimum(
            starts[0] + np.timedelta64(self.day - 1, "D"), starts[1] - np.timedelta64(1, "D")
        )
        return (np.busday_offset(days, 0, self.roll) if self.roll else days) + self.time_of_day


@dataclass(frozen=True)
class WorkingDays(Unit):
    week: str  # a 1 for each day that counts, from Monday
    time_of_day: np.timedelta64

    def ticks(self, times: Times) -> Ticks:
        return np.busday_count("0001-01-01", times.astype("datetime64[D]"), self.week)

    def times(self, ticks: Ticks) -> Times:
        return np.busday_offset("0001-01-01", ticks, "forward", self.week) + self.time_of_day


@dataclass(frozen=True)
class Cadence:
    """Every `stride` ticks of `unit`, on the wall clock of `zone`. Step 0 is the tick `phase`."""

    unit: Unit
    stride: int
    phase: int
    zone: tzinfo

    @classmethod
    def of(cls, dates: pd.DatetimeIndex) -> Self:
        """The cadence on which `dates` end. They are zoned and sorted, and two or more differ."""
        zones = _zones(dates)
        for count, most_faults in (_LATEST, 0), (_RECENT, np.inf):
            some = dates[-count:]
            faults = {each: each._faults(some) for zone in zones for each in cls._tried(some, zone)}
            best = min(faults, key=faults.__getitem__, default=None)
            if best and faults[best] <= most_faults:
                return best
        return cls._typical(dates[-_RECENT:], zones[0])

    def steps(self, dates: pd.DatetimeIndex) -> Ticks:
        """The number of each date's step. The next step's is one more, however long a month is."""
        return (self.unit.ticks(_wall(dates, self.zone)) - self.phase) // self.stride

    def dates(self, steps: Ticks) -> pd.DatetimeIndex:
        """The inverse of `steps`. Of a time that the clock shows twice, this is the first."""
        times = pd.DatetimeIndex(self.unit.times(self.phase + self.stride * steps))
        is_first = np.ones(len(times), dtype=bool)
        return times.tz_localize(self.zone, ambiguous=is_first, nonexistent="shift_forward")

    def after(self, date: pd.Timestamp, count: int) -> pd.DatetimeIndex:
        """The next `count` dates, in the zone of `date`."""
        (step,) = self.steps(pd.DatetimeIndex([date])).tolist()
        if self.phase + self.stride * (step + count) > int(self.unit.ticks(_LAST_DAY)[0]):
            raise InputError("That horizon passes the year 9000. Ask for fewer steps.")
        return self.dates(step + np.arange(1, count + 1)).tz_convert(date.tz)

    def _faults(self, dates: pd.DatetimeIndex) -> int:
        """The steps that have no date, and the dates that are on no step."""
        steps = self.steps(dates)
        kept = int((self.dates(steps) == dates).sum())
        return int(steps[-1] - steps[0] + 1 - kept) + len(dates) - kept

    @classmethod
    def _tried(cls, dates: pd.DatetimeIndex, zone: tzinfo) -> Iterator[Self]:
        """Each cadence that nearly all of `dates` keep to."""
        times = _wall(dates, zone)
        for unit in _units(times):
            ticks = unit.ticks(times)
            gaps, counts = np.unique(np.diff(ticks), return_counts=True)
            for stride in gaps[(gaps > 0) & (counts >= _COMMON * counts.sum())].tolist():
                cadence = cls(unit, stride, int(_commonest(ticks % stride)), zone)
                if np.mean(cadence.dates(cadence.steps(dates)) != dates) <= _STRAYS:
                    yield cadence

    @classmethod
    def _typical(cls, dates: pd.DatetimeIndex, zone: tzinfo) -> Self:
        """For irregular dates: their median gap, from the last of them."""
        gap = (dates[1:] - dates[:-1]).sort_values()[(len(dates) - 2) // 2]
        months, times = round(gap / _MONTH), _wall(dates, zone)
        if months and abs(gap - months * _MONTH) < 3 * _DAY:
            day = int(np.median(pd.DatetimeIndex(times).day))
            cadence = cls(Months(day, _times_of_day(times)[-1]), months, 0, zone)
        else:
            stride = gap // pd.Timedelta(microseconds=1)
            cadence = cls(Microseconds(), stride, 0, zone if gap >= _DAY else UTC)
        return replace(cadence, phase=int(cadence.unit.ticks(_wall(dates, cadence.zone))[-1]))


def _units(times: Times) -> Iterator[Unit]:
    """Those worth trying. Where several serve equally, the first is meant."""
    calendar, time_of_day = pd.DatetimeIndex(times), _commonest(_times_of_day(times))
    for day in 31, int(_commonest(calendar.day)), int(calendar.day.max()):
        yield Months(day, time_of_day)
    yield Microseconds()
    yield Months(31, time_of_day, "backward")
    yield Months(1, time_of_day, "forward")
    yield WorkingDays(_MONDAY_TO_FRIDAY, time_of_day)
    if calendar[-1] - calendar[0] >= 56 * _DAY:  # In less, a weekday may be absent by chance.
        week = "".join("1" if day in calendar.day_of_week else "0" for day in range(7))
        yield WorkingDays(week, time_of_day)


def _zones(dates: pd.DatetimeIndex) -> list[tzinfo]:
    """The clocks that `dates` may keep to, the likeliest first."""
    dates = dates[dates >= dates[-1] - 800 * _DAY][-20_000:]
    if not _times_of_day(_wall(dates, dates.tz)).any():
        return [dates.tz]  # Midnights leave no doubt.
    known = [dates.tz, UTC, *map(ZoneInfo, _ZONES)]
    tallies = {zone: pd.Series(_times_of_day(_wall(dates, zone))).value_counts() for zone in known}
    in_utc, nearly_all = tallies[UTC], (1 - _STRAYS) * len(dates)

    def explains_a_shift(zone: tzinfo) -> bool:
        """A clock change turns each local time of day into two in UTC."""
        tally = tallies[zone]
        return 2 * len(tally) <= len(in_utc) or tally.max() > max(in_utc.max(), nearly_all)

    def merit(zone: tzinfo) -> tuple[int, bool, bool]:
        return tallies[zone].max(), zone is dates.tz, tallies[zone].idxmax() == pd.Timedelta(0)

    if local := list(filter(explains_a_shift, tallies)):
        return [max(local, key=merit)]
    if tallies[dates.tz].max() < max(in_utc.max(), nearly_all):  # Not one local time a day.
        return [UTC, dates.tz]
    # East of Greenwich, a midnight falls on the day before in UTC.
    ahead = (_DAY - in_utc.idxmax()).ceil("h")
    return [dates.tz, timezone(ahead)] if ahead <= _FARTHEST_EAST else [dates.tz]


def _wall(dates: pd.DatetimeIndex, zone: tzinfo) -> Times:
    return dates.tz_convert(zone).tz_localize(None).to_numpy("datetime64[us]")


def _times_of_day(times: Times) -> NDArray[np.timedelta64]:
    return times - times.astype("datetime64[D]")


def _commonest(values: np.ndarray) -> Any:
    distinct, counts = np.unique(values, return_counts=True)
    return distinct[counts.argmax()]
