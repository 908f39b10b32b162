"""Cells such as 10.2 ± 0.3, which hold a reading and its error bar."""

import pyarrow as pa
import pyarrow.compute as pc

from gpcore.tables.cells import Cells, count, is_text, matches
from gpcore.tables.options import Options
from gpcore.tables.table import Assumption, quoted, unique_names
from gpcore.tables.values.numbers import LIMIT_SIGN

_SIGN = r" *(?:±|\+/-) *"
_PAIR = rf"[-+−]?[\d.,eE+-]+{_SIGN}[\d.,eE+-]+"


def error_column(name: str) -> str:
    """The name of the column that takes the error bars out of `name`, unless that is taken."""
    return f"{name} ±"


def with_error_bars_apart(
    cells: dict[str, Cells], options: Options
) -> tuple[dict[str, Cells], list[Assumption]]:
    parted, notes = {}, []
    for name, column in cells.items():
        parted[name] = column
        if options.column_types.get(name) != "text" and _holds_pairs(column):
            errors = unique_names([*cells, error_column(name)])[-1]
            parted[name], parted[errors] = (
                Cells(*map(_readings, column)),
                Cells(_errors(column.values), _errors(column.sample).drop_null()),
            )
            text = f"The error bars in {quoted([name])} were moved to {quoted([errors])}."
            notes.append(Assumption(text))
    return parted, notes


def _holds_pairs(column: Cells) -> bool:
    values, sample = column
    if not is_text(values) or not (pairs := count(matches(sample, _PAIR))):
        return False
    limits = count(matches(sample, f"{LIMIT_SIGN}.+"))  # These have no error bar.
    return pairs > 0.8 * (len(sample) - limits)


def _readings(text: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(text, f"{_SIGN}.*", "")


def _errors(text: pa.Array) -> pa.Array:
    return pc.struct_field(pc.extract_regex(text, f"{_SIGN}(?P<error>.+)"), "error")
