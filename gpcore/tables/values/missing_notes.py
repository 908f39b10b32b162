"""Notes on missing values. Columns with the same marks or codes share one."""

from collections import defaultdict

from gpcore.tables.options import Options
from gpcore.tables.table import Assumption, Column, counted, quoted


def missing_notes(columns: dict[str, Column], options: Options) -> list[Assumption]:
    marked: defaultdict[str, dict[str, int]] = defaultdict(dict)
    coded: defaultdict[tuple[float, ...], dict[str, int]] = defaultdict(dict)
    for name, column in columns.items():
        for marks, cells in column.marks.items():
            marked[marks][name] = cells
        if column.codes:
            coded[tuple(column.codes)][name] = sum(column.codes.values())
    notes = [Assumption(marks_text(*each)) for each in marked.items()]
    return notes + [_codes_note(*each, options) for each in coded.items()]


def marks_text(marks: str, counts: dict[str, int]) -> str:
    return f"Cells that say {marks} were read as missing in {_places(counts)}."


def _codes_note(codes: tuple[float, ...], counts: dict[str, int], options: Options) -> Assumption:
    numbers = " and ".join(f"{code:.12g}" for code in codes)
    taken, kept = (
        ("were taken as codes", "numbers") if codes[1:] else ("was taken as a code", "a number")
    )
    text = f"{numbers} {taken} for a missing value in {_places(counts)}."
    names = list(counts)
    return Assumption(
        text, True, options.with_codes_kept(names), f"Keep {numbers} as {kept}", names
    )


def _places(counts: dict[str, int]) -> str:
    return f"{quoted(counts, 20)} ({counted(sum(counts.values()), 'cell')})"
