"""Changing a fit by hand: its values, and the form of its kernel."""

from functools import reduce
from operator import add, mul

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.parameters import adjustable, input_of
from gpcore.kernels import BasicKernel, Kernel, Parameter, Role
from gpcore.model.gp import GP


def with_values(fit: Fit, values: dict[str, float]) -> Fit:
    return fit.with_model(fit.model.with_parameters(values))


def standardised(encoding: Encoding, model: GP) -> GP:
    """A model of one input, from the columns' own units into standardised ones."""
    x_sd, y_variance = encoding.inputs[0].sd, encoding.target.sd**2
    divisors = {
        Role.LENGTH: x_sd,
        Role.PERIOD: x_sd,
        Role.VARIANCE: y_variance,
        Role.NOISE: y_variance,
    }
    return model.with_parameters(
        {p.name: p.value / divisors.get(p.role, 1) for p in model.parameters}
    )


def with_kernel(fit: Fit, kernel: BasicKernel) -> Fit:
    """The same data under another kernel, with the values that both have in common."""

    def meaning(each: Parameter) -> tuple:
        return each.field, each.role, input_of(fit, each)

    old = {meaning(each): each.value for each in reversed(adjustable(fit))}
    spread = fit.encoding.spread(kernel)
    shared = [each for each in spread.parameters if meaning(each) in old and not each.redundant]
    spread = spread.with_parameters({each.name: old[meaning(each)] for each in shared})
    return _rebuilt(fit, [list(spread.factors)])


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
    """Parameters are named by position, so none stays fixed when the form changes."""
    kernel = reduce(add, (reduce(mul, factors) for factors in terms))
    return Fit(fit.encoding, fit.model.with_kernel(kernel), fit.solver)
