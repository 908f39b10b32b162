"""One note for each mark or code of missing values, whichever columns it is in."""

from typing import TypeVar

from gpcore.tables.options import Options
from gpcore.tables.table import Assumption, Column, counted, quoted

_Sign = TypeVar("_Sign")


def missing_notes(columns: dict[str, Column], options: Options) -> list[Assumption]:
    marks = _by_sign({name: column.marks for name, column in columns.items()})
    codes = _by_sign({name: column.codes for name, column in columns.items()})
    return [Assumption(marks_text(*each)) for each in marks.items()] + [
        Assumption(
            f"The number {code:.12g} was taken as a code for a missing value in {_places(counts)}.",
            True,
            options.with_codes_kept(list(counts)),
            f"Keep {code:.12g} as a number",
        )
        for code, counts in codes.items()
    ]


def marks_text(marks: str, counts: dict[str, int]) -> str:
    return f"Cells that say {marks} were read as missing in {_places(counts)}."


def _by_sign(by_column: dict[str, dict[_Sign, int]]) -> dict[_Sign, dict[str, int]]:
    found: dict[_Sign, dict[str, int]] = {}
    for name, counts in by_column.items():
        for sign, cells in counts.items():
            found.setdefault(sign, {})[name] = cells
    return found


def _places(counts: dict[str, int]) -> str:
    return f"{quoted(counts, 20)} ({counted(sum(counts.values()), 'cell')})"
