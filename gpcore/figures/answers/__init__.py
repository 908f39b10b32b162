"""The chart and the table of each kind of answer. A kind's drawing has a file of its own."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from gpcore.analysis.answers import questions
from gpcore.analysis.fitted.fit import Fit
from gpcore.figures.answers import along, calibration, changes, differences, intervals, places
from gpcore.figures.base import Figure
from gpcore.figures.scenes import Clouds

_ON_THE_FIT: dict[type, Callable[..., Figure]] = {
    questions.Peak: along.peak_figure,
    questions.Average: along.average_figure,
    questions.Slope: along.slope_figure,
    questions.Threshold: along.threshold_figure,
    questions.Changes: changes.changes_figure,
    questions.Calibration: calibration.calibration_figure,
}
_ALONE: dict[type, Callable[[Fit, Any], Figure]] = {
    questions.Difference: differences.difference_figure,
    questions.Area: places.area_figure,
    questions.Pairs: intervals.pairs_figure,
    questions.Effects: intervals.effects_figure,
}


def answer_figure(
    fit: Fit, answer: questions.Answer, name: str | None = None, clouds: Clouds | None = None
) -> Figure:
    """`name` is the input on which to draw an answer that is about all of them."""
    if isinstance(answer, questions.OverallPeak):
        if fit.encoding.coordinates and not name:
            return places.place_figure(fit, answer)
        return along.overall_peak_figure(fit, answer, name or fit.dataset.x[0], clouds)
    if draw := _ALONE.get(type(answer)):
        return draw(fit, answer)
    return _ON_THE_FIT.get(type(answer), along.plain_figure)(fit, answer, clouds)


def answer_table(fit: Fit, answer: questions.Answer) -> pd.DataFrame | None:
    """None where the sentence says it all."""
    match answer:
        case questions.Pairs() | questions.Effects():
            return intervals.table_as_told(fit, answer)
        case questions.Calibration():
            return answer.table
        case questions.Difference():
            return differences.difference_table(fit, answer)
        case questions.Changes() if answer.changes:
            return changes.changes_table(fit, answer)
    return None
