"""Predict page: whether predictions are for the population, a known subject or a new one."""

from typing import Any

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.views.groups import traits_of
from gpcore.tables.table import unique_names
from gpcore.ui import state, widgets
from gpcore.ui.text import literal

_POPULATION, _KNOWN, _NEW = "The population", "A known subject", "A new subject"
_MOST_LISTED = 5000


def for_whom(subject: Scale) -> dict[str, Any]:
    """By column: the subject, and for a known one the inputs that it settles, such as its diet."""
    kind = widgets.choice(
        "Whose curve",
        [_POPULATION, _KNOWN, _NEW],
        "predict whom",
        help="The population's is the average over subjects. A new subject's could lie as far "
        "from it as the others do. A known subject's follows its own readings.",
    )
    if kind == _POPULATION:
        return {}
    if kind == _NEW:
        return {subject.name: unique_names([*subject.categories, "new"])[-1]}
    workspace = state.workspace()
    encoding = workspace.fit.encoding
    names = workspace.memo(
        "subjects", (), lambda: encoding.dataset.frame[subject.name].astype(str).unique().tolist()
    )
    name = widgets.choice(literal(subject.name), names[:_MOST_LISTED], "predict subject")
    if len(names) > _MOST_LISTED:
        widgets.caption(f"The first {_MOST_LISTED:,} are listed. Name any other in a file.")
    return {subject.name: name} | workspace.memo("traits", name, lambda: traits_of(encoding, name))
