"""Headers that look like data, because they hold numbers or start with a blank."""

import re
from itertools import pairwise

from gpcore.tables.layout.rows import Row, cell_kind
from gpcore.tables.layout.shape import Shape, is_year


def is_header_in_disguise(row: Row, shape: Shape) -> bool:
    below = [cells for cells in shape.examples if cells != row.cells]
    return _stands_beside_an_index(row, below) or _is_series(row, shape, below)


def _stands_beside_an_index(row: Row, below: list[list[str]]) -> bool:
    """R and pandas leave the name of the row labels blank."""
    first, *names = row.cells
    if first or not names or not all(names) or not all(cells[0] for cells in below):
        return False
    is_counted = names == list(map(str, range(len(names))))
    recur = any(
        name == cell for cells in below for name, cell in zip(row.cells, cells, strict=False)
    )
    are_words = all(cell_kind(name) == "word" for name in names) and not recur
    return row.text.startswith('""') or is_counted or are_words


def _is_series(row: Row, shape: Shape, below: list[list[str]]) -> bool:
    """Years, or a series such as wavelengths, above columns of another sort of number."""
    numbers = [i for i, cell in enumerate(row.cells) if cell_kind(cell) == "number"]
    at = [i for i in numbers if shape.kinds.get(i) == "number"]
    if not at or not all(re.fullmatch(r"\d{1,6}", row.cells[i]) for i in numbers):
        return False
    steps = {int(row.cells[j]) - int(row.cells[i]) for i, j in pairwise(numbers)}
    if not (all(step > 0 for step in steps) or all(step < 0 for step in steps)):
        return False
    values = [cells[i] for cells in below for i in at if cells[i]]
    if all(is_year(row.cells[i]) for i in numbers) and (len(at) > 1 or min(shape.kinds) > 0):
        # Amounts near 2000 look like years too, but do not rise by one from column to column.
        is_run = len(at) > 2 and steps == {1}
        is_only_run = is_run and not any(_follows(cells[at[0]], cells[at[1]]) for cells in below)
        return is_only_run or sum(map(is_year, values)) < len(values) / 2
    is_long = len(at) > (2 if len(steps) == 1 or min(shape.kinds) > 0 else 5)
    return is_long and sum(cell.isdigit() for cell in values) < len(values) / 4


def _follows(year: str, later: str) -> bool:
    return is_year(year) and later == str(int(year) + 1)


def names_bands(row: Row, shape: Shape) -> bool:
    """Names such as <25, 25-64 and >64, above columns that hold no limits."""
    names = [cell for i, cell in enumerate(row.cells) if i in shape.kinds]
    kinds = set(map(cell_kind, names))
    if "limit" not in kinds or kinds - {"limit", "word"} or len(set(names)) < max(len(names), 2):
        return False
    return not any(
        cells[0] == row.cells[0] or any(cell_kind(cells[i]) == "limit" for i in shape.kinds)
        for cells in shape.examples
    )
