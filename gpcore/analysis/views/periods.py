"""The two periods that a comparison starts from."""

import numpy as np

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import is_time_unit
from gpcore.arrays import Array


def two_periods(fit: Fit, scale: Scale) -> tuple[Array, Array]:
    """The first and last numbers before the latest change, and since; or else of each half."""
    numbers = np.unique(scale.numbers(fit.dataset.frame[scale.name]).clip(scale.low, scale.high))
    changes = [each.number for each in fit.changes if each.scale.name == scale.name]
    cut = numbers.searchsorted(changes[-1]) if changes else len(numbers) // 2
    cut = int(np.clip(cut, 1, len(numbers) - 1))
    return numbers[[0, cut - 1]], numbers[[cut, -1]]


def runs_in_time(fit: Fit) -> bool:
    """Whether the first input is of dates, or counts a unit of time such as years."""
    first = fit.encoding.inputs[0]
    return fit.encoding.time == 0 and (first.kind == "date" or is_time_unit(first.name))
