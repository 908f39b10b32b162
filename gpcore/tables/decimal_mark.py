"""Whether 1,234 and 1.234 are near one or near a thousand, in columns that do not show it."""

import pyarrow as pa

from gpcore.tables.cells import count, matches
from gpcore.tables.numbers import decimal_votes
from gpcore.tables.options import Options
from gpcore.tables.table import Assumption, quoted

_OTHER = {".": ",", ",": "."}


def choose_decimal(samples: dict[str, pa.Array], options: Options) -> tuple[str, list[Assumption]]:
    """The mark given; else the one that other columns show; else the likelier one."""
    points = commas = 0
    undecided = {}
    for name, sample in samples.items():
        point, comma, either = decimal_votes(sample)
        points, commas = points + point, commas + comma
        if len(either) and point == comma:
            undecided[name] = either[0].as_py()
    guesses = {name: _guess(cell, samples[name], options) for name, cell in undecided.items()}
    guess = next((mark for mark in guesses.values() if mark), ".")
    decimal = options.decimal or (guess if points == commas else ".,"[commas > points])
    # Between commas, a cell such as "1,2" may be a list, and says little about other columns.
    is_shown = bool(points) != bool(commas) and decimal != options.separator
    is_settled = bool(options.decimal) or is_shown
    notes = [Assumption("Commas in numbers were read as decimal marks.")] if commas else []
    for name, cell in undecided.items():
        if decimal not in cell or (guesses[name] and not is_settled):
            taken, other = "a decimal mark", "a thousands separator"
            if decimal not in cell:
                taken, other = other, taken
            text = f"In {quoted([name])}, the mark in {cell} was read as {taken}."
            alternative = {"decimal": _OTHER[decimal]}
            notes.append(Assumption(text, not is_settled, alternative, f"Read it as {other}"))
    return decimal, notes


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
