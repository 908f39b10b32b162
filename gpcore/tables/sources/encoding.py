"""From bytes to UTF-8, which is what Arrow parses."""

import chardet

from gpcore.errors import InputError

_ENCODINGS = ["ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def decode(data: bytes, given: str | None) -> tuple[bytes, str]:
    """The text without a byte-order mark or zero bytes, and the encoding that it came in."""
    encoding = given or chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False
    ).get("encoding")
    if encoding == "ascii" and not given:  # It is UTF-8 as it stands, which spares two copies.
        return data.replace(b"\0", b""), "utf-8"
    try:
        text = data.decode(encoding or "")
        return text.removeprefix("\ufeff").replace("\0", "").encode(), str(encoding)
    except LookupError, ValueError:
        raise InputError(
            "The file is binary, or is text in another encoding. "
            "Choose its encoding, or save it as CSV in UTF-8."
        ) from None
