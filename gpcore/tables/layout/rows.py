"""Lines as rows of cells, and what each cell looks like."""

import csv
import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from gpcore.tables.cells import MISSING_VALUE
from gpcore.tables.values.numbers import is_limit, is_number
from gpcore.tables.values.spellings import CLOCK, is_date

SPACES = " "  # Any run of blanks separates cells.
GAPS = "  "  # Only a tab or a run of two or more does, so a cell may hold single spaces.
TOKEN = {
    SPACES: re.compile(r'"((?:[^"]|"")*)"(?![^ \t])|[^ \t]+'),
    GAPS: re.compile(r'"((?:[^"]|"")*)"(?![^ \t])|[^ \t]+(?: [^ \t]+)*'),
}
COMMENT = re.compile(r"\s*(#(?!N/A|[A-Z/0]+[!?])|//|%|!|@ )")
_MISSING = {"", *MISSING_VALUE}
_HAS_VALUE = re.compile(r"\d|(?i:inf)")
_DIGITS_AS_ONES = bytes.maketrans(b"0123456789", b"1" * 10)


class Row(NamedTuple):
    line: int  # Of its start, counted from 1.
    cells: list[str]
    text: str


def cell_kind(cell: str) -> str:
    """One of "missing", "number", "limit" (<0.05), "date" (times of day too) and "word"."""
    if cell in _MISSING:
        return "missing"
    if len(cell) > 60 or not _HAS_VALUE.search(cell):
        return "word"
    return _kind_of_pattern(cell.encode().translate(_DIGITS_AS_ONES))


@lru_cache(4096)
def _kind_of_pattern(pattern: bytes) -> str:
    """A column's cells have few patterns, such as 11.1 or 11/11/1111."""
    cell = pattern.decode()
    if is_number(cell):
        return "number"
    if is_limit(cell):
        return "limit"
    return "date" if re.fullmatch(CLOCK, cell) or is_date(cell) else "word"


def split_aligned(line: str, separator: str) -> list[str]:
    tokens = TOKEN[separator].finditer(line)
    return [token[0] if token[1] is None else token[1].replace('""', '"') for token in tokens]


def split_rows(lines: list[str], separator: str) -> list[Row]:
    if separator in TOKEN:
        return [Row(i, split_aligned(line, separator), line) for i, line in enumerate(lines, 1)]
    rows, done = [], 0
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):  # An enormous cell ends the sample.
        for cells in reader:
            rows.append(Row(done + 1, list(map(str.strip, cells)), lines[done]))
            done = reader.line_num
    return rows
