"""What to tell the user about the layout that was taken, and how to get another."""

from typing import NamedTuple

from gpcore.tables.layout.rows import TOKEN, Row, cell_kind
from gpcore.tables.layout.shape import Shape
from gpcore.tables.options import FORGET_COLUMNS
from gpcore.tables.table import Assumption, counted, quoted
from gpcore.tables.values.numbers import is_number


def header_notes(headers: list[Row], joined: int, shape: Shape) -> list[Assumption]:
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


def unnamed_notes(written: Row, names: list[str], shape: Shape) -> list[Assumption]:
    last = max(shape.used_columns, default=0)
    if len(written.cells) <= last and not names[0]:
        taken = "first column was taken as row labels"
    elif len(names) <= last:
        taken = "last columns are numbered. Check that no value was split at the separator"
    else:
        return []
    text = f"The header has fewer names than there are columns, so the {taken}."
    return [Assumption(text, ambiguous=written.text[0] != " ")]  # Indented, it lines up with them.


def skipped_notes(rows: list[Row], top: int, shape: Shape) -> list[Assumption]:
    above = [row for row in rows if row.line < top]
    between = [row for row in rows if row.line > top]
    return [
        Assumption(
            f"Skipped {counted(len(skipped), 'line')} {place}: {quoted(r.text for r in skipped)}.",
            ambiguous=_may_hold_data(skipped, shape),
        )
        for skipped, place in ((above, "above the table"), (between, "below the header"))
        if skipped
    ]


def _may_hold_data(rows: list[Row], shape: Shape) -> bool:
    """Rows like the table's own, or enough rows of numbers to be a table of another width."""
    numeric = [row for row in rows if sum(cell_kind(cell) == "number" for cell in row.cells) > 1]
    is_table = sum(cell_kind(row.cells[0]) in ("number", "date") for row in numeric) >= 10
    return is_table or (bool(shape.kinds) and any(map(shape.is_typical, rows)))


def headerless_notes(
    above: list[Row], data: list[Row], shape: Shape, separator: str
) -> list[Assumption]:
    # Several cells just above the data may be names that do not match its width.
    cells = above[-1].cells if above and separator not in TOKEN else []
    text = "The table has no header, so its columns are numbered."
    notes = [_offer(text, sum(map(bool, cells)) > 1, data[0].line)]
    if separator == "," and shape.width == 2 and all(is_number(row.text) for row in data):
        text = f"Lines such as {quoted([data[0].text])} were read as two numbers."
        notes.append(
            Assumption(text, True, {"separator": "\t", **FORGET_COLUMNS}, "Read each as one")
        )
    return notes


class Place(NamedTuple):
    """Where a table is, among several."""

    line: int
    title: str | None

    def __str__(self) -> str:
        return f"{quoted([self.title]) if self.title else 'the table'} at line {self.line}"


def stacked_note(tables: int, taken: Place, other: Place | None, ambiguous: bool) -> Assumption:
    text = f"The file holds {tables} tables. Only {taken} was read."
    if other is None:
        return Assumption(text, ambiguous)
    alternative = {"header_row": other.line, **FORGET_COLUMNS}
    return Assumption(text, ambiguous, alternative, f"Read {other}")
