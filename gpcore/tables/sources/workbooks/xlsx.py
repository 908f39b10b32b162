"""An .xlsx workbook. Its XML gives the sizes and number formats, and calamine the values."""

import io
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook

from gpcore.tables.sources.workbooks.workbook import (
    Position,
    Sheet,
    Style,
    as_shown,
    check_cells,
    check_text,
    rows_of,
    style_of,
    worksheets,
)

# The formats that a file uses by number without spelling them out (ECMA-376, 18.8.30).
_BUILT_IN = {"9": "0%", "10": "0.00%", "18": "h:mm AM/PM", "19": "h:mm:ss AM/PM", "20": "h:mm"}
_BUILT_IN |= {"21": "h:mm:ss", "45": "mm:ss", "46": "[h]:mm:ss"}
_ADDRESS = rb"""r=["']([A-Za-z]{1,9})(\d{1,12})["']"""
_SHARED_STRING = rb"""t=["']s["'][^<]{0,200}<[\w:]+>(\d{1,9})<"""
_FORMULA = rb"<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>\s*)?"
_NUMBER_CELL = re.compile(
    rb"<(?:\w+:)?c\s([^<>]{0,200})>\s*(?:%b)?<(?:\w+:)?v>([-+.\deE]+)<" % _FORMULA
)


class Xlsx:
    def __init__(self, data: bytes, parts: dict[str, bytes]) -> None:
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self.sheets = worksheets(self._book)
        self._xml = _sheet_parts(parts)
        self._styles = _styles(parts.get("styles.xml", b"<none/>"))
        strings = re.split(rb"</(?:\w+:)?si>", parts.get("sharedstrings.xml", b""))
        self._string_sizes = list(map(len, strings))

    def sheet(self, name: str) -> Sheet:
        """Sizes are checked first, as a small file can unfold into a huge sheet."""
        xml = self._xml[name]
        check_cells(_extent(xml))
        check_text(sum(self._string_sizes[int(i)] for i in re.findall(_SHARED_STRING, xml)))
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
        return Sheet(rows_of(sheet, self._shown(xml)), sheet.merged_cell_ranges)

    def _shown(self, xml: bytes) -> Iterator[tuple[Position, Any]]:
        for cell in _NUMBER_CELL.finditer(xml) if self._styles else ():
            style = re.search(rb"""\bs=["'](\d+)""", cell[1])
            if not style or int(style[1]) not in self._styles:
                continue
            address = re.search(_ADDRESS, cell[1])
            is_number = not re.search(rb"""\bt=["'][^n]""", cell[1])
            value = as_shown(float(cell[2]), self._styles[int(style[1])]) if is_number else None
            if address and value is not None:
                yield (int(address[2]) - 1, _column_number(address[1]) - 1), value


def part_name(path: str) -> str:
    """A path in the archive as links give it: from the folder xl, in any case and either slash."""
    return re.sub("^/?(xl/)?", "", path.lower().replace("\\", "/"))


def _sheet_parts(parts: dict[str, bytes]) -> dict[str, bytes]:
    """The XML of each sheet, by its name."""
    paths = {
        link.get("Id"): part_name(link.get("Target", ""))
        for link in ElementTree.fromstring(parts["_rels/workbook.xml.rels"])
    }
    return {
        sheet.attrib["name"]: parts[paths[link]]
        for sheet in ElementTree.fromstring(parts["workbook.xml"]).iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id") and paths.get(link) in parts
    }


def _styles(xml: bytes) -> dict[int, Style]:
    """The cell styles that show a percentage or a time, by their number."""
    root = ElementTree.fromstring(xml)
    formats = _BUILT_IN | {
        each.get("numFmtId", ""): each.get("formatCode", "")
        for each in root.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (formats.get(xf.get("numFmtId", ""), "") for xf in root.iterfind("{*}cellXfs/{*}xf"))
    return {i: style for i, style in enumerate(map(style_of, used)) if style}


def _extent(xml: bytes) -> int:
    """Rows × columns from A1 to the farthest value: a sheet is loaded as a full rectangle."""
    rows, letters = 0, set()
    for cell in re.finditer(_ADDRESS + rb"[^<>]{0,200}(?<!/)>", xml):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    return rows * max(map(_column_number, letters), default=0)


@lru_cache(1024)
def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(letters.upper()[::-1]))
