"""A frame as CSV that is safe to open in a spreadsheet."""

import codecs

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from gpcore.tables.table import column_kind

# A spreadsheet runs a cell that starts with one of these signs, unless it is a plain number.
_FORMULA = r"^(\s*[-=+@]|[\t\r])"
_NUMBER = r"^ *[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)? *%?$"


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8, without the index. Floats read back exactly; a would-be formula gains a leading '."""
    names = _defused(pa.array([str(name) for name in frame.columns], pa.string())).to_pylist()
    table = pa.table([_exported(column) for _, column in frame.items()], names=names)
    output = pa.BufferOutputStream()
    arrow_csv.write_csv(table, output)
    text = output.getvalue().to_pybytes()
    return text if text.isascii() else codecs.BOM_UTF8 + text  # Excel needs the mark to see UTF-8.


def _exported(column: pd.Series) -> pa.Array:
    kind = column_kind(column)
    if kind == "text":
        return _defused(pa.array(column.astype("str"), pa.string()))
    if kind == "number":
        return pa.array(column)
    if column.dt.tz is not None:
        column = column.dt.tz_convert(None)
    # The shortest spelling that loses nothing.
    for unit, shorter in (("D", pa.date32()), ("s", pa.timestamp("s"))):
        if column.dt.floor(unit).equals(column):
            return pa.array(column).cast(shorter)
    return pa.array(column)


def _defused(cells: pa.Array) -> pa.Array:
    is_formula = pc.match_substring_regex(cells, _FORMULA)
    if not pc.any(is_formula).as_py():
        return cells
    is_formula = pc.and_not(is_formula, pc.match_substring_regex(cells, _NUMBER))
    return pc.if_else(is_formula, pc.binary_join_element_wise("'", cells, ""), cells)
