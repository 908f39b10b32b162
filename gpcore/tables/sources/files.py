"""From a path or bytes to text, refusing what is not a table."""

import codecs
import re
from pathlib import Path

import charset_normalizer

from gpcore.errors import InputError
from gpcore.tables.limits import MAX_BYTES, check_limit

_NARROW, _WIDE = ["utf_8", "utf_16", "cp1252"], ["utf_16", "utf_16_le", "utf_16_be"]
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


def load_bytes(source: str | Path | bytes) -> bytes:
    data = source if isinstance(source, bytes) else _read_file(source)
    check_limit(len(data), MAX_BYTES, "bytes")
    for signature, name in _OTHER_FORMATS.items():
        if re.match(signature, data[:1000]):
            raise InputError(f"The file is {name}, which cannot be read. {_REMEDY}")
    return data


def _read_file(path: str | Path) -> bytes:
    try:
        check_limit(Path(path).stat().st_size, MAX_BYTES, "bytes")
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)  # A pipe has no size to check beforehand.
    except (OSError, TypeError) as error:
        reason = getattr(error, "strerror", None) or "it is neither a path nor bytes"
        raise InputError(
            f"Cannot open {str(path)[:200]!r}: {reason}. Give a file's path, or its bytes."
        ) from None


def decode(data: bytes, given: str | None) -> tuple[memoryview, str]:
    """The text as UTF-8 without a byte-order mark, and the encoding that it came in."""
    encoding = given or _encoding_of(data[:1000] if data.isascii() else data)
    try:
        text = data if encoding == "utf-8" and not given else data.decode(encoding).encode()
    except (LookupError, ValueError):
        raise InputError(f"The file is not in {encoding!r}. Choose another encoding.") from None
    head = text[:10_000]
    if len(re.findall(rb"[\0-\x08\x0e-\x19]", head)) > 2 + len(head) / 10:
        raise InputError(f"The file holds binary data, not text. {_REMEDY}")
    start = len(codecs.BOM_UTF8) if text.startswith(codecs.BOM_UTF8) else 0
    return memoryview(text.replace(b"\0", b""))[start:], encoding  # Loggers pad with zero bytes.


def _encoding_of(data: bytes) -> str:
    # The library judges by prose, which a table is not. So it is told to accept any amount of
    # punctuation, is offered bare UTF-16 only for text full of zero bytes, and UTF-8 wins a tie.
    allowed = _WIDE if data[:1000].count(0) > len(data[:1000]) / 4 else _NARROW
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=allowed, threshold=10, preemptive_behaviour=False
    )
    if not matches:
        raise InputError(
            "The file is binary, or is text in an encoding other than UTF-8, UTF-16 and "
            "Windows-1252. Choose its encoding, or save it as CSV in UTF-8."
        )
    return min(matches, key=lambda match: match.encoding != "utf_8").encoding.replace("_", "-")
