"""What every kernel is: an immutable value that gives covariances and their derivatives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import prod
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from gpcore.arrays import Array, as_inputs, blocks, require_matrix
from gpcore.kernels.pairs import AllPairs, Pairs, RowPairs
from gpcore.kernels.parameters import Parameter, Role, changed_values

# Weights W, one a pair, to Σ W ∂k/∂log θ for each parameter θ. No n × n × p array ever exists.
type Pullback = Callable[[Array], Array]

# A subclass that overrides one of these is another function of x, whatever its parent was.
_READERS_OF_X = ("covariance", "evaluate", "matrix", "diagonal")


class Kernel(ABC):
    """A covariance function k(x, z)."""

    @abstractmethod
    def evaluate(self, pairs: Pairs) -> tuple[Array, Pullback]:
        """k on `pairs`, and its pullback, which is valid while those values are unchanged."""

    @property
    @abstractmethod
    def parameters(self) -> tuple[Parameter, ...]:
        """The hyperparameters, in the order of the pullback's result."""

    @abstractmethod
    def with_values(self, values: Sequence[float]) -> Self:
        """This kernel with new values for all of `parameters`."""

    @abstractmethod
    def scaled(self, factor: float) -> Self:
        """factor × k."""

    @property
    @abstractmethod
    def title(self) -> str:
        """A name for people."""

    @property
    @abstractmethod
    def formula(self) -> str:
        """k(x, z) in LaTeX, where r is |x − z|."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Plain data for `kernel_from_dict`."""

    @property
    def terms(self) -> tuple[Kernel, ...]:
        """The additive parts."""
        return (self,)

    @property
    def factors(self) -> tuple[Kernel, ...]:
        return (self,)

    @property
    def leaves(self) -> tuple[Kernel, ...]:
        """The kernels of which it is a sum or a product, at any depth."""
        return (self,)

    def with_leaves(self, change: Callable[[Kernel], Kernel]) -> Kernel:
        """This kernel with each of `leaves` changed."""
        return change(self)

    @classmethod
    @cache
    def evaluates_as(cls, kind: type) -> bool:
        """Whether this is `kind`, or a subclass that leaves its treatment of x alone."""
        return issubclass(cls, kind) and all(
            getattr(cls, name, None) is getattr(kind, name, None) for name in _READERS_OF_X
        )

    def term_of(self, parameter: Parameter) -> int:
        """The position in `terms` of the part that one of `parameters` belongs to."""
        return int(parameter.name.partition(".")[0]) if len(self.terms) > 1 else 0

    def __call__(self, x: ArrayLike, z: ArrayLike | None = None) -> Array:
        """The covariance matrix, shape (len(x), len(z))."""
        x = as_inputs(x)
        z = x if z is None else as_inputs(z, "z", x.shape[1])
        require_matrix(len(x), len(z))
        matrix = np.empty((len(x), len(z)))
        # In blocks, since a kernel's temporary arrays can be many times the size of its result.
        for rows in blocks(len(x), len(z), cells=2**24):
            matrix[rows] = self.matrix(x[rows], z)
        return matrix

    def matrix(self, x: Array, z: Array) -> Array:
        """As calling the kernel, for checked arrays of shape (n, d)."""
        return self.evaluate(AllPairs(x, z))[0]

    def diagonal(self, x: Array) -> Array:
        """k(x, x) for each row of a checked array of shape (n, d)."""
        return self.evaluate(RowPairs(x, x))[0]

    def with_parameters(self, changes: Mapping[str, float]) -> Self:
        """This kernel with the named parameters changed."""
        return self.with_values(changed_values(self.parameters, changes))

    def __add__(self, other: Kernel) -> Sum:
        return Sum(self.terms + other.terms) if isinstance(other, Kernel) else NotImplemented

    def __mul__(self, other: Kernel) -> Product:
        if not isinstance(other, Kernel):
            return NotImplemented
        return Product(self.factors + other.factors)


@dataclass(frozen=True, repr=False)
class Combination(Kernel):
    """Kernels joined by one operator. A part's parameters are named "<position>.<name>"."""

    parts: tuple[Kernel, ...]
    sign: ClassVar[str]

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(
            replace(
                parameter,
                name=f"{position}.{parameter.name}",
                redundant=parameter.redundant or self._is_redundant(position, parameter),
            )
            for position, part in enumerate(self.parts)
            for parameter in part.parameters
        )

    def _is_redundant(self, position: int, parameter: Parameter) -> bool:
        return False

    @property
    def leaves(self) -> tuple[Kernel, ...]:
        if not self.evaluates_as(Sum) and not self.evaluates_as(Product):
            return (self,)  # A subclass may treat x in a way of its own.
        return tuple(leaf for part in self.parts for leaf in part.leaves)

    def with_leaves(self, change: Callable[[Kernel], Kernel]) -> Kernel:
        if self.leaves == (self,):
            return change(self)
        return type(self)(tuple(part.with_leaves(change) for part in self.parts))

    def with_values(self, values: Sequence[float]) -> Self:
        rest = iter(values)
        return type(self)(
            tuple(part.with_values([next(rest) for _ in part.parameters]) for part in self.parts)
        )

    def _join(self, sign: str, show: Callable[[Kernel], str]) -> str:
        return sign.join(
            f"({show(part)})" if isinstance(part, Sum) else show(part) for part in self.parts
        )

    @property
    def title(self) -> str:
        return self._join(self.sign.replace("*", "×"), lambda part: part.title)

    @property
    def formula(self) -> str:
        return self._join(self.sign.replace("*", r"\times"), lambda part: part.formula)

    def __repr__(self) -> str:
        return self._join(self.sign, repr)

    def to_dict(self) -> dict[str, Any]:
        return {"kind": type(self).__name__, "parts": [part.to_dict() for part in self.parts]}


class Sum(Combination):
    """k₁ + k₂ + …: independent functions, added."""

    sign = " + "

    @property
    def terms(self) -> tuple[Kernel, ...]:
        return self.parts

    def evaluate(self, pairs: Pairs) -> tuple[Array, Pullback]:
        values, pullbacks = zip(*(part.evaluate(pairs) for part in self.parts), strict=True)
        return (
            sum(values[1:], values[0]),
            lambda weights: np.concatenate([pullback(weights) for pullback in pullbacks]),
        )

    def scaled(self, factor: float) -> Self:
        return type(self)(tuple(part.scaled(factor) for part in self.parts))


class Product(Combination):
    """k₁ × k₂ × …: two points are alike only if every factor says so."""

    sign = " * "

    @property
    def factors(self) -> tuple[Kernel, ...]:
        return self.parts

    def _is_redundant(self, position: int, parameter: Parameter) -> bool:
        is_single = not isinstance(self.parts[position], Sum)
        return position > 0 and is_single and parameter.role is Role.VARIANCE

    def evaluate(self, pairs: Pairs) -> tuple[Array, Pullback]:
        values, pullbacks = zip(*(part.evaluate(pairs) for part in self.parts), strict=True)

        def pullback(weights: Array) -> Array:
            return np.concatenate(
                [
                    part(prod(values[:i] + values[i + 1 :], start=weights))
                    for i, part in enumerate(pullbacks)
                ]
            )

        return prod(values[1:], start=values[0]), pullback

    def scaled(self, factor: float) -> Self:
        return type(self)((self.parts[0].scaled(factor), *self.parts[1:]))
