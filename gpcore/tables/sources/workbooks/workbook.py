"""What the formats of spreadsheets have in common."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, Literal, NamedTuple, Protocol

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gpcore.errors import InputError
from gpcore.tables.limits import MAX_BYTES, MAX_SHEET_CELLS, check_limit

AS_CSV = "Save the sheet that you need as CSV."
_MOST_ELAPSED_DAYS = 3650  # A larger number shown as a time of day is a date with its day hidden.

type Style = Literal["percent", "clock"]
type Position = tuple[int, int]  # Row and column, from 0.


class Sheet(NamedTuple):
    rows: list[list[Any]]  # From A1, with "" in empty cells.
    merged: list[tuple[Position, Position]]  # The first and the last cell of each merged range.


class Workbook(Protocol):
    sheets: list[str]  # In order, hidden ones last.

    def sheet(self, name: str) -> Sheet: ...


def style_of(number_format: str) -> Style | None:
    """The style of a format such as 0.0% or h:mm, if it changes what its number means."""
    codes = re.sub(r'"[^"]*"|[\\_*].|\[[^]]*\]', "", number_format).lower()
    if "%" in codes:
        return "percent"
    is_clock = re.search(r"h:|:mm|:ss", codes) and not re.search("[dy]", codes)
    return "clock" if is_clock else None


def as_shown(number: float, style: Style | None) -> str | timedelta | None:
    """0.25 as 25%, and 1.5 as 36 hours. None if the style adds nothing to the cell's own type."""
    if style == "percent":
        return f"{100 * number:.15g}%"
    if style == "clock" and 0 <= number < _MOST_ELAPSED_DAYS:
        return timedelta(milliseconds=round(86_400_000 * number))
    return None


def check_cells(count: int, where: str = "one sheet") -> None:
    check_limit(count, MAX_SHEET_CELLS, f"cells in {where}, empty ones included", AS_CSV)


def check_text(size: int, where: str = "one sheet") -> None:
    check_limit(size, MAX_BYTES, f"bytes of text in {where}", AS_CSV)


def worksheets(book: CalamineWorkbook) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return [sheet.name for sheet in sheets]


def rows_of(sheet: CalamineSheet, shown: Iterable[tuple[Position, Any]]) -> list[list[Any]]:
    """The sheet's values, with those `shown` in their places: calamine reports no formats."""
    # Cells need not state their position, so the extent is known for sure only now.
    check_cells(math.prod(last + 1 for last in sheet.end or ()))
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (row, column), value in shown:
        rows[row][column] = value
    return rows


@contextmanager
def damage_reported() -> Iterator[None]:
    """A damaged file can raise anything, and a panic in calamine's Rust is not an Exception."""
    try:
        yield
    except InputError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:
        raise InputError(
            "The workbook is damaged or password-protected, or holds a value such as a date that "
            f"is out of range ({str(error)[:100]}). Open it and save the table as CSV."
        ) from None
