"""The questions of the Predict page. Each is a `Question` in a file here, and a line below."""

from gpcore.analysis.fitted.fit import Fit
from gpcore.ui.questions import along, calibrate, change, compare, tables

QUESTIONS = (
    compare.DIFFERENCE,
    tables.PAIRS,
    tables.EFFECTS,
    change.CHANGE,
    *along.ALONG_ONE,
    calibrate.CALIBRATE,
    *along.OVER_ALL,
)


def opening_question(fit: Fit) -> str:
    """The title of the one that the data most likely raise."""
    if any(each.is_given for each in fit.changes):
        return change.CHANGE.title
    if any(scale.kind == "text" for scale in fit.encoding.inputs):
        return compare.DIFFERENCE.title
    return change.CHANGE.title if fit.changes else along.ALONG_ONE[0].title
