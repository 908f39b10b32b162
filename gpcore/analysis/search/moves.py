"""The moves of the search. Each gives the neighbours of a fit, with starting hyperparameters."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gpcore.analysis.encoding import Encoding
from gpcore.analysis.fit import Fit
from gpcore.analysis.search.forms import (
    CURVES,
    cycles_of,
    numeric_inputs,
    reading,
    slope,
    with_first_factor,
    with_term,
    with_terms,
)
from gpcore.analysis.warp import Warp, input_warp, target_warps
from gpcore.kernels import Constant, Kernel, Linear, Matern, Periodic, Role
from gpcore.kernels.radial import RadialKernel
from gpcore.model.gp import GP
from gpcore.model.periodogram import Peak, strongest_peaks

_MOST_CYCLES = 3
_MOST_INPUT_WARPS = 5


def _with_warp(fit: Fit, name: str, warp: Warp) -> Fit:
    warps = {column: each for column, each in fit.encoding.warps.items() if column != name}
    if not warp.is_identity:
        warps[name] = warp
    return replace(fit.with_model(fit.model), encoding=Encoding(fit.dataset, warps))


def target_transforms(fit: Fit) -> Iterator[Fit]:
    target = fit.encoding.target
    for warp in [Warp(), *target_warps(target.numbers(fit.dataset.frame[target.name]))]:
        if warp != target.warp:
            yield _with_warp(fit, target.name, warp)


def skewed_inputs(fit: Fit) -> list[tuple[int, Warp]]:
    """Each skewed input with its transform, those of shortest length scale first."""
    lengths = [each for each in fit.model.parameters if each.role is Role.LENGTH]
    found = []
    for position, scale in enumerate(fit.encoding.inputs):
        if scale.kind == "number" and (
            warp := input_warp(scale.numbers(fit.dataset.frame[scale.name]))
        ):
            own = (each.value for each in lengths if position in (each.inputs or [0]))
            found.append((min(own, default=np.inf), position, warp))
    return [(position, warp) for _, position, warp in sorted(found)[:_MOST_INPUT_WARPS]]


def input_transform(fit: Fit, position: int, warp: Warp) -> Iterator[Fit]:
    if all(position != cyclic for cyclic, _ in cycles_of(fit.model.kernel)):
        yield _with_warp(fit, fit.dataset.x[position], warp)


def likely_cycles(encoding: Encoding) -> list[tuple[int, Peak]]:
    """The strongest peaks that stand out, each with its input."""
    rows = encoding.observations
    found = [
        (position, peak)
        for position in numeric_inputs(encoding)
        if encoding.inputs[position].warp.is_identity
        for rank, peak in enumerate(strongest_peaks(rows.x[:, position], rows.y, _MOST_CYCLES))
        # A short series has too few frequencies to tell what stands out, and is quick to try.
        if peak.stands_out or (rank == 0 and rows.x.size < 200)
    ]
    if len(encoding.inputs) > 1:
        found.sort(key=lambda each: -each[1].variance)
    return found[:_MOST_CYCLES]


def cycle(encoding: Encoding, position: int, peak: Peak, memory: float = 10.0) -> Kernel:
    """A cycle whose shape drifts over `memory` standard deviations of the inputs."""
    periodic = Periodic(peak.period, 1.0, 2 * peak.variance)
    return reading(encoding, periodic, [position]) * encoding.spread(Matern(1.5, memory))


def added_cycle(fit: Fit, position: int, peak: Peak) -> Iterator[Fit]:
    """The curve may have been following the cycle, so it also starts again from a long scale."""
    yield (grown := with_term(fit, cycle(fit.encoding, position, peak)))
    lengths = {
        each.name: max(each.value, 5 * peak.period)
        for each in grown.model.parameters
        if each.role is Role.LENGTH and each.name.startswith("0.") and each.name not in grown.fixed
        if position in (each.inputs or [position])
    }
    if (slower := grown.model.with_parameters(lengths)) != grown.model:
        noise = max(fit.model.noise_variance, peak.variance / 10)
        yield grown.with_model(
            GP(slower.kernel, fit.model.noise_variance if "noise_variance" in fit.fixed else noise)
        )


def _stretched(term: Kernel, stretch: float, variance: float) -> Kernel:
    lengths = {p.name: stretch * min(p.value, 30) for p in term.parameters if p.role is Role.LENGTH}
    return term.with_parameters(lengths).scaled(variance / _variance(term))


def _variance(term: Kernel) -> float:
    return float(np.prod([each.value for each in term.parameters if each.role is Role.VARIANCE]))


def _with_smoothness(term: Kernel, curve: Kernel) -> Kernel:
    """`term` with the form of `curve`, and its own length scales."""
    old = term.factors[0]
    assert isinstance(old, RadialKernel) and isinstance(curve, RadialKernel)
    changes = {name: getattr(old, name) for name in ("length_scale", "variance", "inputs")}
    return with_first_factor(term, replace(curve, **changes))


def _is_curve(term: Kernel) -> bool:
    return isinstance(term.factors[0], RadialKernel)


def other_smoothness(fit: Fit) -> Iterator[Fit]:
    main, *others = fit.model.kernel.terms
    for curve in CURVES.values() if _is_curve(main) else ():
        if curve.title != main.factors[0].title:
            yield with_terms(fit, _with_smoothness(main, curve), *others)


def second_scale(fit: Fit) -> Iterator[Fit]:
    """The curve split in two: with finer detail taken from the noise, or with a slower trend."""
    main, *others = fit.model.kernel.terms
    if not _is_curve(main):
        return
    smooth, uneven = (_with_smoothness(main, Matern(nu)) for nu in (2.5, 1.5))
    noise = fit.model.noise_variance
    yield with_terms(fit, smooth, _stretched(uneven, 0.05, noise), *others)
    if len(fit.dataset.x) == 1:
        trend = fit.encoding.spread(Matern(2.5, 5.0, 3.0))
        yield with_terms(fit, trend, _stretched(uneven, 0.3, min(_variance(main), 1) / 30), *others)


def added_slope(fit: Fit) -> Iterator[Fit]:
    terms = fit.model.kernel.terms
    if numeric_inputs(fit.encoding) and not any(isinstance(term, Linear) for term in terms):
        yield with_terms(fit, *terms, slope(fit.encoding))


def steady_cycles(fit: Fit) -> Iterator[Fit]:
    terms = fit.model.kernel.terms
    steady = [t.factors[0] if isinstance(t.factors[0], Periodic) else t for t in terms]
    if tuple(steady) != terms:
        yield with_terms(fit, *steady)


def without_curve(fit: Fit) -> Iterator[Fit]:
    """A level, or a straight line, in place of the first curve."""
    main, *others = fit.model.kernel.terms
    if not any(map(_is_curve, others)) and _is_curve(main):
        yield (level := with_terms(fit, Constant(), *others))
        yield from added_slope(level)
