"""The questions of the Predict page. Each is a `Question` in a file here, and a line below."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from gpcore.analysis.answers.questions import Answer
from gpcore.analysis.fitted.fit import Fit
from gpcore.errors import InputError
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


def answers_asked(fit: Fit, view: Mapping[str, Any]) -> list[tuple[str | None, Answer]]:
    """The questions in `view`, answered afresh from `fit`; each with its input, if it has one."""
    found = []
    for question in (each for each in QUESTIONS if each.suits(fit)):
        # A question from a damaged link or file is left out, rather than the whole report lost.
        with suppress(InputError, LookupError, TypeError, AttributeError):
            asked = view[question.setting(fit)]
            found.append((asked.get("along"), question.answer(fit, **asked)))
    return found
