"""From the record of a fit in any released format to the present one, a version at a time."""

from gpcore.analysis.files.records import Record
from gpcore.errors import InputError


def _to_version_2(fit: Record) -> Record:
    """Every reading was an exact measurement with Gaussian noise."""

    def model(old: Record) -> Record:
        return {**old, "likelihood": {"kind": "Gaussian", "noise_variance": old["noise_variance"]}}

    return {
        **fit,
        **dict.fromkeys(["exposure", "trials", "censored", "yes"]),
        "transforms": [{**each, "fences": None} for each in fit["transforms"]],
        "model": model(fit["model"]),
        "plausible": list(map(model, fit["plausible"])),
    }


_STEPS = [_to_version_2]
VERSION = len(_STEPS) + 1


def migrated(fit: Record, version: int) -> Record:
    if version > VERSION:
        raise InputError(
            f"It has format version {version}, from a newer gpcore; this one reads up to version "
            f"{VERSION}. Upgrade gpcore."
        )
    for step in _STEPS[version - 1 :]:
        fit = step(fit)
    return fit
