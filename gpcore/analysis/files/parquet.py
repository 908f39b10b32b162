"""A frame as plain Parquet: row labels, then columns by position, and no pandas metadata."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from gpcore.tables import MAX_CELLS, MAX_ROWS, column_kind
from gpcore.tables.limits import check_limit
from gpcore.tables.sources.parquet import read_parquet

MAX_UNPACKED_BYTES = 2_500_000_000


def to_parquet(frame: pd.DataFrame) -> bytes:
    check_limit(len(frame), MAX_ROWS, "rows")
    check_limit(frame.size + len(frame), MAX_CELLS, "cells, with a label for each row")
    columns = {"label": pd.Series(frame.index.to_flat_index())}
    columns |= {str(position): column for position, (_, column) in enumerate(frame.items())}
    arrays = {
        name: pa.array(column.astype("str") if column_kind(column) == "text" else column)
        for name, column in columns.items()
    }
    output = pa.BufferOutputStream()
    pq.write_table(pa.table(arrays), output, compression="none")
    return output.getvalue().to_pybytes()


def from_parquet(data: bytes) -> pd.DataFrame:
    table = read_parquet(data, MAX_UNPACKED_BYTES)
    texts = [name for name in table.column_names if pa.types.is_dictionary(table[name].type)]
    frame = table.to_pandas(ignore_metadata=True).astype(dict.fromkeys(texts, "str"))
    return frame.set_index("label").rename_axis(None)
