"""Where the table starts: its header, and its first row of data."""

from dataclasses import dataclass

from gpcore.errors import InputError
from gpcore.tables.dialect import COMMENT, Row, split_rows
from gpcore.tables.header import as_names, header_candidates, unit_share
from gpcore.tables.limits import MAX_COLUMNS, check_limit
from gpcore.tables.options import FORGET_COLUMNS
from gpcore.tables.shape import Shape, find_shape, is_rule
from gpcore.tables.table import Assumption, counted, quoted


@dataclass(frozen=True)
class Layout:
    separator: str
    shape: Shape
    header_row: int
    names: list[str]  # Blank where the file has none.
    first_line: int
    notes: list[Assumption]


def find_layout(lines: list[str], separator: str, header_row: int | None) -> Layout:
    rows = [row for row in split_rows(lines, separator) if any(row.cells)]
    if not rows:
        raise InputError("No table starts in the file's first lines. Check the export.")
    check_limit(max(len(row.cells) for row in rows), MAX_COLUMNS, "columns")
    below = [row for row in rows if row.line > (header_row or 0)]
    shape = find_shape(below or rows)
    start = _first_typical(below, shape)
    if header_row is None:
        headers = header_candidates(rows[: start + 1], shape, separator)
    else:
        headers = [as_names(row, shape, separator) for row in rows if row.line == header_row]
        if header_row and not headers:
            raise InputError(f"Line {header_row} holds no column names. Choose another header row.")
    header = headers[0] if headers else Row(0, [], "")
    first = _first_of_data(below, start, header.line, shape)
    width = max([shape.width, *(i for i, name in enumerate(header.cells, 1) if name)])
    notes = _header_notes(headers, first, shape) if header_row is None else []
    notes += _skipped_notes(rows, header.line or first.line, first.line, shape)
    names = (header.cells + [""] * width)[:width]
    return Layout(separator, shape, header.line, names, first.line, notes)


def _first_typical(rows: list[Row], shape: Shape) -> int:
    if not shape.kinds:
        return next((i for i, row in enumerate(rows) if len(row.cells) == shape.width), 0)
    typical = (i for i, row in enumerate(rows) if shape.is_typical(row))
    return next((i for i in typical if not _is_preamble(rows, i, shape)), max(len(rows) - 1, 0))


def _is_preamble(rows: list[Row], i: int, shape: Shape) -> bool:
    """A row can look like data, yet have a gap and a new header close below it."""
    ahead = rows[i : i + 10]
    return any(
        names.line > before.line + 1
        and shape.is_spanned_by(names)
        and not shape.could_be_data(names)
        and not shape.tally(names.cells)[0]
        and not COMMENT.match(names.text)
        and shape.is_typical(after)
        and all(names.cells != above.cells for above in rows[:i])
        for before, names, after in zip(ahead, ahead[1:], ahead[2:], strict=False)
    )


def _first_of_data(rows: list[Row], start: int, header_line: int, shape: Shape) -> Row:
    for i, row in enumerate(rows):
        if row.line <= header_line:
            continue
        if i >= start or not shape.kinds:
            return row
        if header_line and not _belongs_to_header(row, shape):
            return row
        if not header_line and shape.could_be_data(row) and shape.tally(row.cells)[0]:
            return row
    raise InputError("The file has column names but no rows of data. Check the export.")


def _belongs_to_header(row: Row, shape: Shape) -> bool:
    """Whether a row below the names is a rule, a comment, units or descriptions."""
    if is_rule(row) or COMMENT.match(row.text):
        return True
    values, others = shape.tally(row.cells)
    typed = [cell for i, cell in enumerate(row.cells) if i in shape.kinds]
    if values >= others:
        return not values and any(typed) and unit_share(row.cells) == 1
    # One word after a text label is more likely a stray value.
    is_wordy = others > 1 or 0 in shape.kinds
    return unit_share(typed) > 0.5 or (is_wordy and not shape.could_be_data(row))


def _header_notes(headers: list[Row], first: Row, shape: Shape) -> list[Assumption]:
    if not headers:
        return [_offer("The table has no header, so its columns are numbered.", False, first.line)]
    taken = f"Line {headers[0].line} was taken as the header"
    if shape.tally(headers[0].cells)[0]:
        is_doubtful = len(headers[0].cells) < 10  # A long series does not occur by chance.
        return [_offer(f"{taken}, though it holds numbers or dates.", is_doubtful, 0)]
    return [_offer(f"{taken}, but line {r.line} could be.", True, r.line) for r in headers[1:2]]


def _offer(text: str, ambiguous: bool, header_row: int) -> Assumption:
    label = f"Take line {header_row} as the header" if header_row else "Read it as data"
    return Assumption(text, ambiguous, {"header_row": header_row, **FORGET_COLUMNS}, label)


def _skipped_notes(rows: list[Row], top: int, first: int, shape: Shape) -> list[Assumption]:
    above = [row for row in rows if row.line < top]
    between = [row for row in rows if top < row.line < first]
    return [
        Assumption(
            f"Skipped {counted(len(skipped), 'line')} {place}: {quoted(r.text for r in skipped)}.",
            ambiguous=bool(shape.kinds) and any(map(shape.is_typical, skipped)),
        )
        for skipped, place in ((above, "above the table"), (between, "below the header"))
        if skipped
    ]
