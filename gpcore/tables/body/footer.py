"""Remarks and totals, which are left out below the data and pointed out elsewhere."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gpcore.tables.cells import count, matches
from gpcore.tables.layout.shape import Shape
from gpcore.tables.table import Assumption, counted, quoted

_LONGEST = 100
_TOTAL = r"(?i:\W*(?:(?:grand |sub-?)?totals?|sum|summe|gesamt)\W*(?:\(.*\))?)"
_STATISTIC = re.compile(r"(?i)\W*(mean|average|avg|median|min|max|count|std?\W*d?ev)\W*")
# SD may be South Dakota, so these count only below one of the labels above.
_SHORT_STATISTIC = re.compile(r"(?i)n|sd|std|sem?|cv|var")


def find_footer(
    columns: list[pa.Array], rows: np.ndarray, shape: Shape
) -> tuple[int, list[Assumption]]:
    """Where the footer starts: as far up the last of `rows` as they are remarks or totals."""
    last, start = rows[-_LONGEST:], len(columns[0])
    texts, is_doubtful = {}, False
    for i in last[:0:-1] if shape.kinds else ():
        cells = [column[i].cast(pa.string()).as_py() or "" for column in columns]
        texts[i] = " ".join(cells)
        position, label = next((j, cell) for j, cell in enumerate(cells) if cell)
        is_statistic = bool(_STATISTIC.fullmatch(label))
        is_summary = is_statistic or re.fullmatch(_TOTAL, label)
        follows_gap = i - last[0] > np.searchsorted(last, i)
        if is_summary and count(pc.equal(columns[position], label)) == 1:
            start, is_doubtful = i, is_doubtful or is_statistic  # Max may be a person.
        elif _is_remark(cells, follows_gap, shape):
            start = i
        elif not _SHORT_STATISTIC.fullmatch(label):
            break
    footer = [text for i, text in reversed(texts.items()) if i >= start]
    note = f"Left out {counted(len(footer), 'row')} below the data: {quoted(footer)}."
    return start, [Assumption(note, is_doubtful)] if footer else []


def _is_remark(cells: list[str], follows_gap: bool, shape: Shape) -> bool:
    values, _ = shape.tally(cells)
    if 0 in shape.kinds or not cells[0]:
        is_set_apart = follows_gap or not values or ": " in f"{cells[0]} "
        return shape.leads_with_label(cells) and is_set_apart
    # The first column is text, so this may be a row of data whose values are missing.
    is_sentence = bool(re.search(r":|^[#*©`]|(\s\S+){3}", cells[0]))
    stands_alone = not any(cells[1:]) or cells[0].endswith(":")
    return not values and (follows_gap or (is_sentence and stands_alone))


def total_notes(frame: pd.DataFrame, texts: list[pa.Array]) -> list[Assumption]:
    """Warn of rows that were kept, though their labels (in `texts`) or values suggest totals."""
    remedy = "If so, leave such rows out with a filter."
    labels: list[str] = []
    for text in texts:
        found = text.filter(matches(text, f"(?:.* )?{_TOTAL}"))
        labels += found.unique().to_pylist() if len(found) <= len(text) / 2 else []
    if labels:
        return [Assumption(f"The rows marked {quoted(labels)} may be totals. {remedy}", True)]
    columns = [column.to_numpy() for _, column in frame.items() if column.dtype == float]
    with np.errstate(all="ignore"):
        sums = (np.isclose(c[-1], np.nansum(c[:-1])) for c in columns if abs(c[-1]) > 0)
        if len(frame) > 3 and next(sums, False) and all(sums):
            text = f"The last row is the sum of the others, and may be a total. {remedy}"
            return [Assumption(text, True)]
    return []
