"""Several tables one above another, such as a summary above the readings."""

import re
from itertools import pairwise

from gpcore.tables.layout.rows import COMMENT, Row, cell_kind
from gpcore.tables.layout.shape import Shape, is_rule
from gpcore.tables.values.totals import TOTAL

_FEW, _MANY = 10, 50  # rows


def split_tables(rows: list[Row], shape: Shape) -> list[list[Row]]:
    """The rows, cut above each header that starts another table, and above its title."""
    if not shape.kinds:
        return [rows]
    starts, seen = [0], set()
    data: list[int] = []  # The positions of the present table's rows of data.
    for i, row in enumerate(rows):
        if _starts_with_a_value(row, shape) or shape.is_typical(row):
            data.append(i)
        elif _is_names(row, shape):
            is_repeat = tuple(row.cells) in seen
            seen.add(tuple(row.cells))
            if not data or not any(map(shape.is_typical, rows[i : i + 4])):
                continue
            is_titled = _is_title(rows[i - 1]) and i - 1 > data[-1]
            if is_repeat:
                is_new = is_titled and _has_new_subject(rows, i, starts[-1], data[0], shape)
            else:
                is_new = _is_set_apart(rows, i, data, shape)
            if is_new:
                starts.append(i - is_titled)
                data = []
    return [rows[start:end] for start, end in pairwise([*starts, len(rows)])]


def title_of(table: list[Row], header_line: int | None) -> str | None:
    above = [row for row in table if row.line < (header_line or 0)]
    return " ".join(filter(None, above[-1].cells)) if above and _is_title(above[-1]) else None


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


def _is_title(row: Row) -> bool:
    return (
        cell_kind(row.cells[0]) == "word"
        and not is_rule(row)
        and not re.fullmatch(TOTAL, row.cells[0])
    )


def _has_new_subject(rows: list[Row], at: int, start: int, first: int, shape: Shape) -> bool:
    """Whether the same header, again at `at`, heads another measurement and not another page."""
    titles = {re.sub(r"\d+", "", row.text) for row in rows[start:first]}
    next_row = next(row for row in rows[at:] if shape.is_typical(row))
    starts_again = next_row.cells[0] == rows[first].cells[0]
    return starts_again or (len(titles) > 1 and re.sub(r"\d+", "", rows[at - 1].text) not in titles)


def _is_set_apart(rows: list[Row], at: int, data: list[int], shape: Shape) -> bool:
    follows_gap = rows[at].line - rows[data[-1]].line > at - data[-1]
    if len(shape.kinds) == 1:  # One word may well be a stray value.
        return follows_gap and len(data) < _FEW
    return follows_gap or (len(data) == 1 and len(shape.kinds) > 2)
