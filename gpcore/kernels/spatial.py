from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from gpcore.arrays import Array, as_column
from gpcore.errors import InputError
from gpcore.kernels.basic import BasicKernel, Derivatives, signal_variance
from gpcore.kernels.matern import Matern
from gpcore.kernels.pairs import Pairs
from gpcore.kernels.parameters import Role, parameter


@dataclass(frozen=True, repr=False)
class Spatial(BasicKernel):
    """A Matérn kernel of the distance on the ground between places (east, north).

    Args:
        nu: as for `Matern`.
        length_scale: ℓ, in `unit`s.
        stretch, shear: the anisotropy. With both at 1, every direction has the same length scale.
        variance: σ², the prior variance of f at any place.
        units: the length on the ground of one unit of each input; only their ratio matters.
        centre: a longitude and a latitude. With it, `units` are degrees, x is measured from there,
            and distances are chords of the globe.
    """

    nu: float = 1.5
    length_scale: float = parameter(1.0, Role.LENGTH, "Length scale ℓ")
    stretch: float = parameter(1.0, Role.SHAPE, "East–west stretch")
    shear: float = parameter(1.0, Role.SHAPE, "Diagonal stretch")
    variance: float = signal_variance()
    units: tuple[float, float] = field(default=(1.0, 1.0), kw_only=True)
    centre: tuple[float, float] | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        Matern(self.nu)  # Refuses any other smoothness.
        for name in ["units"] if self.centre is None else ["units", "centre"]:
            object.__setattr__(self, name, tuple(as_column(getattr(self, name), name, 2).tolist()))
        super().__post_init__()

    @classmethod
    def variants(cls) -> list[Self]:
        return []  # It needs a pair of coordinates.

    @property
    def title(self) -> str:
        return f"{Matern(self.nu).title} on a map"

    @property
    def formula(self) -> str:
        return Matern(self.nu).formula

    @property
    def unit(self) -> float:
        """The length on the ground of a length scale of 1; on the globe, in degrees of arc."""
        return float(np.sqrt(abs(self.units[0] * self.units[1])))

    @property
    def distortion(self) -> Array:
        """From (east, north) to coordinates in which all directions are alike. It keeps areas."""
        return np.array([[1 / self.stretch, -np.log(self.shear) / self.stretch], [0, self.stretch]])

    def ground(self, x: Array) -> Array:
        """East, north and up, in `unit`s."""
        if x.shape[1] != 2:
            raise InputError(f"A kernel on a map reads two inputs, not {x.shape[1]}.")
        if self.centre is None:
            return np.column_stack([x * self.units / self.unit, np.zeros(len(x))])
        (east, north), middle = np.radians(x * self.units).T, np.radians(self.centre[1])
        # Written as differences from the centre, so that a small map keeps its digits.
        turned = np.cos(north + middle) * 2 * np.sin(east / 2) ** 2
        place = (
            np.cos(north + middle) * np.sin(east),
            np.sin(north) + np.sin(middle) * turned,
            -2 * np.sin(north / 2) ** 2 - np.cos(middle) * turned,
        )
        return np.column_stack(place) / np.radians(self.unit)

    def embedded(self, x: Array) -> Array:
        """In length scales."""
        place = self.ground(x) / self.length_scale
        place[:, :2] = np.einsum("ij,nj->ni", self.distortion, place[:, :2])
        return place if self.centre else place[:, :2]

    def covariance(self, pairs: Pairs) -> tuple[Array, Derivatives]:
        a, b = self.embedded(pairs.x), self.embedded(pairs.z)
        values, slopes = Matern(self.nu, 1.0, self.variance).profile(pairs.squared_distance(a, b))

        def derivatives(weights: Array) -> dict[str, Any]:
            weighted = weights * slopes()[0]
            squares = pairs.contract(weighted, a, b, a, b)
            (mixed,) = pairs.contract(weighted, a[:, :1], b[:, :1], a[:, 1:2], b[:, 1:2])
            by_shape = {"stretch": squares[0] - squares[1], "shear": mixed / self.stretch**2}
            return {"length_scale": squares.sum(), **by_shape}

        return values, derivatives
