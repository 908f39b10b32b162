"""The moves of the search. Each gives the neighbours of a fit, with starting hyperparameters."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gpcore.analysis.data.target import obstacle_to
from gpcore.analysis.data.warp import Warp, growth_warps, input_warps, target_warps
from gpcore.analysis.fitted.components import Curve, Cycle, Level, Line, Trend
from gpcore.analysis.fitted.describe import relevance
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.families import (
    as_family,
    has_detection_limit,
    likely_families,
    siblings_of,
)
from gpcore.analysis.search.forms import (
    as_series,
    at_priors,
    cycle,
    effects,
    numeric_inputs,
    slope,
    with_held,
    with_term,
    with_terms,
)
from gpcore.kernels import Constant, Matern, Role
from gpcore.likelihoods import NOISE, Gamma, Gaussian, NegativeBinomial, ScaleMixture
from gpcore.model.periodogram import Peak

_MOST_INPUT_WARPS = 5
_MANY_INPUTS = 15
_IDLE_SHARES = 0.002, 0.02  # of the relevance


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
    if fit.is_series and not is_limit.any():
        warps = growth_warps(dataset.values)
    else:
        warps = target_warps(dataset.values, is_limit if is_limit.any() else None)
    for warp in [*plain, *warps]:
        if (family, warp) != (encoding.family, encoding.target.warp):
            yield as_family(fit, family, warp)


def other_families(fit: Fit) -> Iterator[Fit]:
    """The other likely kinds of reading. Gamma readings look like those that want a transform."""
    dataset, family = fit.dataset, fit.encoding.family
    others = [each for each in likely_families(dataset) if each is not Gaussian]
    is_skewed = not fit.encoding.target.warp.is_linear and not fit.is_series
    if is_skewed and NegativeBinomial not in others and not obstacle_to(dataset, Gamma):
        others.append(Gamma)
    for other in others:
        if other is not family and other not in siblings_of(family):
            yield (moved := as_family(fit, other))
            if all(isinstance(each, Line | Level | Cycle) for each in moved.components):
                # A line's band is only honest beside a curve, with which it can be averaged.
                yield with_term(moved, moved.encoding.spread(Matern(2.5)))


def other_scatter(fit: Fit) -> Iterator[Fit]:
    """Gaussian noise gives way only once its residuals are known to have heavy tails."""
    if fit.encoding.family is not Gaussian:
        yield from (as_family(fit, each) for each in siblings_of(fit.encoding.family))


def skewed_inputs(fit: Fit) -> list[int]:
    """The inputs that may want a transform, those of shortest length scale first."""
    skewed = [i for i in range(len(fit.dataset.x)) if _input_warps(fit, i)]
    skewed.sort(key=lambda i: min(_lengths(fit, i).values(), default=np.inf))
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
    is_warped = not fit.encoding.inputs[position].warp.is_linear
    for warp in [Warp()] * is_warped + _input_warps(fit, position):
        yield _with_warp(_lengthened(fit, position, 0.5), fit.dataset.x[position], warp)


def all_in_logs(fit: Fit) -> Iterator[Fit]:
    """The target and every skewed input at once. In a power law, no one log helps alone."""
    logged = [
        each for each in (fit, *target_transforms(fit)) if each.encoding.target.warp.power == 0
    ]
    for each in logged[:1]:
        for position in skewed_inputs(fit):
            for warp in [warp for warp in _input_warps(fit, position) if warp.power == 0][:1]:
                each = _with_warp(each, fit.dataset.x[position], warp)
        yield at_priors(each)


def added_cycle(fit: Fit, position: int, peak: Peak) -> Iterator[Fit]:
    """The curve may have been following the cycle, so it also starts again from a long scale."""
    if any((each.position, each.period) == (position, peak.period) for each in fit.cycles):
        return
    yield (grown := with_held(with_term(fit, cycle(fit.encoding, position, peak))))
    if (
        not fit.is_series
        and (slower := _lengthened(grown, position, 5 * peak.period)).model != grown.model
    ):
        is_free = fit.model.noise_variance and NOISE not in fit.fixed
        noise = {NOISE: max(fit.model.noise_variance, peak.variance / 10)} if is_free else {}
        yield slower.with_model(slower.model.with_parameters(noise))


def series_form(fit: Fit) -> Iterator[Fit]:
    """Parts that wander, in place of a curve in time."""
    time = fit.encoding.time
    if time is not None and not fit.is_series and fit.encoding.inputs[time].warp.is_linear:
        yield as_series(fit, [each.kernel for each in fit.cycles])


def steady_trend(fit: Fit) -> Iterator[Fit]:
    """A series whose slope does not drift: a random walk about a line."""
    if isinstance(fit.components[0], Trend):
        yield with_terms(fit, *fit.model.kernel.terms[1:])


def curve_form(fit: Fit) -> Iterator[Fit]:
    """A smooth curve, in place of the parts that wander."""
    if fit.is_series:
        curve = fit.encoding.spread(Matern(2.5))
        yield (smooth := with_terms(fit, curve, *(each.kernel for each in fit.cycles)))
        yield smooth.with_model(
            smooth.model.with_parameters(dict.fromkeys(_lengths(smooth, 0), 0.1))
        )


def additive_form(fit: Fit) -> Iterator[Fit]:
    """An effect for each input of the curve, which is left with their interaction."""
    main, others = fit.components[0], fit.model.kernel.terms[1:]
    if isinstance(main, Curve) and len(main.inputs) > 1 and not _has_second_curve(fit):
        interaction = main.stretched(1.0, 0.1)
        parts = at_priors(with_terms(fit, *effects(fit.encoding, main.inputs))).model.kernel.terms
        yield with_terms(fit, *parts, interaction, *others)


def without_idle_inputs(fit: Fit) -> Iterator[Fit]:
    """The curve on those inputs alone that move it. Many idle ones blur which rows are near."""
    main, others = fit.components[0], fit.model.kernel.terms[1:]
    if not isinstance(main, Curve) or len(main.inputs) < _MANY_INPUTS:
        return
    shares = relevance(fit.on_rows(np.arange(len(fit.dataset))[:: 1 + len(fit.dataset) // 500]))
    for least in _IDLE_SHARES:
        kept = [i for i in main.inputs if shares.iloc[i] > least]
        if 0 < len(kept) < len(main.inputs):
            yield with_terms(fit, fit.encoding.spread(main.shape, kept), *others)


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
    """The line may take the trend from the curve, which then also starts again smaller.

    In logs, a line and a curve that cancel within the data would run wild beyond them.
    """
    main, others = fit.components[0], fit.model.kernel.terms[1:]
    if not numeric_inputs(fit.encoding) or any(isinstance(c, Line) for c in fit.components):
        return
    if isinstance(main, Level):
        yield with_terms(fit, main.kernel, *others, slope(fit.encoding))
    elif isinstance(main, Curve) and len(fit.dataset.x) == 1 and not fit.encoding.is_in_logs:
        for curve in main.kernel, main.stretched(0.1, main.variance / 100):
            yield with_terms(fit, curve, *others, slope(fit.encoding))


def reshaped_cycle(fit: Fit, rank: int) -> Iterator[Fit]:
    """A drifting cycle made steady, or shaped by every input, or reduced to its drift."""
    terms, encoding = fit.model.kernel.terms, fit.encoding
    drifting = [
        (at, each, each.drift)
        for at, each in enumerate(fit.components)
        if isinstance(each, Cycle) and each.drift and not (fit.is_series and each.is_of_calendar)
    ]
    for at, part, drift in drifting[rank : rank + 1]:
        steady, length = part.kernel.factors[0], part.lengths[0].value
        forms = [steady]
        if len(encoding.inputs) > 1:
            forms.append(steady * encoding.spread(Matern(1.5, min(length, 10.0))))
        if length < 3 * part.period:
            forms.append(drift.with_parameters({"variance": part.variance}))
        for form in forms:
            yield with_terms(fit, *terms[:at], form, *terms[at + 1 :])


def without_a_term(fit: Fit) -> Iterator[Fit]:
    """A later move may have made an earlier one needless."""
    terms = fit.model.kernel.terms
    for at, each in enumerate(fit.components):
        is_slight = isinstance(each, Cycle) and each.variance < fit.model.noise_variance / 4
        if is_slight if fit.is_series else at and not isinstance(each, Line | Level):
            yield with_terms(fit, *terms[:at], *terms[at + 1 :])


def without_curve(fit: Fit) -> Iterator[Fit]:
    """A level, or a straight line, in place of the first curve."""
    if isinstance(fit.components[0], Curve) and not _has_second_curve(fit):
        yield (level := with_terms(fit, Constant(), *fit.model.kernel.terms[1:]))
        yield from added_slope(level)
