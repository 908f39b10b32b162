"""Rows to predict at, from typed text or from a file, read as the fitted file was."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from gpcore.analysis.data.dataset import require_columns
from gpcore.analysis.data.encoding import Encoding
from gpcore.errors import InputError
from gpcore.tables import Assumption, Table
from gpcore.tables.options import Options, parse_options
from gpcore.tables.table import quoted
from gpcore.tables.verbatim import read_like, read_verbatim

_GROUPED = re.compile(r"\D*[1-9]\d{0,2}(,\d{3})+(\.\d*)?\D*")  # 12,500


@dataclass(frozen=True, eq=False)
class NewInputs:
    """`written` has the text of every row given, with "" for a blank cell.

    `values` has the same rows, and the model's inputs, with its size and error bars if they were
    given. A value is missing where its cell is blank or unreadable.
    """

    written: pd.DataFrame
    values: pd.DataFrame
    assumptions: list[Assumption]


def typed_inputs(encoding: Encoding, text: str, like: Table) -> NewInputs:
    """The rows of `text`: one a line, with semicolons between the inputs of `encoding`.

    For one input, any list of values will do. `like` is the table that was fitted.
    """
    scales = encoding.inputs
    if len(scales) == 1:
        text = re.sub(r",?\s+(?![\s%])|;" if scales[0].kind == "number" else ";", "\n", text)
    rows = [
        [cell.strip() for cell in line.split(";")] for line in text.splitlines() if line.strip()
    ]
    if not rows:
        raise InputError("Type at least one value.")
    if any(len(row) != len(scales) for row in rows):
        raise InputError(f"Each line needs {len(scales)} values, with semicolons between them.")
    written = pd.DataFrame(rows, columns=[scale.name for scale in scales], dtype="str")
    if like.options.get("decimal") != ",":
        for scale in scales:
            _refuse_decimal_commas(written[scale.name] if scale.kind == "number" else [])
    return _read(encoding, written, like, Options())


def read_inputs(
    encoding: Encoding, content: bytes, like: Table, options: dict[str, Any]
) -> NewInputs:
    """Every row of the file `content`, which must have a column for each input of `encoding`.

    `like` is the table that was fitted. The `options` of `read_table` override its way of reading,
    but the model decides the types.
    """
    expected = [*encoding.dataset.x, *like.frame.columns]
    written = read_verbatim(content, expected, parse_options(options))
    inputs = _read(encoding, written.cells, like, written.options)
    return replace(inputs, assumptions=written.notes + inputs.assumptions)


def _refuse_decimal_commas(cells: Iterable[str]) -> None:
    for cell in cells:
        if re.search(r",\d", cell) and not _GROUPED.fullmatch(cell):
            raise InputError(
                f"{quoted([cell])} could be one number or several. Write decimals with a point, "
                "as in the data, and put a semicolon between values."
            )


def _read(encoding: Encoding, written: pd.DataFrame, like: Table, options: Options) -> NewInputs:
    roles = encoding.dataset.roles
    extras = [name for name in (roles.size, roles.y_error) if name is not None]
    scales = [*encoding.inputs, *([encoding.subject] if encoding.subject else [])]
    wanted = [*(scale.name for scale in scales), *extras]
    kinds: dict[str, Any] = dict.fromkeys(extras, "number")
    kinds |= {scale.name: scale.kind for scale in scales}
    # An input that the reader added, such as a date from a year and a month, needs its sources.
    has_inputs = all(name in written for name in roles.x)
    sources = [
        name for name in written if name in wanted or (name in like.frame and not has_inputs)
    ]
    table = read_like(written[sources], like, replace(options, column_types=kinds))
    require_columns(written, [name for name in roles.x if name not in table.frame])
    values = table.frame[[name for name in wanted if name in table.frame]]
    # Other types would not suit the model, so the notes do not offer them.
    notes = [
        replace(note, alternative=None) if "column_types" in (note.alternative or {}) else note
        for note in table.assumptions
    ]
    for name in table.percent_columns:
        if name in values and _holds_fractions(like, name):
            is_percent = written[name].str.contains("%", regex=False)
            values[name] = values[name].mask(is_percent, values[name] / 100)
            text = f"The data has fractions in {quoted([name])}, so 25% was read as 0.25."
            notes.append(Assumption(text, ambiguous=True))
    return NewInputs(written, values, notes)


def _holds_fractions(table: Table, name: str) -> bool:
    """Whether the column has 0.25 for a quarter, where one written in percent has 25."""
    is_plain = name in table.frame and name not in table.percent_columns and "%" not in name
    return is_plain and table.frame[name].abs().max() <= 1
