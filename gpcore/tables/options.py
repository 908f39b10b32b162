"""The overrides of `read_table`. None leaves the choice to the reader."""

from dataclasses import dataclass, field
from typing import Any, get_args

from gpcore.errors import InputError
from gpcore.tables.table import Assumption, Kind

DATE_ORDERS = ("day-first", "month-first", "year-first")

# Options that name columns cannot outlive a change of the columns' names.
FORGET_COLUMNS = {"column_types": None, "keep_codes": None, "stack": None}


@dataclass(frozen=True)
class Options:
    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    encoding: str | None = None
    date_order: str | None = None
    column_types: dict[str, Kind] = field(default_factory=dict)
    keep_codes: list[str] = field(default_factory=list)
    keep_footer: bool | None = None
    row_numbers: bool | None = None
    stack: list[str] = field(default_factory=list)

    def offer(self, text: str, ambiguous: bool, name: str, kind: Kind) -> Assumption:
        """A note whose other reading is to take the column `name` as `kind`."""
        label = "Read it as text" if kind == "text" else f"Read it as {kind}s"
        return Assumption(
            text, ambiguous, {"column_types": self.column_types | {name: kind}}, label
        )

    def with_codes_kept(self, names: list[str]) -> dict[str, Any]:
        return {"keep_codes": [*self.keep_codes, *names]}


def parse_options(given: dict[str, Any]) -> Options:
    for name, value in given.items():
        if name not in _RULES:
            known = ", ".join(_RULES)
            raise InputError(f"There is no option {name!r}. The options are {known}.")
        is_valid, expected = _RULES[name]
        if value is not None and not is_valid(value):
            raise InputError(f"The option {name} cannot be {value!r}. Give {expected}.")
    return Options(**{name: value for name, value in given.items() if value is not None})


def _is_separator(value: Any) -> bool:
    return isinstance(value, str) and len(value) == 1 and value.isascii() and value not in '"\r\n\0'


def _is_names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


_RULES: dict[str, tuple[Any, str]] = {
    "sheet": (lambda value: isinstance(value, str), "the name of a sheet"),
    "separator": (_is_separator, 'one ASCII character, or " " for aligned columns'),
    "decimal": (lambda value: value in (".", ","), '"." or ","'),
    "header_row": (
        lambda value: type(value) is int and value >= 0,
        "a line number, or 0 for no header",
    ),
    "encoding": (lambda value: isinstance(value, str), 'a name such as "utf-8" or "cp1251"'),
    "date_order": (lambda value: value in DATE_ORDERS, " or ".join(DATE_ORDERS)),
    "column_types": (
        lambda value: isinstance(value, dict) and all(v in get_args(Kind) for v in value.values()),
        'a mapping from column names to "number", "date" or "text"',
    ),
    "keep_codes": (_is_names, "a list of column names"),
    "keep_footer": (lambda value: isinstance(value, bool), "True or False"),
    "row_numbers": (lambda value: isinstance(value, bool), "True or False"),
    "stack": (_is_names, "a list of column names"),
}
