"""Changing a fit by hand: its values, and the form of its kernel."""

from functools import reduce
from operator import add, mul
from typing import Any

from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.parameters import adjustable, growth, input_of
from gpcore.kernels import BasicKernel, Kernel, Parameter, Role
from gpcore.kernels.wandering import with_level
from gpcore.model.gp import GP


def with_values(fit: Fit, values: dict[str, float]) -> Fit:
    return fit.with_model(fit.model.with_parameters(values))


def as_drawn(dataset: Dataset, model: GP) -> Fit:
    """The fit that a `model` of one input makes in the columns' own units, with a mean of zero."""
    encoding, kernel = Encoding(dataset, is_centred=False), model.kernel
    x_sd, y_variance = encoding.inputs[0].sd, encoding.target.sd**2

    def divisor(each: Parameter) -> float:
        if each.role is Role.NOISE:
            return y_variance
        degree = growth(kernel, each)
        return {
            Role.LENGTH: x_sd,
            Role.PERIOD: x_sd,
            Role.VARIANCE: y_variance / x_sd ** (2 * degree),
            Role.SHAPE: x_sd**2 if degree else 1,  # a polynomial's offset
        }[each.role]

    values = {each.name: each.value / divisor(each) for each in model.parameters}
    return Fit(encoding, model.with_parameters(values))


def with_kernel(fit: Fit, kernel: BasicKernel) -> Fit:
    """Another kernel, with the values that both have in common. Subjects and changes stay."""

    def meaning(each: Parameter) -> tuple:
        return each.field, each.role, input_of(fit, each)

    old = {meaning(each): each.value for each in reversed(adjustable(fit))}
    spread = fit.encoding.spread(kernel)
    shared = [each for each in spread.parameters if meaning(each) in old and not each.redundant]
    spread = spread.with_parameters({each.name: old[meaning(each)] for each in shared})
    kept = [list(each.kernel.factors) for each in fit.components if each.stays]
    return _rebuilt(fit, _as_lists(with_level(spread)) + kept)


def with_factor(fit: Fit, kernel: BasicKernel, inputs: list[int], term: int | None) -> Fit:
    """`kernel` on `inputs` multiplies one of the model's terms, or with None becomes a new one."""
    factors = list(fit.encoding.spread(kernel, inputs).factors)
    terms = _as_lists(fit.model.kernel)
    if term is None:
        terms.append([factors[0].scaled(0.1), *factors[1:]])
    else:
        terms[term] += factors
    return _rebuilt(fit, terms)


def without_factor(fit: Fit, term: int, factor: int) -> Fit:
    terms = _as_lists(fit.model.kernel)
    del terms[term][factor]
    return _rebuilt(fit, [factors for factors in terms if factors])


def _as_lists(kernel: Kernel) -> list[list[Kernel]]:
    return [list(term.factors) for term in kernel.terms]


def _rebuilt(fit: Fit, terms: list[list[Kernel]]) -> Fit:
    """Parameters are named by position, so those that are fixed are followed to their new names."""
    model = fit.model.with_kernel(reduce(add, (reduce(mul, factors) for factors in terms)))
    fixed = {owner for name, owner in _owners(fit.model).items() if name in fit.fixed}
    names = frozenset(name for name, owner in _owners(model).items() if owner in fixed)
    return Fit(fit.encoding, model, fit.solver, names)


def _owners(model: GP) -> dict[str, tuple[int, str]]:
    """For each parameter, the factor or the likelihood that has it, and its name there."""
    owners: list[Any] = [
        *(f for term in model.kernel.terms for f in term.factors),
        model.likelihood,
    ]
    own = [(id(owner), each.name) for owner in owners for each in owner.parameters]
    return {each.name: place for each, place in zip(model.parameters, own, strict=True)}
