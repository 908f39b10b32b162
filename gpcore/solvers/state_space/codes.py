"""Groups and subjects in one filter: a state for each, which no transition moves."""

from functools import reduce
from math import prod
from operator import mul
from typing import Any

import numpy as np

from gpcore.arrays import Array
from gpcore.kernels import Category, Kernel, Subject
from gpcore.kernels.basic import weighted_sum
from gpcore.kernels.structure import inputs_read
from gpcore.solvers.state_space.form import MOST_STATES, Features, Form, NoForm


def coded_form(kernel: Kernel, codes: dict[int, Array]) -> Form:
    """Of a `Category` or a `Subject`, given the `codes` that occur in each column."""
    columns, variance = inputs_read(kernel, 1 + len(codes)), kernel.parameters[-1].value
    if not codes.keys() >= set(columns):
        raise NoForm(kernel)
    join: Any = prod if isinstance(kernel, Category) else sum
    if join(1 + len(codes[i]) for i in columns) > MOST_STATES:
        raise NoForm(kernel)
    if isinstance(kernel, Subject):
        own = {i: codes[i][codes[i] >= 0] for i in columns}
        return _indicators(own, kernel.variances(len(own)).repeat([*map(len, own.values())]))
    assert isinstance(kernel, Category)
    lengths = np.resize(kernel.length_scale, len(columns))
    factors = [_likeness(codes[i], each).on(i) for i, each in zip(columns, lengths, strict=True)]
    product = reduce(mul, factors)

    def features(x: Array) -> Features:
        h, g, pull = product.features(x)

        def pullback(by_h: Array, by_g: Array) -> Array:
            by_lengths = pull(by_h, variance * by_g)
            by_scale = by_lengths if np.ndim(kernel.length_scale) else by_lengths.sum()
            return np.append(by_scale, variance * weighted_sum(by_g, g))

        return h, variance * g, pullback

    return Form(product.size, features)


def _indicators(codes: dict[int, Array], variances: Array) -> Form:
    def features(x: Array) -> Features:
        h = np.vstack([own[:, None] == x[:, i] for i, own in codes.items()], dtype=float)
        g = variances[:, None] * h
        return h, g, lambda _, by_g: np.array([weighted_sum(by_g, g)])

    return Form(len(variances), features)


def _likeness(codes: Array, length: float) -> Form:
    """exp(−[x ≠ z] / ℓ²) is a shared part, and the rest for each code alone."""
    rate = length**-2
    shared = np.exp(-rate)

    def features(x: Array) -> Features:
        h = np.vstack([np.ones(len(x)), codes[:, None] == x])
        g = -np.expm1(-rate) * h
        g[0] = shared

        def pullback(_: Array, by_g: Array) -> Array:
            return np.array([2 * rate * shared * (by_g[0].sum() - weighted_sum(by_g[1:], h[1:]))])

        return h, g, pullback

    return Form(1 + len(codes), features)
