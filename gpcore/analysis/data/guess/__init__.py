"""A first guess at the roles of a table's columns, from their names and their structure."""

from collections.abc import Sequence

import pandas as pd

from gpcore.analysis.data.dataset import as_names, require_columns, require_frame
from gpcore.analysis.data.guess.companions import size_role
from gpcore.analysis.data.guess.first_input import find_first_input
from gpcore.analysis.data.guess.groups import find_groups, is_code
from gpcore.analysis.data.guess.maps import find_coordinates
from gpcore.analysis.data.guess.more_inputs import find_more_inputs
from gpcore.analysis.data.guess.panel import Panel, find_panel, find_subject, panel_of
from gpcore.analysis.data.guess.survey import Survey
from gpcore.analysis.data.guess.target import find_target
from gpcore.analysis.data.roles import Roles
from gpcore.errors import InputError
from gpcore.tables import Table

_MOST_SET_TIMES = 6  # More distinct times than this are a series, and no factor of a design.


def guess(
    frame: pd.DataFrame,
    x: str | Sequence[str] | None = None,
    y: str | None = None,
    subject: str | None = None,
) -> Roles:
    """The likely roles of the columns of `frame`, given those that are known.

    In a series, it is the first measured column against time. On a map, the coordinates are the
    inputs. Otherwise it is the last, against the column that tracks it best, and up to two columns
    of groups; the other numbers join them in a designed experiment, or if they explain much more.
    No input is added to a given `x`.

    Args:
        frame: the table, such as `read_table(path).frame`.
        x, y, subject: the names of the inputs, the target and the subject, where they are known.
    """
    inputs = () if x is None else as_names(x)
    known = [*inputs, *(name for name in (y, subject) if name is not None)]
    survey = _survey(frame, known)
    panel = find_panel(survey, inputs, y) if subject is None else panel_of(survey, subject, y)
    has_time = survey.is_series or bool(panel and panel.time)
    place = () if has_time or inputs else find_coordinates(survey, known)
    if y is None:
        y = find_target(survey, known, panel, place)
    others = [name for name in survey.kinds if name not in (*inputs, y, subject)]
    if panel and panel.is_of_subjects:
        others = [name for name in others if name != panel.unit] or others
    size = size_role(frame, y, others) if inputs or len(others) > 1 else {}
    if not inputs:
        others = [name for name in others if name not in size.values()]
        inputs = place if place and y not in place else _inputs(survey, y, others, panel)
    if subject is None and panel:
        subject = find_subject(frame, panel, inputs, y)
    # Of two plain columns, the input is a number even if it counts up from 1.
    codes = (
        name for name in inputs if len(survey.kinds) > 2 and is_code(survey.sample[name], panel)
    )
    error = None if size or survey.errors.get(y) in (*inputs, subject) else survey.errors.get(y)
    return Roles(inputs, y, error, subject=subject, groups=tuple(codes), **size)


def guess_table(
    table: Table,
    x: str | Sequence[str] | None = None,
    y: str | None = None,
    subject: str | None = None,
) -> Roles:
    """As `guess`; but if columns were stacked, it is their values, with their source as a group."""
    if not table.stacked:
        return guess(table.frame, x, y, subject)
    source, value = table.stacked
    roles = guess(table.frame, x, value if y is None else y, subject)
    if x is not None or source in (*roles.x, roles.y, subject):
        return roles
    return roles.with_inputs((*roles.x, source))


def _survey(frame: pd.DataFrame, known: Sequence[str]) -> Survey:
    require_frame(frame)
    require_columns(frame, [*frame.columns[frame.columns.duplicated()], *known])
    if len(frame) < 2:
        raise InputError(
            f"The table has {'one row' if len(frame) else 'no rows'}; a fit needs two or more."
        )
    if len((survey := Survey(frame)).kinds) < 2:
        raise InputError(
            "The table has one column; a fit needs an input and a target. If it has more, "
            "set the separator on the Data page."
        )
    return survey


def _inputs(survey: Survey, y: str, candidates: list[str], panel: Panel | None) -> tuple[str, ...]:
    if not candidates:
        raise InputError("No column is left to be an input. Choose no subject.")
    first = find_first_input(survey, y, candidates, panel)
    spare = [name for name in candidates if name not in (first, *survey.clocks.values())]
    inputs = first, *find_groups(survey.sample, first, y, spare, panel)
    # Beside a time, the other columns are more often further measurements than settings.
    is_along_time = survey.is_series and survey.sample[first].nunique() > _MOST_SET_TIMES
    if is_along_time or (panel and panel.is_of_subjects):
        return inputs
    return *inputs, *find_more_inputs(survey, y, inputs, [n for n in spare if n not in inputs])
