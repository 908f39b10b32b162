"""Lines and planes through the inputs, on which a fit is drawn and questioned."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gpcore.analysis.data.encoding import Encoding
from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.kernels import Kernel, Role


def input_position(encoding: Encoding, name: str | None) -> int:
    """The position of the named input; by default, of the first that is not text."""
    if name is None:
        return next((i for i, each in enumerate(encoding.inputs) if each.kind != "text"), 0)
    if name not in encoding.dataset.x:
        raise InputError(f"“{name}” is not an input. The inputs are: {list(encoding.dataset.x)}.")
    return encoding.dataset.x.index(name)


def anchor(encoding: Encoding, at: Mapping[str, Any] | None = None) -> Array:
    """An encoded point: the values in `at`, and elsewhere the median or commonest category.

    It is of the population, if there are subjects.
    """
    x = encoding.x

    def typical() -> Array:
        return np.array(
            [
                np.bincount(z.astype(int)).argmax() if scale.kind == "text" else np.median(z)
                for scale, z in zip(encoding.inputs, x.T, strict=False)
            ],
            dtype=float,
        )

    point = encoding.data.observations.derived("typical point", typical)
    point = encoding.of_subject(point[None])[0].copy()
    for name, value in (at or {}).items():
        position = input_position(encoding, name)
        point[position] = encoding.inputs[position].encode([value])[0]
    return point


def through(point: Array, varied: Mapping[int, Array]) -> Array:
    """Copies of `point` in which the inputs at the given positions take the given values."""
    x = np.tile(point, (len(next(iter(varied.values()))), 1))
    for position, values in varied.items():
        x[:, position] = values
    return x


def finest_detail(kernel: Kernel, position: int) -> float:
    """The shortest distance along an input over which the kernel's functions change."""
    details = [
        each.value / (8 if each.role is Role.PERIOD else 1)
        for each in kernel.parameters
        if each.role in (Role.LENGTH, Role.PERIOD) and position in (each.inputs or [position])
    ]
    return min(details, default=np.inf)


def points_needed(kernel: Kernel, position: int, width: float, fewest: int, most: int) -> int:
    """How many points draw a curve faithfully across `width` standardised units."""
    return int(np.clip(4 * width / finest_detail(kernel, position), fewest, most))
