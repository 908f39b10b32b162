"""Removes what is not data: empty rows and columns, repeated headers, totals and footers."""

import re
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpcore.errors import InputError
from gpcore.tables.cells import (
    Cells,
    as_mask,
    bytes_of,
    count,
    is_filled,
    is_text,
    matches,
    sample_of_values,
)
from gpcore.tables.dialect import TOKEN
from gpcore.tables.header import unique_names
from gpcore.tables.layout import Layout
from gpcore.tables.numbers import is_number
from gpcore.tables.shape import Shape
from gpcore.tables.table import Assumption, counted, quoted

_LONGEST_FOOTER = 100
_TOTAL = re.compile(
    r"(?i)((grand |sub)?totals?|sum|summe|gesamt|mean|average|avg|median|min|max|count|std?d?ev)\W*"
)


def tidy(columns: list[pa.Array], layout: Layout) -> tuple[list[pa.Array], list[Assumption]]:
    columns = _rejoin_moments(columns, layout)
    keep = reduce(np.logical_or, map(is_filled, columns))
    notes = []
    for find, what in ((_header_repeats, "repeated header"), (_comments, "comment line")):
        if (found := find(columns, layout)).any():
            keep = keep & ~found
            notes.append(Assumption(f"Left out {counted(found.sum(), what)} among the data."))
    if not keep.any():
        raise InputError("No rows of data were found. Check the separator and the header row.")
    if footer := _footer(columns, np.flatnonzero(keep), layout):
        keep[min(footer) :] = False
        texts = quoted(footer[i] for i in sorted(footer))
        notes.append(Assumption(f"Left out {counted(len(footer), 'row')} below the data: {texts}."))
    if not keep.all():
        columns = [column.filter(keep) for column in columns]
    return columns, notes


def _rejoin_moments(columns: list[pa.Array], layout: Layout) -> list[pa.Array]:
    """Splitting at spaces parts a date from its time of day, though they have one name."""
    kinds, names = layout.shape.kinds, layout.names
    for i in kinds if layout.separator in TOKEN else ():
        if kinds[i] == kinds.get(i - 1) == "date" and names[i - 1] and not names[i]:
            columns[i - 1] = pc.binary_join_element_wise(columns[i - 1], columns[i], " ")
            columns[i] = pa.nulls(len(columns[i]), pa.string())
    return columns


def _comments(columns: list[pa.Array], layout: Layout) -> np.ndarray:
    """Rows that were commented out, where the first column is not text."""
    first = columns[0]
    if not (0 in layout.shape.kinds and is_text(first) and (bytes_of(first) == ord("#")).any()):
        return np.zeros(len(first), bool)
    return as_mask(matches(first, r"#[ \d-].*"))


def _header_repeats(columns: list[pa.Array], layout: Layout) -> np.ndarray:
    """Files that were joined end to end repeat their header."""
    named = [(column, name) for column, name in zip(columns, layout.names, strict=True) if name]
    is_possible = all(is_text(column) or is_number(name) for column, name in named)
    same = np.full(len(columns[0]), bool(named and layout.shape.kinds and is_possible))
    for column, name in named:
        if same.any():
            same &= as_mask(pc.equal(column.cast(pa.string()), name))
    return same


def _footer(columns: list[pa.Array], rows: np.ndarray, layout: Layout) -> dict[int, str]:
    """The text of the last rows, by position, as far up as they are remarks or totals."""
    last, footer = rows[-_LONGEST_FOOTER:], {}
    for i in last[:0:-1] if layout.shape.kinds else ():
        cells = [column[i].cast(pa.string()).as_py() or "" for column in columns]
        position, label = next((j, cell) for j, cell in enumerate(cells) if cell)
        is_total = _TOTAL.fullmatch(label) and count(pc.equal(columns[position], label)) == 1
        follows_gap = i - last[0] > np.searchsorted(last, i)
        if not (is_total or _is_remark(cells, follows_gap, layout.shape)):
            break
        footer[int(i)] = " ".join(cells)
    return footer


def _is_remark(cells: list[str], follows_gap: bool, shape: Shape) -> bool:
    values, _ = shape.tally(cells)
    if 0 in shape.kinds or not cells[0]:
        is_set_apart = follows_gap or not values or ": " in f"{cells[0]} "
        return shape.leads_with_label(cells) and is_set_apart
    # The first column is text, so this may be a row of data whose values are missing.
    is_sentence = bool(re.search(r":|^[#*©`]|(\s\S+){3}", cells[0]))
    stands_alone = not any(cells[1:]) or cells[0].endswith(":")
    return not values and (follows_gap or (is_sentence and stands_alone))


def name_columns(
    columns: list[pa.Array], samples: list[pa.Array], names: list[str]
) -> tuple[dict[str, Cells], list[Assumption]]:
    is_empty = [column.null_count == len(column) for column in columns]
    kept = [i for i, empty in enumerate(is_empty) if not empty]
    unique = unique_names([names[i] for i in kept])
    notes = []
    if empty := [name for name, empty in zip(names, is_empty, strict=True) if name and empty]:
        notes.append(
            Assumption(f"Left out {counted(len(empty), 'empty column')}: {quoted(empty)}.")
        )
    pairs = list(zip(kept, unique, strict=True))
    if renamed := [name for i, name in pairs if names[i] and name.split() != names[i].split()]:
        notes.append(Assumption(f"Repeated column names were numbered: {quoted(renamed)}."))
    cells = {
        name: Cells(columns[i], sample_of_values(columns[i]) if is_text(columns[i]) else samples[i])
        for i, name in pairs
    }
    return cells, notes
