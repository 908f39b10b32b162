"""Cells such as <0.05 and >100, which give a limit in place of a reading."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpcore.tables.cells import Cells, as_mask, count, is_text, matches, sample_of_values
from gpcore.tables.options import Options
from gpcore.tables.table import Assumption, counted, quoted, unique_names
from gpcore.tables.values.columns import read_column
from gpcore.tables.values.numbers import (
    LIMIT_SIGN,
    may_hold_limits,
    parse_numbers,
    without_limit_signs,
)
from gpcore.tables.values.units import without_unit

_BAND = r".*\d\D{0,6}(?:[-–—]|\bto\b)\D{0,3}\d.*|.*\d ?\+.{0,10}"  # 25-34, 5 to 9, 65+


class _Censored(NamedTuple):
    numbers: Cells
    signs: pa.Array  # "<" or ">", and null where the number is a reading.
    notes: list[Assumption]


def limit_column(name: str) -> str:
    """The name of the column that holds "<" or ">" where a number in `name` is only a limit."""
    return f"{name} limit"


def with_limits_apart(
    cells: dict[str, Cells], options: Options
) -> tuple[dict[str, Cells], dict[str, pa.Array], list[Assumption]]:
    """The cells with limits as bare numbers, and the signs of each column that had any."""
    names, columns = list(cells), list(cells.values())
    signs, notes = {}, []
    # Short names first, so that a column in the way is renamed before its own turn.
    for i in sorted(range(len(names)), key=lambda i: len(names[i])):
        name, added = names[i], limit_column(names[i])
        if (censored := _censored(name, columns[i], options)) is None:
            continue
        columns[i], signs[name] = censored.numbers, censored.signs
        text = (
            f"{quoted([name])} has {counted(count(censored.signs.is_valid()), 'cell')} with < or "
            f">, read as the limit and marked in the added column {quoted([added])}."
        )
        if added in names:  # Callers find the signs by name, so the file's column gives way.
            renamed = unique_names([*names, added])[-1]
            names[names.index(added)] = renamed
            text += f" The file's own column of that name is now {quoted([renamed])}."
        notes += [options.offer(text, False, name, "text"), *censored.notes]
    return dict(zip(names, columns, strict=True)), signs, notes


def _censored(name: str, written: Cells, options: Options) -> _Censored | None:
    """None unless the column holds numbers, of which some are limits."""
    text, given = written.values, options.column_types.get(name)
    if given not in (None, "number") or not is_text(text) or not may_hold_limits(text):
        return None
    is_signed = as_mask(matches(text, f"{LIMIT_SIGN}.+"))
    if not is_signed.any():
        return None
    bare, notes = without_unit(name, Cells(*map(without_limit_signs, written)), options)
    is_limit = is_signed.copy()
    is_limit[is_signed] = np.isfinite(parse_numbers(bare.values.filter(is_signed), "."))
    if not is_limit.any():
        return None
    values = pc.if_else(is_signed & ~is_limit, text, bare.values)  # Notes quote <LOD in full.
    numbers = Cells(values, sample_of_values(values))
    signs = pc.if_else(is_limit, pc.if_else(matches(text, "[<≤].*"), "<", ">"), None)
    if not given:
        # Where limits may be the ends of a scale, they are no evidence of a column of numbers.
        is_scale = _may_be_categories(values.filter(~is_limit), signs)
        evidence = without_unit(name, written, options)[0] if is_scale else numbers
        if read_column(name, evidence, options).values.dtype != float:
            return None
    return _Censored(numbers, signs, notes)


def _may_be_categories(others: pa.Array, signs: pa.Array) -> bool:
    """Whether the limits come with bands, with no readings, or with only their opposites."""
    sample = sample_of_values(others)
    if not len(sample):
        return len(signs.drop_null().unique()) > 1
    words = sample.filter(np.isnan(parse_numbers(sample, ".")))
    return len(words) == len(sample) or count(matches(words, _BAND)) > 0.05 * len(sample)
