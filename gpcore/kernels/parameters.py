"""Hyperparameters: positive numbers, each with a role that says how to scale and bound it."""

from collections.abc import Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from enum import Enum
from functools import cache
from typing import Any

import numpy as np

from gpcore.errors import InputError

# One value for all inputs, or one for each.
type PerInput = float | tuple[float, ...]


class Role(Enum):
    VARIANCE = "variance"  # in y's units, squared
    LENGTH = "length"  # in x's units
    PERIOD = "period"  # in x's units
    SHAPE = "shape"  # no units
    NOISE = "noise"  # in y's units, squared; belongs to a likelihood
    SCATTER = "scatter"  # no units; belongs to a likelihood


@dataclass(frozen=True)
class Parameter:
    """One number of a model."""

    name: str  # "variance", "length_scale[2]", or "1.0.period" inside a sum or product
    value: float
    role: Role
    label: str  # for people: "Length scale ℓ"
    inputs: tuple[int, ...] | None = None  # the inputs that it acts on; None for all
    redundant: bool = False  # a product needs only one of its factors' variances
    limits: tuple[float, float] | None = None  # where its own meaning sets them

    @property
    def first_input(self) -> int:
        return self.inputs[0] if self.inputs else 0

    @property
    def field(self) -> str:
        """The name without its place in a sum or product, and without its index."""
        return self.name.rpartition(".")[2].partition("[")[0]


def parameter(
    default: float,
    role: Role,
    label: str,
    per_input: bool = False,
    limits: tuple[float, float] | None = None,
) -> Any:
    """Declare a field of a kernel or a likelihood as a hyperparameter."""
    metadata = {"role": role, "label": label, "per_input": per_input, "limits": limits}
    return field(default=default, metadata=metadata)


@cache
def parameter_fields(kind: type) -> tuple[Field, ...]:
    return tuple(each for each in fields(kind) if "role" in each.metadata)


def changed_values(parameters: Sequence[Parameter], changes: Mapping[str, float]) -> list[float]:
    """The values of `parameters`, with the named ones changed."""
    values = {each.name: each.value for each in parameters}
    if unknown := changes.keys() - values.keys():
        raise InputError(f"No parameter is named {min(unknown)!r}. There are: {list(values)}.")
    return list({**values, **changes}.values())


def checked(declared: Field, value: Any) -> PerInput:
    """`value` as a float or a tuple of floats, so that kernels compare and hash by value."""
    if type(value) is float and 0 < value < np.inf:
        return value
    label, per_input = declared.metadata["label"], declared.metadata["per_input"]
    try:
        array = np.asarray(value, dtype=float)
    except TypeError, ValueError:
        array = np.array(np.nan)
    if array.ndim > per_input or array.size == 0 or not ((array > 0) & (array < np.inf)).all():
        # The value is not quoted: it may be a standardised form of what the user typed.
        choice = ", or one for each input" if per_input and array.ndim else ""
        raise InputError(f"{label} must be a positive number{choice}.")
    return tuple(array.tolist()) if array.ndim else float(array)


def for_inputs(value: PerInput, name: str, inputs: int) -> np.ndarray:
    """`value` as an array that broadcasts over `inputs` columns."""
    if isinstance(value, tuple) and len(value) != inputs:
        raise InputError(f"{name} has {len(value)} values, but there are {inputs} inputs.")
    return np.asarray(value)
