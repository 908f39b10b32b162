"""From bytes to UTF-8, which is what Arrow parses."""

import codecs

import numpy as np
import pyarrow as pa

from gpcore.errors import InputError

_ENCODINGS = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_BLOCK = 1 << 20


def decode(data: memoryview, given: str | None) -> tuple[memoryview, str]:
    """The text without a byte-order mark, and the encoding that it came in."""
    sample = _beyond_ascii(data)
    if not (given or sample):
        return data, "utf-8"
    encoding = given or _encoding_of(sample)
    try:
        text = _valid(data) if encoding == "utf-8" else memoryview(str(data, encoding).encode())
    except (LookupError, ValueError):
        raise InputError(
            f"The file is binary, or is text in an encoding other than {encoding!r}. "
            "Choose its encoding, or save it as CSV in UTF-8."
        ) from None
    if np.frombuffer(text, np.uint8).min(initial=1) == 0:  # Loggers pad with zero bytes.
        text = memoryview(bytes(text).replace(b"\0", b""))
    return text[3:] if text[:3] == codecs.BOM_UTF8 else text, encoding


def _encoding_of(sample: bytes) -> str:
    import chardet  # It is slow to start, and most tables are ASCII.

    found = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)
    return found["encoding"] or "utf-8"


def _beyond_ascii(data: memoryview) -> bytes:
    """The text around the first byte that is not plain ASCII, which may come very late."""
    codes = np.frombuffer(data, np.int8)
    for start in range(0, len(codes), _BLOCK):
        if (block := codes[start : start + _BLOCK]).min() <= 0:
            near = (start + int((block <= 0).argmax())) // 1000 * 1000  # Even, for UTF-16.
            return bytes(data[near : near + 20_000])
    return b""


def _valid(text: memoryview) -> memoryview:
    """Checks UTF-8 without copying it."""
    buffers = [None, pa.py_buffer(np.array([0, len(text)], np.int32)), pa.py_buffer(text)]
    pa.Array.from_buffers(pa.string(), 1, buffers).validate(full=True)
    return text
