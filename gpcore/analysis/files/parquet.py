"""A frame as plain Parquet: row labels, then columns by position, and no pandas metadata."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gpcore.tables import MAX_CELLS, MAX_ROWS, column_kind
from gpcore.tables.limits import check_limit

MAX_UNPACKED_BYTES = 2_500_000_000


def _require_shape(rows: int, columns: int) -> None:
    check_limit(rows, MAX_ROWS, "rows")
    check_limit(rows * columns, MAX_CELLS, "cells")


def to_parquet(frame: pd.DataFrame) -> bytes:
    _require_shape(*frame.shape)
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
    """Sizes are checked before unpacking, as a small file can stand for an enormous table."""
    metadata = pq.read_metadata(pa.BufferReader(data))
    groups = [metadata.row_group(i) for i in range(metadata.num_row_groups)]
    _require_shape(sum(group.num_rows for group in groups), metadata.num_columns - 1)
    check_limit(sum(group.total_byte_size for group in groups), MAX_UNPACKED_BYTES, "bytes")
    if any(column.max_repetition_level for column in metadata.schema):
        raise ValueError("A column holds lists.")

    table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=metadata.schema.names).read()
    texts = [name for name in table.column_names if pa.types.is_dictionary(table[name].type)]
    lengths = (
        pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices), min_count=0).as_py()
        for name in texts
        for chunk in table[name].chunks
    )
    check_limit(sum(lengths), MAX_UNPACKED_BYTES, "bytes of text")
    frame = table.to_pandas(ignore_metadata=True).astype(dict.fromkeys(texts, "str"))
    return frame.set_index("label").rename_axis(None)
