"""The spellings of one day and of one time of day."""

import re
from datetime import date

from gpcore.tables.options import DATE_ORDERS

CENTURY_PIVOT = 40  # The two-digit years from here on are in the 1900s.

CLOCK = (
    r"\d{1,3}(?::\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp]\.?[Mm]\.?)?|\.\d\d\.\d\d| ?[AaPp][Mm])"
    r"(?: ?[A-Z]{1,4})?(?: ?[-+]\d\d?(?::?\d\d)?)?"
)
DAY_AND_CLOCK = rf"^(?P<day>.*?)(?:(?:T|_|,? +(?:at )?)(?P<clock>{CLOCK}))?$"
THREE_NUMBERS = r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)"
# These turn the likes of 20240131T0930, Jan 31 09:30:00 2024, 31JAN2024:09:30,
# 1/31/2024 09:30:00:250, 2024:01:31 09:30 and 2024-01-31_09-30-00 into a day and a clock.
REWRITES = [
    (r"^(\d{8})[T_ ]?(\d\d)$", r"\1T\2:00"),
    (r"^(\d{8})[T_ :]?(\d\d)(\d\d)(Z?)$", r"\1T\2:\3\4"),
    (r"^(\d{8})[T_ ]?(\d\d)(\d\d)(\d\d(?:\D.*)?)$", r"\1T\2:\3:\4"),
    (r"^(\D+\d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})$", r"\1 \3 \2"),
    (r"^(\d\d/?[A-Za-z]{3}/?\d{2,4}):(.*)$", r"\1 \2"),
    (r"^(.* \d\d?:\d\d:\d\d):(\d{3})$", r"\1.\2"),
    (r"^(\d{4}):(\d\d):(\d\d .*)$", r"\1-\2-\3"),
    (r"^(.{8,10})[_ T](\d\d)-(\d\d)-(\d\d)$", r"\1 \2:\3:\4"),
]
_CLOCK_PARTS = re.compile(
    r"(\d{1,3})(?:[:.](\d\d))?(?:[:.](\d\d(?:[.,]\d+)?))? ?(?:([AaPp])\.?[Mm]\.?)? ?"
    r"([A-Z]*) ?(?:([-+])(\d\d?):?(\d\d)?)?"
)
# Abbreviations with several meanings, such as IST, are left out.
_ZONE_HOURS = {"": 0, "Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "BST": 1, "JST": 9, "AEST": 10}
_ZONE_HOURS |= {"AEDT": 11, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8}
_ZONE_HOURS |= {"PDT": -7}

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
)
MONTHS = {
    name[:length]: number
    for names in _MONTH_NAMES
    for number, name in enumerate(names.split(), 1)
    for length in (3, 4, None)
    if name[:length] != "jui"
} | {"mrt": 3, "mrz": 3}

_Y, _YY = r"(?P<year>\d{4})", r"'?(?P<year>\d{4}|\d\d)"
_M, _D = r"(?P<month>\d\d?)", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NAME, _GAP = r"(?P<name>[^\W\d]{3,10})", "[-/., ]{0,2}"
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_THREE_NUMBERS = re.compile(THREE_NUMBERS)
_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        rf"{_Y}[-/.年] ?{_M}[-/.月] ?{_D}[日.]?",
        rf"{_Y}[-/m]{_M}",
        rf"{_M}[-/.]{_Y}",
        rf"{_Y}[- ]?q(?P<quarter>[1-4])",
        rf"q(?P<quarter>[1-4])[-/ ]{_Y}",
        rf"{_Y}-?w(?P<week>\d\d)",
        rf"{_D}{_GAP}{_NAME}{_GAP}{_YY}",
        rf"{_NAME}{_GAP}{_YY}",
        rf"{_NAME}{_GAP}{_D}[-/, ]{{1,2}}{_YY}",
        rf"{_Y}{_GAP}{_NAME}(?:{_GAP}{_D})?",
        rf"{_Y}\.?(?P<month>\d\d)(?P<day>\d\d)?",
    )
]


def parse_day(text: str, order: str) -> date | None:
    """`order` settles only the likes of 01/02/03."""
    parts = _day_parts(text, order)
    if parts is None:
        return None
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 1900 if year >= CENTURY_PIVOT else 2000
    try:
        if "week" in parts:
            return date.fromisocalendar(year, int(parts["week"]), 1)
        if "quarter" in parts:
            return date(year, 3 * int(parts["quarter"]) - 2, 1)
        month = MONTHS[parts["name"]] if "name" in parts else int(parts["month"])
        return date(year, month, int(parts["day"] or 1) if "day" in parts else 1)
    except KeyError, ValueError:
        return None


def _day_parts(text: str, order: str) -> dict[str, str] | None:
    text = _WEEKDAY.sub("", text.lower())
    if match := _THREE_NUMBERS.fullmatch(text):
        first, second, third = match.groups()
        if order == "year-first" and len(first) == len(third):
            return {"year": first, "month": second, "day": third}
        day, month = (second, first) if order == "month-first" else (first, second)
        return {"year": third, "month": month, "day": day}
    found = (spelling.fullmatch(text) for spelling in _SPELLINGS)
    return next((match.groupdict() for match in found if match), None)


def parse_clock(text: str) -> int | None:
    """Microseconds after midnight, in UTC if the time names a zone."""
    match = _CLOCK_PARTS.fullmatch(text)
    if not match or match[5] not in _ZONE_HOURS:
        return None
    hour, minute = int(match[1]), int(match[2] or 0)
    second = float((match[3] or "0").replace(",", "."))
    latest = 12 if match[4] else 999 if match[3] else 24  # 36:00:00 is a duration.
    if hour > latest or minute > 59 or second >= 61:
        return None
    if match[4]:
        hour = hour % 12 + (12 if match[4] in "Pp" else 0)
    offset = 60 * int(match[7] or 0) + int(match[8] or 0)
    offset = 60 * _ZONE_HOURS[match[5]] + (-offset if match[6] == "-" else offset)
    return round(1e6 * (60 * (60 * hour + minute - offset) + second))


def names_a_zone(clock: str) -> bool:
    match = _CLOCK_PARTS.fullmatch(clock)
    return bool(match and (match[5] or match[6]))


def is_date(cell: str) -> bool:
    if len(cell) > 60:
        return False
    for pattern, plain in REWRITES:
        cell = re.sub(pattern, plain, cell)
    match = re.match(DAY_AND_CLOCK, cell)
    return bool(match and any(parse_day(match["day"], order) for order in DATE_ORDERS))
