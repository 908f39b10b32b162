"""Numbers, units, dates and lists as text.

A negative number has a plain hyphen, as in tables, so that it can be pasted anywhere.
"""

from gpcore.analysis.wording.dates import (
    between_text,
    date_text,
    phases_of,
    resolution_for,
    resolution_of,
)
from gpcore.analysis.wording.numbers import (
    chance_text,
    plain,
    rounded,
    telling_digits,
    together,
    value_text,
)
from gpcore.analysis.wording.phrases import capitalised, listed, uncapitalised, with_article
from gpcore.analysis.wording.units import (
    amount_text,
    duration_text,
    duration_unit,
    is_time_unit,
    plural,
    split_unit,
    with_unit,
)

__all__ = [
    "amount_text",
    "between_text",
    "capitalised",
    "chance_text",
    "date_text",
    "duration_text",
    "duration_unit",
    "is_time_unit",
    "listed",
    "phases_of",
    "plain",
    "plural",
    "resolution_for",
    "resolution_of",
    "rounded",
    "split_unit",
    "telling_digits",
    "together",
    "uncapitalised",
    "value_text",
    "with_article",
    "with_unit",
]
