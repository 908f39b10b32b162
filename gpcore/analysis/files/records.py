"""The parts of a fit as plain data, under the names that docs/file-format.md fixes."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import pandas as pd

from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding, NoiseProfile
from gpcore.analysis.data.warp import Warp
from gpcore.arrays import as_column, as_inputs, as_numbers
from gpcore.errors import InputError
from gpcore.kernels import kernel_from_dict
from gpcore.model.gp import GP
from gpcore.solvers import SOLVERS, Solver, as_solver

Record = Mapping[str, Any]


def encoding_record(encoding: Encoding) -> dict[str, Any]:
    """All of an encoding but its rows."""
    dataset, profile = encoding.dataset, encoding.noise_profile
    return {
        "x": dataset.x,
        "y": dataset.y,
        "y_error": dataset.y_error,
        "transforms": [
            {"column": name, "power": warp.power, "origin": warp.origin, "floor": warp.floor}
            for name, warp in encoding.warps.items()
        ],
        "noise_profile": profile and _profile_record(profile),
    }


def encoding_from(record: Record, rows: pd.DataFrame, left_out: Mapping[str, pd.Index]) -> Encoding:
    dataset = Dataset.of(rows, record["x"], record["y"], record["y_error"])
    profile = record["noise_profile"]
    return Encoding(
        replace(dataset, left_out=dict(left_out)),
        {each["column"]: _warp(each) for each in record["transforms"]},
        profile and _profile(profile, len(record["x"])),
    )


def solver_record(solver: Any) -> Record:
    name = next((name for name, kind in SOLVERS.items() if type(solver) is kind), None)
    if name is None:
        raise InputError(f"The solver {solver!r} has no name. Use one of {list(SOLVERS)}.")
    return {"name": name, "options": {key: getattr(solver, key) for key in _option_names(solver)}}


def solver_from(record: Record) -> Solver:
    default = as_solver(record["name"])
    return type(default)(
        **{
            key: record["options"][key]
            for key in _option_names(default)
            if key in record["options"]
        }
    )


def _option_names(solver: Any) -> list[str]:
    return [each.name for each in fields(solver) if not each.name.startswith("_")]


def model_record(model: GP) -> Record:
    return {"kernel": model.kernel.to_dict(), "noise_variance": model.noise_variance}


def model_from(record: Record) -> GP:
    return GP(kernel_from_dict(record["kernel"]), record["noise_variance"])


def _warp(record: Record) -> Warp:
    floor = None if record["floor"] is None else float(record["floor"])
    return Warp(float(record["power"]), float(record["origin"]), floor)


def _profile_record(profile: NoiseProfile) -> Record:
    return {
        "kernel": profile.kernel.to_dict(),
        "points": profile.points,
        "weights": profile.weights,
        "offset": profile.offset,
    }


def _profile(record: Record, inputs: int) -> NoiseProfile:
    points = as_inputs(record["points"], "points", inputs)
    return NoiseProfile(
        kernel_from_dict(record["kernel"]),
        tuple(map(tuple, points.tolist())),
        tuple(as_column(record["weights"], "weights", len(points)).tolist()),
        float(as_numbers(record["offset"], "offset")),
    )
