"""A file's bytes, unpacked if need be, refusing what cannot be a table."""

import gzip
import io
import re
import zlib
from pathlib import Path

from gpcore.errors import InputError
from gpcore.tables.limits import MAX_BYTES, check_limit

_REMEDY = "Save the table as CSV or as an .xlsx workbook."
_GZIP = b"\x1f\x8b"
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": "a compressed archive",
    rb"(?s).{257}ustar(\0|  \0)": "a tar archive",
    rb"(?i)\s*<(!doctype|html|table|\?xml)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[': "JSON",
}


def load(source: str | Path | bytes) -> bytes:
    data = source if isinstance(source, bytes) else _read_file(source)
    check_limit(len(data), MAX_BYTES, "bytes")
    if data.startswith(_GZIP):
        data = _gunzip(data)
    for signature, name in _OTHER_FORMATS.items():
        if re.match(signature, data[:1000]):
            raise InputError(f"The file is {name}, which cannot be read. {_REMEDY}")
    return data


def _read_file(path: str | Path) -> bytes:
    try:
        size = Path(path).stat().st_size
        check_limit(size, MAX_BYTES, "bytes")
        with Path(path).open("rb") as file:
            return file.read(size or MAX_BYTES + 1)  # A pipe has no size.
    except InputError:
        raise
    except (OSError, TypeError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "it is neither a path nor bytes"
        raise InputError(
            f"Cannot open {str(path)[:200]!r}: {reason}. Give a file's path, or its bytes."
        ) from None


def _gunzip(data: bytes) -> bytes:
    """Piece by piece, as the size that a gzip file states may be false."""
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(data)) as file:
            while unpacked.tell() <= MAX_BYTES and (piece := file.read(1 << 22)):
                unpacked.write(piece)
    except OSError, EOFError, zlib.error:
        raise InputError("The gzip file is damaged or cut short. Fetch it again.") from None
    if unpacked.tell() > MAX_BYTES:
        raise InputError(
            f"The file unpacks to more than the limit of {MAX_BYTES:,} bytes. "
            "Save it with fewer rows or columns."
        )
    return unpacked.getvalue()


def without_padding(data: bytes) -> bytes:
    """A logger that loses power leaves a run of zero bytes, longer than any in UTF-16."""
    return re.sub(rb"\0\0\0+", b"", data) if b"\0" in data else data


def require_text(text: bytes) -> None:
    if not re.search(rb'[^\s,;|"]', text):
        raise InputError("The file is empty. Check that the export finished, and try again.")
    head = text[:10_000]
    if len(re.findall(rb"[\1-\x08\x0e-\x19]", head)) > 2 + len(head) / 20:
        raise InputError(f"The file holds binary data, not text. {_REMEDY}")
