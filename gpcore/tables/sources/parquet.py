"""A Parquet file, whose columns have their names and types already."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gpcore.errors import InputError
from gpcore.tables.limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, check_limit
from gpcore.tables.table import Assumption, counted, quoted

_EXACT_INTEGERS = 2**53


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1\x15")


def read_parquet(data: bytes, max_bytes: int) -> pa.Table:
    """The columns that hold one value a cell, with text as dictionaries.

    A small file can stand for an enormous table, so its sizes are checked before it is unpacked.
    `max_bytes` bounds the unpacked pages, and also the text with every repeat spelled out.
    """
    file = pq.ParquetFile(pa.BufferReader(data))
    names = [each.name for each in file.schema_arrow if _is_plain(each.type)]
    groups = [file.metadata.row_group(i) for i in range(file.num_row_groups)]
    rows = sum(group.num_rows for group in groups)
    check_limit(rows, MAX_ROWS, "rows")
    check_limit(rows * len(names), MAX_CELLS, "cells")
    check_limit(sum(group.total_byte_size for group in groups), max_bytes, "bytes once unpacked")
    table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=names).read(names)
    check_limit(sum(map(_text_size, table.columns)), max_bytes, "bytes of text")
    return table


def parquet_columns(data: bytes) -> tuple[list[str], list[pa.Array], list[Assumption]]:
    """The names, and the columns as floats, moments or text."""
    try:
        written = pq.read_schema(pa.BufferReader(data)).names
        check_limit(len(written), MAX_COLUMNS, "columns")
        table = read_parquet(data, MAX_BYTES)
        table.validate(full=True)
        columns = list(map(_converted, table.columns))
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(
            f"The Parquet file is damaged or of an unusual kind ({str(error)[:100]}). "
            "Save the table again, or as CSV."
        ) from None
    if not table.num_rows or not columns:
        raise InputError("The file has no rows of plain values. Check the export.")
    names = [
        f"{each.name} (hours)" if pa.types.is_duration(each.type) else each.name
        for each in table.schema
    ]
    others = [name for name in written if name not in table.column_names]
    text = f"Left out {counted(len(others), 'column')} of lists or bytes: {quoted(others)}."
    return names, columns, [Assumption(text)] if others else []


def _is_plain(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    is_text = kind in (pa.string(), pa.large_string(), pa.string_view())
    return is_text or pa.types.is_primitive(kind) or pa.types.is_decimal(kind) or kind == pa.null()


def _text_size(column: pa.ChunkedArray) -> int:
    return sum(
        pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices), min_count=0).as_py()
        for chunk in (column.chunks if pa.types.is_dictionary(column.type) else ())
    )


def _converted(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        zone = "UTC" if getattr(kind, "tz", None) else None
        options = pc.CastOptions(pa.timestamp("us", zone), allow_time_truncate=True)
        return column.cast(options=options)
    if pa.types.is_duration(kind):
        per_hour = 3600 * 1000 ** ["s", "ms", "us", "ns"].index(kind.unit)
        return pc.divide(column.cast(pa.int64()).cast(pa.float64(), safe=False), float(per_hour))
    if pa.types.is_float32(kind):  # By way of text, 0.1 stays 0.1 and not 0.10000000149.
        return column.cast(pa.string()).cast(pa.float64())
    if pa.types.is_floating(kind) or pa.types.is_integer(kind):
        numbers = column.cast(pa.float64(), safe=False)
        # Longer integers go by way of text, which gives the note on their lost digits.
        if pa.types.is_floating(kind) or (pc.max(pc.abs(numbers)).as_py() or 0) < _EXACT_INTEGERS:
            return numbers
    return column.cast(pa.string())
