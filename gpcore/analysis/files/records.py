"""The parts of a fit as plain data, under the names that docs/file-format.md fixes."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import pandas as pd

from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding, NoiseProfile
from gpcore.analysis.data.roles import Roles
from gpcore.analysis.data.warp import Warp
from gpcore.arrays import as_column, as_inputs, as_numbers
from gpcore.errors import InputError
from gpcore.kernels import kernel_from_dict
from gpcore.likelihoods import likelihood_from_dict
from gpcore.model.gp import GP
from gpcore.solvers import SOLVERS, Solver, as_solver

Record = Mapping[str, Any]

_ROLES = "y", "y_error", "exposure", "trials", "censored", "yes"


def encoding_record(encoding: Encoding) -> dict[str, Any]:
    """All of an encoding but its rows."""
    dataset, profile = encoding.dataset, encoding.noise_profile
    return {
        **{role: getattr(dataset.roles, role) for role in ("x", *_ROLES)},
        "transforms": [
            {
                "column": name,
                "power": warp.power,
                "origin": warp.origin,
                "floor": warp.floor,
                "fences": warp.fences,
            }
            for name, warp in encoding.warps.items()
        ],
        "noise_profile": profile and _profile_record(profile),
    }


def encoding_from(record: Record, rows: pd.DataFrame, left_out: Mapping[str, pd.Index]) -> Encoding:
    dataset = Dataset.with_roles(rows, Roles(tuple(record["x"]), **{r: record[r] for r in _ROLES}))
    profile = record["noise_profile"]
    return Encoding(
        replace(dataset, left_out=dict(left_out)),
        {each["column"]: _warp(each) for each in record["transforms"]},
        profile and _profile(profile, len(record["x"])),
        type(likelihood_from_dict(record["model"]["likelihood"])),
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
    return {"kernel": model.kernel.to_dict(), "likelihood": model.likelihood.to_dict()}


def model_from(record: Record) -> GP:
    return GP(
        kernel_from_dict(record["kernel"]), likelihood=likelihood_from_dict(record["likelihood"])
    )


def _warp(record: Record) -> Warp:
    floor = None if record["floor"] is None else float(record["floor"])
    low, high = as_column(record["fences"] or (0, 1), "fences", 2).tolist()
    if not low < high:
        raise ValueError("The fences are out of order.")
    fences = (low, high) if record["fences"] else None
    return Warp(float(record["power"]), float(record["origin"]), floor, fences)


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
