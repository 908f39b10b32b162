"""Any smooth kernel of distance, as a sum of damped waves: k(t) ≈ Re Σ c exp(−zt) for t ≥ 0.

The z are the poles of the leading part of the Hankel matrix k(s + t) (Hua and Sarkar, 1990), on a
grid that widens with t so that heavy tails are covered. The c follow by least squares, and the
fit is checked.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.linalg import eigh, eigvals, lstsq

from gpcore.arrays import Array
from gpcore.kernels import Kernel
from gpcore.linalg import matmul
from gpcore.solvers.state_space.form import CELL, JUMPS, Features, Form, NoForm, Transition

_REACH = 1e8  # length scales out to which the kernel is matched
_COARSE = 0.2 * np.sinh(np.arange(0, np.arcsinh(_REACH / 0.2), 0.13))
_FINE = 0.05 * np.sinh(np.arange(0, np.arcsinh(_REACH / 0.05), 0.05))


def _profile(kernel: Kernel, t: Array) -> Array:
    return kernel.matrix(np.zeros((1, 1)), t.reshape(-1, 1)).reshape(t.shape)


@dataclass(frozen=True, eq=False)
class _Waves:
    """A state for the cosine of each pole, then one for the sine of the first `len(turn)`."""

    kernel: Kernel
    decay: Array  # Re z
    turn: Array  # Im z / Re z

    @cached_property
    def _basis(self) -> Array:
        exponent = np.outer(_FINE, self.decay)
        angle = exponent[:, : len(self.turn)] * self.turn
        cosines = np.exp(-exponent)
        sines = cosines[:, : len(self.turn)] * np.sin(angle)
        cosines[:, : len(self.turn)] *= np.cos(angle)
        return np.hstack([cosines, sines])

    @cached_property
    def weights(self) -> Array:
        return lstsq(self._basis, _profile(self.kernel, _FINE), 1e-15, lapack_driver="gelsy")[0]

    @property
    def error(self) -> float:
        return np.abs(matmul(self._basis, self.weights) - _profile(self.kernel, _FINE)).max()

    @cached_property
    def slopes(self) -> Array:
        """How the log θ change each pole's log amplitude, phase, decay and turn; a column each."""
        poles, turning = len(self.decay), len(self.turn)
        parts = self._basis * self.weights
        wave = parts[:, :poles]
        wave[:, :turning] += parts[:, poles:]
        turned = self._basis[:, :turning] * self.weights[poles:]
        turned -= self._basis[:, poles:] * self.weights[:turning]
        time = np.outer(_FINE, self.decay / CELL)
        effects = np.hstack([wave, turned, -time * wave, time[:, :turning] * turned])
        sizes = np.abs(effects).max(axis=0)
        values = np.array([each.value for each in self.kernel.parameters])
        up, down = (
            np.array([_profile(self.kernel.with_values(row), _FINE) for row in values * factors])
            for factors in np.exp(np.multiply.outer([1e-5, -1e-5], np.eye(len(values))))
        )
        slopes = lstsq(effects / sizes, (up - down).T / 2e-5, 1e-12, lapack_driver="gelsy")[0]
        return slopes / sizes[:, None]

    @cached_property
    def tables(self) -> list[tuple[list[int], Array]]:
        """For each pole, its states and their transitions."""
        exponent = CELL * np.arange(JUMPS)[:, None, None]
        found = [([j], np.exp(-exponent)) for j in range(len(self.decay))]
        for j, turn in enumerate(self.turn):
            cos, sin = np.cos(turn * exponent), np.sin(turn * exponent)
            rotation = np.block([[cos, sin], [-sin, cos]])
            found[j] = [j, len(self.decay) + j], np.exp(-exponent) * rotation
        return found


@lru_cache(maxsize=64)
def _waves(kernel: Kernel, digits: int) -> _Waves | None:
    """The waves that match `kernel`, of unit length scale and variance, to that many digits."""
    shift, lags = 0.05, np.add.outer(_COARSE, _COARSE)
    hankel = _profile(kernel, lags)
    change = _profile(kernel, lags + shift) - hankel
    values, vectors = eigh(hankel, driver="evd")
    for spare_digits in 1, 2, 3:
        leading = np.abs(values) > 10.0 ** -(digits + spare_digits) * np.abs(values).max()
        basis = vectors[:, leading] / np.sqrt(np.abs(values[leading]))
        ratios = eigvals(matmul((basis * np.sign(values[leading])).T, matmul(change, basis)))
        z = -np.log1p(ratios[np.abs(1 + ratios) > 0]) / shift
        z = z[(z.real > 0) & (z.imag >= 0)]
        z = z[np.argsort(-z.imag)]
        waves = _Waves(kernel, z.real.copy(), (z.imag / z.real)[z.imag > 0])
        if len(z) and waves.error <= 10.0**-digits:
            return waves
    return None


def radial_form(kernel: Kernel, origin: float, tolerance: float) -> Form:
    """Each pole has cells of its own, so a slow one seldom needs a transition."""
    scales = {
        p.field: p.value for p in kernel.parameters if p.field in ("length_scale", "variance")
    }
    unit = kernel.with_values([1.0 if p.field in scales else p.value for p in kernel.parameters])
    waves = _waves(unit, int(np.ceil(-np.log10(tolerance) - 1e-6)))
    if waves is None:
        raise NoForm(kernel)
    variance, poles, turning = scales["variance"], len(waves.decay), len(waves.turn)
    rates = waves.decay / (CELL * scales["length_scale"])
    by_cosine, by_sine = np.split(variance * waves.weights[:, None], [poles])

    def responses(by: Array, own: Array) -> tuple[Array, Array]:
        """The derivatives in the log of the size, and in the angle, of each pole's features."""
        scale = by[:poles] * own[:poles]
        scale[:turning] += by[poles:] * own[poles:]
        return scale, by[poles:] * own[:turning] - by[:turning] * own[poles:]

    def features(x: Array) -> Features:
        time = rates[:, None] * (x - origin)
        exponent = CELL * (time - np.rint(time))
        angle = waves.turn[:, None] * exponent[:turning]
        growth, cos, sin = np.exp(exponent), np.cos(angle), np.sin(angle)
        g, cosines = np.vstack([growth, growth[:turning] * sin]), 1 / growth
        sines = cosines[:turning] * sin
        g[:turning] *= cos
        cosines[:turning] *= cos
        h = np.vstack(
            [by_cosine * cosines, by_cosine[:turning] * sines - by_sine * cosines[:turning]]
        )
        h[:turning] += by_sine * sines

        def pullback(by_h: Array, by_g: Array) -> Array:
            (scale_h, turn_h), (scale_g, turn_g) = responses(by_h, h), responses(by_g, g)
            by_decay, by_turn = time * (scale_g - scale_h), time[:turning] * (turn_g + turn_h)
            return np.vstack([scale_h, turn_h, by_decay, by_turn]).sum(axis=1) @ waves.slopes

        return h, g, pullback

    transitions = tuple(
        Transition(np.array([states]), table, rate)
        for (states, table), rate in zip(waves.tables, rates, strict=True)
    )
    return Form(poles + turning, features, transitions, is_exact=False)
