"""Where the table starts: its header, and its first row of data."""

from dataclasses import dataclass, field, replace

from gpcore.errors import InputError
from gpcore.tables.layout.doubts import form_doubts, title_doubts
from gpcore.tables.layout.header import (
    as_names,
    header_candidates,
    index_name,
    joined_with_neighbour,
)
from gpcore.tables.layout.notes import (
    Place,
    header_notes,
    headerless_notes,
    skipped_notes,
    stacked_note,
    unnamed_notes,
)
from gpcore.tables.layout.rows import TOKEN, Row, split_rows
from gpcore.tables.layout.shape import Shape, find_shape, is_rule
from gpcore.tables.layout.stacked import choose_table, split_tables, title_of
from gpcore.tables.limits import MAX_COLUMNS, check_limit
from gpcore.tables.table import Assumption
from gpcore.tables.values.units import unit_share


@dataclass(frozen=True)
class Layout:
    separator: str
    shape: Shape
    header_row: int | None  # None if none was found; 0 if the user says that every row is data.
    names: list[str]  # Blank where the file has none.
    first_line: int
    notes: list[Assumption]
    header_end: int = 0  # The last line of the names, which may take two.
    commented_rows: list[str] = field(default_factory=list)  # Between the header and `first_line`.
    last_line: int | None = None  # Where another table follows.


def find_layout(lines: list[str], separator: str, header_row: int | None) -> Layout:
    rows = [row for row in split_rows(lines, separator) if any(row.cells)]
    if not rows:
        raise InputError("No table starts in the file's first lines. Check the export.")
    check_limit(max(len(row.cells) for row in rows), MAX_COLUMNS, "columns")
    shape = _shape_below(rows, header_row)
    tables = [rows] if header_row == 0 else split_tables(rows, shape)
    if len(tables) == 1:
        return _layout_of(rows, shape, separator, header_row)
    at = choose_table(tables, shape, header_row)
    chosen, other = tables[at], tables[(at + 1) % len(tables)]
    layout = _layout_of(chosen, _shape_below(chosen, header_row), separator, header_row)
    other_header = next((row.line for row in _headers(other, find_shape(other), separator)), None)
    taken = Place(layout.header_row or chosen[0].line, title_of(chosen, layout.header_row))
    offered = Place(other_header, title_of(other, other_header)) if other_header else None
    note = stacked_note(len(tables), taken, offered, ambiguous=header_row is None)
    last_line = None if chosen is tables[-1] else other[0].line - 1
    return replace(layout, notes=[note, *layout.notes], last_line=last_line)


def _shape_below(rows: list[Row], header_row: int | None) -> Shape:
    return find_shape([row for row in rows if row.line > (header_row or 0)] or rows)


def _headers(rows: list[Row], shape: Shape, separator: str) -> list[Row]:
    return header_candidates(rows[: _first_typical(rows, shape) + 1], shape, separator)


def _layout_of(rows: list[Row], shape: Shape, separator: str, header_row: int | None) -> Layout:
    below = [row for row in rows if row.line > (header_row or 0)]
    start = _first_typical(below, shape)
    if header_row is None:
        headers = _headers(rows, shape, separator)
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
    notes = header_notes(headers, joined, shape) if header_row is None else []
    written = next(row for row in above if row.line == header.line)
    data = [row for row in rows if row.line >= first]
    if header_row is None:
        notes += title_doubts(written, data[0], separator)
    notes += unnamed_notes(written, names, shape) + form_doubts(names, data, separator)
    notes += skipped_notes([row for row in above if row.line != joined], header.line, shape)
    width = max([shape.width, *(i for i, name in enumerate(names, 1) if name)])
    names = (names + [""] * width)[:width]
    commented = [
        row.text for row in above if row.line > header.line and shape.is_commented_row(row)
    ]
    header_end = max(header.line, joined)
    return Layout(separator, shape, header.line, names, first, notes, header_end, commented)


def _without_header(
    rows: list[Row], start: int, shape: Shape, separator: str, header_row: int | None
) -> Layout:
    first = start if shape.kinds else 0
    while first and _is_early_data(rows[first - 1], rows[first], shape, header_row):
        first -= 1
    # One very short line above the rest holds a count, or the range of the years.
    is_count = (
        header_row is None and first == start - 1 and len(rows[first].cells) <= shape.width / 2
    )
    above, data = rows[: first + is_count], rows[first + is_count :]
    notes = skipped_notes(above, data[0].line, shape)
    if header_row == 0 or is_count:
        notes = [replace(note, ambiguous=True) for note in notes]
    if header_row is None:
        notes = headerless_notes(above, data, shape, separator) + notes
    notes += form_doubts([], data, separator)
    return Layout(separator, shape, header_row, [""] * shape.width, data[0].line, notes)


def _is_early_data(row: Row, below: Row, shape: Shape, header_row: int | None) -> bool:
    fills_the_width = len(row.cells) == shape.width and shape.is_spanned_by(row)
    if header_row == 0:
        return fills_the_width or shape.could_be_data(row)
    is_setting = len(row.cells) < shape.width and row.line < below.line - 1
    return shape.could_be_data(row) and not is_setting


def _first_typical(rows: list[Row], shape: Shape) -> int:
    if not shape.kinds:
        return next((i for i, row in enumerate(rows) if len(row.cells) == shape.width), 0)
    return next((i for i, row in enumerate(rows) if shape.is_typical(row)), max(len(rows) - 1, 0))


def _first_of_data(rows: list[Row], start: int, header_line: int, shape: Shape) -> Row:
    for i, row in enumerate(rows):
        if row.line <= header_line:
            continue
        if i >= start or not shape.kinds or not _belongs_to_header(row, shape):
            return row
    raise InputError("The file has column names but no rows of data. Check the export.")


def _belongs_to_header(row: Row, shape: Shape) -> bool:
    """Whether a row below the names is a rule, a comment, units or descriptions."""
    if is_rule(row) or shape.is_comment(row):
        return True
    if shape.has_no_readings(row):
        return False
    values, others = shape.tally(row.cells)
    typed = [cell for i, cell in enumerate(row.cells) if i in shape.kinds]
    if values >= others:
        return not values and any(typed) and unit_share(row.cells) == 1
    # One word after a text label is more likely a stray value.
    is_wordy = others > 1 or 0 in shape.kinds
    return unit_share(typed) > 0.5 or (is_wordy and not shape.could_be_data(row))
