"""Removes what is not data: empty rows and columns, repeated headers, totals and footers."""

from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpcore.errors import InputError
from gpcore.tables.body.footer import find_footer
from gpcore.tables.body.omissions import FOOTER, REMARK, Omissions
from gpcore.tables.cells import (
    Cells,
    as_mask,
    bytes_of,
    is_filled,
    is_text,
    matches,
    sample_of_values,
)
from gpcore.tables.layout.find import Layout
from gpcore.tables.layout.rows import TOKEN
from gpcore.tables.table import Assumption, counted, quoted, unique_names
from gpcore.tables.values.numbers import is_number


def tidy(
    columns: list[pa.Array], layout: Layout, keep_footer: bool, omissions: Omissions
) -> list[pa.Array]:
    """The rows of data. The others are recorded in `omissions`."""
    columns = _without_side_note(rejoin_moments(columns, layout), layout.names, omissions)
    keep = np.ones(len(columns[0]), bool)
    if all(column.null_count for column in columns):
        keep = reduce(np.logical_or, map(is_filled, columns))
    if (repeats := _header_repeats(columns, layout)).any():
        keep = keep & ~repeats
        omissions.notes.append(_repeats_note(columns[0], repeats))
    if (comments := _comments(columns, layout) & keep).any():
        keep = keep & ~comments
        text = f"Left out {counted(comments.sum(), 'comment line')} among the data."
        omissions.notes.append(Assumption(text))
        omissions.drop(REMARK, _lines(columns, np.flatnonzero(comments), layout))
    if not keep.any():
        raise InputError("No rows of data were found. Check the separator and the header row.")
    start, is_doubtful = find_footer(columns, keep, layout.shape)
    if not keep_footer and keep[start:].any():
        footer = _lines(columns, start + np.flatnonzero(keep[start:]), layout)
        keep[start:] = False
        text = f"Left out {counted(len(footer), 'row')} below the data: {quoted(footer)}."
        omissions.notes.append(Assumption(text, is_doubtful, {"keep_footer": True}, "Keep as data"))
        omissions.drop(FOOTER, footer)
    return columns if keep.all() else [column.filter(keep) for column in columns]


def _lines(columns: list[pa.Array], rows: np.ndarray, layout: Layout) -> list[str]:
    cells = (column.take(rows).cast(pa.string()).fill_null("") for column in columns)
    lines = pc.binary_join_element_wise(*cells, layout.separator).to_pylist()
    return [line.rstrip(layout.separator) for line in lines]


def _repeats_note(first_column: pa.Array, repeats: np.ndarray) -> Assumption:
    text = f"Left out {counted(repeats.sum(), 'repeated header')} among the data."
    starts = first_column.take(np.flatnonzero(repeats[:-1]) + 1).to_pylist()
    if first_column[0].as_py() not in starts:
        return Assumption(text)
    return Assumption(f"{text} The rows start again there, and may be another measurement.", True)


def rejoin_moments(columns: list[pa.Array], layout: Layout) -> list[pa.Array]:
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


def name_columns(
    columns: list[pa.Array], samples: list[pa.Array], names: list[str]
) -> tuple[dict[str, Cells], list[Assumption]]:
    is_empty = [column.null_count == len(column) for column in columns]
    kept = [i for i, empty in enumerate(is_empty) if not empty]
    if not kept:
        raise InputError("Every cell of the table is empty. Check the export.")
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
        name: Cells(
            columns[i],
            sample_of_values(columns[i]) if is_text(columns[i]) else samples[i].drop_null(),
        )
        for i, name in pairs
    }
    return cells, notes


def _without_side_note(
    columns: list[pa.Array], names: list[str], omissions: Omissions
) -> list[pa.Array]:
    """A note's columns lie past an empty one, have no names, and are mostly empty."""
    start, rows = len(columns), len(columns[0])
    for i in reversed(range(len(columns))) if any(names) else ():
        if names[i] or columns[i].null_count <= rows / 2:
            break
        if columns[i].null_count == rows:
            start = i
    cells = [cell for column in columns[start:] for cell in column.drop_null()[:4]]
    if cells:
        words = quoted(cell.cast(pa.string()).as_py() for cell in cells)
        omissions.notes.append(Assumption(f"Left out the cells beside the table: {words}."))
    return columns[:start] + [pa.nulls(rows, pa.string())] * (len(columns) - start)
