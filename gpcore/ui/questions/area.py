"""How much of a map is above a limit, and where?"""

from gpcore.analysis.answers import questions
from gpcore.analysis.fitted.fit import Fit
from gpcore.ui.fit_view import held_fields, held_values
from gpcore.ui.questions.question import Asked, Question, plain
from gpcore.ui.sections.plane import limit_field


def _fields(fit: Fit) -> Asked:
    place = fit.encoding.coordinates
    assert place
    others = [each for i, each in enumerate(fit.encoding.inputs) if i not in place.positions]
    limit, names = limit_field(fit, "map"), [each.name for each in others]
    held_fields(others)
    return {"limit": limit, "at": {n: plain(v) for n, v in held_values().items() if n in names}}


AREA = Question(
    "Where is it above a limit?",
    _fields,
    questions.area_above,
    lambda fit: bool(fit.encoding.coordinates),
)
