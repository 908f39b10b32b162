"""A record of what the body held besides its rows."""

from dataclasses import dataclass, field

from gpcore.tables.table import Assumption

# Why a line that could have been a row of data was left out.
TOO_LONG = "more cells than the table has columns"
REMARK = "a remark or a comment among the data"
FOOTER = "below the data"


@dataclass
class Omissions:
    notes: list[Assumption] = field(default_factory=list)
    dropped: dict[str, list[str]] = field(default_factory=dict)

    def drop(self, reason: str, lines: list[str]) -> None:
        if lines:
            self.dropped.setdefault(reason, []).extend(lines)
