"""Which row names the columns, and what they are called."""

import re
from itertools import zip_longest

from gpcore.tables.layout.disguised import is_header_in_disguise, names_bands
from gpcore.tables.layout.rows import COMMENT, TOKEN, Row, split_aligned
from gpcore.tables.layout.shape import Shape, is_rule
from gpcore.tables.values.units import unit_share

_NEAR = 7  # rows
# Such as ##UNITS=mm, "# format = text", or Id: "a" Anode: "Cu".
_SETTING = re.compile(r'[#!*@]+ ?[\w.]+ ?=|\s*[^\s,;]+ +[=:] |(\w+: "[^"]*" ?){2}')


def header_candidates(rows: list[Row], shape: Shape, separator: str) -> list[Row]:
    """The likeliest rows of names, best first. The last of `rows` is the first typical row."""
    if not shape.kinds:
        return [as_names(rows[-1], shape, separator)]
    block = _block_of_names(rows, shape, separator)
    block = block[1:] if block[1:] and shape.has_no_readings(block[0]) else block
    if not block:  # Below any other header, a row of limits is data.
        return [as_names(row, shape, separator) for row in rows[-3:] if names_bands(row, shape)]
    best = max(_rank(row, shape) for row in block)
    tied = [row for row in block if _rank(row, shape) == best]
    # Above the names, only pairs of key and value, or prose, are as wide as the table.
    # Below them, units and descriptions are.
    return tied if shape.width <= 2 or separator in TOKEN else tied[::-1]


def _block_of_names(rows: list[Row], shape: Shape, separator: str) -> list[Row]:
    """Going up from the data, the first run of rows that could name its columns."""
    block: list[Row] = []
    has_names = False  # As opposed to only units, which a blank line may part from the names.
    for row in reversed(rows):
        if block and row.line < block[-1].line - (1 if has_names else 2):
            break
        is_disguised = is_header_in_disguise(row, shape)
        if block and 2 * shape.tally(row.cells)[0] >= len(shape.kinds) and not is_disguised:
            break  # The values of settings.
        if separator in TOKEN and COMMENT.match(row.text) and row not in rows[-_NEAR:]:
            break  # Sooner or later, a line of prose has as many words as there are columns.
        if (row is rows[-1] or shape.could_be_data(row)) and not is_disguised:
            continue
        names = as_names(row, shape, separator)
        if _could_be_names(names, shape, separator, is_near=row in rows[-3:] or bool(block)):
            block.append(names)
            has_names = has_names or not _are_units(names, shape)
        elif has_names or _ends_settings(row, shape):
            break
    return block


def _could_be_names(row: Row, shape: Shape, separator: str, is_near: bool) -> bool:
    if is_rule(row) or not shape.is_spanned_by(row) or _SETTING.match(row.text):
        return False
    if separator in TOKEN and not shape.width <= len(row.cells) <= shape.widest:
        return False  # Prose.
    is_pair = len(row.cells) == 2 < len(shape.used_columns)
    if shape.tally(row.cells)[0]:
        is_remark = separator in TOKEN and COMMENT.match(row.text)
        has_key = any(cell.endswith(":") or cell == "=" for cell in row.cells)
        return not (is_pair or has_key or (is_remark and not is_header_in_disguise(row, shape)))
    return is_near or not is_pair


def _ends_settings(row: Row, shape: Shape) -> bool:
    """A line such as [Data], above which a few cells are a setting and not names."""
    return shape.width <= 3 and bool(re.fullmatch(r"(?i)\W*\w*(data|begin|start)\w*\W*", row.text))


def _are_units(row: Row, shape: Shape) -> bool:
    return unit_share(row.cells) > (0.5 if shape.width <= 3 else 0.3)


def _rank(row: Row, shape: Shape) -> tuple[bool, bool, int, int]:
    distinct = min(len(set(row.cells) - {""}), shape.width)
    numbers = sum(bool(re.search(r"(?<![\w.])\d+([.,]\d+)?$", cell)) for cell in row.cells)
    return not _are_units(row, shape), not COMMENT.match(row.text), distinct, -numbers


def as_names(row: Row, shape: Shape, separator: str) -> Row:
    """The row split as a header: without a comment sign, and as wide as the data if it can be."""
    if separator in TOKEN:
        bare = re.sub(r"^\s*(?:[#%!/]+|[~@]\w*)?\s*(\w+: )?", "", row.text)
        bare = bare if '"' in bare else bare.replace(", ", " ")
        texts = [bare, re.sub(r" (?=[(\[])", "\xa0", bare)]  # "Time (s)" is one name.
        texts += [row.text] if row.text.lstrip()[0] in "#%" else []  # These can be names too.
        splits = [split_aligned(text, mark) for text in texts for mark in (separator, *TOKEN)]
        if row.text[: shape.lead_end].isspace():  # Nothing stands above the first column.
            splits = [cells for cells in splits if len(cells) == shape.width - 1] or splits
    else:
        splits = [[re.sub(r"^#+ *(?! |#|of |$)", "", row.cells[0]), *row.cells[1:]]]
    if (at := _unnamed_column(row, shape, separator)) is not None:
        splits += [[*cells[:at], "", *cells[at:]] for cells in splits]
    return row._replace(cells=next((s for s in splits if len(s) == shape.width), splits[0]))


def _unnamed_column(row: Row, shape: Shape, separator: str) -> int | None:
    """Where a header may lack a name: over a time of day after its date, or over row labels."""
    if separator not in TOKEN:
        is_from_r = row.text[0] == '"' or (separator == "\t" and 0 not in shape.kinds)
        return 0 if is_from_r and shape.has_row_labels() else None
    if clocks := [i for i, kind in shape.kinds.items() if kind == shape.kinds.get(i - 1) == "date"]:
        return clocks[0]
    return 0 if row.text[0] in '" \t' or shape.has_row_labels() else None


def joined_with_neighbour(header: Row, rows: list[Row], shape: Shape) -> tuple[list[str], int]:
    """The names, and a second line of `rows` (or 0) if it takes two to tell the columns apart.

    Height, (blank) above mean, sd gives "Height mean" and "Height sd".
    """
    for row in [] if shape.is_named_by(header.cells) else rows:
        if abs(row.line - header.line) == 1 and len(row.cells) >= shape.width and not is_rule(row):
            names, group = [], ""
            upper, lower = sorted([row, header])
            for above, below in zip_longest(upper.cells, lower.cells, fillvalue=""):
                group = above or (group if below else "")
                names.append(below if group == below else f"{group} {below}".strip())
            if shape.is_named_by(names):
                return names, row.line
    return header.cells, 0


def index_name(below: list[Row], names: list[str], shape: Shape) -> str | None:
    """Under a header of several rows, pandas gives the first column's name a row of its own."""
    if not below or (names[0] and (len(below) < 2 or len(below[-1].cells) < shape.width)):
        return None
    name, *others = below[-1].cells
    return name if name.isidentifier() and not any(others) else None
