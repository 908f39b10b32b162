"""Where the header and the first row of data are, and what the columns are called."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from gpcore.errors import InputError
from gpcore.tables.dialect import COMMENT, TOKEN, Row, cell_kind, split_aligned, split_rows
from gpcore.tables.limits import MAX_COLUMNS, check_limit
from gpcore.tables.options import FORGET_COLUMNS
from gpcore.tables.shape import Shape, find_shape, is_rule
from gpcore.tables.table import Assumption, counted, quoted

_UNIT_WORD = (
    r"(?:[nµμumcdhkMG]?(?:m|g|s|l|L|V|A|W|Wh|J|N|Pa|Hz|mol|bar|Ω)|h|K|[°º] ?[CF]?|%|[$€£]|-|1"
    r"|(?i:pp[mb]v?|deg(?:rees?)? ?[CF]?|celsius|kelvin|sec(?:ond)?s?|min(?:ute)?s?|hours|days"
    r"|years|yr|met(?:er|re)s|volts|rpm|psi|mph|ft|lbs?|db|usd|eur|pcs|units?|percent|counts"
    r"|utc|[ymd]{2,4}[-/.][-/.ymd]+|hh:mm(?::ss)?|float|double|int|string))"
)
_UNIT = re.compile(
    rf"[(\[].*[)\]]|{_UNIT_WORD}(?:[/*·^ ]{{0,2}}(?:-?\d|[²³])|[/*· ]{_UNIT_WORD}){{0,5}}"
)


@dataclass(frozen=True)
class Layout:
    separator: str
    shape: Shape
    header: Row | None
    names: list[str]  # Blank where the file has none.
    first_line: int
    notes: list[Assumption]


def find_layout(lines: list[str], separator: str, header_row: int | None) -> Layout:
    rows = [row for row in split_rows(lines, separator) if any(row.cells)]
    if not rows:
        raise InputError("The file holds no values. Check that the export finished.")
    check_limit(max(len(row.cells) for row in rows), MAX_COLUMNS, "columns")
    below = [row for row in rows if row.line > (header_row or 0)]
    shape = find_shape(below or rows)
    start = _first_typical(below, shape)
    if header_row is None:
        header = _find_header(rows[: start + 1], shape, separator)
    else:
        header = _given_header(rows, header_row, shape, separator)
    first = _first_of_data(below, start, header, shape)
    names = header.cells if header else []
    names = names[: max((i + 1 for i, name in enumerate(names) if name), default=0)]
    width = max(shape.width, len(names))
    notes = _describe(rows, header, first, shape, header_row is None)
    return Layout(separator, shape, header, names + [""] * (width - len(names)), first.line, notes)


def _first_typical(rows: list[Row], shape: Shape) -> int:
    """The first typical row that more of them follow, with no second heading close below."""
    if not shape.kinds:
        return next((i for i, row in enumerate(rows) if len(row.cells) == shape.width), 0)
    for i, row in enumerate(rows):
        if shape.is_typical(row):
            ahead = rows[i : i + 10]
            is_preamble = any(
                later.line > earlier.line + 1
                and _is_full(later, shape)
                and not shape.tally(later.cells)[0]
                and shape.is_typical(data)
                and all(later.cells != above.cells for above in rows[:i])
                and not shape.could_be_data(later)
                for earlier, later, data in zip(ahead, ahead[1:], ahead[2:], strict=False)
            )
            if not is_preamble:
                return i
    return max(len(rows) - 1, 0)


def _find_header(rows: list[Row], shape: Shape, separator: str) -> Row | None:
    """The best row of names above the first typical row, which is the last of `rows`."""
    if not shape.kinds:
        return _as_names(rows[-1], shape, separator)
    block: list[Row] = []
    for row in reversed(rows):
        if block and (row.line < block[-1].line - 1 or is_rule(row)) and not _is_units(block[-1]):
            break
        names = _as_names(row, shape, separator)
        is_numbered = shape.is_numbered_header(row)
        is_data = row is rows[-1] or shape.could_be_data(row)
        if (is_numbered or not is_data) and not is_rule(row) and _is_full(names, shape):
            block.append(names)
        elif block and not is_data and not _is_units(block[-1]):
            break

    def rank(row: Row) -> tuple[bool, bool, int, int]:
        words = sum(cell_kind(cell) == "word" for cell in row.cells)
        is_plain = not COMMENT.match(row.text)
        return not _is_units(row), is_plain, min(len(set(row.cells) - {""}), shape.width), words

    return max(block, key=rank, default=None)


def _given_header(rows: list[Row], line: int, shape: Shape, separator: str) -> Row | None:
    header = next((_as_names(row, shape, separator) for row in rows if row.line == line), None)
    if line and header is None:
        raise InputError(f"Line {line} holds no column names. Choose another header row.")
    return header


def _as_names(row: Row, shape: Shape, separator: str) -> Row:
    """The row split as a header: without a comment sign, and as wide as the data if it can be."""
    cells = row.cells
    if separator not in TOKEN:
        return replace(row, cells=[re.sub(r"^#+ *(?! |#|of |$)", "", cells[0]), *cells[1:]])
    bare = re.sub(r"^\s*[#%!/]+", "", row.text)
    texts = (bare, re.sub(r" (?=[(\[])", "\xa0", bare), row.text)
    splits = [split_aligned(text, mark) for text in texts for mark in (separator, *TOKEN)]
    cells = next((cells for cells in splits if len(cells) == shape.width), splits[0])
    if len(cells) == shape.width - 1 and len(cells) > 1 and not COMMENT.match(row.text):
        # One name serves a date and its time of day, or the first column holds row labels.
        dates = [i for i, kind in shape.kinds.items() if kind == "date"]
        cells.insert(next((i for i in dates if i - 1 in dates), 0), "")
    return replace(row, cells=cells)


def _is_full(row: Row, shape: Shape) -> bool:
    """Wide enough to name the columns of data, where a title is not."""
    used = [i for i in range(shape.width) if any(cells[i] for cells in shape.examples)]
    named = sum(bool(row.cells[i]) for i in used if i < len(row.cells))
    return named > len(used) / 2 or (named == len(used) - 1 > 0 and not row.cells[used[0]])


def _is_units(row: Row) -> bool:
    cells = [cell for cell in row.cells if cell]
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= len(cells)


def _first_of_data(rows: list[Row], start: int, header: Row | None, shape: Shape) -> Row:
    for i, row in enumerate(rows):
        if header and row.line <= header.line:
            continue
        if i >= start or not shape.kinds:
            return row
        values, others = shape.tally(row.cells)
        if header and values >= max(others, 1) and not COMMENT.match(row.text):
            return row
        is_wordy = not values and (not header or _is_units(row))
        if shape.could_be_data(row) and not is_wordy:
            return row
    raise InputError("The file has column names but no rows of data. Check the export.")


def _describe(
    rows: list[Row], header: Row | None, first: Row, shape: Shape, is_guess: bool
) -> list[Assumption]:
    notes = []
    if header is None:
        text = "The table has no header, so its columns are numbered."
        other = {"header_row": first.line, **FORGET_COLUMNS}
        notes.append(Assumption(text, False, other, f"Take line {first.line} as the header"))
    elif is_guess and shape.tally(header.cells)[0]:
        text = f"Line {header.line} was taken as the header, though it holds numbers or dates."
        notes.append(Assumption(text, True, {"header_row": 0, **FORGET_COLUMNS}, "Read it as data"))
    top = header.line if header else first.line
    above = [row for row in rows if row.line < top]
    between = [row for row in rows if top < row.line < first.line]
    for skipped, place in ((above, "above the table"), (between, "below the header")):
        if skipped:
            texts = quoted(row.text for row in skipped)
            holds_data = bool(shape.kinds) and any(map(shape.is_typical, skipped))
            text = f"Skipped {counted(len(skipped), 'line')} {place}: {texts}."
            notes.append(Assumption(text, holds_data))
    return notes


def unique_names(names: list[str]) -> list[str]:
    """Blank names numbered by position, and repeats as "y (2)"."""
    names = [" ".join(name.split()) or f"column {i}" for i, name in enumerate(names, 1)]
    taken, repeats, unique = set(names), Counter[str](), []
    for name in names:
        repeats[name] += 1
        while repeats[name] > 1 and f"{name} ({repeats[name]})" in taken:
            repeats[name] += 1
        unique.append(name if repeats[name] == 1 else f"{name} ({repeats[name]})")
    return unique
