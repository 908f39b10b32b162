"""Numbers as people write them: 1,234.5 and 1.234,5, $5, 12 %, −3 and (3)."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpcore.tables.cells import bytes_of, cast_plain, count, matches


def _grammar(mark: str, group: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{2,3}})*[{group} ']\d{{3}})"
    return rf"[-+]?(?:(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?|(?i:inf|infinity))"


_WITH_POINT, _WITH_COMMA = _grammar(".", ","), _grammar(",", ".")
_UNIT_SIGN = r"(?:(?:US|[RAC])?[$€£¥₹₩₽₺%‰]|USD|EUR|GBP|CHF)"
_FLAG = r"[*#†‡]+| [bep]{1,2}"  # As for "estimated" or "provisional".
LIMIT_SIGN = "(?:[<>]=?|[≤≥])[ \xa0\u202f]*"
_BARE = r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?"

# Applied in turn, these leave a number with nothing but a sign, digits and marks.
_PLAIN_SPELLING = [
    ("[−–‐‑]", "-"),
    ("’", "'"),
    ("∞", "inf"),
    (r"^\*\*([^*]+)\*\*$", r"\1"),  # Bold, in Markdown.
    (rf"(\d)(?:{_FLAG})$", r"\1"),
    (r"^[$€£] *-$|^- *[$€£]$", "0"),  # A spreadsheet's accounting format.
    (r"(\d) *[×x·] *10\^([-+]?\d+)$", r"\1e\2"),
    (rf"^([-+(]?) *{_UNIT_SIGN} *| *{_UNIT_SIGN}(\)?)$", r"\1\2"),
    (r"^\(([\d., ']+)\)$|^([\d., ']+)-$", r"-\1\2"),
    (r"(\d)[dD]([-+]\d+)$", r"\1e\2"),
]
_NUMBER = re.compile(f"{_WITH_POINT}|{_WITH_COMMA}")


def is_number(cell: str) -> bool:
    if _NUMBER.fullmatch(cell):
        return True
    cell = unicodedata.normalize("NFKC", cell)
    for pattern, plain in _PLAIN_SPELLING:
        cell = re.sub(pattern, plain, cell)
    return bool(_NUMBER.fullmatch(cell))


def is_limit(cell: str) -> bool:
    sign = re.match(LIMIT_SIGN, cell)
    return bool(sign and is_number(cell[sign.end() :]))


def may_hold_limits(cells: pa.Array) -> bool:
    """A search for each sign's last byte, which is far quicker than matching the cells."""
    text = bytes_of(cells).tobytes()
    return any(sign.encode()[-1] in text for sign in "<>≤≥")


def without_limit_signs(cells: pa.Array) -> pa.Array:
    if not may_hold_limits(cells):
        return cells
    return pc.replace_substring_regex(cells, f"^{LIMIT_SIGN}(.)", r"\1")


def are_plain_numbers(cells: pa.Array, decimal: str) -> bool:
    plain = rf"[-+]?(?:\d+[{decimal}]?\d*|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return count(matches(cells, plain)) == len(cells)


def parse_numbers(cells: pa.Array, decimal: str) -> np.ndarray:
    """Floats, with NaN for what is no number.

    A cell such as 1,234 follows the decimal mark that its column shows, or else `decimal`.
    """
    values = cast_plain(cells if decimal == "." else _swap_marks(cells), pa.float64())
    if values is not None:
        return values
    cells = _spell_plainly(cells)
    point, comma = _fitting_marks(cells)
    lead = count(comma) - count(point)
    if lead > 0 or (lead == 0 and decimal == ","):
        point = pc.and_not(point, comma)
    with_point = pc.if_else(point, cells, None)
    with_comma = pc.if_else(pc.and_not(comma, point), cells, None)
    plain = pc.coalesce(with_point, _swap_marks(with_comma))
    for grouping in ", '":
        plain = pc.replace_substring(plain, grouping, "")
    return plain.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)


class Votes(NamedTuple):
    points: int  # How many cells need a decimal point.
    commas: int
    undecided: str | None  # A cell such as 1,234, if the column does not say how to read it.


def decimal_votes(cells: pa.Array) -> Votes:
    cells = _spell_plainly(cells)
    point, comma = _fitting_marks(cells)
    both = pc.and_(point, comma)
    either = cells.filter(pc.and_(both, matches(cells, ".*[.,].*")))
    points, commas = count(point) - count(both), count(comma) - count(both)
    return Votes(points, commas, either[0].as_py() if len(either) and points == commas else None)


def _fitting_marks(cells: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Which cells are numbers with a decimal point, and which with a decimal comma."""
    point, comma = matches(cells, _WITH_POINT), matches(cells, _WITH_COMMA)
    if ord(".") in bytes_of(cells) and ord(",") in bytes_of(cells):
        # Where nearly all have three decimals, a grouped number would have them too.
        fine = [matches(cells, rf"[-+]?\d+[{mark}]\d{{3,}}") for mark in ".,"]
        counts = list(map(count, fine))
        if all(counts) and sum(counts) > 0.8 * count(pc.or_(point, comma)):
            return pc.and_not(point, fine[1]), pc.and_not(comma, fine[0])
    return point, comma


def unit_signs(cells: pa.Array) -> list[str]:
    """The currency and percent signs among the numbers."""
    return _found(cells, f"(?P<found>{_UNIT_SIGN})")


def flags(cells: pa.Array) -> list[str]:
    """The marks after numbers that point to a footnote."""
    return _found(cells, rf"^[-+\d.,]+(?P<found>{_FLAG})$")


def _found(cells: pa.Array, pattern: str) -> list[str]:
    return pc.extract_regex(cells, pattern).drop_null().field("found").unique().to_pylist()


def _swap_marks(cells: pa.Array) -> pa.Array:
    """Points for commas and commas for points, in one pass over the column's bytes."""
    swapped = bytes_of(cells).tobytes().translate(bytes.maketrans(b".,", b",."))
    buffers = [*cells.buffers()[:2], pa.py_buffer(swapped)]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)


def _spell_plainly(cells: pa.Array) -> pa.Array:
    # Superscripts are left alone: normalising would turn 10² into 102.
    dressed = pc.invert(matches(cells, rf"{_BARE}|.*\p{{No}}.*")).fill_null(False)
    if not count(dressed):
        return cells
    plain = pc.utf8_normalize(cells.filter(dressed), "NFKC")
    for pattern, replacement in _PLAIN_SPELLING:
        plain = pc.replace_substring_regex(plain, pattern, replacement)
    return pc.replace_with_mask(cells, dressed, plain)
