"""The sheets of an .xlsx workbook as tab-separated text, so that one reader serves both."""

import csv
import io
import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gpcore import progress
from gpcore.errors import InputError
from gpcore.tables.limits import (
    MAX_BYTES,
    MAX_SHEET_CELLS,
    MAX_UNPACKED_BYTES,
    check_limit,
)

_CELLS = "cells in one sheet, empty ones included"
_AS_CSV = "Save the sheet that you need as CSV."
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    IndexError,
    OverflowError,
)


def is_workbook(data: memoryview) -> bool:
    return data[:4] == b"PK\x03\x04"


def open_workbook(data: memoryview) -> CalamineWorkbook:
    with _damage_reported():
        _check_size(zipfile.ZipFile(io.BytesIO(data)))
        return CalamineWorkbook.from_filelike(io.BytesIO(data))


def sheet_names(workbook: CalamineWorkbook) -> list[str]:
    """The worksheets in order, hidden ones last."""
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return [sheet.name for sheet in sheets]


def sheet_text(workbook: CalamineWorkbook, name: str) -> bytes:
    """One line for each row of the sheet, so that line numbers are row numbers."""
    with _damage_reported():
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        # Cells need not state their position, so the extent is known for sure only now.
        check_limit(
            math.prod(last + 1 for last in sheet.end or ()), MAX_SHEET_CELLS, _CELLS, _AS_CSV
        )
        rows = sheet.to_python(skip_empty_area=False)
        _fill_down(rows, sheet.merged_cell_ranges or [])
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for done, row in enumerate(rows):
        if done % 10_000 == 0:
            progress.report("Reading the sheet", done / len(rows))
        writer.writerow(map(_spell, row))
    return text.getvalue().encode()


def _fill_down(rows: list[list], merged: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A cell that is merged over several rows gives its value to each."""
    for (top, left), (bottom, _) in merged:
        for i in range(top + 1, min(bottom + 1, len(rows))):
            if left >= len(rows[i]) or rows[top][left] == "" or rows[i][left] != "":
                break
            rows[i][left] = rows[top][left]


def _spell(cell: object) -> str:
    if isinstance(cell, timedelta) and cell.days > 0:  # As 36:00:00, not "1 day, 12:00:00".
        hours, rest = divmod(cell, timedelta(hours=1))
        return f"{hours}{str(rest)[1:]}"
    if not isinstance(cell, float):
        return " ".join(str(cell).splitlines())
    text = repr(cell).removesuffix(".0")
    # A fourth decimal keeps the number 1.234 from being taken for a grouped 1234.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text


def _check_size(archive: zipfile.ZipFile) -> None:
    """Refuse a small file that would unfold into a huge sheet."""
    parts = archive.infolist()
    if not any(part.filename.endswith("workbook.xml") for part in parts):
        raise InputError(
            "The file is a zip archive, but not an .xlsx workbook. "
            "Unpack it, or save the table as CSV or .xlsx."
        )
    check_limit(
        sum(part.file_size for part in parts), MAX_UNPACKED_BYTES, "bytes once unpacked", _AS_CSV
    )
    contents = {part.filename.lower(): _unpack(archive, part) for part in parts}
    strings = b"".join(xml for name, xml in contents.items() if "sharedstrings" in name)
    lengths = [len(entry) for entry in re.split(rb"</(?:\w+:)?si>", strings)]
    for xml in contents.values():
        if b"sheetData" in xml:
            check_limit(_extent(xml), MAX_SHEET_CELLS, _CELLS, _AS_CSV)
            used = map(int, re.findall(rb"""t=["']s["'][^<]{0,200}<[\w:]+>(\d{1,9})<""", xml))
            check_limit(sum(lengths[i] for i in used), MAX_BYTES, "bytes of text in one sheet")


def _unpack(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    """A part that understates its size fails its checksum here, without being unpacked in full."""
    with archive.open(part) as file:
        return file.read(part.file_size + 1)


def _extent(xml: bytes) -> int:
    """Rows × columns from A1 to the farthest value: a sheet is loaded as a full rectangle."""
    rows = columns = 0
    filled_cell = rb"""r=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]{0,200}(?<!/)>"""
    letters = set()
    for cell in re.finditer(filled_cell, xml):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    for name in letters:
        number = sum((letter - 64) * 26**i for i, letter in enumerate(name.upper()[::-1]))
        columns = max(columns, number)
    return rows * columns


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"The workbook is damaged or too large ({str(error)[:100]}). "
            "Open it and save the table again, as .xlsx or CSV."
        ) from None
