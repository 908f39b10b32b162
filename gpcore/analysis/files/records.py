"""The parts of an analysis as plain data, under the names that docs/file-format.md fixes."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import pandas as pd

from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding, NoiseProfile
from gpcore.analysis.data.filters import Filter
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.roles import Roles
from gpcore.analysis.data.warp import Warp
from gpcore.arrays import as_column, as_inputs, as_numbers
from gpcore.errors import InputError
from gpcore.kernels import kernel_from_dict
from gpcore.likelihoods import likelihood_from_dict
from gpcore.model.gp import GP
from gpcore.solvers import SOLVERS, Solver, as_solver
from gpcore.tables import Assumption, Table

type Record = Mapping[str, Any]

_ROLES = "y", "y_error", "exposure", "trials", "censored", "yes"


def encoding_record(encoding: Encoding) -> dict[str, Any]:
    """All of an encoding but its rows."""
    dataset, profile = encoding.dataset, encoding.noise_profile
    return {
        **_roles_record(dataset.roles),
        "centred": encoding.is_centred,
        "transforms": [
            {
                "column": name,
                "power": warp.power,
                "origin": warp.origin,
                "floor": warp.floor,
                "fences": warp.fences,
                "monthly": warp.monthly,
                "eastward": warp.eastward,
            }
            for name, warp in encoding.warps.items()
        ],
        "noise_profile": profile and _profile_record(profile),
    }


def _roles_record(roles: Roles) -> dict[str, Any]:
    return {role: getattr(roles, role) for role in ("x", *_ROLES, "subject", "groups", "monotone")}


def _roles_from(record: Record) -> Roles:
    return Roles(
        tuple(record["x"]),
        **{role: record[role] for role in _ROLES},
        subject=record.get("subject"),
        monotone=record.get("monotone"),
        groups=tuple(record.get("groups", ())),
    )


def dataset_from(record: Record, rows: pd.DataFrame, left_out: Mapping[str, pd.Index]) -> Dataset:
    return replace(Dataset.with_roles(rows, _roles_from(record)), left_out=dict(left_out))


def encoding_from(record: Record, dataset: Dataset) -> Encoding:
    if (tuple(record["x"]), record["y"]) != (dataset.x, dataset.y):
        raise InputError("The model is for other columns.")
    profile = record["noise_profile"]
    return Encoding(
        dataset,
        {each["column"]: _warp(each) for each in record["transforms"]},
        profile and _profile(profile, len(dataset.x) + (dataset.roles.subject is not None)),
        type(likelihood_from_dict(record["model"]["likelihood"])),
        bool(record.get("centred", True)),
    )


def recipe_record(recipe: Recipe) -> dict[str, Any]:
    filters = {name: vars(each) for name, each in recipe.filters.items()}
    return vars(recipe) | {"roles": _roles_record(recipe.roles), "filters": filters}


def recipe_from(record: Record) -> Recipe:
    """What `record` does not say is as in a new recipe."""
    filters = record.get("filters", {}).items()
    return Recipe(
        _roles_from(record["roles"]),
        dict(record.get("reading", {})),
        {name: Filter(each["test"], tuple(each["values"])) for name, each in filters},
        tuple(record.get("outliers", ())),
        tuple(record.get("strays", ())),
        bool(record.get("keeps_strays")),
        record.get("mean", "constant"),
        record.get("likelihood"),
        dict(record.get("transforms", {})),
        None if record.get("changes") is None else tuple(record["changes"]),
        rounds=tuple(map(dict, record.get("rounds", ()))),
    )


def table_record(table: Table) -> dict[str, Any]:
    """All of a table but its frame."""
    record = {
        each.name: getattr(table, each.name) for each in fields(table) if each.name != "frame"
    }
    return record | {"assumptions": [vars(each) for each in table.assumptions]}


def table_from(record: Record, frame: pd.DataFrame) -> Table:
    blank = Table(frame)
    names = table_record(blank).keys() & record.keys()
    found = {name: type(getattr(blank, name))(record[name]) for name in names}
    found["assumptions"] = [Assumption(**each) for each in record.get("assumptions", [])]
    return replace(blank, **found)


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
    monthly = None if record.get("monthly") is None else float(record["monthly"])
    return Warp(
        float(record["power"]),
        float(record["origin"]),
        floor,
        fences,
        monthly,
        bool(record.get("eastward")) or None,
    )


def _profile_record(profile: NoiseProfile) -> Record:
    return {
        "kernel": profile.kernel.to_dict(),
        "points": profile.points,
        "weights": profile.weights,
        "offset": profile.offset,
        "doubt": profile.doubt,
    }


def _profile(record: Record, inputs: int) -> NoiseProfile:
    points = as_inputs(record["points"], "points", inputs)
    return NoiseProfile(
        kernel_from_dict(record["kernel"]),
        tuple(map(tuple, points.tolist())),
        tuple(as_column(record["weights"], "weights", len(points)).tolist()),
        float(as_numbers(record["offset"], "offset")),
        float(as_numbers(record.get("doubt", 0.0), "doubt")),
    )
