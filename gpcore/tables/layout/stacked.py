"""Several tables one above another, such as a summary above the readings."""

import re
from itertools import pairwise

from gpcore.tables.layout.rows import COMMENT, Row, cell_kind
from gpcore.tables.layout.shape import Shape, is_rule

_FEW, _MANY = 10, 50  # rows


def split_tables(rows: list[Row], shape: Shape) -> list[list[Row]]:
    """The rows, cut before each new header that has data both above and below it."""
    if not shape.kinds:
        return [rows]
    starts, seen = [0], set()
    data: list[int] = []  # The positions of the present table's rows of data.
    for i, row in enumerate(rows):
        if _starts_with_a_value(row, shape) or shape.is_typical(row):
            data.append(i)
        elif _is_names(row, shape) and tuple(row.cells) not in seen:
            seen.add(tuple(row.cells))
            if data and _starts_a_table(rows, i, data, shape):
                starts.append(i)
                data = []
    return [rows[start:end] for start, end in pairwise([*starts, len(rows)])]


def choose_table(tables: list[list[Row]], shape: Shape, header_row: int | None) -> int:
    """The one at `header_row`; else the first with many rows; else the longest."""
    if header_row:
        return sum(table[0].line <= header_row for table in tables[1:])
    lengths = [min(sum(map(shape.is_typical, table)), _MANY) for table in tables]
    return lengths.index(max(lengths))


def _starts_with_a_value(row: Row, shape: Shape) -> bool:
    """Far quicker than `is_typical`, and enough for most rows."""
    return len(row.cells) >= shape.width and bool(re.match(r"-?\d", row.cells[min(shape.kinds)]))


def _is_names(row: Row, shape: Shape) -> bool:
    typed = [cell for i, cell in enumerate(row.cells) if i in shape.kinds and (cell or i)]
    if (
        not typed
        or any(cell_kind(cell) != "word" for cell in typed)
        or len(set(typed)) < len(typed)
    ):
        return False
    is_remark = COMMENT.match(row.text) or is_rule(row)
    return shape.is_spanned_by(row) and not is_remark and not shape.could_be_data(row)


def _starts_a_table(rows: list[Row], at: int, data: list[int], shape: Shape) -> bool:
    if not any(map(shape.is_typical, rows[at : at + 4])):
        return False
    follows_gap = rows[at].line - rows[data[-1]].line > at - data[-1]
    if len(shape.kinds) == 1:  # One word may well be a stray value.
        return follows_gap and len(data) < _FEW
    return follows_gap or (len(data) == 1 and len(shape.kinds) > 2)
