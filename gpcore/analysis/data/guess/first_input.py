"""Which column the target is drawn along."""

from collections.abc import Sequence

from gpcore.analysis.data.dataset import varies
from gpcore.analysis.data.guess import names
from gpcore.analysis.data.guess.columns import counts_rows, ranks_of
from gpcore.analysis.data.guess.companions import is_error_bar
from gpcore.analysis.data.guess.groups import is_code
from gpcore.analysis.data.guess.panel import Panel
from gpcore.analysis.data.guess.survey import Survey
from gpcore.tables import column_kind


def find_first_input(survey: Survey, y: str, candidates: Sequence[str], panel: Panel | None) -> str:
    """A panel's time; else a date or a time; else the numbers that track `y` best; else a group."""
    if panel and panel.time is not None and panel.time in candidates:
        return panel.time
    sample = survey.sample
    target = ranks_of(sample[y])

    def rank(name: str) -> tuple:
        both = sample[name].notna() & target.notna()
        column, kind = sample[name][both], column_kind(sample[name])
        if not varies(column):
            return (0,)
        if kind == "text" or is_code(column, panel):
            return 1, -column.nunique()
        if kind == "date":
            return 5, column.nunique()
        if is_error_bar(column) or not varies(target[both]):
            return (2,)
        is_row_number = counts_rows(survey.frame[name]) or names.is_label(name)
        is_time = column.is_monotonic_increasing and column.nunique() > len(column) / 2
        if name in survey.axes or (is_time and not is_row_number):
            return 4, is_time
        tracking = abs(column.rank().corr(target[both].rank()))
        return 3, both.mean() > 0.7, not is_row_number, column.nunique() > 2, tracking

    return max(candidates, key=rank)
