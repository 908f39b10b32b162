"""Whether a column holds numbers, dates or text, from its name and a sample of its cells."""

import re

import numpy as np
import pyarrow as pa

from gpcore.tables.cells import count, matches
from gpcore.tables.table import Kind
from gpcore.tables.values.numbers import parse_numbers
from gpcore.tables.values.spellings import is_date

_DATE_NAME = re.compile(r"(?i)(?<![a-z])(date|datum|fecha|datetime|timestamp|yyyymmdd)(?![a-z])")
_MONTH_NAME = re.compile(r"(?i)(?<![a-z])(month|monat|mois|mes|period|yyyymm)s?(?![a-z])")
_YEAR, _MONTH, _DAY = r"(1[6-9]|2[01])\d\d", "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_DAY_NUMBER = r"[2-5]\d{4}([.,]\d+)?"  # As a spreadsheet counts the years 1954 to 2064.
# Dates that are numbers too: 202401, 20240131, 202401310930, 2024.01 and 01.2024.
_COMPACT_DATE = (
    rf"{_YEAR}{_MONTH}({_DAY}([0-2]\d([0-5]\d){{0,2}})?)?|{_YEAR}\.{_MONTH}|{_MONTH}\.{_YEAR}"
)


def likely_kind(name: str, sample: pa.Array, decimal: str) -> Kind:
    if not len(sample):
        return "number"
    if not count(matches(sample, r".*(\pN|∞|(?i:inf)).*")):
        return "text"
    if (_DATE_NAME.search(name) or _MONTH_NAME.search(name)) and are_compact_dates(sample):
        return "date"
    if _are_seasons(sample):
        return "text"
    numbers = ~np.isnan(parse_numbers(sample, decimal))
    others = sample.filter(~numbers)[:40].to_pylist()
    date_share = np.mean([is_date(cell) for cell in others]) * (1 - numbers.mean()) if others else 0
    if date_share > numbers.mean():
        return "date"
    return "number" if numbers.any() else "text"


def are_compact_dates(sample: pa.Array) -> bool:
    return count(matches(sample, _COMPACT_DATE)) > 0.9 * len(sample)


def may_stand_for_dates(name: str, sample: pa.Array) -> bool:
    """Whether a column of numbers is named like dates, or has their digits."""
    if _DATE_NAME.search(name) or are_compact_dates(sample):
        return True
    is_named = re.fullmatch("(?i)day|week", name) or _MONTH_NAME.search(name)
    return bool(is_named) and count(matches(sample, _DAY_NUMBER)) == len(sample)


def _are_seasons(sample: pa.Array) -> bool:
    """2005/06 and 2006/07 span two years each, and are not June and July."""
    spans = [
        re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", cell) for cell in sample.unique()[:20].to_pylist()
    ]
    return len(spans) > 1 and all(s and (int(s[1]) + 1) % 100 == int(s[2]) for s in spans)
