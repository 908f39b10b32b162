"""Words that stand for a reading: yes or no, and below or above a limit."""

import re

import numpy as np
import pandas as pd

from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.likelihoods.readings import ABOVE, BELOW
from gpcore.tables import column_kind

_YES = re.compile(r"y|yes|t|true|on|pass(ed)?|success|pos(itive)?|\+|present|survived|ja|oui|s[ií]")
_NO = re.compile(r"n|no|false|off|fail(ed|ure)?|neg(ative)?|absent|nein|non?[-_ ]?.*|un.*")
_SIDES = {"<": BELOW, "≤": BELOW, "<=": BELOW, "left": BELOW, "below": BELOW}
_SIDES |= {">": ABOVE, "≥": ABOVE, ">=": ABOVE, "right": ABOVE, "above": ABOVE}


def _plain(word: object) -> str:
    return str(word).strip().casefold()


def two_words(column: pd.Series, yes: str | None = None) -> tuple[str, str] | None:
    """The words for no and for yes, if the column holds just two, however they are capitalised."""
    distinct = column.dropna().unique()
    words = {_plain(word): str(word) for word in distinct[:20][::-1]}
    if len(distinct) > 20 or len(words) != 2:
        return None
    if yes is not None and _plain(yes) not in words:
        first, second = words.values()
        raise InputError(f"“{column.name}” holds “{first}” and “{second}”, but not “{yes}”.")

    def rank(word: str) -> tuple:
        is_chosen = yes is not None and word == _plain(yes)
        return is_chosen, bool(_YES.fullmatch(word)), not _NO.fullmatch(word), word

    no, yes = (words[word] for word in sorted(words, key=rank))
    return no, yes


def is_yes_or_no(column: pd.Series) -> bool:
    """Whether the column holds 0 and 1, or two words that plainly say yes and no."""
    if column_kind(column) == "number":
        return set(column.dropna().unique()) == {0, 1}
    words = two_words(column) if column_kind(column) == "text" else None
    return bool(words and _YES.fullmatch(_plain(words[1])))


def as_outcomes(column: pd.Series, words: tuple[str, str]) -> Array:
    """0 for no and 1 for yes; NaN for anything else."""
    codes = {_plain(word): float(code) for code, word in enumerate(words)}
    spellings = {word: codes.get(_plain(word), np.nan) for word in column.unique()}
    return column.map(spellings).to_numpy(float, na_value=np.nan)


def are_limit_marks(column: pd.Series) -> bool:
    marks = column.dropna().unique()
    return column_kind(column) == "text" and all(_plain(each) in _SIDES for each in marks)


def may_mark_limits(column: pd.Series) -> bool:
    """Whether each cell is a side, a plain flag or blank."""
    try:
        return column.nunique() <= 3 and bool(limit_sides(column, ABOVE).any())
    except InputError:
        return False


def limit_sides(marks: pd.Series, flagged_side: int) -> Array:
    """BELOW, ABOVE or 0 for each mark. A plain flag, such as 1 or "yes", is on `flagged_side`."""
    sides = {mark: _side(mark, flagged_side, marks.name) for mark in marks.dropna().unique()}
    return marks.map(sides).to_numpy(float, na_value=0.0)


def _side(mark: object, flagged_side: int, name: object) -> int:
    word = _plain(mark).removesuffix(".0")
    if word in _SIDES or word == "-1":
        return _SIDES.get(word, BELOW)
    if word == "1" or _YES.fullmatch(word):
        return flagged_side
    if word in ("0", "", "=", "f") or _NO.fullmatch(word):
        return 0
    raise InputError(
        f"“{name}” holds “{mark}”. Mark each limit with < or >, and leave the rest blank."
    )


def side_of_flags(marks: pd.Series, y: Array) -> int:
    """The side that a plain flag stands for: that of the other readings on which its limits lie."""
    below, above = limit_sides(marks, BELOW), limit_sides(marks, ABOVE)
    is_flagged, is_exact = below != above, below == 0
    if not is_flagged.any() or (above == BELOW).any():  # Beside −1, a 1 can only mean above.
        return ABOVE
    low, high = np.quantile(y[is_exact], [0.25, 0.75]) if is_exact.any() else (-np.inf, np.inf)
    if low < y[is_flagged].max() and y[is_flagged].min() < high:
        raise InputError(
            f"“{marks.name}” does not say on which side of each limit the reading lies. "
            "Mark the limits with < or >."
        )
    return BELOW if y[is_flagged].max() <= low else ABOVE
