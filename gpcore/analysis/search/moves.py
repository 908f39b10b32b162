"""The moves of the search. Each gives the neighbours of a fit, with starting hyperparameters."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.target import obstacle_to
from gpcore.analysis.data.warp import Warp, input_warps, target_warps
from gpcore.analysis.fitted.components import Curve, Cycle, Line
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.families import (
    as_family,
    has_detection_limit,
    likely_families,
    siblings_of,
)
from gpcore.analysis.search.forms import numeric_inputs, reading, slope, with_term, with_terms
from gpcore.kernels import Constant, Kernel, Matern, Periodic, Role
from gpcore.likelihoods import NOISE, Gamma, Gaussian, NegativeBinomial, ScaleMixture
from gpcore.model.inference import gaussian_problem
from gpcore.model.periodogram import Peak, strongest_peaks

_MOST_CYCLES = 3
_MOST_CELLS = 100_000  # in which to look for them, over several inputs
_MOST_INPUT_WARPS = 5


def _with_warp(fit: Fit, name: str, warp: Warp) -> Fit:
    warps = {column: each for column, each in fit.encoding.warps.items() if column != name}
    if warp != Warp():
        warps[name] = warp
    encoding = replace(fit.encoding, warps=warps, noise_profile=None)
    return replace(fit.with_model(fit.model), encoding=encoding)


def target_transforms(fit: Fit) -> Iterator[Fit]:
    """As measurements on each scale, whatever kind of reading `fit` takes them for."""
    encoding, dataset = fit.encoding, fit.dataset
    family = encoding.family if issubclass(encoding.family, ScaleMixture) else Gaussian
    if obstacle_to(dataset, family):
        return
    is_limit = np.broadcast_to(dataset.sides_in(dataset.frame), len(dataset)) != 0
    plain = [] if has_detection_limit(dataset) else [Warp()]
    for warp in [*plain, *target_warps(dataset.values, is_limit if is_limit.any() else None)]:
        if (family, warp) != (encoding.family, encoding.target.warp):
            yield as_family(fit, family, warp)


def other_families(fit: Fit) -> Iterator[Fit]:
    """The other likely kinds of reading. Gamma readings look like those that want a transform."""
    dataset, family = fit.dataset, fit.encoding.family
    others = [each for each in likely_families(dataset) if each is not Gaussian]
    is_skewed = not fit.encoding.target.warp.is_linear
    if is_skewed and NegativeBinomial not in others and not obstacle_to(dataset, Gamma):
        others.append(Gamma)
    for other in others:
        if other is not family and other not in siblings_of(family):
            yield (moved := as_family(fit, other))
            if not any(isinstance(each, Curve) for each in moved.components):
                # A line's band is only honest beside a curve, with which it can be averaged.
                yield with_term(moved, moved.encoding.spread(Matern(2.5)))


def other_scatter(fit: Fit) -> Iterator[Fit]:
    """Gaussian noise gives way only once its residuals are known to have heavy tails."""
    if fit.encoding.family is not Gaussian:
        yield from (as_family(fit, each) for each in siblings_of(fit.encoding.family))


def skewed_inputs(fit: Fit) -> list[int]:
    """The inputs that may want a transform, those of shortest length scale first."""
    skewed = [i for i in range(len(fit.dataset.x)) if _input_warps(fit, i)]
    skewed.sort(key=lambda i: min(_lengths(fit, i).values()))
    return skewed[:_MOST_INPUT_WARPS]


def _input_warps(fit: Fit, position: int) -> list[Warp]:
    scale = fit.encoding.inputs[position]
    is_number = scale.kind == "number"
    return input_warps(scale.numbers(fit.dataset.frame[scale.name])) if is_number else []


def _lengths(fit: Fit, position: int) -> dict[str, float]:
    """The free length scales of the first term along an input."""
    count = len(fit.model.kernel.terms[0].parameters)
    return {
        each.name: each.value
        for each in fit.model.parameters[:count]
        if each.role is Role.LENGTH and position in (each.inputs or [position])
        if not {each.name, each.name.partition("[")[0]} & fit.fixed
    }


def _lengthened(fit: Fit, position: int, least: float) -> Fit:
    lengths = {name: max(value, least) for name, value in _lengths(fit, position).items()}
    return fit.with_model(fit.model.with_parameters(lengths))


def input_transforms(fit: Fit, position: int) -> Iterator[Fit]:
    for warp in _input_warps(fit, position):
        yield _with_warp(_lengthened(fit, position, 0.5), fit.dataset.x[position], warp)


def likely_cycles(fit: Fit) -> list[tuple[int, Peak]]:
    """The strongest peaks that are worth a try, each with its input."""
    encoding, numeric = fit.encoding, numeric_inputs(fit.encoding)
    rows = gaussian_problem(fit.model, encoding.data).observations
    if len(numeric) > 1:
        rows = rows.take(slice(_MOST_CELLS // len(numeric)))
    # A short series is quick to try. Among several inputs, each one's effect is the others' noise.
    least = 2.0 if len(numeric) > 1 else min(0.4 + len(rows) / 1500, 1.0)
    found = [
        (position, peak)
        for position in numeric
        if encoding.inputs[position].warp.is_linear
        if len(numeric) == 1 or len(np.unique(rows.x[:, position])) >= 20
        for peak in strongest_peaks(rows.x[:, position], rows.y, _MOST_CYCLES)
        if peak.prominence > least
    ]
    return sorted(found, key=lambda each: -each[1].variance)[:_MOST_CYCLES]


def cycle(encoding: Encoding, position: int, peak: Peak) -> Kernel:
    """A cycle whose shape drifts slowly."""
    periodic, drift = (
        Periodic(peak.period, min(2 / peak.order, 1.0), 2 * peak.variance),
        Matern(1.5, 10.0),
    )
    return reading(encoding, periodic, [position]) * reading(encoding, drift, [position])


def added_cycle(fit: Fit, position: int, peak: Peak) -> Iterator[Fit]:
    """The curve may have been following the cycle, so it also starts again from a long scale."""
    yield (grown := with_term(fit, cycle(fit.encoding, position, peak)))
    if (slower := _lengthened(grown, position, 5 * peak.period)).model != grown.model:
        is_free = fit.model.noise_variance and NOISE not in fit.fixed
        noise = {NOISE: max(fit.model.noise_variance, peak.variance / 10)} if is_free else {}
        yield slower.with_model(slower.model.with_parameters(noise))


def _has_second_curve(fit: Fit) -> bool:
    return any(isinstance(each, Curve) for each in fit.components[1:])


def other_smoothness(fit: Fit) -> Iterator[Fit]:
    main, others = fit.components[0], fit.model.kernel.terms[1:]
    if not isinstance(main, Curve):
        return
    # With a second curve for the fine detail, the first is only worth trying smooth.
    for shape in list(Curve.SHAPES)[: 2 if _has_second_curve(fit) else None]:
        if shape != main.shape:
            yield with_terms(fit, main.shaped(shape).kernel, *others)


def second_scale(fit: Fit) -> Iterator[Fit]:
    """The curve split in two: with finer detail taken from the noise, or with a slower trend."""
    main, others = fit.components[0], fit.model.kernel.terms[1:]
    if not isinstance(main, Curve) or _has_second_curve(fit):
        return
    fine = main if main.shape == Matern(0.5) else main.shaped(Matern(1.5))
    detail = fine.stretched(0.1, 2 * (fit.model.noise_variance or main.variance / 20))
    yield with_terms(fit, main.shaped(Matern(2.5)).kernel, detail, *others)
    if len(fit.dataset.x) == 1:
        trend = fit.encoding.spread(Matern(2.5, 5.0, 3.0))
        yield with_terms(fit, trend, fine.stretched(0.3, min(main.variance, 1) / 30), *others)


def added_slope(fit: Fit) -> Iterator[Fit]:
    """The line may take the trend from the curve, which then also starts again smaller."""
    main, others = fit.components[0], fit.model.kernel.terms[1:]
    if numeric_inputs(fit.encoding) and not any(isinstance(c, Line) for c in fit.components):
        yield with_terms(fit, main.kernel, *others, slope(fit.encoding))
        if isinstance(main, Curve) and len(fit.dataset.x) == 1:
            smaller = main.stretched(0.1, main.variance / 100)
            yield with_terms(fit, smaller, *others, slope(fit.encoding))


def reshaped_cycle(fit: Fit, rank: int) -> Iterator[Fit]:
    """A drifting cycle made steady, or shaped by every input, or reduced to its drift."""
    terms, encoding = fit.model.kernel.terms, fit.encoding
    drifting = [
        (at, each, each.drift)
        for at, each in enumerate(fit.components)
        if isinstance(each, Cycle) and each.drift
    ]
    for at, cycle, drift in drifting[rank : rank + 1]:
        steady, length = cycle.kernel.factors[0], cycle.lengths[0].value
        forms = [steady]
        if len(encoding.inputs) > 1:
            forms.append(steady * encoding.spread(Matern(1.5, min(length, 10.0))))
        if length < 3 * cycle.period:
            forms.append(drift.with_parameters({"variance": cycle.variance}))
        for form in forms:
            yield with_terms(fit, *terms[:at], form, *terms[at + 1 :])


def without_a_term(fit: Fit) -> Iterator[Fit]:
    """A later move may have made an earlier one needless."""
    terms = fit.model.kernel.terms
    for at, each in enumerate(fit.components):
        if at and not isinstance(each, Line):
            yield with_terms(fit, *terms[:at], *terms[at + 1 :])


def without_curve(fit: Fit) -> Iterator[Fit]:
    """A level, or a straight line, in place of the first curve."""
    if isinstance(fit.components[0], Curve) and not _has_second_curve(fit):
        yield (level := with_terms(fit, Constant(), *fit.model.kernel.terms[1:]))
        yield from added_slope(level)
