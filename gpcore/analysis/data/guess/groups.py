"""The categories that deserve a curve each."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gpcore.analysis.data.dataset import MOST_CATEGORIES
from gpcore.analysis.data.guess import names
from gpcore.analysis.data.guess.columns import (
    codes_of,
    is_numbering,
    may_hold_labels,
    ranks_of,
)
from gpcore.analysis.data.guess.panel import MOST_GROUPS, Panel
from gpcore.analysis.data.guess.regression import curve_basis, indicators, share_explained
from gpcore.tables import column_kind

_MOST_COLUMNS = 2
_MOST_CANDIDATES = 30
_LEAST_SHARE = 0.05  # of the variance that the other inputs leave
_LEVEL = 0.01  # of the F test, shared among the candidates


def is_code(column: pd.Series, panel: Panel | None) -> bool:
    """Whether the numbers plainly stand for categories, by their name or their place in a panel."""
    name = column.name
    if column_kind(column) != "number":
        return False
    if panel and name == panel.unit:
        return panel.count <= MOST_CATEGORIES and (names.is_unit(name) or not panel.is_of_subjects)
    if not is_numbering(column) or column.nunique() > MOST_GROUPS:
        return False
    if names.is_category(name) or names.is_unit(name):
        return True
    return bool(panel and not names.is_amount(name) and panel.describes_units(name))


def find_groups(
    sample: pd.DataFrame, x: str, y: str, candidates: Sequence[str], panel: Panel | None
) -> list[str]:
    """The column that parts the table into series, and those that evidently matter beside `x`."""
    rows = (panel.rows if panel else sample).dropna(subset=[x, y]).reset_index(drop=True)
    chosen = []
    if panel and not panel.is_of_subjects and panel.unit in candidates:
        chosen += [panel.unit] * (rows[panel.unit].nunique() > 1)
        # What describes these units adds nothing to them.
        candidates = [name for name in candidates if not panel.describes_units(name)]
    along = ranks_of(rows[x])
    possible = [n for n in candidates if _may_be_groups(rows[n], along, panel)][:_MOST_CANDIDATES]
    if panel and panel.is_of_subjects:
        # A study that gives each subject a treatment is about that, whatever its effect.
        chosen += [n for n in possible if names.is_treatment(n) and panel.describes_units(n)][:1]
    if not possible:
        return chosen
    target, level = ranks_of(rows[y]).to_numpy(), _LEVEL / len(possible)
    while len(chosen) < _MOST_COLUMNS and (left := [n for n in possible if n not in chosen]):
        known = np.hstack([curve_basis(rows[x]), *(indicators(rows[name]) for name in chosen)])
        shares = {
            n: share_explained(
                target, known, indicators(rows[n])[:, 1:], level, _units(rows, n, panel)
            )
            for n in left
        }
        if shares[best := max(left, key=shares.__getitem__)] < _LEAST_SHARE:
            break
        chosen.append(best)
    return chosen


def _may_be_groups(column: pd.Series, along: pd.Series, panel: Panel | None) -> bool:
    if names.is_remark(column.name) or not 1 < column.nunique() <= MOST_GROUPS:
        return False
    if not may_hold_labels(column) or not (column_kind(column) == "text" or is_code(column, panel)):
        return False
    # Labels that only cut the input into stretches, such as "before" and "after", are no groups.
    each = along.groupby(column, observed=True)
    is_spread = ((each.max() - each.min()) >= 0.4 * (along.max() - along.min())).mean() > 0.5
    return bool(is_spread and each.size().median() >= 4)


def _units(rows: pd.DataFrame, name: str, panel: Panel | None) -> np.ndarray | None:
    """The independent units, where they are not the rows."""
    return codes_of(rows[panel.unit]) if panel and panel.describes_units(name) else None
