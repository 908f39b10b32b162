"""Where the table starts: its header, and its first row of data."""

from dataclasses import dataclass, replace

from gpcore.errors import InputError
from gpcore.tables.layout.header import (
    as_names,
    header_candidates,
    index_name,
    joined_with_neighbour,
)
from gpcore.tables.layout.rows import COMMENT, TOKEN, Row, split_rows
from gpcore.tables.layout.shape import Shape, find_shape, is_rule
from gpcore.tables.layout.stacked import split_tables
from gpcore.tables.limits import MAX_COLUMNS, check_limit
from gpcore.tables.options import FORGET_COLUMNS
from gpcore.tables.table import Assumption, counted, quoted
from gpcore.tables.values.numbers import is_number
from gpcore.tables.values.units import unit_share


@dataclass(frozen=True)
class Layout:
    separator: str
    shape: Shape
    header_row: int | None  # None if none was found; 0 if the user says that every row is data.
    names: list[str]  # Blank where the file has none.
    first_line: int
    notes: list[Assumption]
    last_line: int | None = None  # Where another table follows.


def find_layout(lines: list[str], separator: str, header_row: int | None) -> Layout:
    """Of several tables, the one at `header_row`, or else the longest."""
    rows = [row for row in split_rows(lines, separator) if any(row.cells)]
    if not rows:
        raise InputError("No table starts in the file's first lines. Check the export.")
    check_limit(max(len(row.cells) for row in rows), MAX_COLUMNS, "columns")
    shape = find_shape([row for row in rows if row.line > (header_row or 0)] or rows)
    tables = [rows] if header_row == 0 else split_tables(rows, shape)
    if len(tables) == 1:
        return _layout_of(rows, shape, separator, header_row)
    if header_row is None:
        chosen = max(tables, key=lambda table: sum(map(shape.is_typical, table)))
    else:
        chosen = next((table for table in tables if table[-1].line >= header_row), tables[-1])
    at = tables.index(chosen)
    shape = find_shape([row for row in chosen if row.line > (header_row or 0)] or chosen)
    layout = _layout_of(chosen, shape, separator, header_row)
    other = tables[(at + 1) % len(tables)]
    notes = [_stacked_note(len(tables), chosen, other, separator, header_row), *layout.notes]
    return replace(layout, notes=notes, last_line=other[0].line - 1 if other > chosen else None)


def _stacked_note(
    count: int, chosen: list[Row], other: list[Row], separator: str, header_row: int | None
) -> Assumption:
    text = f"The file holds {count} tables. Only the one from line {chosen[0].line} was read."
    line = _layout_of(other, find_shape(other), separator, None).header_row
    if line is None:
        return Assumption(text, header_row is None)
    alternative = {"header_row": line, **FORGET_COLUMNS}
    return Assumption(text, header_row is None, alternative, f"Read the table at line {line}")


def _layout_of(rows: list[Row], shape: Shape, separator: str, header_row: int | None) -> Layout:
    below = [row for row in rows if row.line > (header_row or 0)]
    start = _first_typical(below, shape)
    if header_row is None:
        headers = header_candidates(rows[: start + 1], shape, separator)
    else:
        headers = [as_names(row, shape, separator) for row in rows if row.line == header_row]
        if header_row and not headers:
            raise InputError(f"Line {header_row} holds no column names. Choose another header row.")
    if not headers:
        return _without_header(rows, start, shape, separator, header_row)
    header = headers[0]
    first = _first_of_data(below, start, header.line, shape).line
    above = [row for row in rows if row.line < first]
    names, joined = joined_with_neighbour(header, [] if separator in TOKEN else above, shape)
    if index := index_name([row for row in above if row.line > header.line], names, shape):
        names, above = [index, *names[1:]], above[:-1]
    notes = _header_notes(headers, joined, shape) if header_row is None else []
    notes += _unnamed_notes(next(row for row in above if row.line == header.line), names, shape)
    notes += _skipped_notes([row for row in above if row.line != joined], header.line, shape)
    width = max([shape.width, *(i for i, name in enumerate(names, 1) if name)])
    return Layout(separator, shape, header.line, (names + [""] * width)[:width], first, notes)


def _without_header(
    rows: list[Row], start: int, shape: Shape, separator: str, header_row: int | None
) -> Layout:
    first = rows.index(_first_of_data(rows, start, 0, shape))
    while header_row == 0 and first and _fills_the_width(rows[first - 1], shape):
        first -= 1
    line = rows[first].line
    notes = _skipped_notes(rows[:first], line, shape)
    if header_row == 0:
        notes = [replace(note, ambiguous=True) for note in notes]
    else:
        # Several cells just above the data may be names that do not match its width.
        above = rows[first - 1].cells if first and separator not in TOKEN else []
        text = "The table has no header, so its columns are numbered."
        notes.insert(0, _offer(text, sum(map(bool, above)) > 1, line))
        if separator == "," and shape.width == 2 and all(is_number(r.text) for r in rows[first:]):
            text = f"Lines such as {quoted([rows[first].text])} were read as two numbers."
            notes.append(
                Assumption(text, True, {"separator": "\t", **FORGET_COLUMNS}, "Read each as one")
            )
    return Layout(separator, shape, header_row, [""] * shape.width, line, notes)


def _fills_the_width(row: Row, shape: Shape) -> bool:
    return len(row.cells) == shape.width and shape.is_spanned_by(row)


def _first_typical(rows: list[Row], shape: Shape) -> int:
    if not shape.kinds:
        return next((i for i, row in enumerate(rows) if len(row.cells) == shape.width), 0)
    return next((i for i, row in enumerate(rows) if shape.is_typical(row)), max(len(rows) - 1, 0))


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


def _header_notes(headers: list[Row], joined: int, shape: Shape) -> list[Assumption]:
    if joined:
        upper, lower = sorted([headers[0].line, joined])
        return [Assumption(f"The column names were put together from lines {upper} and {lower}.")]
    taken = f"Line {headers[0].line} was taken as the header"
    if shape.tally(headers[0].cells)[0]:
        is_doubtful = len(headers[0].cells) < 10  # A long series does not occur by chance.
        return [_offer(f"{taken}, though it holds numbers or dates.", is_doubtful, 0)]
    return [_offer(f"{taken}, but line {r.line} could be.", True, r.line) for r in headers[1:2]]


def _offer(text: str, ambiguous: bool, header_row: int) -> Assumption:
    label = f"Take line {header_row} as the header" if header_row else "Read it as data"
    return Assumption(text, ambiguous, {"header_row": header_row, **FORGET_COLUMNS}, label)


def _unnamed_notes(written: Row, names: list[str], shape: Shape) -> list[Assumption]:
    last = max(shape.used_columns(), default=0)
    if len(written.cells) <= last and not names[0]:
        taken = "first column was taken as row labels"
    elif len(names) <= last:
        taken = "last columns are numbered. Check that no value was split at the separator"
    else:
        return []
    text = f"The header has fewer names than there are columns, so the {taken}."
    return [Assumption(text, ambiguous=written.text[0] != " ")]  # Indented, it lines up with them.


def _skipped_notes(rows: list[Row], top: int, shape: Shape) -> list[Assumption]:
    above = [row for row in rows if row.line < top]
    between = [row for row in rows if row.line > top]
    return [
        Assumption(
            f"Skipped {counted(len(skipped), 'line')} {place}: {quoted(r.text for r in skipped)}.",
            ambiguous=bool(shape.kinds) and any(map(shape.is_typical, skipped)),
        )
        for skipped, place in ((above, "above the table"), (between, "below the header"))
        if skipped
    ]
