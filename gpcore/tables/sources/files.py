"""A file's bytes, refusing what cannot be a table."""

import re
from pathlib import Path

import pyarrow as pa

from gpcore.errors import InputError
from gpcore.tables.limits import MAX_BYTES, check_limit

_REMEDY = "Save the table as CSV or as an .xlsx workbook."
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": "a compressed archive",
    rb"\xd0\xcf\x11\xe0": "an old (.xls) or password-protected Office document",
    rb"PAR1\x15": "a Parquet file",
    rb"(?i)\s*<(!doctype|html|table|\?xml)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[': "JSON",
}


def load(source: str | Path | bytes) -> memoryview:
    data = memoryview(source) if isinstance(source, bytes) else _read_file(source)
    check_limit(len(data), MAX_BYTES, "bytes")
    for signature, name in _OTHER_FORMATS.items():
        if re.match(signature, data[:1000]):
            raise InputError(f"The file is {name}, which cannot be read. {_REMEDY}")
    return data


def _read_file(path: str | Path) -> memoryview:
    try:
        size = Path(path).stat().st_size
        check_limit(size, MAX_BYTES, "bytes")
        # Arrow's memory fills several times faster than Python's. A pipe has no size.
        buffer = memoryview(pa.allocate_buffer(size or MAX_BYTES + 1)).cast("B")
        with Path(path).open("rb") as file:
            return buffer[: file.readinto(buffer)]
    except InputError:
        raise
    except (OSError, TypeError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "it is neither a path nor bytes"
        raise InputError(
            f"Cannot open {str(path)[:200]!r}: {reason}. Give a file's path, or its bytes."
        ) from None


def require_text(text: memoryview) -> None:
    if not re.search(rb'[^\s,;|"]', text):
        raise InputError("The file is empty. Check that the export finished, and try again.")
    head = text[:10_000]
    if len(re.findall(rb"[\1-\x08\x0e-\x19]", head)) > 2 + len(head) / 20:
        raise InputError(f"The file holds binary data, not text. {_REMEDY}")
