"""A sheet of runs whose results are being typed in, as plain data and as a table."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from gpcore.analysis.data.dataset import as_labels
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.rounds import round_column
from gpcore.errors import InputError
from gpcore.tables import column_kind
from gpcore.tables.table import Kind, quoted

type Cells = dict[str, list]  # by column: numbers, texts or ISO dates, with None for a blank

_MOST_SPARE = 4  # columns without a role that a sheet offers; a wider table's would swamp it


def sheet_columns(
    frame: pd.DataFrame, recipe: Recipe, limited: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The columns in which a run needs a value to be of use, and those that it may fill too."""
    roles = recipe.roles
    used = dict.fromkeys([*roles.x, roles.y, *limited, *roles.columns, *recipe.filters])
    needed = [name for name in used if name != roles.censored]
    spare = [name for name in frame if name not in (*used, round_column(frame))]
    marks = [] if roles.censored is None else [roles.censored]
    return needed, marks + (spare if len(spare) <= _MOST_SPARE else [])


def as_cells(frame: pd.DataFrame) -> Cells:
    def plain(value: Any) -> Any:
        if pd.isna(value) or value == "":
            return None
        return value.isoformat() if isinstance(value, pd.Timestamp) else value

    return {name: list(map(plain, column.tolist())) for name, column in frame.items()}


def as_sheet(cells: Cells, kinds: Mapping[str, Kind]) -> pd.DataFrame:
    """The columns of `kinds`, blank where `cells` lack them; then others that hold values."""
    given = pd.DataFrame(cells).dropna(axis=1, how="all")
    kinds = {**kinds, **{n: column_kind(c) for n, c in given.items() if n not in kinds}}
    given = given.reindex(columns=list(kinds))
    return pd.DataFrame({name: _as_kind(given[name], kind) for name, kind in kinds.items()})


def _as_kind(column: pd.Series, kind: Kind) -> pd.Series:
    if kind == "number":
        return pd.to_numeric(column, errors="coerce").astype(float)
    if kind == "date":
        dates = pd.to_datetime(column, errors="coerce", utc=True, format="ISO8601")
        return dates.dt.tz_convert(None).dt.as_unit("us")
    return as_labels(column).astype("str").where(column.notna())


def finished(sheet: pd.DataFrame, needed: Sequence[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The runs that have all that is `needed`, and the others."""
    is_finished = sheet[list(needed)].notna().all(axis=1)
    if not is_finished.any():
        lacking = [name for name in needed if sheet[name].isna().any()]
        raise InputError(f"No run is complete yet. Type in {quoted(lacking, 6)}.")
    return sheet[is_finished].dropna(axis=1, how="all"), sheet[~is_finished]
