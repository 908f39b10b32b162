"""Questions whose answer is a table: all pairs of groups, and the effect of each input."""

from gpcore.analysis.answers import questions
from gpcore.analysis.answers.questions.tables import MOST_GROUPS
from gpcore.analysis.fitted.fit import Fit
from gpcore.ui import widgets
from gpcore.ui.questions.question import Asked, Question, held_inputs


def _groups(fit: Fit) -> list[str]:
    """Two groups are one pair, which is a question of its own."""
    return [each.name for each in fit.encoding.inputs if 2 < len(each.categories) <= MOST_GROUPS]


def _pair_fields(fit: Fit) -> Asked:
    names = _groups(fit)
    by = widgets.choice("Groups", names, "pairs by") if len(names) > 1 else names[0]
    return {"by": by, "at": held_inputs([s for s in fit.encoding.inputs if s.name != by])}


def _effect_fields(fit: Fit) -> Asked:
    return {"at": held_inputs(fit.encoding.inputs)}


PAIRS = Question(
    "Which pairs differ?", _pair_fields, questions.pairs, lambda fit: bool(_groups(fit))
)
EFFECTS = Question(
    "What is each input's effect?",
    _effect_fields,
    questions.effects,
    lambda fit: len(fit.dataset.x) > 1,
)
