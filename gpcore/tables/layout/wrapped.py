"""Lines that are each one quoted cell, as a spreadsheet saves a CSV file that it did not split."""

import re

from gpcore.tables.layout.rows import cell_kind, split_rows

_WRAPPED = r'"((?:[^"\r\n]|"")*)"'


def are_wrapped(lines: list[str]) -> bool:
    """Whether the quotation marks hold rows of one width, and not a column such as "1,5"."""
    found = [re.fullmatch(_WRAPPED, line.strip()) for line in lines if line.strip()]
    inner = [match[1].replace('""', '"') for match in found if match]
    if len(inner) < max(len(found), 2):
        return False
    if all(cell_kind(line) != "word" for line in inner[1:]) and not _splits_into_names(inner[0]):
        return False
    widths = ({len(row.cells) for row in split_rows(inner, mark)} for mark in ",;\t|")
    return any(len(each) == 1 and each != {1} for each in widths)


def _splits_into_names(line: str) -> bool:
    """As x,y does. A comma with a space after it is punctuation."""
    return cell_kind(line) == "word" and bool(re.search(r",\S", line))


def unwrapped(text: bytes) -> bytes:
    return re.sub(_WRAPPED.encode(), lambda line: line[1].replace(b'""', b'"'), text)
