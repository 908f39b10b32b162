"""The readings of unknowns, as lines of text: typed, or written out from a file."""

import re

import numpy as np
import pandas as pd

from gpcore.errors import InputError
from gpcore.tables import column_kind, read_table

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)


def typed_unknowns(text: str, decimal: str = ".") -> dict[str, list[float]]:
    """A line for each unknown, such as "well A: 0.91; 0.88". Lines of one name are replicates."""
    unknowns: dict[str, list[float]] = {}
    for number, line in enumerate(filter(str.strip, text.splitlines()), 1):
        name, _, rest = line.rpartition(":")
        cells = re.split(r",?\s+|;", rest.replace("−", "-").strip())
        if not name and not re.match(r"[-+.\d]", cells[0]):  # as pasted from a spreadsheet
            name, *cells = re.split(r"\t|;", rest) if re.search(r"\t|;", rest) else cells
        readings = [each for cell in cells for each in _numbers(cell.strip(), decimal, line)]
        if not readings:
            raise InputError(f"The line “{line.strip()}” has no reading.")
        unknowns.setdefault(name.strip() or str(number), []).extend(readings)
    if not unknowns:
        raise InputError("Type a reading for each unknown, one unknown a line.")
    return unknowns


def _numbers(cell: str, decimal: str, line: str) -> list[float]:
    parts = [cell.replace(",", ".")] if decimal == "," else cell.split(",")
    if len(parts) > 1 and not all("." in each for each in parts if each):
        raise InputError(
            f"“{cell}” could be one number or several. Write decimals with a point, as in the "
            "data, and put a semicolon between replicates."
        )
    if wrong := [each for each in parts if each and not _NUMBER.fullmatch(each)]:
        raise InputError(f"In the line “{line.strip()}”, “{wrong[0]}” is not a number.")
    return [float(each) for each in parts if each]


def unknowns_text(content: bytes, target: str, decimal: str = ".") -> str:
    """A file of unknowns, as lines for `typed_unknowns`.

    The readings are in the columns whose names begin with the `target`'s, or else in the one
    column of numbers or its numbered replicates. The first other column names the unknowns.
    """
    frame = read_table(content).frame
    numbers = [name for name in frame if column_kind(frame[name]) == "number"]
    named = [name for name in numbers if name.lower().startswith(str(target).lower())]
    is_numbered = numbers[:1] == [frame.columns[0]] and not (frame.iloc[:, 0] % 1).any()
    if not (columns := named or numbers[is_numbered and len(numbers) > 1 :]):
        raise InputError(f"The file has no column of numbers. Give it one named “{target}”.")
    if not named and len(columns) > 1 and not _are_replicates(frame[columns]):
        raise InputError(f"It is unclear which column holds the readings. Name it “{target}”.")
    others = [name for name in frame if name not in columns]
    names = frame[others[0]].astype(str).fillna("") if others else [""] * len(frame)
    lines = []
    for name, row in zip(names, frame[columns].to_numpy(float), strict=True):
        readings = "; ".join(f"{each:.12g}".replace(".", decimal) for each in row[np.isfinite(row)])
        label = " ".join(name.split()).removesuffix(".0")
        lines += [f"{label}: {readings}" if label else readings] * bool(readings)
    return "\n".join(lines)


def _are_replicates(frame: pd.DataFrame) -> bool:
    """Whether the columns' names differ only in a closing number or letter."""
    return len({re.sub(r"[\W_]*(\d+|(?<=[\W_])[a-z])$", "", name.lower()) for name in frame}) == 1
