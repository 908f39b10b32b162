"""The state-space form of each kernel that has one."""

from functools import cache, reduce
from math import comb
from operator import add, mul
from typing import Any

import numpy as np
from scipy.linalg import expm
from scipy.special import ive

from gpcore.arrays import Array
from gpcore.kernels import (
    Additive,
    Constant,
    DriftingTrend,
    Kernel,
    Kink,
    Linear,
    Matern,
    Periodic,
    Polynomial,
    Product,
    RandomWalk,
    Step,
    Sum,
    Window,
)
from gpcore.kernels.basic import weighted_sum
from gpcore.kernels.located import LocatedKernel
from gpcore.kernels.radial import RadialKernel
from gpcore.kernels.structure import reads_codes, within_a_line
from gpcore.linalg import matmul
from gpcore.solvers.state_space.codes import coded_form
from gpcore.solvers.state_space.form import (
    CELL,
    JUMPS,
    MOST_STATES,
    Features,
    Form,
    Frame,
    NoForm,
    Transition,
)
from gpcore.solvers.state_space.waves import radial_form

# Matérn kernels as e^(−s) Σ cₖ sᵏ/k!, with s = √(2ν) r/ℓ.
_MATERN_SERIES = {0.5: (1.0,), 1.5: (1.0, 1.0), 2.5: (1.0, 1.0, 2 / 3)}


def form_of(kernel: Kernel, frame: Frame, tolerance: float) -> Form:
    """`kernel` to within `tolerance` of its variance."""
    if isinstance(kernel, Sum | Product) and any(map(kernel.evaluates_as, (Sum, Product))):
        parts = [form_of(part, frame, tolerance) for part in kernel.parts]
        join = add if isinstance(kernel, Sum) else mul
        if reduce(join, (part.size for part in parts)) <= MOST_STATES:
            return reduce(join, parts)
    elif type(kernel) in _FORMS:
        return _FORMS[type(kernel)](kernel, frame.origin, tolerance).on(frame.axis)
    elif kernel.evaluates_as(RadialKernel):
        return radial_form(within_a_line(kernel), frame.origin, tolerance).on(frame.axis)
    elif reads_codes(kernel) and frame.codes:
        return coded_form(kernel, frame.codes)
    raise NoForm(kernel)


@cache
def _matern_dynamics(order: int) -> tuple[Array, Array]:
    """How the states change for each cell, and their transitions over whole numbers of cells."""
    generator = CELL * (np.eye(order, k=-1) - np.eye(order))
    return generator, expm(np.arange(JUMPS)[:, None, None] * generator)


def _matern(kernel: Matern, origin: float, _: float) -> Form:
    """The states are e^(−s) sᵏ/k!."""
    series = kernel.variance * np.array(_MATERN_SERIES[kernel.nu])
    order = len(series)
    rate = np.sqrt(2 * kernel.nu) / CELL / np.ravel(kernel.length_scale).item()
    generator, table = _matern_dynamics(order)

    def features(x: Array) -> Features:
        time = (x - origin) * rate
        back = CELL * (np.rint(time) - time)  # s from x to the middle of its cell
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

        def pullback(by_h: Array, by_g: Array) -> Array:
            """A length scale only stretches time."""
            motion = np.einsum("ai,ai->i", by_g, matmul(generator, g))
            motion -= np.einsum("ai,ai->i", by_h, matmul(generator.T, h))
            return np.array([weighted_sum(motion, time), weighted_sum(by_h, h)])

        return h, g, pullback

    return Form(order, features, (Transition(np.arange(order)[None], table, rate),))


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
        waves = np.vander(np.exp(1j * angle), count, increasing=True)[:, 1:].T
        # The constant has no sine, so the cosine and sine of harmonic j are rows 2j − 1 and 2j.
        h = np.ones((2 * count - 1, len(x)))
        h[1::2], h[2::2] = waves.real, waves.imag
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
    powers = np.arange(kernel.degree + 1, dtype=float)
    binomials = np.array([comb(kernel.degree, k) for k in range(kernel.degree + 1)])
    return _powers(
        powers, kernel.variance * binomials * kernel.offset ** powers[::-1], powers[::-1]
    )


def _random_walk(kernel: RandomWalk, *_: float) -> Form:
    """For x ≥ z it is σ² (max(z, 0) + max(−x, 0))."""

    def features(x: Array) -> Features:
        ones = np.ones(len(x))
        h = np.array([ones, np.maximum(-x, 0)])
        g = kernel.variance * np.array([np.maximum(x, 0), ones])
        return h, g, lambda _, by_g: np.array([weighted_sum(by_g, g)])

    return Form(2, features)


def _drifting_trend(kernel: DriftingTrend, origin: float, tolerance: float) -> Form:
    """For x ≥ z it is a(x) + b(z), less a Matérn 1/2 kernel of variance σ²ℓ²."""
    length, size = kernel.length_scale, kernel.variance * kernel.length_scale**2
    fading = _matern(Matern(0.5, length, size), origin, tolerance)

    def features(x: Array) -> Features:
        (spread, growth), ones, line = kernel.variogram(np.abs(x)), np.ones(len(x)), x / length
        a, b = ((spread + size) / 2 + sign * size * line for sign in (-1, 1))
        h, g, pull = fading.features(x)

        def pullback(by_h: Array, by_g: Array) -> Array:
            by_length, by_size = pull(by_h[:1], -by_g[:1])
            by_a, by_b = by_h[2], by_g[1]
            by_length += 2 * by_size + weighted_sum(by_a + by_b, growth["length_scale"] / 2 + size)
            by_length += size * weighted_sum(by_b - by_a, line)
            return np.array([by_length, by_size + weighted_sum(by_a, a) + weighted_sum(by_b, b)])

        return np.vstack([h, ones, a]), np.vstack([-g, b, ones]), pullback

    return Form(3, features, fading.transitions)


def _located(kernel: LocatedKernel, *_: float) -> Form:
    def features(x: Array) -> Features:
        h, growths = kernel.shape(x)
        g = kernel.parameters[-1].value * h

        def pullback(by_h: Array, by_g: Array) -> Array:
            by_log = by_h[0] * h + by_g[0] * g
            by_shape = (weighted_sum(by_log, growth) for growth in growths.values())
            return np.array([*by_shape, weighted_sum(by_g[0], g)])

        return h[None], g[None], pullback

    return Form(1, features)


_FORMS: dict[type, Any] = {
    Matern: _matern,
    Additive: lambda k, *place: _matern(Matern(2.5, k.length_scale, k.variance), *place),
    **dict.fromkeys([Step, Kink, Window], _located),
    RandomWalk: _random_walk,
    DriftingTrend: _drifting_trend,
    Periodic: _periodic,
    Polynomial: _polynomial,
    Linear: lambda kernel, *_: _powers(np.ones(1), np.array([kernel.variance])),
    Constant: lambda kernel, *_: _powers(np.zeros(1), np.array([kernel.variance])),
}
