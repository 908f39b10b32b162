"""From a path or bytes to text, refusing what is not a table."""

import re
import unicodedata
from pathlib import Path

import charset_normalizer

from gpcore.errors import InputError
from gpcore.tables.limits import MAX_BYTES, check_limit

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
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


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 with "\\n" line ends, and the encoding that it came in."""
    encoding = encoding or _detect_encoding(data)
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
        utf8 = unicodedata.normalize("NFC", text).encode()
    except (LookupError, ValueError):
        raise InputError(
            f"The file cannot be read as {encoding!r}. Choose another encoding."
        ) from None
    head = text[:10_000]
    if len(re.findall("[\0-\x08\x0e-\x19]", head)) > 2 + len(head) / 10:
        raise InputError(f"The file holds binary data, not text. {_REMEDY}")
    if b"\r" in utf8:
        utf8 = utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return utf8.replace(b"\0", b"") if b"\0" in utf8 else utf8, encoding


def _detect_encoding(data: bytes) -> str:
    # Tables are full of punctuation, which the default threshold takes for a wrong decoding.
    match = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError(
            "The file is binary, or text in an encoding other than UTF-8, UTF-16 and "
            f"Windows-1252. Choose its encoding. Or: {_REMEDY}"
        )
    return match.encoding.replace("_", "-")
