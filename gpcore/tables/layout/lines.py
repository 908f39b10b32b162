"""The lines of a large text, which may end in LF, CR LF or CR, without copying it."""

import re

import numpy as np

_HEAD_LINES, _HEAD_BYTES = 2000, 1 << 20
_SPREAD_LINES, _SPREAD_BYTES = 300, 1 << 16
_NEXT_LINE = re.compile(rb"[\r\n]+([^\r\n]*)")
_LF, _CR = b"\n\r"


def first_lines(text: memoryview, past: int) -> list[bytes]:
    """The first whole lines, with their ends, reaching well beyond line `past`."""
    size = _HEAD_BYTES + 200 * min(past, 100_000)
    lines = bytes(text[:size]).splitlines(keepends=True)
    if len(lines) > 1 and len(text) > size:
        lines.pop()
    return lines[: _HEAD_LINES + past]


def spread_lines(text: memoryview) -> list[str]:
    """All the lines of a short text; of a long one, the first, the last and some at random."""
    if len(text) <= _SPREAD_BYTES:
        lines = bytes(text).splitlines()
    else:
        starts = np.random.default_rng(0).integers(len(text), size=_SPREAD_LINES)
        found = (_NEXT_LINE.search(text, at, at + _SPREAD_BYTES) for at in starts.tolist())
        lines = bytes(text[:1000]).splitlines()[:-1] + bytes(text[-1000:]).splitlines()[1:]
        lines += [match[1] for match in found if match]
    return [line.decode(errors="ignore") for line in lines]


def count_lines(text: memoryview) -> int:
    """Several times quicker than `bytes.count`."""
    codes, step = np.frombuffer(text, np.uint8), 1 << 18
    count = int(len(codes) > 0)
    for start in range(0, len(codes), step):
        piece = codes[start : start + step + 1]
        is_feed = piece == _LF
        count += int(np.count_nonzero(is_feed[:-1]))
        if _CR in piece.tobytes():
            count += int(np.count_nonzero((piece[:-1] == _CR) > is_feed[1:]))
    return count
