"""The moves of the search that keep the form, and change the scales or the kind of reading."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gpcore.analysis.data.target import obstacle_to
from gpcore.analysis.data.warp import Warp, growth_warps, input_warps, target_warps
from gpcore.analysis.fitted.components import Cycle, Level, Line
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.families import (
    as_family,
    has_detection_limit,
    likely_families,
    siblings_of,
)
from gpcore.analysis.search.forms import (
    at_priors,
    free_lengths,
    lengthened,
    with_term,
)
from gpcore.kernels import Matern
from gpcore.likelihoods import Gamma, Gaussian, NegativeBinomial, ScaleMixture

_MOST_INPUT_WARPS = 5


def _with_warp(fit: Fit, name: str, warp: Warp) -> Fit:
    warps = {column: each for column, each in fit.encoding.warps.items() if column != name}
    if warp != Warp():
        warps[name] = warp
    return fit.with_encoding(replace(fit.encoding, warps=warps, noise_profile=None))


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
            if all(
                isinstance(each, Line | Level | Cycle)
                for each in moved.components
                if not each.stays
            ):
                # A line's band is only honest beside a curve, with which it can be averaged.
                yield with_term(moved, moved.encoding.spread(Matern(2.5)))


def other_scatter(fit: Fit) -> Iterator[Fit]:
    """Gaussian noise gives way only once its residuals are known to have heavy tails."""
    if fit.encoding.family is not Gaussian:
        yield from (as_family(fit, each) for each in siblings_of(fit.encoding.family))


def skewed_inputs(fit: Fit) -> list[int]:
    """The inputs that may want a transform, those of shortest length scale first."""
    skewed = [i for i in range(len(fit.dataset.x)) if _input_warps(fit, i)]
    skewed.sort(key=lambda i: min(free_lengths(fit, i).values(), default=np.inf))
    return skewed[:_MOST_INPUT_WARPS]


def _input_warps(fit: Fit, position: int) -> list[Warp]:
    scale = fit.encoding.inputs[position]
    place = fit.encoding.coordinates
    is_number = scale.kind == "number" and not (place and position in place.positions)
    return input_warps(scale.numbers(fit.dataset.frame[scale.name])) if is_number else []


def input_transforms(fit: Fit, position: int) -> Iterator[Fit]:
    is_warped = not fit.encoding.inputs[position].warp.is_linear
    for warp in [Warp()] * is_warped + _input_warps(fit, position):
        yield _with_warp(lengthened(fit, position, 0.5), fit.dataset.x[position], warp)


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
