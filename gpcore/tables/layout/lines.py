"""The lines of a large text, which may end in LF, CR LF or CR, without copying it."""

import io
import re
import string
from itertools import islice

import numpy as np

_HEAD_LINES, _HEAD_BYTES = 2000, 1 << 20
_SETTLED = 60  # After this many lines with nothing new, more would tell nothing.
_SPREAD_BYTES = 1 << 16
_NEXT_LINE = re.compile(rb"[\r\n]+([^\r\n]*)")
_DIGITS = string.digits.encode()
_IN_CELLS = _DIGITS + f"{string.ascii_letters}.-+ ".encode()
_LF, _CR = b"\n\r"
_BLOCK = 1 << 18


def first_lines(text: memoryview, past: int) -> list[str]:
    """The first whole lines, with their ends, reaching well beyond line `past`."""
    past = min(past, 100_000)
    head = text[: _HEAD_BYTES + 200 * past]
    file = io.TextIOWrapper(io.BytesIO(head), "utf-8", "ignore", newline="")
    lines = list(islice(file, _HEAD_LINES + past))
    lines = lines[:-1] if len(lines) > 1 and len(head) < len(text) else lines
    return lines[: max(past, _last_novel_line(lines)) + _SETTLED]


def _last_novel_line(lines: list[str]) -> int:
    """The last line whose outline is unlike all before it."""
    outlines = list(map(_outline, lines))
    return outlines.index(next(reversed(dict.fromkeys(outlines))))


def _outline(line: str) -> object:
    """What a table's rows share. A line without digits may be a header, and stands for itself."""
    text = line.encode()
    if text.translate(None, _DIGITS) == text:
        return text
    return text.translate(None, _IN_CELLS), len(text.split()), line[0].isalpha()


def byte_length(lines: list[str]) -> int:
    return len("".join(lines).encode())


def spread_lines(text: memoryview, count: int) -> list[str]:
    """All the lines of a short text; of a long one, the first, the last and `count` at random."""
    if len(text) <= _SPREAD_BYTES:
        lines = bytes(text).splitlines()
    else:
        starts = np.random.default_rng(0).integers(len(text), size=count)
        found = (_NEXT_LINE.search(text, at, at + _SPREAD_BYTES) for at in starts.tolist())
        lines = bytes(text[:1000]).splitlines()[:-1] + bytes(text[-1000:]).splitlines()[1:]
        lines += [match[1] for match in found if match]
    return [line.decode(errors="ignore") for line in lines]


def count_lines(text: memoryview) -> int:
    """Several times quicker than `bytes.count`."""
    codes, count = np.frombuffer(text, np.uint8), int(len(text) > 0)
    for start in range(0, len(codes), _BLOCK):
        block = codes[start : start + _BLOCK + 1]
        is_feed, is_return = block == _LF, block[:-1] == _CR
        count += int(np.count_nonzero(is_feed[:-1]) + np.count_nonzero(is_return > is_feed[1:]))
    return count
