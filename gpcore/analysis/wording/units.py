"""Units: of time, and those that a column's name gives."""

import re

from gpcore.analysis.wording.numbers import plain

_DURATIONS = {"year": 365.25 * 86400, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
_TIME_UNITS = *_DURATIONS, "quarter", "month", "week"

# As they are printed. A name may have them in any case.
_SYMBOLS = (
    "ppm ppb µg mg g kg nm µm mm cm m km ft ms s min h ml mol mmol Hz kHz Pa hPa kPa MPa psi "
    "mV kW MW kWh MWh GWh kJ kcal dB rpm bpm mph mpg lb lbs mmHg USD EUR GBP ha °C °F %"
)
_UNITS = {each.lower(): each for each in _SYMBOLS.split()}
_UNITS |= {"um": "µm", "ug": "µg", "degc": "°C", "degf": "°F", "celsius": "°C", "kmh": "km/h"}
_UNITS |= {"pct": "%", "percent": "%", "sec": "s", "m2": "m²", "m3": "m³"}
_UNITS |= {f"{each}s": each for each in _TIME_UNITS}
_BRACKETED = re.compile(r"(.*\S)\s*[(\[]([^()\[\]]{1,14})[)\]]")
_SUFFIXED = re.compile(r"(.*[^_ .])[_ .]+([^_ .]+)")
_SYMBOLIC = re.compile(r"[^\W\d]{1,2}|\S*[/°%$€£µμ²³]\S*")  # K, mV, m/s; not "adjusted"
_DENOMINATOR = re.compile(r"(?:^|[_ .])per$", re.IGNORECASE)


def split_unit(name: str) -> tuple[str, str]:
    """What a column measures and its unit, which is "" unless its name gives one.

    "mass (g)" and "mass_g" give ("mass", "g"), and "days" gives ("days", "day").
    """
    name = str(name)
    if found := _BRACKETED.fullmatch(name):
        unit = found[2].strip()
        if _SYMBOLIC.fullmatch(unit) or unit.lower() in _UNITS or is_time_unit(unit):
            return found[1], unit if len(unit) < 3 else _UNITS.get(unit.lower(), unit)
    if (found := _SUFFIXED.fullmatch(name)) and (unit := _suffix_unit(found[1], found[2])):
        return found[1], unit
    if is_time_unit(name):
        return name, name.lower()
    return name, _UNITS.get(name.lower(), "") if len(name) > 1 and name.lower() != "min" else ""


def _suffix_unit(stem: str, suffix: str) -> str:
    before = _SUFFIXED.fullmatch(stem)
    is_compound = _DENOMINATOR.search(stem) or (before and before[2].lower() in _UNITS)
    if is_compound or suffix.lower() == "min":  # such as dose_mg_kg, cost_per_kg or temp_min
        return ""
    if suffix.lower() in ("c", "f") and "temp" in stem.lower():
        return f"°{suffix.upper()}"
    if suffix.lower() in ("mw", "mv", "mm") and not suffix.islower():  # milli or mega
        return suffix
    return _UNITS.get(suffix.lower() if len(suffix) > 1 else suffix, "")


def duration_unit(seconds: float) -> tuple[str, float]:
    """The largest unit of time that fits, and its length in seconds."""
    fitting = (unit for unit in _DURATIONS.items() if seconds >= 0.95 * unit[1])
    return next(fitting, ("second", 1))


def duration_text(seconds: float, digits: int = 3) -> str:
    unit, size = duration_unit(seconds)
    return amount_text(seconds / size, unit, digits)


def is_time_unit(name: str) -> bool:
    return str(name).lower() in _TIME_UNITS


def plural(unit: str) -> str:
    """A unit may be a column's name, so only those that are known to have a plural get one."""
    return f"{unit}s" if is_time_unit(unit) else unit


def with_unit(amount: str, unit: str) -> str:
    """Such as "1 year", "2.4 years", "12%" or, with no unit, "12"."""
    if unit in ("", "%"):
        return amount + unit
    return f"{amount} {unit if amount == '1' else plural(unit)}"


def amount_text(value: float, unit: str, digits: int = 3) -> str:
    return with_unit(plain(value, digits), unit)
