"""Two inputs that make a map."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from gpcore.analysis.data.guess import names
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.wording import rounded
from gpcore.arrays import Array
from gpcore.kernels import Spatial

_KM_IN_A_DEGREE = 111.2
_MOST_OBLONG = 30.0  # of a map whose axes are a bare x and y


@dataclass(frozen=True)
class Coordinates:
    positions: tuple[int, int]  # among the inputs
    east: Scale
    north: Scale

    @classmethod
    def among(cls, inputs: Sequence[Scale]) -> Self | None:
        """By their names."""
        plain_numbers = [i for i, s in enumerate(inputs) if s.kind == "number" and s.warp.is_linear]
        bare = partial(names.is_axis, "x"), partial(names.is_axis, "y")
        for tests in (names.is_eastward, names.is_northward), bare:
            found = [[i for i in plain_numbers if test(inputs[i].name)] for test in tests]
            if all(found):
                (east, *_), (north, *_) = found
                is_alike = 1 / _MOST_OBLONG < inputs[east].sd / inputs[north].sd < _MOST_OBLONG
                if is_alike or tests is not bare:
                    return cls((east, north), inputs[east], inputs[north])
        return None

    @property
    def are_degrees(self) -> bool:
        """Whether they are a longitude and a latitude."""
        east, north = self.east, self.north
        is_named = "lat" in str(north.name).lower()
        return (
            is_named
            and -180 <= east.low <= east.high <= 360
            and -90 <= north.low <= north.high <= 90
        )

    @property
    def aspect(self) -> float:
        """The length on the ground of one unit northward, over that of one eastward."""
        middle = np.radians(self.north.low + self.north.high) / 2
        return float(1 / max(np.cos(middle), 0.1)) if self.are_degrees else 1.0

    def kernel(self, nu: float = 1.5, length_scale: float = 1.0, variance: float = 1.0) -> Spatial:
        """Of the true distance between encoded rows."""
        return Spatial(
            nu,
            length_scale,
            variance=variance,
            units=(self.east.sd, self.north.sd),
            centre=(self.east.centre, self.north.centre) if self.are_degrees else None,
            inputs=self.positions,
        )

    @property
    def ground_unit(self) -> tuple[float, str]:
        """The distance that a length scale of 1 stands for, and what that is measured in."""
        if self.are_degrees:
            return self.kernel().unit * _KM_IN_A_DEGREE, "km"
        return self.kernel().unit, f"in {self.east.name} and {self.north.name}"

    def distance_text(self, length_scale: float) -> str:
        size, unit = self.ground_unit
        return f"{rounded(length_scale * size)} {unit}"


def crosses_date_line(name: object, values: Array) -> bool:
    """Whether longitudes from −180 to 180 lie closer together when they run from 0 to 360."""
    is_longitude = names.is_eastward(name) and np.abs(values).max() <= 180
    return bool(is_longitude and np.ptp(values % 360) < np.ptp(values) - 30)
