"""Which separator splits the lines into cells."""

import re
from collections import defaultdict

from gpcore.tables.layout.rows import COMMENT, GAPS, SPACES, TOKEN, Row, cell_kind, split_rows
from gpcore.tables.values.spellings import CLOCK
from gpcore.tables.values.units import unit_of

_NUMBERS = re.compile(r"[-\d.]+( [-\d.]+)+")
_SETTING = re.compile(r"[^:=\",;|\t]{1,60}[:=] ")
# Text that holds another separator, or a number set off by a space, has not been split in full.
_UNSPLIT = re.compile(r"[\t;|]|\d,|,(?! )|^[-+]?[\d.][-+\d.eE]* |\s[-+]?[\d.]+$|\s\s[-\d]")


def choose_separator(lines: list[str], given: str | None) -> str:
    if given not in (None, SPACES):
        return str(given)
    if not given and (declared := re.fullmatch(r'"?sep=([\t,;|:])"?\W*', lines[0])):
        return declared[1]
    candidates = [GAPS, SPACES] if given else _candidates(lines)
    scores = {separator: _score(lines, separator) for separator in candidates}
    best = max(scores, key=scores.__getitem__)
    if given or (scores[best] > 0 and not _is_one_column(lines, best)):
        return best
    return next((mark for mark in ",\t;|" if not any(mark in line for line in lines[-50:])), "\t")


def _candidates(lines: list[str]) -> list[str]:
    """A separator that runs evenly from the first line to the last rules some others out."""
    lines = [line for line in (*lines[:5], *lines[-5:]) if line and not COMMENT.match(line)]
    counts = {mark: {line.count(mark) for line in lines} for mark in "\t;,|"}
    even = [mark for mark, found in counts.items() if len(found) == 1 and found != {0}]
    # One that the first line lacks then only parts a list inside a cell.
    marks = [mark for mark in counts if not even or mark in lines[0]]
    is_aligned = any(re.search(r"  |^[-\d.]+ [-\d]", line) for line in lines)
    if "\t" in even and not is_aligned and "number" in map(cell_kind, lines[-1].split("\t")):
        return marks
    return [*marks, GAPS, SPACES]


def _score(lines: list[str], separator: str) -> float:
    """High if the last rows have one width, look fully split, and have names of that width."""
    if separator not in TOKEN and not any(separator in line for line in lines[-200:]):
        return 0
    rows = _telling_rows(lines[-200:], separator)
    weights: defaultdict[int, float] = defaultdict(float)
    for age, row in enumerate(rows):
        weights[len(row.cells)] += 0.93**age
    width = max(weights, key=lambda width: weights[width] * min(width, 3), default=1)
    if width == 1:
        return 0
    cells = [cell for row in rows if len(row.cells) == width for cell in row.cells[:30]][:120]
    kinds = list(map(cell_kind, cells))
    words = [cell for cell, kind in zip(cells, kinds, strict=True) if kind == "word"]
    has_values = bool({"number", "limit", "date"} & {*kinds}) or any(map(unit_of, words))
    unsplit = sum(bool(_UNSPLIT.search(word)) and not unit_of(word) for word in words)
    score = weights[width] / sum(weights.values())
    score *= 1.01 - unsplit / len(cells)
    if separator == GAPS and sum(bool(_NUMBERS.fullmatch(word)) for word in words) > len(words) / 2:
        score /= 2
    labels = [line for line in lines[:20] if not re.search(r"(?<!\w)\d", line)]
    if any(len(row.cells) == width for row in split_rows(labels, separator)):
        score *= 1.4
    if separator in TOKEN:  # Any prose splits at its spaces.
        return 0.7 * score * has_values
    return score if has_values else 0.4 * score


def _telling_rows(lines: list[str], separator: str) -> list[Row]:
    """The last rows that are likely to be data, latest first."""
    if separator not in TOKEN and not any(separator in line for line in lines):
        return []
    lines = [line for line in lines if not _SETTING.match(line)] or lines
    rows = [row for row in split_rows(lines, separator) if any(row.cells)]
    rows = [row for row in rows if not COMMENT.match(row.text)] or rows
    return ([row for row in rows if re.search(r"\d", row.text)] or rows)[:-41:-1]


def _is_one_column(lines: list[str], separator: str) -> bool:
    """Whole lines are values, such as 1,5 or 3 May 2020, and their name does not split alike."""
    if separator not in (",", *TOKEN):
        return False
    if all(cell_kind(line.strip()) == "word" for line in lines[10:100:10] or lines if line.strip()):
        return False
    rows = [row for row in split_rows(lines[:100], separator) if row.text.strip()]
    kinds = [cell_kind(row.text.strip()) for row in rows]
    first = next((i for i, kind in enumerate(kinds) if kind not in ("word", "missing")), None)
    if first is None or kinds[first:].count("word") > 0.1 * len(rows):
        return False
    if first == 0:
        has_fractions = separator == "," and any(re.search(r",0\d+$", row.text) for row in rows)
        return kinds[0] == "date" or has_fractions or len({len(row.cells) for row in rows}) > 1
    if separator == ",":
        return all(len(r.cells) == 1 for r in rows[:first][-3:])
    width = max(len(row.cells) for row in rows[first:])
    return all(len(row.cells) != width for row in rows[:first][-3:]) or (
        kinds[first] == "date" and not re.search(CLOCK, rows[first].text)
    )
