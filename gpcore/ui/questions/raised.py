"""The questions that a fit raises."""

from collections.abc import Iterator

from gpcore.analysis.answers.courses import outline_along
from gpcore.analysis.data.warp import dilution_warp
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.views.periods import runs_in_time
from gpcore.ui import state
from gpcore.ui.questions import along, area, calibrate, change, compare, tables
from gpcore.ui.questions.question import Question

_FEW_INPUTS = 4  # Among more, the peak mostly lies in a corner that no row is near.


def raised_by(fit: Fit) -> list[str]:
    """Their titles, the likeliest first. There is always one."""

    def titles() -> list[str]:
        return list(dict.fromkeys(each.title for each in _in_order(fit) if each.suits(fit)))

    return state.workspace().memo("questions raised", fit, titles)


def _in_order(fit: Fit) -> Iterator[Question]:
    encoding = fit.encoding
    if any(each.is_given for each in fit.changes):
        yield change.CHANGE
    has_groups, is_assay = len(encoding.numeric) < len(encoding.inputs), _is_assay(fit)
    if is_assay and not has_groups:
        yield calibrate.CALIBRATE
    yield area.AREA
    if encoding.coordinates and len(encoding.inputs) == 2:
        return  # The findings have said where it is highest.
    if has_groups:
        yield from (compare.DIFFERENCE, tables.PAIRS)
    if is_assay:
        yield calibrate.CALIBRATE
    if fit.changes:
        yield change.CHANGE
    if 1 < len(encoding.numeric) <= _FEW_INPUTS:
        yield along.OVER_ALL[0]
    yield tables.EFFECTS
    if len(encoding.numeric) > 1:
        yield along.OVER_ALL[0]
    if len(encoding.inputs) == len(encoding.numeric) == 1:
        yield _about_the_shape(fit)
    if runs_in_time(fit):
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
        is_chance = fit.encoding.quantity.factor != 1
        return along.LIMIT if is_chance else along.SLOPE
    has_peak = int(outline.heights.argmax()) in outline.landmarks[1:-1]
    return along.PEAK if has_peak else along.TROUGH
