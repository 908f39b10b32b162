"""The questions that a fit raises."""

from collections.abc import Iterator

from gpcore.analysis.answers.courses import outline_along
from gpcore.analysis.data.warp import dilution_warp
from gpcore.analysis.fitted.fit import Fit
from gpcore.ui import state
from gpcore.ui.questions import along, area, calibrate, change, compare, tables
from gpcore.ui.questions.question import Question


def raised_by(fit: Fit) -> list[str]:
    """Their titles, the likeliest first. There is always one."""

    def titles() -> list[str]:
        return list(dict.fromkeys(each.title for each in _in_order(fit) if each.suits(fit)))

    return state.workspace().memo("questions raised", fit, titles)


def _in_order(fit: Fit) -> Iterator[Question]:
    encoding = fit.encoding
    if any(each.is_given for each in fit.changes):
        yield change.CHANGE
    if _is_assay(fit):
        yield calibrate.CALIBRATE
    yield area.AREA
    if len(encoding.numeric) < len(encoding.inputs):
        yield from (compare.DIFFERENCE, tables.PAIRS)
    if fit.changes:
        yield change.CHANGE
    if len(encoding.numeric) > 1:
        yield along.OVER_ALL[0]
    yield tables.EFFECTS
    if len(encoding.inputs) == len(encoding.numeric) == 1:
        yield _about_the_shape(fit)
    if encoding.time is not None:
        yield change.CHANGE


def _is_assay(fit: Fit) -> bool:
    roles, frame = fit.dataset.roles, fit.dataset.frame
    return calibrate.CALIBRATE.suits(fit) and bool(
        roles.monotone or dilution_warp(frame[roles.x[fit.encoding.numeric[0]]].to_numpy(float))
    )


def _about_the_shape(fit: Fit) -> Question:
    """A curve that mostly goes one way has its extremes at its ends, and no peak to find."""
    outline = outline_along(fit, 0)
    if outline.run:
        return along.SLOPE
    has_peak = int(outline.heights.argmax()) in outline.landmarks[1:-1]
    return along.PEAK if has_peak else along.TROUGH
