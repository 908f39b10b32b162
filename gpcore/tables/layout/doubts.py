"""Forms of file that the reader cannot tell from an ordinary table, and so points out."""

import re

from gpcore.tables.layout.rows import TOKEN, Row, cell_kind
from gpcore.tables.table import Assumption, quoted

_PHRASE = re.compile(r"[^\W\d]{2,}(,? \w+)+")
_RUN_TOGETHER = re.compile(r"-?\d*\.\d+(-\d*\.\d+)+")
_WIDE = 10  # columns


def title_doubts(header: Row, first: Row, separator: str) -> list[Assumption]:
    """A title may have as many words, or commas, as the table has columns."""
    is_spaced_as_prose = separator in TOKEN or ", " not in first.text
    stands_out = header.text[0].isupper() or first.line > header.line + 1
    if _PHRASE.fullmatch(header.text) and is_spaced_as_prose and stands_out:
        text = f"{quoted([header.text])} was taken as the columns' names, but may be a title."
        return [Assumption(text, ambiguous=True)] if len(header.cells) > 1 else []
    return []


def form_doubts(names: list[str], data: list[Row], separator: str) -> list[Assumption]:
    notes = []
    cells = (cell for row in data[:100] for cell in row.cells) if separator in TOKEN else ()
    if joined := next(filter(_RUN_TOGETHER.fullmatch, cells), None):
        text = (
            f"Cells such as {quoted([joined])} may be numbers that run together, and were not "
            "read as numbers. If so, put a blank before each minus sign."
        )
        notes.append(Assumption(text, ambiguous=True))
    if _is_on_its_side(names, data):
        text = (
            "The table may have one observation a column, and was read with one a row. "
            "If so, transpose it in a spreadsheet."
        )
        notes.append(Assumption(text, ambiguous=True))
    return notes


def _is_on_its_side(names: list[str], data: list[Row]) -> bool:
    """A few long rows of values, whose only words are at their starts."""
    width = len(data[0].cells)
    if width - 1 <= max(len(data), 2):
        return False
    of_values = sum(all(cell_kind(cell) != "word" for cell in row.cells[1:]) for row in data)
    is_labelled = all(cell_kind(row.cells[0]) == "word" for row in data)
    is_named = any(cell_kind(name) == "word" for name in names[1:])
    is_far_wider = width >= max(_WIDE, 3 * len(data))
    if is_labelled:
        return 2 * of_values >= len(data) and (is_far_wider or not is_named)
    return is_far_wider and not is_named
