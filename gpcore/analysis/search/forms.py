"""The kernels from which the search builds its models."""

from collections.abc import Collection
from dataclasses import replace

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.fit import Fit
from gpcore.errors import InputError
from gpcore.kernels import (
    BasicKernel,
    Category,
    Constant,
    Kernel,
    Linear,
    Sum,
)
from gpcore.kernels.base import Combination


def numeric_inputs(encoding: Encoding) -> list[int]:
    return [i for i, scale in enumerate(encoding.inputs) if scale.kind != "text"]


def reading(encoding: Encoding, kernel: BasicKernel, inputs: Collection[int]) -> BasicKernel:
    """`kernel` on those inputs alone."""
    return kernel if len(inputs) == len(encoding.inputs) else replace(kernel, inputs=tuple(inputs))


def trial_kernel(encoding: Encoding, kernel: Kernel) -> Kernel:
    """`kernel` on the numbers and dates, times a `Category` on the texts, if there are any.

    A kernel that already holds a `Category` is taken as it is.
    """
    numeric = numeric_inputs(encoding)
    texts = [i for i in range(len(encoding.inputs)) if i not in numeric]
    if not texts or any(isinstance(each, Category) for each in _leaves(kernel)):
        return kernel

    def restricted(part: Kernel) -> Kernel:
        if isinstance(part, Combination):
            return type(part)(tuple(map(restricted, part.parts)))
        assert isinstance(part, BasicKernel)
        return part if part.inputs else reading(encoding, part, numeric)

    return restricted(kernel) * Category().on(texts) if numeric else Category().on(texts)


def _leaves(kernel: Kernel) -> list[Kernel]:
    if isinstance(kernel, Combination):
        return [leaf for part in kernel.parts for leaf in _leaves(part)]
    return [kernel]


def slope(encoding: Encoding) -> Kernel:
    if not (numeric := numeric_inputs(encoding)):
        raise InputError('A linear mean needs an input of numbers or dates. Use mean="constant".')
    return reading(encoding, Linear(1 / len(numeric)), numeric)


def with_mean(fit: Fit, mean: str) -> Fit:
    if mean not in ("constant", "linear"):
        raise InputError(f'mean must be "constant" or "linear", not {mean!r}.')
    return with_term(fit, slope(fit.encoding)) if mean == "linear" else fit


def with_term(fit: Fit, term: Kernel) -> Fit:
    """`fit` with `term` added to its kernel."""
    return with_extended(fit, fit.model.kernel + term)


def with_extended(fit: Fit, kernel: Kernel) -> Fit:
    """`fit` under a kernel whose parameters begin with those of its own. Fixed ones stay fixed."""
    pairs = zip(fit.model.kernel.parameters, kernel.parameters, strict=False)
    names = {old.name: new.name for old, new in pairs}
    names |= {old.partition("[")[0]: new.partition("[")[0] for old, new in names.items()}
    fixed = frozenset(names.get(name, name) for name in fit.fixed)
    return Fit(fit.encoding, fit.model.with_kernel(kernel), fit.solver, fixed)


def with_terms(fit: Fit, *terms: Kernel) -> Fit:
    """`fit` under the sum of `terms`.

    A level's variance is fixed: y is centred, so fitting it would claim that the level is known.
    """
    kernel = Sum(terms) if len(terms) > 1 else terms[0]
    levels = [i for i, term in enumerate(terms) if isinstance(term, Constant)]
    fixed = frozenset(f"{i}.variance" if len(terms) > 1 else "variance" for i in levels)
    return Fit(fit.encoding, fit.model.with_kernel(kernel), fit.solver, fixed)
