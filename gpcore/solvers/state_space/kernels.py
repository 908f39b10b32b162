"""The state-space form of each kernel that has one."""

from functools import cache, reduce
from math import comb
from operator import add, mul
from typing import Any

import numpy as np
from scipy.linalg import expm, hankel
from scipy.special import ive

from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.kernels import RBF, Constant, Kernel, Linear, Matern, Periodic, Polynomial, Product, Sum
from gpcore.kernels.basic import weighted_sum
from gpcore.solvers.state_space.form import JUMPS, Features, Form, Transition

MOST_STATES = 2000
# Matérn kernels as e^(−s) Σ cₖ sᵏ/k!, with s = √(2ν) r/ℓ.
_MATERN_SERIES = {0.5: (1.0,), 1.5: (1.0, 1.0), 2.5: (1.0, 1.0, 2 / 3)}
_MATERN_CELL = 2.0  # in s


class NoForm(InputError):
    def __init__(self, kernel: Kernel) -> None:
        super().__init__(
            f"The kernel {kernel.title} has no state-space form of at most {MOST_STATES} states. "
            "Leave the choice of solver to gpcore."
        )


def form_of(kernel: Kernel, origin: float, tolerance: float) -> Form:
    """`kernel` to within `tolerance` of its variance, with cells counted from `origin`."""
    if isinstance(kernel, Sum | Product):
        parts = [form_of(part, origin, tolerance) for part in kernel.parts]
        join = add if isinstance(kernel, Sum) else mul
        if reduce(join, (part.size for part in parts)) <= MOST_STATES:
            return reduce(join, parts)
    elif type(kernel) in _FORMS:
        return _FORMS[type(kernel)](kernel, origin, tolerance)
    raise NoForm(kernel)


def _table(generator: Array) -> Array:
    """The transitions of ds/dt = generator s, over whole numbers of cells."""
    return expm(np.arange(JUMPS)[:, None, None] * generator)


def _decaying(generator: Array, time: Array, h: Array, g: Array) -> Features:
    """Features of a kernel whose parameters are a length scale, which stretches `time`, and σ²."""

    def pullback(by_h: Array, by_g: Array) -> Array:
        motion = by_g * np.einsum("ab,bi->ai", generator, g)
        motion -= by_h * np.einsum("ba,bi->ai", generator, h)
        return np.array([weighted_sum(motion.sum(axis=0), time), weighted_sum(by_h, h)])

    return h, g, pullback


@cache
def _matern_dynamics(order: int) -> tuple[Array, Array]:
    generator = _MATERN_CELL * (np.eye(order, k=-1) - np.eye(order))
    return generator, _table(generator)


def _matern(kernel: Matern, origin: float, _: float) -> Form:
    """The states are e^(−s) sᵏ/k!."""
    series = kernel.variance * np.array(_MATERN_SERIES[kernel.nu])
    order = len(series)
    rate = np.sqrt(2 * kernel.nu) / _MATERN_CELL / np.ravel(kernel.length_scale).item()
    generator, table = _matern_dynamics(order)

    def features(x: Array) -> Features:
        time = (x - origin) * rate
        back = _MATERN_CELL * (np.rint(time) - time)  # s from x to the middle of its cell
        decay = np.exp(back)
        h, g = np.empty((2, order, len(x)))
        np.divide(1.0, decay, out=g[0])
        for k in range(order):
            np.multiply(series[k], decay, out=h[k])
        for k in range(1, order):
            step = back * (1 / k)
            np.multiply(g[k - 1], step, out=g[k])
            decay *= step
            for j in range(order - k):
                h[j] += (-1) ** k * series[j + k] * decay
        return _decaying(generator, time, h, g)

    return Form(order, features, (Transition(np.arange(order)[None], table, rate),))


@cache
def _bell_as_waves(states: int) -> tuple[Any, Any, Array, Array]:
    """c and z with exp(−t²/2) ≈ Re Σ c exp(−zt) for t ≥ 0, and the dynamics of those waves.

    The z are the poles of the best part of the bell's Hankel matrix (Hua and Sarkar, 1990).
    """
    step, half = 0.05, 200
    bell = np.exp(-0.5 * (step * np.arange(2 * half - 1)) ** 2)
    basis = np.linalg.svd(hankel(bell[:half], bell[half - 1 :]), hermitian=True)[0][:, :states]
    z = -np.log(np.linalg.eigvals(np.linalg.lstsq(basis[:-1], basis[1:], None)[0])) / step
    t = np.linspace(0, 4, 500) ** 2
    c = np.linalg.lstsq(np.exp(-np.outer(t, z)), np.exp(-0.5 * t**2), 0)[0]
    c, z = 2 * c[z.imag > 0], z[z.imag > 0]
    generator = np.kron(np.diag(z.imag), [[0, 1], [-1, 0]]) - np.kron(np.diag(z.real), np.eye(2))
    return c, z, generator, _table(generator)


def _rbf(kernel: RBF, origin: float, tolerance: float) -> Form:
    """Each wave has two states, its real and imaginary parts. Each more gains two digits."""
    size = 10 if tolerance > 1e-9 else 12 if tolerance > 1e-11 else 14
    c, z, generator, table = _bell_as_waves(size)
    rate = 1 / np.ravel(kernel.length_scale).item()

    def features(x: Array) -> Features:
        time = (x - origin) * rate
        g = np.exp(np.outer(z, time - np.rint(time)))
        h = kernel.variance * c[:, None] / g
        return _decaying(generator, time, _as_pairs(h.conj()), _as_pairs(g))

    transitions = tuple(
        Transition(np.array([[k, k + 1]]), table[:, k : k + 2, k : k + 2], rate)
        for k in range(0, size, 2)
    )
    return Form(size, features, transitions, is_exact=False)


def _as_pairs(waves: Any) -> Array:
    """Each complex row as two real ones."""
    pairs = np.empty((2 * len(waves), waves.shape[1]))
    pairs[::2], pairs[1::2] = waves.real, waves.imag
    return pairs


def _periodic(kernel: Periodic, origin: float, tolerance: float) -> Form:
    """exp(a cos θ − a) = Σ e^(−a) Iⱼ(a) cos jθ over all j (Solin and Särkkä, 2014)."""
    a = np.ravel(kernel.length_scale).item() ** -2
    bessel = ive(np.arange(-1, min(int(9 * a**0.5) + 30, MOST_STATES // 2)), a)
    weights = 2 * bessel[1:-1]
    weights[0] /= 2
    if not weights[-1] < 1e-3 * tolerance:
        raise NoForm(kernel)
    count = 1 + int((np.cumsum(weights[:0:-1]) > tolerance).sum())
    growth = ((bessel[:count] + bessel[2 : count + 2]) / (2 * bessel[1 : count + 1]) - 1) * -2 * a
    frequency = 2 * np.pi / np.ravel(kernel.period).item()

    def features(x: Array) -> Features:
        angle = (x - origin) * frequency
        waves = np.vander(np.exp(1j * angle), count, increasing=True).T
        # The constant has no sine, so the cosine and sine of harmonic j are rows 2j − 1 and 2j.
        h = _as_pairs(waves)[1:]
        h[0] = 1.0
        g = kernel.variance * np.repeat(weights[:count], 2)[1:, None] * h

        def pullback(by_h: Array, by_g: Array) -> Array:
            turning = sum(
                by[1::2] * own[2::2] - by[2::2] * own[1::2] for by, own in [(by_h, h), (by_g, g)]
            )
            by_weight = np.einsum("ai,ai->a", by_g, g)
            by_period = np.einsum("j,ji->i", np.arange(1.0, count), turning)
            by_smoothness = weighted_sum(by_weight, np.repeat(growth, 2)[1:])
            return np.array([weighted_sum(by_period, angle), by_smoothness, by_weight.sum()])

        return h, g, pullback

    return Form(2 * count - 1, features, is_exact=False)


def _powers(powers: Array, weights: Array, *growths: Array) -> Form:
    """Σ weight (xz)^power. After σ², each parameter has its ∂ log weight / ∂ log θ."""

    def features(x: Array) -> Features:
        h = x ** powers[:, None]
        g = weights[:, None] * h
        by_parameter = np.array([np.ones(len(powers)), *growths])
        return h, g, lambda _, by_g: by_parameter @ np.einsum("ai,ai->a", by_g, g)

    return Form(len(powers), features)


def _polynomial(kernel: Polynomial, *_: float) -> Form:
    powers = np.arange(kernel.degree + 1.0)
    binomials = np.array([comb(kernel.degree, k) for k in range(kernel.degree + 1)])
    return _powers(
        powers, kernel.variance * binomials * kernel.offset ** powers[::-1], powers[::-1]
    )


_FORMS: dict[type, Any] = {
    Matern: _matern,
    RBF: _rbf,
    Periodic: _periodic,
    Polynomial: _polynomial,
    Linear: lambda kernel, *_: _powers(np.ones(1), np.array([kernel.variance])),
    Constant: lambda kernel, *_: _powers(np.zeros(1), np.array([kernel.variance])),
}
