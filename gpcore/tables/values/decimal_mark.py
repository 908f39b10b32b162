"""Whether 1,234 and 1.234 are near one or near a thousand, in columns that do not show it."""

import pyarrow as pa

from gpcore.tables.cells import bytes_of, count, matches
from gpcore.tables.options import Options
from gpcore.tables.table import Assumption, quoted
from gpcore.tables.values.numbers import Votes, decimal_votes, without_limit_signs

_OTHER = {".": ",", ",": "."}
_DOTTED = r"\d\d?\.\d\d?\.\d{4}\b.*"


def choose_decimal(samples: list[pa.Array], options: Options, usual: str | None = None) -> str:
    """The mark given; else the one that most cells show; else the `usual` or the likelier one."""
    if options.decimal or _is_plain_csv(samples, options):
        return options.decimal or "."
    samples = list(map(without_limit_signs, samples))
    votes = list(map(decimal_votes, samples))
    shown = _shown(votes)
    if shown["."] != shown[","]:
        return max(shown, key=shown.__getitem__)
    if usual:
        return usual
    # Most countries that write 31.01.2024 write 1.234,5 too.
    is_continental = options.separator == ";" and any(count(matches(s, _DOTTED)) for s in samples)
    if is_continental and any(own.undecided for own in votes):
        return ","
    pairs = zip(votes, samples, strict=True)
    guesses = (_guess(own.undecided, sample, options) for own, sample in pairs if own.undecided)
    return next((mark for mark in guesses if mark), ".")


def decimal_notes(samples: dict[str, pa.Array], decimal: str, options: Options) -> list[Assumption]:
    if _is_plain_csv(list(samples.values()), options):
        return []
    votes = {name: decimal_votes(sample) for name, sample in samples.items()}
    shown = _shown(list(votes.values()))
    # Between commas, a cell such as "1,2" may be a list, and says little about other columns.
    is_shown = shown[decimal] and not shown[_OTHER[decimal]] and decimal != options.separator
    is_settled = bool(options.decimal or is_shown)
    notes = [Assumption("Commas in numbers were read as decimal marks.")] if shown[","] else []
    if mixed := [name for name, own in votes.items() if own.points and own.commas]:
        text = f"In {quoted(mixed)}, both points and commas were read as decimal marks."
        notes.append(Assumption(text, ambiguous=True))
    for name, (_, _, cell) in votes.items():
        if cell and (
            decimal not in cell or (not is_settled and _guess(cell, samples[name], options))
        ):
            taken, other = "a decimal mark", "a thousands separator"
            if decimal not in cell:
                taken, other = other, taken
            text = f"In {quoted([name])}, the mark in {cell} was read as {taken}."
            alternative = {"decimal": _OTHER[decimal]}
            notes.append(Assumption(text, not is_settled, alternative, f"Read it as {other}"))
    return notes


def _is_plain_csv(samples: list[pa.Array], options: Options) -> bool:
    """With commas only between the cells, there is nothing to decide."""
    has_commas = any(ord(",") in bytes_of(sample) for sample in samples)
    return options.separator == "," and options.decimal != "," and not has_commas


def _shown(votes: list[Votes]) -> dict[str, int]:
    return {".": sum(own.points for own in votes), ",": sum(own.commas for own in votes)}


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
