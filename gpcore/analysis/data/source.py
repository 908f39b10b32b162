"""A file, and the table that was read from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gpcore.analysis.data.rounds import with_rounds
from gpcore.tables import Table, column_kind, read_table


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: bytes | None  # absent from an analysis that was saved by a program
    table: Table

    @classmethod
    def read(cls, name: str, content: bytes, options: Mapping[str, Any]) -> Source:
        return cls(name, content, table_to_fit(content, options))

    def table_with(self, rounds: Sequence[Mapping[str, list]]) -> Table:
        """The file's rows, and then the runs that were added to them."""
        if not rounds:
            return self.table
        return replace(self.table, frame=with_rounds(self.table.frame, rounds))

    @property
    def size(self) -> int:
        """In bytes: the file's, or else the table's."""
        return len(self.content or b"") or int(self.table.frame.memory_usage().sum())


def table_to_fit(file: str | Path | bytes, options: Mapping[str, Any]) -> Table:
    """As `read_table`, but a lone column of numbers gains row numbers to be fitted against."""
    table = read_table(file, **options)
    if [column_kind(column) for _, column in table.frame.items()] == ["number"]:
        return read_table(file, **{**options, "row_numbers": True})
    return table
