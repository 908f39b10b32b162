"""An .ods workbook. Its XML gives the sizes, percentages and merges, and calamine the values."""

import io
import math
import re
from dataclasses import dataclass, field
from itertools import product
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook

from gpcore.tables.sources.workbooks.workbook import (
    Position,
    Sheet,
    as_shown,
    check_cells,
    check_text,
    rows_of,
    worksheets,
)

_TABLE, _OFFICE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text")
)


class Ods:
    def __init__(self, data: bytes, parts: dict[str, bytes]) -> None:
        self._surveys = _survey(parts["content.xml"])
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self.sheets = worksheets(self._book)

    def sheet(self, name: str) -> Sheet:
        survey = self._surveys[name]
        shown = (
            (position, value)
            for rows, columns, value in survey.shown
            for position in product(rows, columns)
        )
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        return Sheet(rows_of(sheet, shown), survey.merged)


@dataclass
class _Survey:
    """One sheet, without unfolding the rows and cells that the file says are repeated."""

    next_row: int = 0
    height: int = 0
    width: int = 0
    text_size: int = 0
    shown: list[tuple[range, range, Any]] = field(default_factory=list)
    merged: list[tuple[Position, Position]] = field(default_factory=list)

    def add(self, row: ElementTree.Element) -> None:
        rows = range(self.next_row, self.next_row + _count(row, f"{_TABLE}number-rows-repeated"))
        self.next_row, columns = rows.stop, range(0)
        for cell in row:
            repeats = _count(cell, f"{_TABLE}number-columns-repeated")
            columns = range(columns.stop, columns.stop + repeats)
            if not len(cell) and not any(key.startswith(_OFFICE) for key in cell.attrib):
                continue
            self.height, self.width = rows.stop, max(self.width, columns.stop)
            self.text_size += len(rows) * repeats * _text_size(cell)
            if (value := _shown(cell)) is not None:
                self.shown.append((rows, columns, value))
            if (span := _count(cell, f"{_TABLE}number-rows-spanned")) > 1:
                self.merged.append(((rows[0], columns[0]), (rows[0] + span - 1, columns[0])))


def _survey(xml: bytes) -> dict[str, _Survey]:
    """The limits are for all sheets together, since calamine loads them all at once."""
    sheets, sheet = [], _Survey()
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag == f"{_TABLE}table-row":
            sheet.add(element)
            element.clear()
        elif element.tag == f"{_TABLE}table":
            sheets.append((element.get(f"{_TABLE}name", ""), sheet))
            sheet = _Survey()
    check_cells(sum(each.height * each.width for _, each in sheets), "all sheets together")
    check_text(sum(each.text_size for _, each in sheets), "all sheets together")
    return dict(sheets)


def _count(element: ElementTree.Element, attribute: str) -> int:
    return max(int(element.get(attribute, 1)), 1)


def _text_size(cell: ElementTree.Element) -> int:
    spaces = sum(_count(run, f"{_TEXT}c") for run in cell.iter(f"{_TEXT}s"))
    return spaces + sum(map(len, cell.itertext())) + len(cell.get(f"{_OFFICE}string-value", ""))


def _shown(cell: ElementTree.Element) -> Any:
    kind = cell.get(f"{_OFFICE}value-type")
    if kind == "percentage":
        return as_shown(float(cell.attrib[f"{_OFFICE}value"]), "percent")
    if kind == "time":  # From 24 hours on, calamine leaves it as text such as PT25H00M00S.
        return as_shown(_days(cell.attrib[f"{_OFFICE}time-value"]), "clock")
    return None


def _days(duration: str) -> float:
    parts = re.fullmatch(r"P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?", duration)
    if not parts:
        return math.nan
    days, hours, minutes, seconds = map(float, parts.groups("0"))
    return days + hours / 24 + minutes / 1440 + seconds / 86_400
