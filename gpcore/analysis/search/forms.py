"""The kernels from which the search builds its models, and their names in plain words."""

from collections.abc import Collection
from dataclasses import replace

from gpcore.analysis.encoding import Encoding
from gpcore.analysis.fit import Fit
from gpcore.errors import InputError
from gpcore.kernels import (
    RBF,
    BasicKernel,
    Category,
    Constant,
    Kernel,
    Linear,
    Matern,
    Periodic,
    Product,
    Sum,
)
from gpcore.kernels.base import Combination
from gpcore.kernels.radial import RadialKernel
from gpcore.model.gp import GP

CURVES = {
    "very smooth curve": RBF(),
    "smooth curve": Matern(2.5),
    "uneven curve": Matern(1.5),
    "rough curve": Matern(0.5),
}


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
    return Fit(fit.encoding, GP(kernel, fit.model.noise_variance), fit.solver, fixed)


def with_terms(fit: Fit, *terms: Kernel) -> Fit:
    """`fit` under the sum of `terms`.

    A level's variance is fixed: y is centred, so fitting it would claim that the level is known.
    """
    kernel = Sum(terms) if len(terms) > 1 else terms[0]
    levels = [i for i, term in enumerate(terms) if isinstance(term, Constant)]
    fixed = frozenset(f"{i}.variance" if len(terms) > 1 else "variance" for i in levels)
    return Fit(fit.encoding, GP(kernel, fit.model.noise_variance), fit.solver, fixed)


def with_first_factor(term: Kernel, factor: Kernel) -> Kernel:
    return Product((factor, *term.factors[1:])) if len(term.factors) > 1 else factor


def is_curve(term: Kernel) -> bool:
    return isinstance(term.factors[0], RadialKernel)


def cycles_of(kernel: Kernel) -> list[tuple[int, float]]:
    """The input and the period of each cycle."""
    return [
        ((parameter.inputs or [0])[0], parameter.value)
        for parameter in kernel.parameters
        if parameter.field == "period"
    ]


def title(fit: Fit) -> str:
    """Such as "Smooth curve + drifting cycle of 1 year, on log sales"."""
    encoding = fit.encoding
    terms = [term for term in fit.model.kernel.terms if not isinstance(term, Constant)]
    text = " + ".join(_term_title(encoding, term) for term in terms) or "no signal"
    if names := [name for name in (fit.dataset.y, *fit.dataset.x) if name in encoding.warps]:
        text += ", on " + " and ".join(f"{encoding.warps[name].title} {name}" for name in names)
    if encoding.noise_profile:
        text += ", with varying noise"
    return text[0].upper() + text[1:]


def _term_title(encoding: Encoding, term: Kernel) -> str:
    first = term.factors[0]
    if isinstance(first, Periodic):
        position, period = cycles_of(first)[0]
        kind = "drifting cycle" if len(term.factors) > 1 else "cycle"
        shaped = " shaped by every input" if len(term.parameters) > 5 else ""
        return f"{kind} of {encoding.inputs[position].distance_text(period)}{shaped}"
    names = {curve.title: name for name, curve in CURVES.items()}
    names |= {"Linear": "straight line", "Category": "level for each category"}
    return names.get(first.title, first.title)
