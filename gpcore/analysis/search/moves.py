"""The moves of the search that change the form. Each gives a fit's neighbours, not yet tuned."""

from collections.abc import Iterator

import numpy as np

from gpcore.analysis.fitted.components import Curve, Cycle, Level, Line, Trend
from gpcore.analysis.fitted.describe import relevance
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.forms import (
    as_series,
    at_priors,
    by_group,
    cycle,
    effects,
    lengthened,
    levels,
    on_inputs,
    slope,
    with_held,
    with_only,
    with_term,
    with_terms,
)
from gpcore.kernels import Constant, Matern
from gpcore.likelihoods import NOISE
from gpcore.model.periodogram import Peak

_MANY_INPUTS = 15
_MANY_BEATS = 30
_IDLE_SHARES = 0.002, 0.02  # of the relevance


def added_cycle(fit: Fit, position: int, peak: Peak) -> Iterator[Fit]:
    """The curve may have been following the cycle, so it also starts again from a long scale."""
    if any((each.position, each.period) == (position, peak.period) for each in fit.cycles):
        return
    yield (grown := with_held(with_term(fit, cycle(fit.encoding, position, peak))))
    slower = lengthened(grown, position, 5 * peak.period)
    if slower.model != grown.model and not fit.is_series:
        is_free = fit.model.noise_variance and NOISE not in fit.fixed
        noise = {NOISE: max(fit.model.noise_variance, peak.variance / 10)} if is_free else {}
        yield slower.with_model(slower.model.with_parameters(noise))


def series_form(fit: Fit) -> Iterator[Fit]:
    """Parts that wander, in place of a curve in time. The cycles keep their settings."""
    time = fit.encoding.time
    if time is not None and not fit.is_series and fit.encoding.inputs[time].warp.is_linear:
        series = as_series(fit, cycles := [each.kernel for each in fit.cycles])
        tuned = iter(cycles)
        terms = (next(tuned) if isinstance(c, Cycle) else c.kernel for c in series.components)
        yield with_terms(series, *terms)


def steady_trend(fit: Fit) -> Iterator[Fit]:
    """A series whose slope does not drift: a random walk about a line."""
    if isinstance(fit.components[0], Trend):
        yield with_terms(fit, *fit.model.kernel.terms[1:])


def bending_trend(fit: Fit) -> Iterator[Fit]:
    """A long seasonal series whose line bends slowly, as when growth speeds up over decades."""
    trend = fit.components[0]
    if isinstance(trend, Trend) and (pace := trend.priors.pace):
        span = np.ptp(fit.encoding.x[:, trend.inputs])
        if span >= _MANY_BEATS * pace.beat and pace.periods:
            slow = on_inputs(fit.encoding, Matern(2.5, 5.0), trend.inputs)
            yield with_terms(fit, *fit.model.kernel.terms[1:], slow)


def season_alone(fit: Fit) -> Iterator[Fit]:
    """A series that only repeats. Its changes over a cycle are then mostly noise."""
    pace = fit.components[0].priors.pace
    if not (pace and fit.cycles and len(fit.dataset.x) == 1):
        return
    if fit.is_iterative or fit.model.noise_variance > pace.change**2 / 4:
        yield with_terms(fit, Constant(), *(each.kernel.factors[0] for each in fit.cycles))


def curve_form(fit: Fit) -> Iterator[Fit]:
    """A smooth curve, in place of the parts that wander."""
    if fit.is_series:
        curve = fit.encoding.spread(Matern(2.5, 0.4))
        yield with_terms(fit, curve, *(each.kernel for each in fit.cycles))


def additive_form(fit: Fit) -> Iterator[Fit]:
    """An effect for each input of the curve, which is left with their interaction."""
    main, others = fit.components[0], fit.model.kernel.terms[1:]
    if isinstance(main, Curve) and len(main.inputs) > 1 and not _has_second_curve(fit):
        interaction = main.stretched(1.0, 0.1)
        parts = at_priors(with_only(fit, *effects(fit.encoding, main.inputs))).model.kernel.terms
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
    if fit.encoding.width == 1:
        trend = fit.encoding.spread(Matern(2.5, 5.0, 3.0))
        yield with_terms(fit, trend, fine.stretched(0.3, min(main.variance, 1) / 30), *others)


def added_slope(fit: Fit) -> Iterator[Fit]:
    """The line may take the trend from the curve, which then also starts again smaller.

    In logs, a line and a curve that cancel within the data would run wild beyond them.
    """
    main, others = fit.components[0], fit.model.kernel.terms[1:]
    if not fit.encoding.numeric or any(isinstance(c, Line) for c in fit.components):
        return
    if isinstance(main, Level):
        yield with_terms(fit, main.kernel, *others, by_group(fit.encoding, slope(fit.encoding)))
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
        if each.stays:
            is_doubtful = not each.is_given and len(terms) > 1
        elif pace := each.priors.pace:  # A series' priors already shrink the other terms.
            is_doubtful = isinstance(each, Cycle) and each.variance < pace.change**2 / 4
        else:
            is_doubtful = at > 0 and not isinstance(each, Line | Level)
        if is_doubtful:
            yield with_only(fit, *terms[:at], *terms[at + 1 :])


def without_curve(fit: Fit) -> Iterator[Fit]:
    """A level, or a straight line, in place of the first curve."""
    if isinstance(fit.components[0], Curve) and not _has_second_curve(fit):
        yield (level := with_terms(fit, *levels(fit.encoding), *fit.model.kernel.terms[1:]))
        yield from added_slope(level)
