"""From a fit and its settings in any released format to the present one, a version at a time."""

import re

from gpcore.analysis.files.records import Record
from gpcore.errors import InputError

_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+")


def _to_version_2(fit: Record, settings: Record) -> tuple[Record, Record]:
    """Every reading was an exact measurement with Gaussian noise, and there was no recipe."""

    def model(old: Record) -> Record:
        return {**old, "likelihood": {"kind": "Gaussian", "noise_variance": old["noise_variance"]}}

    def row_filter(values: list) -> Record:
        is_range = all(not isinstance(each, str) or _MOMENT.fullmatch(each) for each in values)
        return {"test": "between" if is_range else "only", "values": values}

    def setting(name: str) -> str:
        """Those that are in the units of the target or the inputs now name them."""
        if name == "typed":
            return f"typed {'; '.join(map(str, fit['x']))}"
        return f"{name} of {fit['y']}" if name == "limit" or name.startswith("asked ") else name

    fit = {
        **fit,
        **dict.fromkeys(["exposure", "trials", "censored", "yes"]),
        "transforms": [{**each, "fences": None} for each in fit["transforms"]],
        "model": model(fit["model"]),
        "plausible": list(map(model, fit["plausible"])),
    }
    filters = {name: row_filter(each) for name, each in settings.get("filters", {}).items()}
    return fit, {
        **settings,
        "table": settings,
        "recipe": {
            "roles": fit,
            "reading": settings.get("overrides", {}),
            "filters": filters,
            "outliers": settings.get("left out", {}).get("outliers", []),
        },
        "view": {setting(name): value for name, value in settings.get("view", {}).items()},
    }


# Before answers could be kept, the report held the last of each kind, by its title on the page.
_ASKED: dict[str, tuple[str, Record]] = {
    "How much do they differ?": ("difference", {}),
    "Which pairs differ?": ("pairs", {}),
    "What is each input's effect?": ("effects", {}),
    "When did it change?": ("changes", {}),
    "Where is the peak?": ("peak", {}),
    "Where is the trough?": ("peak", {"trough": True}),
    "How steep is it?": ("slope", {}),
    "Is it above a limit?": ("threshold", {}),
    "What is the average?": ("average", {}),
    "Peak over all inputs": ("overall_peak", {}),
    "Trough over all inputs": ("overall_peak", {"trough": True}),
}


def questions_asked(view: Record, y: str) -> list[Record]:
    """The records of kept questions that stand for a view's "asked …" settings."""
    records: list[Record] = []
    for title, (kind, implied) in _ASKED.items():
        if isinstance(asked := view.get(f"asked {title} of {y}"), dict):
            arguments = {**asked, **implied}
            along = arguments.pop("along", None) if kind == "overall_peak" else None
            records.append({"kind": kind, "arguments": arguments, "drawn_along": along})
    return records


_STEPS = [_to_version_2]
VERSION = len(_STEPS) + 1


def require_known(version: int) -> None:
    if version > VERSION:
        raise InputError(
            f"It has format version {version}, from a newer gpcore; this one reads up to version "
            f"{VERSION}. Upgrade gpcore."
        )


def migrated(fit: Record, settings: Record, version: int) -> tuple[Record, Record]:
    """`settings` are those of a saved analysis, or of a link."""
    require_known(version)
    for step in _STEPS[version - 1 :]:
        fit, settings = step(fit, settings)
    return fit, settings
