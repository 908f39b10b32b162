"""Tables that hold several readings of each of several units, such as patients or sensors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gpcore.analysis.data.guess import names
from gpcore.analysis.data.guess.columns import (
    codes_of,
    count_pairs,
    is_constant_within,
    is_numbering,
    may_hold_labels,
    ranks_of,
)
from gpcore.analysis.data.guess.survey import Survey
from gpcore.analysis.data.outcomes import is_yes_or_no
from gpcore.tables import column_kind

MOST_GROUPS = 8  # More curves than this are hard to tell apart.
_FEWEST_SUBJECTS = 5  # Fewer say little about the variance between them.
_MOST_CANDIDATES = 6  # Each takes a pass over all the rows.
_MOST_TIMES = 4
_SAMPLE_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Panel:
    unit: str  # the column that names them
    time: str | None  # the column that orders each one's readings
    rows: pd.DataFrame  # all the rows of some units
    count: int  # of all the units
    is_of_subjects: bool  # They stand for a population. Otherwise each is a group of its own.

    def describes_units(self, name: str) -> bool:
        return is_constant_within(self.rows[name], self.rows[self.unit])


def find_panel(survey: Survey, inputs: Sequence[str], y: str | None) -> Panel | None:
    """By a unit's name; or else by its shape, in which each unit has one row at each time."""
    if len(survey.kinds) < 3:
        return None
    frame, sample, times = survey.frame, survey.sample, _times(survey, y)
    taken = {y, *inputs[:1], *survey.date_parts, *survey.clocks.values()}
    possible = [n for n in survey.kinds if n not in taken and _may_be_units(sample[n], bool(times))]
    possible.sort(key=lambda n: (not names.is_unit(n), not _is_text_or_numbering(sample[n])))
    panels = []
    for name in possible[:_MOST_CANDIDATES]:
        codes = codes_of(frame[name])
        count = int(codes.max()) + 1
        if not 1 < count <= len(frame) / 2:
            continue
        rows = _whole_units(frame, codes)
        time = _time_within(rows, name, times)
        is_shaped = time is not None and _holds_series(rows[name], rows[time])
        if is_shaped or (names.is_unit(name) and count >= _FEWEST_SUBJECTS):
            panels.append(Panel(name, time, rows, count, _are_subjects(rows[name], count)))
    panels.sort(key=lambda each: (not each.is_of_subjects, not names.is_unit(each.unit)))
    return next((each for each in panels if _has_readings(survey, each, y)), None)


def panel_of(survey: Survey, subject: str, y: str | None) -> Panel:
    """For a subject that is known."""
    rows = _whole_units(survey.frame, codes := codes_of(survey.frame[subject]))
    time = _time_within(rows, subject, _times(survey, y))
    return Panel(subject, time, rows, int(codes.max()) + 1, True)


def find_subject(frame: pd.DataFrame, panel: Panel, inputs: Sequence[str], y: str) -> str | None:
    """The panel's unit, if it suits a fit of those columns."""
    if not panel.is_of_subjects or panel.unit in (*inputs, y) or _is_setting(panel, y):
        return None
    is_usable = frame[[*inputs, y, panel.unit]].notna().all(axis=1).to_numpy()
    return panel.unit if 1 < frame[panel.unit][is_usable].nunique() < is_usable.sum() else None


def _is_setting(panel: Panel, y: str) -> bool:
    """Whether y follows the units' numbers, as it would a speed of 1 to 6."""
    units = panel.rows[panel.unit]
    if names.is_unit(panel.unit) or column_kind(units) != "number":
        return False
    order = ranks_of(panel.rows[y]).groupby(units.to_numpy()).mean().dropna().rank().to_numpy()
    return len(set(order)) > 1 and abs(np.corrcoef(order, np.arange(len(order)))[0, 1]) > 0.92


def _times(survey: Survey, y: str | None) -> list[str]:
    return [name for name in survey.times if name != y][:_MOST_TIMES]


def _has_readings(survey: Survey, panel: Panel, y: str | None) -> bool:
    """Whether the target, or something that could be, differs among a unit's rows."""
    others = (name for name in survey.kinds if name not in (panel.unit, panel.time))
    targets = (name for name in others if name in survey.numbers or is_yes_or_no(panel.rows[name]))
    return not all(map(panel.describes_units, targets if y is None else [y]))


def _is_text_or_numbering(column: pd.Series) -> bool:
    return column_kind(column) == "text" or is_numbering(column)


def _may_be_units(column: pd.Series, has_time: bool) -> bool:
    name = column.name
    if names.is_unit(name):
        return may_hold_labels(column)
    if not has_time or names.is_amount(name) or names.is_remark(name):
        return False
    if not may_hold_labels(column):
        return False
    if _is_text_or_numbering(column):
        return True
    # Serial numbers are many and irregular; settings, such as 20, 25 and 30, are few or round.
    values = np.unique(column.dropna().to_numpy(float).clip(max=2**53)).astype(np.int64)
    return len(values) > MOST_GROUPS and np.gcd.reduce(np.diff(values)) == 1


def _whole_units(frame: pd.DataFrame, codes: np.ndarray) -> pd.DataFrame:
    if len(frame) <= _SAMPLE_ROWS:
        return frame
    count = int(codes.max()) + 1
    wanted = max(count * _SAMPLE_ROWS // len(frame), MOST_GROUPS)
    rows = np.flatnonzero((np.random.default_rng(0).permutation(count) < wanted)[codes])
    # Of long series, the first readings will do.
    position = pd.Series(rows).groupby(codes[rows]).cumcount().to_numpy()
    return frame.iloc[rows[position < _SAMPLE_ROWS // MOST_GROUPS]]


def _time_within(rows: pd.DataFrame, unit: str, times: Sequence[str]) -> str | None:
    """The time that best tells a unit's readings apart, if it can be a schedule."""

    count, codes = rows[unit].nunique(), codes_of(rows[unit])
    pairs = {name: count_pairs(rows[unit], rows[name]) for name in times if name != unit}

    def is_schedule(name: str) -> bool:
        # A duration that was measured, such as a reaction time, is neither shared nor in order.
        column = rows[name]
        is_shared = pairs[name] >= 0.8 * count * column.nunique()
        is_rising = (column.rank().groupby(codes).diff().dropna() >= 0).all()
        return column_kind(column) == "date" or is_shared or bool(is_rising)

    varying = [name for name in pairs if pairs[name] >= 1.5 * count]
    return max(filter(is_schedule, varying), key=pairs.__getitem__, default=None)


def _holds_series(units: pd.Series, times: pd.Series) -> bool:
    """Whether the units share their times, and have one row at each of three or more."""
    rows, count, time_count = len(units), units.nunique(), times.nunique()
    is_key = count_pairs(units, times) >= 0.98 * rows
    if not is_key or rows < 3 * count or time_count > 0.7 * rows:
        return False
    # Counts that were measured can make a key by chance, but are neither in blocks nor complete.
    is_in_blocks = np.count_nonzero(np.diff(codes_of(units))) < count
    return bool(is_in_blocks) or rows >= 0.8 * count * time_count


def _are_subjects(column: pd.Series, count: int) -> bool:
    if names.is_unit(column.name):
        return count >= _FEWEST_SUBJECTS
    # Units that have names of their own, or are kinds of something, are each of interest.
    is_anonymous = column_kind(column) == "number" and not names.is_category(column.name)
    return count >= _FEWEST_SUBJECTS if is_anonymous else count > MOST_GROUPS
