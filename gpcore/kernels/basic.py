"""The base of a kernel that has one formula. Subclass it to add a kernel."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.kernels.base import Kernel, Pullback
from gpcore.kernels.pairs import Pairs
from gpcore.kernels.parameters import Parameter, Role, checked, parameter, parameter_fields

# Weights W to Σ W ∂k/∂log θ, by field name; one value for each input where θ may differ by input.
type Derivatives = Callable[[Array], dict[str, Any]]


def signal_variance() -> Any:
    return parameter(1.0, Role.VARIANCE, "Signal variance σ²")


@dataclass(frozen=True, repr=False)
class BasicKernel(Kernel):
    """Subclasses are frozen dataclasses, each with a `variance` that multiplies its formula.

    `inputs` lists the columns of x that the kernel reads; by default it reads all.

    `is_stationary` promises that k depends on x − z alone. A subclass that overrides how x is read
    does not inherit the promise.
    """

    inputs: tuple[int, ...] | None = field(default=None, kw_only=True)
    is_stationary: ClassVar[bool] = False
    kinds: ClassVar[dict[str, type[BasicKernel]]] = {}

    def __init_subclass__(cls) -> None:
        BasicKernel.kinds[cls.__name__] = cls
        declarer = next(base for base in cls.__mro__ if "is_stationary" in vars(base))
        if not cls.evaluates_as(declarer):
            cls.is_stationary = False

    def __post_init__(self) -> None:
        for each in parameter_fields(type(self)):
            object.__setattr__(self, each.name, checked(each, getattr(self, each.name)))
        if self.inputs is not None:
            inputs = np.atleast_1d(self.inputs)
            if inputs.ndim > 1 or inputs.dtype.kind not in "iu" or (inputs < 0).any():
                raise InputError(f"inputs must be column numbers, not {self.inputs!r}.")
            object.__setattr__(self, "inputs", tuple(inputs.tolist()))

    @classmethod
    def variants(cls) -> Sequence[Self]:
        """The forms of this kernel that the dashboard offers."""
        return [cls()]

    @property
    def first_input(self) -> int:
        return self.inputs[0] if self.inputs else 0

    @abstractmethod
    def covariance(self, pairs: Pairs) -> tuple[Array, Derivatives]:
        """k on `pairs`, and its derivatives in every parameter but the variance."""

    def evaluate(self, pairs: Pairs) -> tuple[Array, Pullback]:
        values, derivatives = self.covariance(pairs.select(self.inputs))

        def pullback(weights: Array) -> Array:
            by_name = derivatives(weights) | {"variance": weighted_sum(weights, values)}
            return np.hstack(
                [
                    by_name[name] if isinstance(value, tuple) else np.sum(by_name[name])
                    for name, value in self._values.items()
                ]
            )

        return values, pullback

    @cached_property
    def _values(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in parameter_fields(type(self))}

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        found = []
        for each in parameter_fields(type(self)):
            role, label = each.metadata["role"], each.metadata["label"]
            if isinstance(value := self._values[each.name], tuple):
                inputs = self.inputs or range(len(value))
                found += [
                    Parameter(f"{each.name}[{i}]", one, role, label, tuple(inputs[i : i + 1]))
                    for i, one in enumerate(value)
                ]
            else:
                found.append(Parameter(each.name, value, role, label, self.inputs))
        return tuple(found)

    def with_values(self, values: Sequence[float]) -> Self:
        rest = map(float, values)
        changes: dict[str, Any] = {
            name: tuple(next(rest) for _ in value) if isinstance(value, tuple) else next(rest)
            for name, value in self._values.items()
        }
        return replace(self, **changes)

    def on(self, inputs: Sequence[int]) -> Self:
        """This kernel on those columns of x, with a value for each where it allows that."""
        changes: dict[str, Any] = {
            each.name: np.resize(self._values[each.name], len(inputs))
            for each in parameter_fields(type(self))
            if each.metadata["per_input"] and len(inputs) > 1
        }
        return replace(self, inputs=tuple(inputs), **changes)

    def scaled(self, factor: float) -> Self:
        return self.with_parameters({"variance": self._values["variance"] * factor})

    @property
    def title(self) -> str:
        return type(self).__name__

    def _arguments(self) -> dict[str, Any]:
        ordered = sorted(fields(self), key=lambda each: each.name == "inputs")
        values = {each.name: getattr(self, each.name) for each in ordered}
        return {name: value for name, value in values.items() if value is not None}

    def to_dict(self) -> dict[str, Any]:
        return {"kind": type(self).__name__, **self._arguments()}

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self._arguments().items())
        return f"{type(self).__name__}({arguments})"


def weighted_sum(weights: Array, values: Array) -> float:
    """Σ weights × values, without a temporary array."""
    axes = "ijk"[: values.ndim]
    return float(np.einsum(f"{axes},{axes}->", weights, values))


def decay(exponent: Array, variance: float) -> Array:
    """variance × exp(exponent), in place. Stops short of subnormal numbers, which are slow."""
    np.maximum(exponent, -200.0, out=exponent)
    np.exp(exponent, out=exponent)
    exponent *= variance
    return exponent
