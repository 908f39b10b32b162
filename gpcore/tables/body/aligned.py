"""A body whose cells are set apart by blanks."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpcore.tables.body.misfits import Misfits, insert_rows, is_prose
from gpcore.tables.cells import as_mask
from gpcore.tables.layout.find import Layout
from gpcore.tables.layout.rows import GAPS, TOKEN, split_aligned
from gpcore.tables.limits import MAX_COLUMNS, check_limit


def read_aligned(body: memoryview, layout: Layout, misfits: Misfits) -> pa.Table:
    width = len(layout.names)
    text = bytes(body).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    lines = pc.split_pattern(pa.array([text], pa.string()), "\n").flatten()
    bare = pc.ascii_trim_whitespace(lines)
    if layout.separator == GAPS:
        cells = pc.split_pattern_regex(bare, r"[ \t]{2,}|\t")
    else:
        cells = pc.ascii_split_whitespace(bare)
    lengths = pc.list_value_length(cells)
    check_limit(pc.max(lengths).as_py(), 10 * MAX_COLUMNS, "words in one line")
    is_special = pc.or_(pc.match_substring(bare, '"'), pc.starts_with(bare, "#"))
    fits = pc.and_not(pc.equal(lengths, width), is_special)
    spans = _column_spans(lines.filter(fits)[:200].to_pylist(), layout)
    positions, mended = [], []
    odd = np.flatnonzero(~as_mask(fits))
    for done, (i, line) in enumerate(zip(odd, lines.take(odd).to_pylist(), strict=True)):
        if fitted := misfits.fit(line, _split_odd_line(line, spans, layout), layout):
            positions.append(int(i) - done)
            mended.append(fitted)
    rows = pa.table({"cells": cells.filter(fits)})
    rows = insert_rows(rows, positions, pa.table({"cells": pa.array(mended, cells.type)}))
    return pa.table({str(i): pc.list_element(rows["cells"], i) for i in range(width)})


def _column_spans(lines: list[str], layout: Layout) -> list[tuple[int, int]]:
    """Where each column starts and ends in full lines, or nothing if they do not line up."""
    spans = [[token.span() for token in TOKEN[layout.separator].finditer(line)] for line in lines]
    columns = [
        (min(start for start, _ in column), max(end for _, end in column))
        for column in zip(*spans, strict=False)
    ]
    edges = [edge for column in columns for edge in column]
    return columns if edges == sorted(edges) else []


def _split_odd_line(line: str, spans: list[tuple[int, int]], layout: Layout) -> list[str]:
    """Cells may hold spaces, and a blank cell shows only by the position of the others."""
    width = len(layout.names)
    cells = split_aligned(line, layout.separator)
    tokens = list(TOKEN[layout.separator].finditer(line))
    places = [
        [i for i, (start, end) in enumerate(spans) if token.start() < end and token.end() > start]
        for token in (tokens if len(cells) < width else [])
    ]
    if places and all(len(place) == 1 for place in places):
        placed = {place[0]: cell for place, cell in zip(places, cells, strict=True)}
        if len(placed) == len(cells) and not is_prose(cells, layout):
            return [placed.get(i, "") for i in range(width)]
    for other in (cells, *(split_aligned(line, separator) for separator in TOKEN)):
        if len(other) == width:
            return other
    ends_in_text = width - 1 not in layout.shape.kinds
    if len(cells) > width and ends_in_text and not is_prose(cells, layout):
        return [*cells[: width - 1], " ".join(cells[width - 1 :])]
    return cells
