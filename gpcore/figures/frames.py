"""Many versions of one figure, packed as what differs between them."""

import json
from collections.abc import Sequence

import numpy as np

from gpcore.arrays import Array
from gpcore.figures.base import Figure, typed_array


def pack_frames(stops: Sequence[Array], frames: Sequence[Figure]) -> str:
    """JSON for web/sweeps.js. `frames` run over the grid of `stops`, and have the same traces."""
    arrays = []
    for position, trace in enumerate(frames[0]["data"]):
        for name in "xyz":
            first = trace.get(name)
            if not isinstance(first, np.ndarray) or first.dtype.kind != "f":
                continue
            values = np.array([frame["data"][position][name] for frame in frames])
            if not np.array_equal(values[1:], values[:-1], equal_nan=True):
                arrays.append({"trace": position, "name": name, **_packed(values)})
    return json.dumps({"stops": [axis.tolist() for axis in stops], "arrays": arrays})


def _packed(values: Array) -> dict[str, dict[str, str]]:
    """Offsets from the first frame are precise enough in half the bytes."""
    first = np.nan_to_num(values[0])
    offsets = (values - first).clip(-1e30, 1e30)
    return {"first": typed_array(first), "offsets": typed_array(offsets, "f4")}
