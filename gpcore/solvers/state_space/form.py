"""The state-space form of a kernel: k(x, z) = h(x)ᵀ A g(z) for x ≥ z.

The input is cut into cells about a length scale wide. Within a cell the features h and g carry
all of the kernel, and A is the identity. So most rows need no transition, and the others take
one from a short table, however x is spaced.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gpcore.arrays import Array, Indices
from gpcore.errors import InputError
from gpcore.kernels import Kernel

MOST_STATES = 2000
CELL = 2.0  # the width of a cell, in distances over which its states decay by a factor of e
JUMPS = 26  # entries in a table of transitions; across that many cells, no state survives

# ∂L/∂h and ∂L/∂g to ∂L/∂log θ, for each parameter of the kernel.
type Pullback = Callable[[Array, Array], Array]
# h and g, each of shape (states, len(x)), and their pullback.
type Features = tuple[Array, Array, Pullback]


class Frame(NamedTuple):
    """What a form needs to know of the rows."""

    axis: int  # the column along which the filter runs
    origin: float  # a point amid the data, from which a large offset costs no digits
    codes: dict[int, Array]  # the values of each other column


class NoForm(InputError):
    def __init__(self, kernel: Kernel) -> None:
        super().__init__(
            f"The kernel {kernel.title} has no state-space form of at most {MOST_STATES} states. "
            "Leave the choice of solver to gpcore."
        )


@dataclass(frozen=True, eq=False)
class Transition:
    """A part of A: it multiplies each group of states by `table[cells crossed]`."""

    groups: Indices  # (groups, order)
    table: Array  # (JUMPS, order, order); the last entry serves for any longer jump
    rate: float  # cells for each unit of x


@dataclass(frozen=True, eq=False)
class Form:
    size: int  # the number of states
    features: Callable[[Array], Features]  # of rows (n, d), or for `on` of one column
    transitions: tuple[Transition, ...] = ()
    is_exact: bool = True

    def on(self, column: int) -> Form:
        """This form of one input, reading that column of the rows."""
        return replace(self, features=lambda x: self.features(x[:, column]))

    def _relabelled(self, relabel: Callable[[Indices], Indices]) -> tuple[Transition, ...]:
        return tuple(
            replace(each, groups=relabel(each.groups).reshape(-1, each.groups.shape[1]))
            for each in self.transitions
        )

    def __add__(self, other: Form) -> Form:
        """The states of both, side by side."""

        def features(x: Array) -> Features:
            (h1, g1, pull1), (h2, g2, pull2) = self.features(x), other.features(x)

            def pullback(by_h: Array, by_g: Array) -> Array:
                first, second = slice(self.size), slice(self.size, None)
                return np.append(pull1(by_h[first], by_g[first]), pull2(by_h[second], by_g[second]))

            return np.vstack([h1, h2]), np.vstack([g1, g2]), pullback

        transitions = self.transitions + other._relabelled(lambda states: states + self.size)
        return Form(self.size + other.size, features, transitions, self.is_exact and other.is_exact)

    def __mul__(self, other: Form) -> Form:
        """A state for each pair of states."""
        size, shape = self.size * other.size, (self.size, other.size, -1)

        def features(x: Array) -> Features:
            (h1, g1, pull1), (h2, g2, pull2) = self.features(x), other.features(x)

            def pullback(by_h: Array, by_g: Array) -> Array:
                by_h, by_g = by_h.reshape(shape), by_g.reshape(shape)
                return np.append(
                    pull1(np.einsum("abi,bi->ai", by_h, h2), np.einsum("abi,bi->ai", by_g, g2)),
                    pull2(np.einsum("abi,ai->bi", by_h, h1), np.einsum("abi,ai->bi", by_g, g1)),
                )

            h, g = h1[:, None] * h2, g1[:, None] * g2
            return h.reshape(size, -1), g.reshape(size, -1), pullback

        pairs = np.arange(size).reshape(self.size, other.size)
        transitions = self._relabelled(lambda states: pairs.T[:, states])
        transitions += other._relabelled(lambda states: pairs[:, states])
        return Form(size, features, transitions, self.is_exact and other.is_exact)
