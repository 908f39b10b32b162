"""An .xls workbook, read by xlrd.

Calamine reports no number formats, and sets aside memory for every sheet before a size is known.
"""

import io
from typing import Any

import xlrd
from xlrd.compdoc import CompDoc

from gpcore.tables.sources.workbooks.workbook import (
    Sheet,
    as_shown,
    check_cells,
    check_text,
    style_of,
)

_LAST_DAY = 2_958_465  # 31 December 9999


class Xls:
    def __init__(self, data: bytes) -> None:
        self._book = book = xlrd.open_workbook(
            file_contents=_records(data),
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
        # The public way to a sheet's visibility is to load the whole sheet.
        hidden = dict(zip(book.sheet_names(), book._sheet_visibility, strict=False))
        self.sheets: list[str] = sorted(hidden, key=hidden.__getitem__)
        formats = {key: each.format_str or "" for key, each in book.format_map.items()}
        self._styles = [style_of(formats.get(xf.format_key, "")) for xf in book.xf_list]

    def sheet(self, name: str) -> Sheet:
        sheet = self._book.sheet_by_name(name)
        self._book.unload_sheet(name)
        check_cells(sheet.nrows * sheet.ncols)
        rows = [list(map(self._value, sheet.row(i))) for i in range(sheet.nrows)]
        check_text(sum(len(cell) for row in rows for cell in row if isinstance(cell, str)))
        merged = [
            ((top, left), (below - 1, beyond - 1))
            for top, below, left, beyond in sheet.merged_cells
        ]
        return Sheet([row + [""] * (sheet.ncols - len(row)) for row in rows], merged)

    def _value(self, cell: xlrd.sheet.Cell) -> Any:
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return cell.value if cell.ctype == xlrd.XL_CELL_TEXT else ""
        if (shown := as_shown(cell.value, self._styles[cell.xf_index])) is not None:
            return shown
        if cell.ctype == xlrd.XL_CELL_NUMBER or not 0 <= cell.value <= _LAST_DAY:
            return float(cell.value)
        moment = xlrd.xldate_as_datetime(cell.value, self._book.datemode)
        return moment if cell.value % 1 else moment.date()


class _SectorChain(dict[int, int]):
    """Gives each sector's successor only once: xlrd would follow a circle of them for ever."""

    def __getitem__(self, sector: int) -> int:
        return self.pop(sector)


def _records(data: bytes) -> bytes:
    """The workbook's stream, out of the container that holds it."""
    container = CompDoc(data, logfile=io.StringIO())
    container.SSAT = _SectorChain(enumerate(container.SSAT))
    if stream := container.get_named_stream("Workbook") or container.get_named_stream("Book"):
        return stream
    raise ValueError("it holds no sheets")
