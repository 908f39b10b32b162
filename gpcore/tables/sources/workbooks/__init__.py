"""Spreadsheet files: one module for each format, and `text` to spell their sheets as lines."""

import io
import zipfile

from gpcore.errors import InputError
from gpcore.tables.limits import MAX_UNPACKED_BYTES, check_limit
from gpcore.tables.sources.files import load
from gpcore.tables.sources.workbooks.ods import Ods
from gpcore.tables.sources.workbooks.workbook import AS_CSV, Workbook, damage_reported
from gpcore.tables.sources.workbooks.xlsx import Xlsx, part_name

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def open_workbook(data: bytes) -> Workbook:
    with damage_reported():
        if data.startswith(_OLD_OFFICE):
            from gpcore.tables.sources.workbooks.xls import Xls  # Few files need xlrd.

            return Xls(data)
        parts = _unpack(zipfile.ZipFile(io.BytesIO(data)))
        if "workbook.xml" in parts:
            return Xlsx(data, parts)
        if b"opendocument.spreadsheet" in parts.get("mimetype", b""):
            return Ods(data, parts)
    raise InputError(
        "The file is a zip archive, but not an .xlsx or .ods workbook. "
        "Unpack it, or save the table as CSV or .xlsx."
    )


def sheets_in(content: bytes) -> list[str]:
    """The sheets of the file `content`, or none if it is no workbook that can be opened."""
    try:
        data = load(content)
        return open_workbook(data).sheets if is_workbook(data) else []
    except InputError:
        return []


def _unpack(archive: zipfile.ZipFile) -> dict[str, bytes]:
    """A part that understates its size fails its checksum here, without being unpacked in full."""
    size = sum(part.file_size for part in archive.infolist())
    check_limit(size, MAX_UNPACKED_BYTES, "bytes once unpacked", AS_CSV)
    parts = {}
    for part in archive.infolist():
        with archive.open(part) as file:
            parts[part_name(part.filename)] = file.read(part.file_size + 1)
    return parts
