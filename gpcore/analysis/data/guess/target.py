"""Which column was measured."""

from collections.abc import Collection, Mapping
from typing import Literal

import numpy as np
import pandas as pd

from gpcore.analysis.data.dataset import varies
from gpcore.analysis.data.guess import names
from gpcore.analysis.data.guess.columns import codes_of, is_grid, is_time_axis
from gpcore.analysis.data.guess.companions import size_role
from gpcore.analysis.data.guess.maps import most_typical
from gpcore.analysis.data.guess.panel import Panel
from gpcore.analysis.data.guess.survey import Survey
from gpcore.analysis.data.outcomes import is_yes_or_no
from gpcore.errors import InputError

type Shape = Literal["series", "panel", "map", "plain"]


def find_target(
    survey: Survey, known: Collection[str], panel: Panel | None, place: tuple[str, ...]
) -> str:
    """A column named as the response; else one of yes or no; else the likeliest measurement."""
    frame, sample = survey.frame, survey.sample
    kinds = {name: kind for name, kind in survey.kinds.items() if name not in known}
    numbers = [name for name in survey.numbers if name in kinds]
    time = [panel.time] if panel and panel.time is not None else []
    shape: Shape = (
        "series" if survey.is_series else "panel" if time else "map" if place else "plain"
    )
    # These say when, where or which, and measure nothing.
    places = {*survey.axes, *survey.date_parts, *time, *place, *filter(names.is_label, numbers)}
    places.update(filter(panel.describes_units, kinds) if panel else ())
    free = [name for name in kinds if name not in places]
    if evident := _named_responses(survey, free) or _outcomes(sample, kinds, free, shape):
        return evident[0]
    if not numbers:
        raise InputError(
            "No column holds numbers to fit. If one should, set the separator, the decimal mark or "
            "its type on the Data page."
        )
    # Fewer distinct values than this suggest a setting, a group or a part of a date.
    variety = 5 if len(numbers) == 2 else 40 if shape == "series" else 20

    def rank(name: str) -> tuple:
        is_axis = name in places or is_time_axis(sample[name])
        return *_measurement_rank(
            frame[name], sample[name], is_axis, variety
        ), name in survey.errors

    ranks = {name: rank(name) for name in numbers}
    order = numbers if shape in ("series", "panel") else numbers[::-1]
    first, *runners_up = sorted(order, key=ranks.__getitem__, reverse=True)
    if frame.shape[1] > 2 and runners_up and size_role(frame, runners_up[0], [first]):
        return runners_up[0]
    if shape == "map":
        return most_typical(sample, [name for name in order if ranks[name] == ranks[first]])
    return first


def _named_responses(survey: Survey, free: list[str]) -> list[str]:
    sample, numbers = survey.sample, survey.numbers
    if len(survey.kinds) < 3:
        return []
    has_z = any(names.is_axis("z", name) for name in numbers)  # Then y is a dimension.
    named = [n for n in free if names.is_response(n) and not (has_z and names.is_axis("y", n))]
    return [n for n in named if (n in numbers and varies(sample[n])) or is_yes_or_no(sample[n])]


def _outcomes(
    sample: pd.DataFrame, kinds: Mapping[str, str], free: list[str], shape: Shape
) -> list[str]:
    """The last column and the first, where they hold yes or no and are unlike a flag."""
    if not (columns := list(kinds) if shape in ("series", "plain") else free):
        return []
    first, last = columns[0], columns[-1]
    measured = {name for name in free if kinds[name] == "number"}
    # One measurement serves as the input, unless time does. Beside more, 0 or 1 may be a flag.
    has_time = shape in ("series", "panel")
    most = 0 if has_time else 1
    closes = len(measured - {last}) <= most or (kinds[last] == "text" and not has_time)
    # A factor that was set may come first too, but in blocks, or with the measurement last.
    is_mixed = np.count_nonzero(np.diff(codes_of(sample[first]))) > 1
    may_open = len(columns) > 2 and last not in measured and is_mixed
    opens = may_open and len(measured - {first}) <= most
    ends = [last] * closes + [first] * bool(opens)
    return [name for name in ends if is_yes_or_no(sample[name])]


def _measurement_rank(column: pd.Series, sample: pd.Series, is_axis: bool, variety: int) -> tuple:
    return (
        varies(column),
        not is_axis,
        not names.is_error(column.name) or (sample < 0).mean() > 0.1,
        sample.notna().mean() > 0.7,
        len(column) < 4 or not is_grid(column),
        sample.nunique() >= min(variety, len(sample) / 2),
    )
