"""Where is the curve highest or lowest, and what is it there?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gpcore import progress
from gpcore.analysis.answers.questions.answer import (
    DRAWS,
    Answer,
    Estimate,
    LineAnswer,
    height_text,
)
from gpcore.analysis.answers.questions.line import JOINT_POINTS, At, Between, Line
from gpcore.analysis.fitted.belief import CurveBelief
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.grid import Grid
from gpcore.analysis.fitted.region import Bounds, Region
from gpcore.analysis.wording import chance_text, listed
from gpcore.arrays import Array, own_rng

_TASK = "Seeking the peak"
_MAP_SIDE = 110


@dataclass(frozen=True, eq=False)
class Peak(LineAnswer):
    location: Estimate
    height: Estimate
    chance_at_end: float  # that the extreme lies at an end of the range
    is_trough: bool


@dataclass(frozen=True, eq=False)
class OverallPeak(Answer):
    point: dict[str, Any]  # the best value of every input
    locations: dict[str, Estimate]  # for inputs of numbers or dates
    chances: dict[str, float]  # for text inputs: that the category in `point` is the best
    height: Estimate
    is_trough: bool


def peak(
    fit: Fit,
    trough: bool = False,
    along: str | None = None,
    at: At = None,
    between: Between = None,
    level: float = 0.95,
) -> Peak:
    """The place and the height of the curve's highest point along one input.

    Args:
        fit: the fit whose curve is asked about.
        trough: whether to seek the lowest point instead.
        along: the input that varies; by default, the first of numbers or dates.
        at: values for the other inputs; by default, their medians or commonest categories.
        between: the range of `along`, as (low, high); by default, the data's.
        level: the probability within each interval.
    """
    line, sign = Line.of(fit, along, at, between), -1 if trough else 1
    if len(line.ticks) > JOINT_POINTS:
        line = line.foremost(_chance_of_highest(line.belief().curve, sign))
    draws = line.draws()
    if (closer := line.closer((sign * draws).argmax(axis=1))) is not line:
        line, draws = closer, closer.draws()

    found, best, height = _extremes(draws, sign, level)
    place = Estimate.of(line.numbers[found], level, line.numbers[best])
    location = place.on(line.scale)
    at_end = float(np.isin(line.ticks[found], [0, line.steps]).mean())
    text = (
        f"{fit.encoding.quantity.name} is {'lowest' if trough else 'highest'} "
        f"{location.place_text(line.scale, level)}, where it is {height_text(fit, height, level)}."
    )
    further = "lower" if trough else "higher"
    if place.upper - place.lower > 0.7 * (line.high - line.low):
        text += " The data do not settle where it is."
    elif at_end > 0.99:
        text += f" That is an end of the range, and it may go {further} beyond it."
    elif at_end > 0.25:
        text += (
            f" The chance that this is at an end of the range is {chance_text(at_end)}, so the "
            f"curve may go {further} beyond it."
        )
    return Peak(*line.answer(text, level), location, height, at_end, trough)


def overall_peak(
    fit: Fit, trough: bool = False, bounds: Bounds | None = None, level: float = 0.95
) -> OverallPeak:
    """The curve's highest point over all inputs.

    On a map without `bounds`, it is sought only where the map is not blank.

    Args:
        fit: the fit whose curve is asked about.
        trough: whether to seek the lowest point instead.
        bounds: by input, (low, high) or the categories allowed; by default, the data's.
        level: the probability within each interval.
    """
    region = Region.of(fit.encoding, bounds)
    if len(fit.dataset.x) == 1 and not region.codes and region.ends[0] < region.ends[1]:
        # A line can be searched whole, however many cycles it holds.
        found = peak(fit, trough, between=(bounds or {}).get(fit.dataset.x[0]), level=level)
        point, locations = {found.along: found.location.value}, {found.along: found.location}
        return OverallPeak(found.sentence, level, point, locations, {}, found.height, trough)
    sign, is_map = -1 if trough else 1, fit.encoding.coordinates and len(fit.dataset.x) == 2
    on_map = _mapped_contenders(fit, sign) if is_map and not bounds else ()
    x = np.asarray(on_map) if len(on_map) else _contenders(fit, region, sign)
    return _peak_among(fit, x, region, trough, level)


def _peak_among(fit: Fit, x: Array, region: Region, trough: bool, level: float) -> OverallPeak:
    sign = -1 if trough else 1
    found, best, height = _extremes(fit.sample_at(x, DRAWS), sign, level)
    point = {name: column.tolist()[best] for name, column in region.rows(x).items()}
    locations, chances, places = {}, {}, []
    for scale, z, ends in zip(fit.encoding.inputs, x.T, region.ends.T, strict=False):
        name, numbers = scale.name, scale.restore(z).clip(*ends)
        if scale.kind == "text":
            chances[name] = float(np.mean(z[found] == z[best]))
            places.append(f"{scale.at(point[name])} (chance {chance_text(chances[name])})")
        else:
            locations[name] = Estimate.of(numbers[found], level, numbers[best]).on(scale)
            places.append(locations[name].place_text(scale, None if len(locations) > 1 else level))
    sentence = (
        f"Over all inputs, {fit.encoding.quantity.name} is {'lowest' if trough else 'highest'} "
        f"{listed(places, most=len(places))}. There it is {height_text(fit, height, level)}."
    )
    target = fit.encoding.target
    if height.upper < target.low if trough else height.lower > target.high:
        sentence += " That is beyond every reading, so test it before you rely on it."
    return OverallPeak(sentence, level, point, locations, chances, height, trough)


def _extremes(draws: Array, sign: int, level: float) -> tuple[np.ndarray, int, Estimate]:
    """Where each draw has its extreme, where their mean has, and how high the extreme is."""
    signed = sign * draws
    height = Estimate.of(sign * signed.max(axis=1), level)
    return signed.argmax(axis=1), int(signed.mean(axis=0).argmax()), height


def _chance_of_highest(curve: CurveBelief, sign: int) -> Array:
    """A ranking of the points: by how many sd each falls short of the best mean."""
    mean, std = curve.latent_moments()
    return (sign * mean - (sign * mean).max()) / np.maximum(std, 1e-12)


def _mapped_contenders(fit: Fit, sign: int) -> Array:
    """The empty corners of a survey's bounding box would win by their uncertainty alone."""
    if not len(cells := Grid.of_map(fit, _MAP_SIDE).mapped):
        return cells
    return cells[np.argsort(-_chance_of_highest(fit.belief_at(cells).curve, sign))[:400]]


def _contenders(fit: Fit, region: Region, sign: int) -> Array:
    """Points where the peak may be: hopeful ones, then more around those that win some draws."""
    rng = own_rng()

    def hope(x: Array, sds: float) -> Array:
        mean, std = fit.belief_at(x).curve.latent_moments()
        return sign * mean + sds * std

    with progress.stage(_TASK, 0.0, 0.6):
        starts = region.best_rows(sign, rng)
        likely = region.promising(lambda x: hope(x, 0), starts, rng)
        likely = likely[[hope(likely, 0).argmax()]]
        wide = np.vstack([starts, region.near(region.random(2000, rng), 0.1, rng)])
        x = np.vstack([likely, wide[np.argsort(-hope(wide, 2.5))[:200]]])
    for done, reach in enumerate((0.05, 0.02)):
        with progress.stage(_TASK, 0.6 + 0.15 * done, 0.75 + 0.15 * done):
            winners = x[(sign * fit.sample_at(x, 80, seed=done + 1)).argmax(axis=1)]
        reaches = reach * 10 ** rng.uniform(-1.5, 0.5, (2 * len(winners), 1))
        nearby = region.near(winners.repeat(2, axis=0), reaches, rng)
        x = np.unique(np.vstack([likely, winners, nearby]), axis=0)
    return x
