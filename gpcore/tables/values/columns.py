"""From a column of text cells to numbers, dates or text."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gpcore.tables.cells import (
    MISSING_TEXT,
    MISSING_VALUE,
    Cells,
    blank_out,
    count,
    is_filled,
    is_text,
    matches,
    missing_marks,
)
from gpcore.tables.options import Options
from gpcore.tables.table import Assumption, Column, Kind, counted, quoted
from gpcore.tables.values.dates import dates_from_numbers, parse_dates, zone_note
from gpcore.tables.values.kinds import are_compact_dates, likely_kind, may_stand_for_dates
from gpcore.tables.values.missing_notes import marks_text
from gpcore.tables.values.numbers import flags, parse_numbers, unit_signs


def read_column(name: str, column_cells: Cells, options: Options) -> Column:
    """The column as the type given for it, or else as the type that its cells show."""
    cells, sample = column_cells
    if not is_text(cells):
        return _read_plain(name, cells, sample, options)
    given = options.column_types.get(name)
    kind = given or likely_kind(name, sample, options.decimal or ".")
    if kind == "text":
        return _read_text(name, cells, options)
    unmarked = blank_out(cells, MISSING_VALUE)
    column = (_read_dates if kind == "date" else _read_numbers)(name, unmarked, sample, options)
    stray = pd.isna(column.values) & is_filled(unmarked)
    if stray.any() and not given and not _are_exceptions(stray, unmarked):
        text = _read_text(name, cells, options)
        note = f"{quoted([name])} mixes {kind}s with other text, and was read as text."
        offer = options.offer(note, False, name, kind)
        return replace(text, notes=[offer, *text.notes])
    notes = column.notes + _stray_notes(name, cells, stray, kind, options)
    return replace(column, notes=notes, marks=_marks(cells, unmarked))


def _are_exceptions(stray: np.ndarray, cells: pa.Array) -> bool:
    """Stray cells leave a column its type if they are few, or are a few words used repeatedly."""
    values = is_filled(cells) & ~stray
    if values.sum() >= 4 * stray.sum():
        return True
    words = len(cells.filter(stray).unique())
    return words <= 3 and len(cells.filter(values).unique()) > words


def _read_plain(name: str, cells: pa.ChunkedArray, sample: pa.Array, options: Options) -> Column:
    values = np.concatenate([chunk.to_numpy(zero_copy_only=False) for chunk in cells.chunks])
    if cells.type == pa.float64():
        notes = _digit_notes(name, sample, options)
    else:
        notes = [zone_note(name, all_zoned=True)] if cells.type.tz else []
    marks = quoted(sorted(missing_marks(sample)))
    return Column(values, notes, marks={marks: np.isnan(values).sum()} if marks else {})


def _read_numbers(name: str, cells: pa.Array, sample: pa.Array, options: Options) -> Column:
    notes = _digit_notes(name, sample, options)
    signs = unit_signs(sample.filter(~np.isnan(parse_numbers(sample, "."))))
    if dropped := signs + flags(sample):
        text = f"The numbers in {quoted([name])} were read as written, without {quoted(dropped)}."
        # Beside 25%, a bare 0.3 may well mean 30%.
        is_mixed = "%" in signs and count(matches(sample, r"-?0?[.,]\d+")) > 0
        notes.insert(0, Assumption(text, ambiguous=len(signs) > 1 or is_mixed))
    return Column(parse_numbers(cells, options.decimal or "."), notes, is_percent="%" in signs)


def _digit_notes(name: str, sample: pa.Array, options: Options) -> list[Assumption]:
    """Doubts about digits that may be dates or identifiers."""
    notes = []
    if name not in options.column_types and may_stand_for_dates(name, sample):
        text = f"{quoted([name])} was read as numbers, which may stand for dates."
        notes.append(options.offer(text, True, name, "date"))
    if count(identifiers := matches(sample, r"0\d{2,}|\d{17,}|9\d{15}")):
        found = max(sample.filter(identifiers).to_pylist(), key=len)
        loss = "leading zeros" if found[0] == "0" else "last digits"
        text = f"In {quoted([name])}, cells such as {quoted([found])} lose their {loss} as numbers."
        notes.append(options.offer(text, len(found) > 4, name, "text"))
    return notes


def _read_dates(name: str, cells: pa.Array, sample: pa.Array, options: Options) -> Column:
    decimal = options.decimal or "."
    are_numbers = np.isfinite(parse_numbers(sample, decimal)).sum() > len(sample) / 2
    if are_numbers and not are_compact_dates(sample):
        values, scale = dates_from_numbers(parse_numbers(cells, decimal))
        return Column(
            values, [Assumption(f"The numbers in {quoted([name])} were read as {scale}.")]
        )
    return parse_dates(name, cells, options.date_order)


def _read_text(name: str, cells: pa.Array, options: Options) -> Column:
    text = cells if name in options.keep_codes else blank_out(cells, MISSING_TEXT)
    notes = [
        Assumption(
            marks_text(marks, {name: number}),
            False,
            options.with_codes_kept([name]),
            "Keep as text",
        )
        for marks, number in _marks(cells, text).items()
    ]
    # A Mac may write é as two characters, which would make a second category that looks the same.
    return Column(pd.array(pc.utf8_normalize(text, "NFC"), dtype="str"), notes)


def _marks(before: pa.Array, after: pa.Array) -> dict[str, int]:
    if before.null_count == after.null_count:
        return {}
    marked = before.filter(pc.and_(before.is_valid(), after.is_null()))
    return {quoted(sorted(marked.unique().to_pylist())): len(marked)}


def _stray_notes(
    name: str, cells: pa.Array, stray: np.ndarray, kind: Kind, options: Options
) -> list[Assumption]:
    if not stray.any():
        return []
    text = (
        f"{quoted([name])} has {counted(stray.sum(), 'cell')} with no {kind}, read as missing: "
        f"{quoted(cells.filter(stray).unique()[:4].to_pylist())}. "
        f"The first is in row {stray.argmax() + 1:,}."
    )
    return [options.offer(text, True, name, "text")]
