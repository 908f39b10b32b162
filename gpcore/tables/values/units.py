"""Units of measurement: in a row below the names, or after each number."""

import re

import pyarrow.compute as pc

from gpcore.tables.cells import Cells, is_text
from gpcore.tables.options import Options
from gpcore.tables.table import Assumption, quoted
from gpcore.tables.values.numbers import LIMIT_SIGN

_UNIT_WORD = (
    r"(?:[nµμumcdhkMG]?(?:m|g|s|l|L|V|A|W|Wh|J|N|Pa|Hz|mol|bar|Ω)|h|K|[nµμum]M|[KMG]B"
    r"|[°º] ?[CF]?|%|[$€£]|-|1"
    r"|(?i:pp[mb]v?|deg(?:rees?)? ?[CF]?|celsius|kelvin|sec(?:ond)?s?|min(?:ute)?s?|hours|days"
    r"|years|yr|met(?:er|re)s|volts|rpm|psi|mph|ft|lbs?|db|usd|eur|pcs|units?|percent|counts"
    r"|utc|[ymd]{2,4}[-/.][-/.ymd]+|hh:mm(?::ss)?|float|double|int|string|<\w+>))"
)
_UNIT = re.compile(
    rf"[(\[].*[)\]]|{_UNIT_WORD}(?:[/*·^ ]{{0,2}}(?:-[123]|[23²³])|[/*· ]{_UNIT_WORD}){{0,5}}"
)
_QUANTITY = re.compile(r"[-+−]?[\d.,]*\d(?:[eE][-+]?\d+)?\s?([^-\d\s.,(\[%$€£].{0,15})")


def unit_share(cells: list[str]) -> float:
    filled = [cell for cell in cells if cell]
    return sum(bool(_UNIT.fullmatch(cell)) for cell in filled) / max(len(filled), 1)


def unit_of(cell: str) -> str | None:
    """The "kg" of "5.2 kg" or "<5 kg"."""
    match = _QUANTITY.fullmatch(re.sub(f"^{LIMIT_SIGN}", "", cell))
    return match[1] if match and _UNIT.fullmatch(match[1]) else None


def without_unit(name: str, cells: Cells, options: Options) -> tuple[Cells, list[Assumption]]:
    """Bare numbers, if most cells end in one unit. With mixed units the column is left alone."""
    if not is_text(cells.values) or options.column_types.get(name) == "text":
        return cells, []
    quantities = [_QUANTITY.fullmatch(cell) for cell in cells.sample[:200].to_pylist()]
    units = [quantity[1] for quantity in quantities if quantity]
    if len(set(units)) != 1 or len(units) < len(quantities) / 2 or not _UNIT.fullmatch(units[0]):
        return cells, []
    unit = units[0]
    bare = (pc.replace_substring_regex(text, rf"(\d)\pZ?\Q{unit}\E$", r"\1") for text in cells)
    note = f"The numbers in {quoted([name])} were read as written, without {quoted([unit])}."
    return Cells(*bare), [options.offer(note, None in quantities, name, "text")]
