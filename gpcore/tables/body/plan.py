"""What a sample of the rows suggests for the whole body."""

from contextlib import suppress
from dataclasses import dataclass

import pyarrow as pa

from gpcore.tables.cells import blank_out, missing_marks
from gpcore.tables.layout.find import Layout
from gpcore.tables.layout.lines import spread_lines
from gpcore.tables.layout.rows import COMMENT, split_rows
from gpcore.tables.values.kinds import are_compact_dates
from gpcore.tables.values.numbers import are_plain_numbers


@dataclass(frozen=True)
class Plan:
    """How to parse cells straight into values. It fails, and loses nothing, if one does not fit."""

    types: list[pa.DataType]
    decimal: str = "."
    marks: tuple[str, ...] = ()  # Such as NA. With these, a blank value does not fit.

    @classmethod
    def of_text(cls, width: int) -> Plan:
        return cls([pa.string()] * width)


def sample_columns(body: memoryview, layout: Layout) -> list[pa.Array]:
    """Cells of each column, from the whole length of the body."""
    columns: list[list[str | None]] = [[] for _ in layout.names]
    lines = spread_lines(body, min(300, 30 + 5000 // len(columns)))
    for row in split_rows(lines, layout.separator):
        if not COMMENT.match(row.text):
            for column, cell in zip(columns, row.cells, strict=False):
                column.append(cell or None)
    return [pa.array(column, pa.string()) for column in columns]


def plan_body(samples: list[pa.Array], decimal: str) -> Plan:
    # A row of blanks is left out and a row of marks is not, so Arrow may be told of only one sort.
    has_blanks = any(sample.null_count for sample in samples)
    types, marks = [], set()
    for sample in samples:
        own = [] if has_blanks else missing_marks(sample)
        types.append(_plain_type(blank_out(sample, own).drop_null(), decimal))
        marks.update(own if types[-1] != pa.string() else [])
    return Plan(types, decimal, tuple(marks) if pa.float64() in types else ())


def _plain_type(sample: pa.Array, decimal: str) -> pa.DataType:
    if len(sample) and not are_compact_dates(sample):
        if are_plain_numbers(sample, decimal):
            return pa.float64()
        for moment in (pa.timestamp("us"), pa.timestamp("us", "UTC")):
            with suppress(pa.ArrowInvalid):
                return sample.cast(moment).type
    return pa.string()
