"""Removes what is not data: empty rows and columns, repeated headers, totals and footers."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpcore.errors import InputError
from gpcore.tables.cells import is_filled, trimmed
from gpcore.tables.layout import Layout, unique_names
from gpcore.tables.table import Assumption, counted, quoted

_LONGEST_FOOTER = 100
_TOTAL = re.compile(
    r"(?i)((grand |sub)?totals?|sum|summe|gesamt|mean|average|avg|median|min|max|count|std?d?ev)\W*"
)


def tidy(columns: list[pa.Array], layout: Layout) -> tuple[dict[str, pa.Array], list[Assumption]]:
    columns = [trimmed(column) for column in columns]
    keep = np.zeros(len(columns[0]), bool)
    for column in columns:
        keep |= is_filled(column)
    notes = []
    if (repeats := _header_repeats(columns, layout)).any():
        keep &= ~repeats
        notes.append(Assumption(f"Left out {counted(repeats.sum(), 'repeat')} of the header."))
    if footer := _footer(columns, np.flatnonzero(keep), layout):
        keep[min(footer) :] = False
        texts = quoted(footer[i] for i in sorted(footer))
        notes.append(Assumption(f"Left out {counted(len(footer), 'row')} below the data: {texts}."))
    if not keep.any():
        raise InputError("No rows of data were found. Check the separator and the header row.")
    if not keep.all():
        columns = [column.filter(keep) for column in columns]
    named, name_notes = _name_columns(columns, layout.names)
    return named, notes + name_notes


def _header_repeats(columns: list[pa.Array], layout: Layout) -> np.ndarray:
    """Files that were joined end to end repeat their header."""
    same = np.full(len(columns[0]), bool(layout.header and layout.shape.kinds))
    for column, name in zip(columns, layout.names, strict=True):
        if name and same.any():
            same &= pc.equal(column, name).fill_null(False).to_numpy(zero_copy_only=False)
    return same


def _footer(columns: list[pa.Array], rows: np.ndarray, layout: Layout) -> dict[int, str]:
    """The text of the last rows, by position, as far up as they are remarks or totals."""
    shape, footer = layout.shape, {}
    for i in rows[:0:-1][: _LONGEST_FOOTER if shape.kinds else 0]:
        cells = [column[i].as_py() or "" for column in columns]
        filled = [cell for cell in cells if cell]
        values, _ = shape.tally(cells)
        label = cells.index(filled[0])
        is_total = _TOTAL.fullmatch(filled[0]) and _is_only_one(columns[label], filled[0])
        if label in shape.kinds:
            is_remark = shape.leads_with_label(cells) and (not values or filled[0].endswith(":"))
        else:
            is_remark = (
                not values and len(filled) == 1 and re.search(r":|^[#*©`]|(\s.*){3}", filled[0])
            )
        if not (is_total or is_remark):
            break
        footer[int(i)] = " ".join(filled)
    return footer


def _is_only_one(column: pa.Array, cell: str) -> bool:
    return pc.equal(column, cell).true_count == 1


def _name_columns(
    columns: list[pa.Array], names: list[str]
) -> tuple[dict[str, pa.Array], list[Assumption]]:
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
    return {name: columns[i] for i, name in pairs}, notes
