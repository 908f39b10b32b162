"""Small operations on a column of text cells, in which a blank is null."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# These mean "missing" in any column.
MISSING_TEXT = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "NULL", "null", "<NA>", "?"]
# These could be names of categories, so they mean it only among numbers or dates.
MISSING_VALUE = [
    *MISSING_TEXT,
    *("na", "n.a.", "NaT", "None", "none", "missing", "–", "—", "…", "#DIV/0!", "#VALUE!"),
    *(mark * length for mark in "-*." for length in range(1, 9)),
]


def trimmed(cells: pa.Array) -> pa.Array:
    """Without spaces around the values."""
    return blank_out(pc.utf8_trim_whitespace(cells), [""])


def blank_out(cells: pa.Array, words: list[str]) -> pa.Array:
    found = pc.is_in(cells, pa.array(words))
    return pc.if_else(found, None, cells) if count(found) else cells


def spread_sample(cells: pa.Array, size: int = 1000) -> pa.Array:
    """Filled cells from the whole length of the column."""
    cells = cells.drop_null()
    if len(cells) <= size:
        return cells
    # At random, as even steps could fall in with a cycle in the rows.
    return cells.take(np.random.default_rng(0).integers(len(cells), size=size))


def matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$")


def count(mask: pa.Array) -> int:
    return mask.true_count


def is_filled(cells: pa.Array) -> np.ndarray:
    return cells.is_valid().to_numpy(zero_copy_only=False)
