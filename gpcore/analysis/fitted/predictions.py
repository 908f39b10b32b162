"""Predictions as a table to take away: every row is kept, and doubtful ones are flagged."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.data.dataset import require_columns
from gpcore.analysis.data.encoding import Rows, as_frame
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.region import held_values, limits
from gpcore.analysis.fitted.slices import input_position
from gpcore.errors import InputError
from gpcore.tables import column_kind
from gpcore.tables.cells import MISSING_VALUE
from gpcore.tables.table import unique_names

MOST_POINTS = 1_000_000
ADDED = "mean", "std", "lower", "upper", "observed_std", "observed_lower", "observed_upper", "flag"


def predict_rows(
    fit: Fit, frame: Rows, level: float = 0.95, written: pd.DataFrame | None = None
) -> pd.DataFrame:
    """`frame`, then eight columns: the mean, each band's sd and limits, and a flag.

    A row with a missing or unreadable input has a flag and no prediction.

    Args:
        fit: the fit that predicts.
        frame: a column for each input, and optionally the subject, exposure, trials or error bars.
        level: the share of the probability that lies between each pair of limits.
        written: the text that the rows of `frame` were read from. It leads the result in place of
            `frame`, and tells a blank cell from an unreadable one.
    """
    frame = as_frame(frame)
    require_columns(frame, fit.dataset.x)
    if written is not None and len(written) != len(frame):
        raise InputError(f"written has {len(written):,} rows, and frame has {len(frame):,}.")
    leading = frame if written is None else written
    inputs, flags = {}, np.full(len(frame), "", dtype=object)
    for scale in fit.encoding.inputs:
        inputs[scale.name] = _read(frame[scale.name], scale)
        is_missing = frame[scale.name].isna().to_numpy()
        if written is not None and scale.name in written and scale.kind != "text":
            is_missing = is_missing & _is_blank(written[scale.name])
        for flag, rows in _doubts(is_missing, inputs[scale.name], scale).items():
            _flag(flags, flag, rows)
    roles = fit.dataset.roles
    for name in (each for each in roles.extras if each in frame and each != roles.censored):
        require_columns(frame, [name])
        inputs[name] = _as_kind(frame[name], "number")
    if (subject := fit.encoding.subject) and subject.name in frame:
        require_columns(frame, [subject.name])
        inputs[subject.name] = _read(frame[subject.name], subject)
        _flag(flags, f"new subject: {subject.name}", subject.numbers(inputs[subject.name]) < 0)
    if roles.size is not None and roles.size in inputs:
        _flag(flags, f"not above zero: {roles.size}", ~(inputs[roles.size] > 0).to_numpy())

    results = fit.predict({name: values.array for name, values in inputs.items()}, level)
    results["flag"] = pd.array(flags, dtype="str")
    parts = "sd", f"lower_{100 * level:g}", f"upper_{100 * level:g}"
    bands = [f"{band}_{part}" for band in ("curve", "new_reading") for part in parts]
    names = unique_names([*map(str, leading.columns), f"predicted_{fit.dataset.y}", *bands, "flag"])
    results = results.set_axis(names[leading.shape[1] :], axis=1).set_axis(leading.index)
    return pd.concat([leading, results], axis=1)


def added_columns(results: pd.DataFrame) -> pd.DataFrame:
    """Those that `predict_rows` added, named as by `Fit.predict`, and `flag`."""
    return results.iloc[:, -len(ADDED) :].set_axis(list(ADDED), axis=1)


def as_rates(fit: Fit, results: pd.DataFrame) -> pd.DataFrame:
    """Results of `predict_rows` for each unit of exposure or each trial, as charts show them."""
    if (name := fit.dataset.roles.size) is None or name not in results:
        return results
    sizes = _as_kind(results[name], "number")
    return results.assign(
        **{each: results[each] / sizes for each in results.columns[-len(ADDED) : -1]}
    )


def _flag(flags: np.ndarray, flag: str, rows: np.ndarray) -> None:
    flags[rows] = np.where(flags[rows] == "", "", flags[rows] + "; ") + flag


def _is_blank(cells: pd.Series) -> np.ndarray:
    return cells.astype("str").fillna("").str.strip().isin(["", *MISSING_VALUE]).to_numpy()


def _as_kind(column: pd.Series, kind: str) -> pd.Series:
    """The values as numbers or as dates; missing where they are something else."""
    if {kind, column_kind(column)} == {"number", "date"}:
        return pd.Series(np.nan, column.index)
    if kind == "date":
        return pd.to_datetime(column, errors="coerce", utc=True, format="ISO8601")
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    return numbers.where(numbers.abs() < 1e100)


def _read(column: pd.Series, scale: Scale) -> pd.Series:
    """The column as the fit knows that input."""
    if scale.kind != "text":
        return _as_kind(column, scale.kind)
    texts, kind = column.astype("str"), column_kind(column)
    if kind == "text":
        return texts
    # A file that holds only the categories "01" and "02" is read as the numbers 1 and 2.
    categories = pd.Series(scale.categories)
    spellings = pd.Series(scale.categories, _as_kind(categories, kind))
    spellings = spellings[spellings.index.notna() & ~spellings.index.duplicated()]
    return texts.where(texts.isin(categories), _as_kind(column, kind).map(spellings).fillna(texts))


def _doubts(is_missing: np.ndarray, read: pd.Series, scale: Scale) -> dict[str, np.ndarray]:
    """The rows that deserve each flag."""
    numbers = scale.numbers(read)
    doubts = {f"missing input: {scale.name}": is_missing}
    if scale.kind == "text":
        return doubts | {f"unseen category: {scale.name}": numbers < 0}
    slack = 1e-9 * (scale.high - scale.low)
    is_outside = (numbers < scale.low - slack) | (numbers > scale.high + slack)
    return doubts | {
        f"not a {scale.kind}: {scale.name}": np.isnan(numbers) & ~is_missing,
        f"outside the data's range: {scale.name}": is_outside,
    }


def input_range(
    fit: Fit,
    along: str | None = None,
    start: Any = None,
    stop: Any = None,
    count: int = 100,
    at: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Rows in even steps of one input, or one for each category, with the others held `at`."""
    if not isinstance(count, int | np.integer) or not 1 <= count <= MOST_POINTS:
        raise InputError(f"count must be a whole number from 1 to {MOST_POINTS:,}, not {count!r}.")
    scale = fit.encoding.inputs[input_position(fit.encoding, along)]
    if scale.kind == "text":
        values = np.array(scale.categories)
    else:
        values = scale.values(np.linspace(*limits(scale, (start, stop)), count))
    return pd.DataFrame(held_values(fit.encoding, at) | {scale.name: values})
