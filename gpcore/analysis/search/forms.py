"""The kernels from which the search builds its models."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import reduce
from operator import add

import numpy as np

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.components import FreeLevels
from gpcore.analysis.fitted.fit import Fit
from gpcore.errors import InputError
from gpcore.kernels import (
    Additive,
    BasicKernel,
    Category,
    Constant,
    DriftingTrend,
    Kernel,
    Kink,
    Linear,
    Matern,
    Periodic,
    RandomWalk,
    Role,
    Step,
    Subject,
)
from gpcore.kernels.structure import subject_column
from gpcore.model.periodogram import Peak


def on_inputs(encoding: Encoding, kernel: BasicKernel, inputs: Collection[int]) -> BasicKernel:
    """`kernel` on those inputs alone."""
    return kernel if len(inputs) == encoding.width else replace(kernel, inputs=tuple(inputs))


def trial_kernel(encoding: Encoding, kernel: Kernel) -> Kernel:
    """`kernel` on the numbers and dates, times a `Category` on the texts, if there are any.

    A kernel that already holds a `Category` is taken as it is.
    """
    numeric, texts = encoding.numeric, encoding.groups

    def restricted(leaf: Kernel) -> Kernel:
        if isinstance(leaf, Subject) and not leaf.inputs:
            if not encoding.subject:
                raise InputError("The kernel has a Subject. Name that column with subject=.")
            return leaf.on([len(encoding.inputs)])
        if isinstance(leaf, BasicKernel) and not leaf.inputs:
            return on_inputs(encoding, leaf, numeric)
        return leaf

    if any(isinstance(each, Category) for each in kernel.leaves):
        return kernel
    if not texts:
        return kernel.with_leaves(restricted)
    if numeric and subject_column(kernel) is not None:  # A subject's own terms have no groups.
        terms, groups = kernel.with_leaves(restricted).terms, Category().on(texts)
        return reduce(add, (k if subject_column(k) is not None else k * groups for k in terms))
    return (
        kernel.with_leaves(restricted) * Category().on(texts) if numeric else Category().on(texts)
    )


def slope(encoding: Encoding) -> Kernel:
    if not (numeric := encoding.numeric):
        raise InputError('A linear mean needs an input of numbers or dates. Use mean="constant".')
    return on_inputs(encoding, Linear(1 / len(numeric)), numeric)


def by_group(encoding: Encoding, kernel: Kernel) -> Kernel:
    """`kernel`, with a version for each group, if there are groups along one input."""
    has_groups = encoding.groups and len(encoding.numeric) < 2
    return kernel * Category(2.0).on(encoding.groups) if has_groups else kernel


def as_change(encoding: Encoding, change: Step | Kink, position: int) -> Kernel:
    """Each group may step by its own amount. Its curve can already turn by itself."""
    term = on_inputs(encoding, change, [position])
    if encoding.groups and isinstance(change, Step):
        return term * Category(2.0).on(encoding.groups)
    return term


def levels(encoding: Encoding) -> list[Kernel]:
    """One unknown level; and one for each group, whose difference is never known to be zero."""
    are_elsewhere = encoding.subject or FreeLevels.for_groups(encoding)
    return [Constant(), *(() if are_elsewhere else by_group(encoding, Constant()).factors[1:])]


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
    """`fit` under the sum of `terms`, and of its own subjects, changes and narrow features."""
    kept = (each.kernel for each in fit.components if each.stays and each.kernel not in terms)
    return with_only(fit, *terms, *kept)


def with_only(fit: Fit, *terms: Kernel) -> Fit:
    """`fit` under the sum of `terms`, with the parameters fixed that each component holds."""
    constants = [at for at, each in enumerate(terms) if isinstance(each, Constant)]
    kernel = with_free_level(
        reduce(add, (k for at, k in enumerate(terms) if at not in constants[1:]))
    )
    return with_held(Fit(fit.encoding, fit.model.with_kernel(kernel), fit.solver))


def with_free_level(kernel: Kernel) -> Kernel:
    """With a constant, if y's mean is not the level: before a change, or among a few subjects."""
    has_subjects = subject_column(kernel) is not None
    if not has_subjects and not any(isinstance(k.factors[0], Step | Kink) for k in kernel.terms):
        return kernel
    level = Constant(10.0 if has_subjects else 1.0)
    terms = [level if isinstance(each, Constant) else each for each in kernel.terms]
    return reduce(add, terms if level in terms else [*terms, level])


def with_held(fit: Fit) -> Fit:
    """`fit` with the parameters fixed that its components know, such as a calendar's period."""
    parts = fit.components
    held = {
        f"{at}.{each.name}" if len(parts) > 1 else each.name
        for at, part in enumerate(parts)
        for each in part.held
    }
    return replace(fit, fixed=fit.fixed | held)


def at_priors(fit: Fit) -> Fit:
    """`fit` with each free parameter at its prior's median, but for the terms that stay."""
    space, kernel = fit.space, fit.model.kernel
    kept = [p for p in kernel.parameters if fit.components[kernel.term_of(p)].stays]
    free = [p for p in space.free if p.name in space.priors and p not in kept]
    medians = {p.name: space.priors[p.name].median for p in free}
    return fit.with_model(fit.model.with_parameters(medians))


def effects(encoding: Encoding, inputs: Collection[int]) -> list[Kernel]:
    """A curve for each of those inputs, or a level for each of its categories."""
    numeric = [i for i in inputs if encoding.inputs[i].kind != "text"]
    each: list[Kernel] = [Category().on([i]) for i in inputs if i not in numeric]
    each = [] if FreeLevels.for_groups(encoding) else each
    return [Additive().on(numeric), *each] if numeric else each


def cycle(encoding: Encoding, position: int, peak: Peak) -> Kernel:
    """A cycle whose shape drifts slowly."""
    periodic = Periodic(peak.period, min(2 / peak.order, 1.0), 2 * peak.variance)
    drift = Matern(1.5, 10.0)
    return on_inputs(encoding, periodic, [position]) * on_inputs(encoding, drift, [position])


def as_series(fit: Fit, cycles: Sequence[Kernel]) -> Fit:
    """A trend, a walk, a line and short memory in time; `cycles`; and other inputs' effects.

    Where groups make several series on the same dates, each wanders partly on its own.
    """
    encoding, time = fit.encoding, fit.encoding.time
    assert time is not None
    parts = DriftingTrend(), RandomWalk(), Linear(), Matern(0.5)
    trend, walk, line, memory = (on_inputs(encoding, each, [time]) for each in parts)
    groups = encoding.groups
    has_several = groups and len(np.unique(encoding.x[:, time])) < len(encoding.x) / 1.5
    terms = (
        *(trend, walk * Category().on(groups) if has_several else walk, line, memory),
        *cycles,
        *effects(encoding, [i for i in range(len(encoding.inputs)) if i != time]),
    )
    return at_priors(with_terms(fit, *terms, Constant()))


def free_lengths(fit: Fit, position: int) -> dict[str, float]:
    """The free length scales of the first term along an input."""
    count = len(fit.model.kernel.terms[0].parameters)
    return {
        each.name: each.value
        for each in fit.model.parameters[:count]
        if each.role is Role.LENGTH and position in (each.inputs or [position])
        if not {each.name, each.name.partition("[")[0]} & fit.fixed
    }


def lengthened(fit: Fit, position: int, least: float) -> Fit:
    lengths = {name: max(value, least) for name, value in free_lengths(fit, position).items()}
    return fit.with_model(fit.model.with_parameters(lengths))
