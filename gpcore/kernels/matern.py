from dataclasses import dataclass
from typing import Self

import numpy as np

from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.kernels import radial
from gpcore.kernels.basic import decay, signal_variance
from gpcore.kernels.parameters import PerInput

_FORMULAS = {
    0.5: r"\sigma^2 e^{-r/\ell}",
    1.5: r"\sigma^2 \left(1 + \frac{\sqrt3 r}{\ell}\right) e^{-\sqrt3 r/\ell}",
    2.5: r"\sigma^2 \left(1 + \frac{\sqrt5 r}{\ell} + \frac{5r^2}{3\ell^2}\right)"
    r" e^{-\sqrt5 r/\ell}",
}


@dataclass(frozen=True, repr=False)
class Matern(radial.RadialKernel):
    """σ² p(s) exp(−s) with s = √(2ν) r/ℓ: functions that have ν − ½ derivatives.

    Args:
        nu: ν, which is 0.5, 1.5 or 2.5.
        length_scale: ℓ, in x's units: one number, or one for each input.
        variance: σ², the prior variance of f at any x.
    """

    nu: float = 1.5
    length_scale: PerInput = radial.length_scale()
    variance: float = signal_variance()

    def __post_init__(self) -> None:
        if self.nu not in tuple(_FORMULAS):
            raise InputError(f"nu must be 0.5, 1.5 or 2.5, not {self.nu!r}.")
        object.__setattr__(self, "nu", float(self.nu))
        super().__post_init__()

    @classmethod
    def variants(cls) -> list[Self]:
        return [cls(nu) for nu in reversed(_FORMULAS)]

    @property
    def title(self) -> str:
        return f"Matérn {2 * self.nu:.0f}/2"

    @property
    def formula(self) -> str:
        return _FORMULAS[self.nu]

    def profile(self, squared_distance: Array) -> tuple[Array, radial.Slopes]:
        squared_distance *= 2 * self.nu
        s = np.sqrt(squared_distance, out=squared_distance)
        envelope = decay(-s, self.variance)
        if self.nu == 0.5:
            # At s = 0 the slope is infinite, but it multiplies a difference of zero.
            return envelope, lambda: (envelope / np.where(s > 1e-10, s, np.inf), {})
        first_order = s + 1
        first_order *= envelope
        if self.nu == 1.5:
            return first_order, lambda: (3 * envelope, {})
        s *= s  # In place: predicting many rows is bound by these passes over memory.
        s *= envelope
        s *= 1 / 3
        s += first_order
        return s, lambda: (5 / 3 * first_order, {})
