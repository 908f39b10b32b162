"""Lines that do not have one cell for each column."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from gpcore.tables.body.omissions import REMARK, TOO_LONG, Omissions
from gpcore.tables.layout.find import Layout
from gpcore.tables.layout.rows import COMMENT, TOKEN, cell_kind
from gpcore.tables.table import Assumption, counted, quoted


@dataclass
class Misfits:
    """A record of the lines that were padded or left out."""

    remarks: list[str] = field(default_factory=list)
    long: list[str] = field(default_factory=list)
    annotations: list[str] = field(default_factory=list)
    short: int = 0
    tabbed: int = 0
    blank: int = 0

    @property
    def left_out(self) -> int:
        return self.blank + len(self.remarks) + len(self.long)

    def omissions(self, layout: Layout) -> Omissions:
        omissions = Omissions(self._notes(layout))
        omissions.drop(TOO_LONG, self.long)
        omissions.drop(REMARK, layout.commented_rows + self.remarks)
        return omissions

    def _notes(self, layout: Layout) -> list[Assumption]:
        notes = []
        if self.remarks:
            lines = counted(len(self.remarks), "line")
            text = f"Left out {lines} of remarks: {quoted(self.remarks)}."
            notes.append(Assumption(text, ambiguous=layout.header_row == 0))
        if self.long:
            text = (
                f"Left out {counted(len(self.long), 'line')} with more cells than the table's "
                f"{counted(len(layout.names), 'column')}: {quoted(self.long)}."
            )
            notes.append(Assumption(text, ambiguous=True))
        if self.annotations:
            words, rows = quoted(dict.fromkeys(self.annotations)), len(self.annotations)
            notes.append(Assumption(f"Ignored {words} at the end of {counted(rows, 'row')}."))
        if self.tabbed:
            text = f"In {counted(self.tabbed, 'row')} with too many tabs, each run counted as one."
            notes.append(Assumption(text))
        if self.short:
            text = f"The last cells of {counted(self.short, 'short row')} were read as missing."
            notes.append(Assumption(text, ambiguous=layout.separator in TOKEN))
        return notes

    def fit(self, text: str, cells: list[str], layout: Layout) -> list[str] | None:
        """The cells cut or padded to the table's width, or None if the line is no row of it."""
        width = len(layout.names)
        if not any(cells):
            self.blank += 1
            return None
        is_lone = len(cells) != width and (len(cells) == 1 or layout.separator in TOKEN)
        is_label = 0 not in layout.shape.kinds and layout.separator not in TOKEN and text.isalnum()
        if COMMENT.match(text) or (is_lone and not is_label and is_prose(cells, layout)):
            self.remarks.append(text)
            return None
        filled = [cell for cell in cells if cell]
        is_spread = len(filled) == width and any(cells[width:])
        if is_spread and layout.separator == "\t" and not layout.shape.tally(filled)[1]:
            self.tabbed += 1
            return filled
        if extra := [cell.strip() for cell in cells[width:] if cell.strip()]:
            if not _is_annotated(cells, extra, layout):
                self.long.append(text)
                return None
            self.annotations.append(" ".join(extra))
        self.short += len(cells) < min(width, layout.shape.width)
        return cells[:width] + [""] * (width - len(cells))


class EveryLine(Misfits):
    """Leaves no line out. One whose cells may have shifted is kept whole, in the first column."""

    @property
    def left_out(self) -> int:
        return 0

    def fit(self, text: str, cells: list[str], layout: Layout) -> list[str]:
        width = len(layout.names)
        lacks_a_cell = layout.separator in TOKEN and 0 < len(cells) < width
        if lacks_a_cell or any(cell.strip() for cell in cells[width:]):
            self.long.append(text)
            cells = [text]
        return cells[:width] + [""] * (width - len(cells))


def _is_annotated(cells: list[str], extra: list[str], layout: Layout) -> bool:
    """A sound row with words after it. With numbers after it, its cells may have shifted."""
    _, others = layout.shape.tally([cell.strip() for cell in cells])
    ends_in_value = len(layout.names) - 1 in layout.shape.kinds
    return ends_in_value and not others and (cell_kind(extra[0]) == "word" or extra == ["*"])


def is_prose(cells: list[str], layout: Layout) -> bool:
    values, others = layout.shape.tally(cells)
    return bool(layout.shape.kinds) and cell_kind(cells[0].strip()) == "word" and values <= others


def insert_rows(table: pa.Table, positions: list[int], rows: pa.Table) -> pa.Table:
    added = table.num_rows + np.arange(rows.num_rows)
    order = np.insert(np.arange(table.num_rows), np.array(positions, int), added)
    return pa.concat_tables([table, rows]).take(order)
