"""Small operations on a column of text cells, in which a blank is null."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# These mean "missing" in any column.
MISSING_TEXT = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "NULL", "null", "<NA>", "?"]
# These could be names of categories, so they mean it only among numbers or dates.
MISSING_VALUE = [
    *MISSING_TEXT,
    *("na", "n.a.", "NaT", "None", "none", "missing", "–", "—", "…", ":", "#DIV/0!", "#VALUE!"),
    *(mark * length for mark in "-*." for length in range(1, 9)),
]
_MARKS = pa.array(MISSING_VALUE)


class Cells(NamedTuple):
    """A column, as text unless it was parsed with its type, and a sample of it as text."""

    values: pa.Array
    sample: pa.Array


def in_parallel(work: Callable, columns: Iterable) -> Iterator:
    """Arrow releases the interpreter's lock, so columns can be worked on side by side."""
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        yield from pool.map(work, columns)


def is_text(cells: pa.Array) -> bool:
    return pa.types.is_string(cells.type)


def trimmed(cells: pa.Array) -> pa.Array:
    """Without spaces around the values."""
    if _may_be_padded(cells):
        cells = pc.utf8_trim_whitespace(cells)
    has_blanks = pc.min(pc.binary_length(cells)).as_py() == 0
    return blank_out(cells, [""]) if has_blanks else cells


def _may_be_padded(cells: pa.Array) -> bool:
    """As signed bytes, every kind of space is at most 32."""
    text = bytes_of(cells)
    if text.min(initial=127) > 32:
        return False
    edges = np.frombuffer(cells.buffers()[1], np.int32, cells.offset + len(cells) + 1)
    return min(text.take(edges, mode="clip").min(), text.take(edges - 1, mode="clip").min()) <= 32


def bytes_of(cells: pa.Array) -> np.ndarray:
    """The column's text end to end, which is far quicker to scan than cell by cell."""
    return np.frombuffer(cells.buffers()[2] or b"", np.int8)


def cast_plain(cells: pa.Array, to: pa.DataType) -> np.ndarray | None:
    """The quick way to values, or None unless every cell is plainly spelled."""
    try:
        cells[:300].cast(to)  # A cast that fails often is slow, so try a few first.
        return cells.cast(to).to_numpy(zero_copy_only=False, writable=True)
    except pa.ArrowInvalid:
        return None


def blank_out(cells: pa.Array, words: list[str]) -> pa.Array:
    if len(cells) > 10_000:
        words = _possible(words, cells)
    if not words:
        return cells
    found = pc.is_in(cells, pa.array(words))
    return pc.if_else(found, None, cells) if count(found) else cells


def _possible(words: list[str], cells: pa.Array) -> list[str]:
    """Ruling a word out by its length or its letters is far quicker than looking for it."""
    shortest, text = pc.min(pc.binary_length(cells)).as_py() or 0, bytes_of(cells).tobytes()
    spelled = {word: word.encode() for word in words}
    return [
        w
        for w, codes in spelled.items()
        if len(codes) >= shortest and all(c in text for c in codes)
    ]


def missing_marks(sample: pa.Array) -> list[str]:
    return sample.filter(pc.is_in(sample, _MARKS)).unique().to_pylist()


def sample_of_values(cells: pa.Array) -> pa.Array:
    """Cells that are not missing, from the whole length of the column."""
    sample = blank_out(_spread(cells), MISSING_VALUE).drop_null()
    return sample if len(sample) > 100 else _spread(blank_out(cells, MISSING_VALUE))


def sample_as_text(values: pa.ChunkedArray) -> pa.Array:
    return pa.array(_spread(values).cast(pa.string()).to_pylist(), pa.string())


def _spread(cells: pa.Array, size: int = 1000) -> pa.Array:
    cells = cells.drop_null() if cells.null_count else cells
    if len(cells) <= size:
        return cells
    # At random, as even steps could fall in with a cycle in the rows.
    return cells.take(np.random.default_rng(0).integers(len(cells), size=size))


def matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$")


def count(mask: pa.Array) -> int:
    return mask.true_count


def as_mask(flags: pa.Array) -> np.ndarray:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def is_filled(cells: pa.Array) -> np.ndarray:
    return as_mask(cells.is_valid()) if cells.null_count else np.ones(len(cells), bool)
