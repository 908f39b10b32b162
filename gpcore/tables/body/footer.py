"""Remarks and totals below the data."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpcore.tables.cells import count
from gpcore.tables.layout.shape import Shape
from gpcore.tables.values.totals import TOTAL

_LONGEST = 100
_STATISTIC = re.compile(r"(?i)\W*(mean|average|avg|median|min|max|count|std?\W*d?ev)\W*")
# SD may be South Dakota, so these count only below one of the labels above.
_SHORT_STATISTIC = re.compile(r"(?i)n|sd|std|sem?|cv|var")


def find_footer(columns: list[pa.Array], is_row: np.ndarray, shape: Shape) -> tuple[int, bool]:
    """Where the last rows start to be remarks or totals, and whether they may yet be data."""
    first = max(len(is_row) - int(is_row[::-1].argmax()) - 10 * _LONGEST, 0)
    last, start = first + np.flatnonzero(is_row[first:])[-_LONGEST:], len(is_row)
    is_doubtful = False
    for i in last[:0:-1] if shape.kinds else ():
        cells = [column[i].cast(pa.string()).as_py() or "" for column in columns]
        position, label = next((j, cell) for j, cell in enumerate(cells) if cell)
        is_summary = _STATISTIC.fullmatch(label) or re.fullmatch(TOTAL, label)
        follows_gap = i - last[0] > np.searchsorted(last, i)
        if is_summary and count(pc.equal(columns[position], label)) == 1:
            # Among other labels, Max may be a person and Total a firm.
            start, is_doubtful = i, position not in shape.kinds and not follows_gap
        elif _is_remark(cells, follows_gap, shape):
            start, is_doubtful = i, is_doubtful or bool(shape.tally(cells)[0] and not follows_gap)
        elif not _SHORT_STATISTIC.fullmatch(label):
            break
    return start, is_doubtful


def _is_remark(cells: list[str], follows_gap: bool, shape: Shape) -> bool:
    values, _ = shape.tally(cells)
    if 0 in shape.kinds or not cells[0]:
        is_set_apart = follows_gap or not values or ": " in f"{cells[0]} "
        return shape.leads_with_label(cells) and is_set_apart
    # The first column is text, so this may be a row of data that lacks values.
    label, is_partial = cells[0], values < len(shape.kinds)
    if values:
        is_caption = ":" in label and not any(":" in row[0] for row in shape.examples[3:])
        is_sentence = is_partial and follows_gap and len(label.split()) > 2
        return is_sentence or (is_caption and (follows_gap or is_partial))
    is_sentence = bool(re.search(r":|^[#*©`]|\.$|(\s\S+){4}", label))
    return follows_gap or (is_sentence and (not any(cells[1:]) or label.endswith(":")))
