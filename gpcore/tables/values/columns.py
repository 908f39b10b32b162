"""From a column of text cells to numbers, dates or text."""

import re
from contextlib import suppress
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
)
from gpcore.tables.options import Options
from gpcore.tables.table import Assumption, Column, Kind, counted, quoted
from gpcore.tables.values.dates import dates_from_numbers, parse_dates, zone_note
from gpcore.tables.values.numbers import are_plain_numbers, parse_numbers, unit_signs
from gpcore.tables.values.spellings import is_date

_DATE_NAME = re.compile(r"(?i)(?<![a-z])(date|datum|fecha|datetime|timestamp|yyyymmdd)(?![a-z])")
_MONTH_NAME = re.compile(r"(?i)(?<![a-z])(month|monat|mois|mes|period|yyyymm)")
_YEAR, _MONTH, _DAY = r"(1[6-9]|2[01])\d\d", "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
# Dates that are numbers too: 202401, 20240131, 202401310930, 2024.01 and 01.2024.
_COMPACT_DATE = (
    rf"{_YEAR}{_MONTH}({_DAY}([0-2]\d([0-5]\d){{0,2}})?)?|{_YEAR}\.{_MONTH}|{_MONTH}\.{_YEAR}"
)
_IDENTIFIERS = {r"0\d{2,}": "their leading zeros", r"\d{17,}|9\d{15}": "their last digits"}
_ZONED = pa.timestamp("us", "UTC")


def plain_type(sample: pa.Array, decimal: str) -> pa.DataType:
    """The type that a column can be parsed as directly, if all of it is like its sample."""
    if len(sample) and not _are_compact_dates(sample):
        if are_plain_numbers(sample, decimal):
            return pa.float64()
        for moment in (pa.timestamp("us"), _ZONED):
            with suppress(pa.ArrowInvalid):
                return sample.cast(moment).type
    return pa.string()


def read_column(name: str, column_cells: Cells, options: Options) -> Column:
    """The column as the type given for it, or else as the type that its cells show."""
    cells, sample = column_cells
    if not is_text(cells):
        return _read_plain(name, cells, sample, options)
    given = options.column_types.get(name)
    kind = given or _likely_kind(name, sample, options)
    if kind == "text":
        return _read_text(name, cells, options)
    column = (_read_dates if kind == "date" else _read_numbers)(name, cells, sample, options)
    unread = pd.isna(column.values)
    if np.count_nonzero(unread) == cells.null_count:
        return column
    unmarked = blank_out(cells, MISSING_VALUE)
    stray = unread & is_filled(unmarked)
    if stray.any() and not given and not _are_exceptions(stray, unmarked):
        text = _read_text(name, cells, options)
        note = f"{quoted([name])} mixes {kind}s with other text, and was read as text."
        offer = options.offer(note, False, name, kind)
        return replace(text, notes=[offer, *text.notes])
    notes = _marker_notes(name, cells, unmarked) + _stray_notes(name, cells, stray, kind, options)
    return replace(column, notes=column.notes + notes)


def _likely_kind(name: str, sample: pa.Array, options: Options) -> Kind:
    if not len(sample):
        return "number"
    if (_DATE_NAME.search(name) or _MONTH_NAME.search(name)) and _are_compact_dates(sample):
        return "date"
    if _are_seasons(sample):
        return "text"
    numbers = ~np.isnan(parse_numbers(sample, options.decimal or "."))
    others = sample.filter(~numbers)[:40].to_pylist()
    date_share = np.mean([is_date(cell) for cell in others]) * (1 - numbers.mean()) if others else 0
    if date_share > numbers.mean():
        return "date"
    return "number" if numbers.any() else "text"


def _are_compact_dates(sample: pa.Array) -> bool:
    return count(matches(sample, _COMPACT_DATE)) > 0.9 * len(sample)


def _are_seasons(sample: pa.Array) -> bool:
    """2005/06 and 2006/07 span two years each, and are not June and July."""
    spans = [
        re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", cell) for cell in sample.unique()[:20].to_pylist()
    ]
    return len(spans) > 1 and all(s and (int(s[1]) + 1) % 100 == int(s[2]) for s in spans)


def _are_exceptions(stray: np.ndarray, cells: pa.Array) -> bool:
    """Stray cells leave a column its type if they are few, or are a few words used repeatedly."""
    values = is_filled(cells) & ~stray
    if values.sum() >= 4 * stray.sum():
        return True
    words = len(cells.filter(stray).unique())
    return words <= 3 and len(cells.filter(values).unique()) > words


def _read_plain(name: str, cells: pa.ChunkedArray, sample: pa.Array, options: Options) -> Column:
    values = np.require(cells.to_numpy(), requirements="W")
    if cells.type == pa.float64():
        return Column(values, _number_notes(name, sample, options))
    return Column(values, [zone_note(name, all_zoned=True)] if cells.type == _ZONED else [])


def _read_numbers(name: str, cells: pa.Array, sample: pa.Array, options: Options) -> Column:
    return Column(
        parse_numbers(cells, options.decimal or "."), _number_notes(name, sample, options)
    )


def _number_notes(name: str, sample: pa.Array, options: Options) -> list[Assumption]:
    notes = []
    if signs := unit_signs(sample):
        text = f"The numbers in {quoted([name])} were read as written, without {quoted(signs)}."
        notes.append(Assumption(text, ambiguous=len(signs) > 1))
    if name not in options.column_types and (_DATE_NAME.search(name) or _are_compact_dates(sample)):
        text = f"{quoted([name])} was read as numbers, which may stand for dates."
        notes.append(options.offer(text, True, name, "date"))
    for pattern, loss in _IDENTIFIERS.items():
        if found := sample.filter(matches(sample, pattern))[:1].to_pylist():
            text = f"In {quoted([name])}, cells such as {quoted(found)} lose {loss} as numbers."
            notes.append(options.offer(text, len(found[0]) > 4, name, "text"))
    return notes


def _read_dates(name: str, cells: pa.Array, sample: pa.Array, options: Options) -> Column:
    decimal = options.decimal or "."
    are_numbers = np.isfinite(parse_numbers(sample, decimal)).sum() > len(sample) / 2
    if are_numbers and not _are_compact_dates(sample):
        values, scale = dates_from_numbers(parse_numbers(cells, decimal))
        return Column(
            values, [Assumption(f"The numbers in {quoted([name])} were read as {scale}.")]
        )
    return parse_dates(name, cells, options.date_order)


def _read_text(name: str, cells: pa.Array, options: Options) -> Column:
    text = cells if name in options.keep_codes else blank_out(cells, MISSING_TEXT)
    notes = [
        replace(note, alternative=options.with_codes_kept([name]), alternative_label="Keep as text")
        for note in _marker_notes(name, cells, text)
    ]
    return Column(pd.array(text, dtype="str"), notes)


def _marker_notes(name: str, before: pa.Array, after: pa.Array) -> list[Assumption]:
    if before.null_count == after.null_count:
        return []
    markers = before.filter(pc.and_(before.is_valid(), after.is_null()))
    text = f"{quoted([name])} has {counted(len(markers), 'cell')} marked as missing"
    return [Assumption(f"{text}: {quoted(markers.unique().to_pylist())}.")]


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
