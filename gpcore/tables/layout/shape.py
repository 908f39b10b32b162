"""What the rows of data look like, which tells them from titles, headers and footers."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import median

from gpcore.tables.layout.rows import COMMENT, Row, cell_kind

_EXAMINED = 40  # This many typed columns are enough to tell a row's role.
_NO_READING = re.compile(
    r"(?i)n\.?[dr]\.?|b[dq]l|[<>] ?[\w.]+|err(or)?|absent|failed|no ?data|unknown|tb[ad]"
)


@dataclass(frozen=True)
class Shape:
    width: int
    widest: int
    kinds: dict[int, str]  # "number" or "date", by position, for the columns that hold them.
    usual_values: float
    examples: list[list[str]]
    lead_end: int  # How far along a line the first cell reaches.

    def tally(self, cells: list[str]) -> tuple[int, int]:
        """How many cells suit their typed column, and how many are something else."""
        found = [(cell_kind(cells[i]), kind) for i, kind in self.kinds.items() if i < len(cells)]
        values = sum(_suits(seen, kind) for seen, kind in found)
        return values, sum(seen != "missing" for seen, _ in found) - values

    def leads_with_label(self, cells: list[str]) -> bool:
        i, kind = next(iter(self.kinds.items()))
        return i < len(cells) and not _suits(cell_kind(cells[i]), kind, "missing")

    @cached_property
    def used_columns(self) -> list[int]:
        """Those with values, but for mostly empty ones at the right, such as a note's."""
        filled = [sum(bool(cells[i]) for cells in self.examples) for i in range(self.width)]
        dense = [i for i, count in enumerate(filled) if 2 * count >= len(self.examples)]
        end = dense[-1] + 1 if len(dense) > 1 else self.width
        return [i for i in range(end) if filled[i]]

    def has_row_labels(self) -> bool:
        """Whether the rows are full, and start with distinct words or a count, as R's do."""
        labels = [cells[0] for cells in self.examples]
        is_full = self.width > 2 and all(cells[-1] for cells in self.examples)
        if not is_full or len(set(labels)) < max(len(labels), 2):
            return False
        if all(re.fullmatch(r"\d{1,9}", label) and not is_year(label) for label in labels):
            return all(int(later) - int(label) == 1 for later, label in pairwise(labels))
        return 0 not in self.kinds

    def is_named_by(self, names: list[str]) -> bool:
        """Whether each column has a name of its own. The first needs none."""
        needed = [i for i in self.used_columns if i or any(names[:1])]
        return len({names[i] for i in needed if i < len(names)} - {""}) == len(needed)

    def is_spanned_by(self, row: Row) -> bool:
        """Whether the row is wide enough to name the columns, which a title is not."""
        used = self.used_columns
        named = [i for i in used if i < len(row.cells) and row.cells[i]]
        return len(named) > len(used) / 2 or named == used[1:] != []

    def is_comment(self, row: Row) -> bool:
        """In a column of text, #1001 is a label."""
        is_label = (
            0 not in self.kinds and re.match(r"#\w", row.text) and len(row.cells) == self.width
        )
        return bool(COMMENT.match(row.text)) and not (is_label and self.tally(row.cells)[0])

    def is_commented_row(self, row: Row) -> bool:
        return self.is_comment(row) and self.tally(row.cells)[0] > 0

    def has_no_readings(self, row: Row) -> bool:
        """A row such as S1,ND,ND: its words say so, or its label is numbered like the others."""
        typed = (cell for i, cell in enumerate(row.cells) if i in self.kinds)
        words = [cell for cell in typed if cell_kind(cell) in ("word", "limit")]
        stem = re.split(r"\d+", row.cells[0])
        is_numbered = 0 not in self.kinds and len(stem) > 1
        is_like_others = is_numbered and all(re.split(r"\d+", c[0]) == stem for c in self.examples)
        say_so = all(cell_kind(word) == "limit" or _NO_READING.fullmatch(word) for word in words)
        return bool(words) and (is_like_others or say_so)

    def is_typical(self, row: Row) -> bool:
        """Beyond doubt a row of data."""
        if len(row.cells) < self.width or self.is_comment(row) or row.cells[0].endswith(":"):
            return False
        if cell_kind(row.cells[0]) == "word" and 0 not in self.used_columns:
            return False
        values, others = self.tally(row.cells)
        is_full = values > self.usual_values / 2 and values >= others
        return is_full and not self.leads_with_label(row.cells)

    def could_be_data(self, row: Row) -> bool:
        """Perhaps a sparse or flawed row of data."""
        if self.is_comment(row) or is_rule(row):
            return False
        if not self.leads_with_label(row.cells):
            return len(row.cells) > min(self.kinds) and not self._lacks_its_lead(row.cells)
        # A word that recurs further down its column is a value there, not a name.
        below = [cells for cells in self.examples if cells != row.cells]
        i = min(self.kinds)
        return any(cells[i] == row.cells[i] for cells in below)

    def _lacks_its_lead(self, cells: list[str]) -> bool:
        values, others = self.tally(cells)
        return cell_kind(cells[min(self.kinds)]) == "missing" and others > values


def _suits(seen: str, *kinds: str) -> bool:
    """A limit fits among numbers, but alone it may be a category, and gives a column no kind."""
    return ("number" if seen == "limit" else seen) in kinds


def is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"1[7-9]\d\d|2[01]\d\d", cell))


def is_rule(row: Row) -> bool:
    return bool(
        re.fullmatch(r"[-=_+|:~#*\s,;]*", row.text) and re.search(r"[-=_~]{3}|:-|-:", row.text)
    )


def find_shape(rows: list[Row]) -> Shape:
    """The shape of the sample's last rows that hold values: a preamble may fill all the rest."""
    rows = [row for row in rows if not COMMENT.match(row.text)] or rows
    recent = []
    for row in reversed(rows):
        if values := sum(cell_kind(cell) in ("number", "date") for cell in row.cells[:100]):
            recent.append((row, values))
        if len(recent) == 40:
            break
    weights: Counter[int] = Counter()
    for age, (row, values) in enumerate(recent or [(row, 1) for row in rows]):
        weights[len(row.cells)] += values**2 * max(40 - age, 1)
    width = weights.most_common(1)[0][0]
    examples = [row.cells for row, _ in recent if len(row.cells) == width]
    kinds = {}
    for i in range(width):
        if kind := _kind_of([cell_kind(cells[i]) for cells in examples[:20]]):
            kinds[i] = kind
        if len(kinds) == _EXAMINED:
            break
    widest = max((len(row.cells) for row, _ in recent[: len(examples)]), default=width)
    ends = (row.text.find(row.cells[0]) + len(row.cells[0]) for row, _ in recent)
    shape = Shape(width, widest, kinds, 0, examples, max(ends, default=0))
    usual = median(shape.tally(cells)[0] for cells in examples) if examples else 0
    return replace(shape, usual_values=usual)


def _kind_of(latest_first: list[str]) -> str | None:
    """The kind of a column's values, if they outnumber its words or all come after them."""
    kind = max("number", "date", key=latest_first.count)
    values = latest_first.count(kind)
    come_last = values >= 3 and set(latest_first[:values]) == {kind}
    return kind if values and (values >= latest_first.count("word") or come_last) else None
