"""What the reader returns."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

import pandas as pd

Kind = Literal["number", "date", "text"]


@dataclass(frozen=True)
class Assumption:
    """A sentence on how the file was read.

    `ambiguous` marks a guess that the user should check. `alternative` holds the options to merge
    over the present ones to get the other reading. If only some `columns` depend on the guess, they
    are listed.
    """

    text: str
    ambiguous: bool = False
    alternative: dict[str, Any] | None = None
    alternative_label: str = ""
    columns: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Column:
    values: Any  # A numpy array, or a pandas one for text.
    notes: list[Assumption]
    date_order: str | None = None  # None unless the dates' spelling leaves a choice.
    is_order_proven: bool = False  # No other order fits.
    is_percent: bool = False
    # What was made missing, and in how many cells.
    marks: dict[str, int] = field(default_factory=dict)
    codes: dict[float, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Table:
    """A typed frame, what was assumed in reading it, and the options that read it again.

    `sheets` names every sheet of a workbook. `dropped` maps a reason to the lines that were left
    out for it, though they could have been rows of data. `percent_columns` were written with
    percent signs, so they hold 25 for 25%. `stacked` names the columns of sources and of values,
    if stacking made them.
    """

    frame: pd.DataFrame
    assumptions: list[Assumption] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
    dropped: dict[str, list[str]] = field(default_factory=dict)
    percent_columns: list[str] = field(default_factory=list)
    stacked: list[str] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        return [assumption.text for assumption in self.assumptions]

    def summary(self) -> pd.DataFrame:
        """One row a column: its name, type, range and number of missing values."""
        rows = [
            (name, column_kind(column), _range(column), int(column.isna().sum()))
            for name, column in self.frame.items()
        ]
        return pd.DataFrame(rows, columns=["column", "type", "range", "missing"])


_OBJECT_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], "number"),
    **dict.fromkeys(["date", "datetime"], "date"),
}


def column_kind(series: pd.Series) -> Kind:
    if pd.api.types.is_datetime64_any_dtype(series):
        return "date"
    if series.dtype == object:  # As from a database, or from `.dt.date`.
        return _OBJECT_KINDS.get(pd.api.types.infer_dtype(series), "text")
    return "number" if pd.api.types.is_numeric_dtype(series) else "text"


def _range(column: pd.Series) -> str:
    if not column.count():
        return ""
    if column_kind(column) == "text":
        return counted(column.nunique(), "distinct value")
    if column_kind(column) == "date":
        return f"{column.min()} to {column.max()}".replace(" 00:00:00", "")
    return f"{column.min():.7g} to {column.max():.7g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(texts: Iterable[str], most: int = 3) -> str:
    """The first few texts, shortened and in quotation marks, for use in a sentence."""
    first = [" ".join(text[:200].split()) for text in islice(texts, most + 1)]
    shown = [f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”" for text in first[:most]]
    return ", ".join(shown) + (" and more" if len(first) > most else "")


def unique_names(names: list[str]) -> list[str]:
    """Blank names numbered by position, and repeats as "y (2)"."""
    names = [unicodedata.normalize("NFC", name) for name in names]
    names = [" ".join(name.split()) or f"column {i}" for i, name in enumerate(names, 1)]
    taken, repeats, unique = set(names), Counter[str](), []
    for name in names:
        repeats[name] += 1
        while repeats[name] > 1 and f"{name} ({repeats[name]})" in taken:
            repeats[name] += 1
        unique.append(name if repeats[name] == 1 else f"{name} ({repeats[name]})")
    return unique
