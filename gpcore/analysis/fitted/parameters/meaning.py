"""What a parameter measures, and what is left of a model without its parameters' values."""

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.kernels import (
    DriftingTrend,
    Kernel,
    Kink,
    Linear,
    Parameter,
    Polynomial,
    RandomWalk,
    Role,
)
from gpcore.model.gp import GP


def adjustable(fit: Fit) -> list[Parameter]:
    return [each for each in fit.model.parameters if not each.redundant]


def input_of(fit: Fit, parameter: Parameter) -> Scale | None:
    """The one input that a parameter measures, if there is just one."""
    inputs = parameter.inputs or range(len(fit.dataset.x))
    is_of_y = parameter.role in (Role.VARIANCE, Role.NOISE, Role.SCATTER)
    return fit.encoding.inputs[inputs[0]] if len(inputs) == 1 and not is_of_y else None


def growth(kernel: Kernel, parameter: Parameter) -> float:
    """The functions of the term that has this parameter grow as x to this power."""
    powers = {Linear: 1, Kink: 1, DriftingTrend: 1, RandomWalk: 0.5}
    return sum(
        each.degree if isinstance(each, Polynomial) else powers.get(type(each), 0)
        for each in kernel.terms[kernel.term_of(parameter)].factors
    )


def form_of(model: GP) -> tuple[Kernel, type]:
    """What models have in common if they differ only in their values."""
    return model.kernel.with_values([1.0] * len(model.kernel.parameters)), type(model.likelihood)
