"""Whether 1,234 and 1.234 are near one or near a thousand, in columns that do not show it."""

from typing import TypeVar

import pyarrow as pa

from gpcore.tables.cells import bytes_of, count, matches
from gpcore.tables.options import Options
from gpcore.tables.table import Assumption, quoted
from gpcore.tables.values.numbers import decimal_votes

_OTHER = {".": ",", ",": "."}
_Key = TypeVar("_Key")


def choose_decimal(samples: list[pa.Array], options: Options) -> str:
    """The mark given; else the one that most cells show; else the likelier one."""
    if options.decimal:
        return options.decimal
    shown, undecided = _votes(dict(enumerate(samples)), options)
    if shown["."] != shown[","]:
        return max(shown, key=shown.__getitem__)
    guesses = (_guess(cell, samples[i], options) for i, cell in undecided.items())
    return next((mark for mark in guesses if mark), ".")


def decimal_notes(samples: dict[str, pa.Array], decimal: str, options: Options) -> list[Assumption]:
    shown, undecided = _votes(samples, options)
    # Between commas, a cell such as "1,2" may be a list, and says little about other columns.
    is_shown = shown[decimal] and not shown[_OTHER[decimal]] and decimal != options.separator
    is_settled = bool(options.decimal or is_shown)
    notes = [Assumption("Commas in numbers were read as decimal marks.")] if shown[","] else []
    for name, cell in undecided.items():
        if decimal not in cell or (not is_settled and _guess(cell, samples[name], options)):
            taken, other = "a decimal mark", "a thousands separator"
            if decimal not in cell:
                taken, other = other, taken
            text = f"In {quoted([name])}, the mark in {cell} was read as {taken}."
            alternative = {"decimal": _OTHER[decimal]}
            notes.append(Assumption(text, not is_settled, alternative, f"Read it as {other}"))
    return notes


def _votes(
    samples: dict[_Key, pa.Array], options: Options
) -> tuple[dict[str, int], dict[_Key, str]]:
    """How many cells need each mark, and a cell from each column that fits both."""
    shown = {".": 0, ",": 0}
    undecided: dict[_Key, str] = {}
    has_commas = any(ord(",") in bytes_of(sample) for sample in samples.values())
    if options.separator == "," != options.decimal and not has_commas:
        return shown, undecided  # A plain CSV leaves nothing to decide.
    for key, sample in samples.items():
        point, comma, either = decimal_votes(sample)
        shown["."] += point
        shown[","] += comma
        if len(either) and point == comma:
            undecided[key] = either[0].as_py()
    return shown, undecided


def _guess(cell: str, sample: pa.Array, options: Options) -> str | None:
    """The likelier decimal mark, or None if nothing puts a plain 1.234 in doubt."""
    mark = "," if "," in cell else "."
    if mark == "." and options.separator == ",":
        return None
    # Whoever writes 850 without decimals would write 1.200 only for twelve hundred.
    if count(matches(sample, r"-?[1-9]\d\d")) and count(matches(sample, r"-?\d\d?[.,]\d\d0")):
        return _OTHER[mark]
    if options.separator == ";":  # Semicolons are how a spreadsheet makes room for decimal commas.
        return mark
    return "." if mark == "," else None
