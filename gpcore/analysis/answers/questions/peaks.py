"""Where is the curve highest or lowest, and what is it there?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gpcore import progress
from gpcore.analysis.answers.questions.answer import DRAWS, Answer, Estimate, LineAnswer
from gpcore.analysis.answers.questions.line import JOINT_POINTS, At, Between, Line
from gpcore.analysis.fitted.belief import CurveBelief
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.region import Bounds, Region
from gpcore.analysis.wording import chance_text
from gpcore.arrays import Array, own_rng

_TASK = "Seeking the peak"


@dataclass(frozen=True, eq=False)
class Peak(LineAnswer):
    location: Estimate
    height: Estimate
    chance_at_end: float  # that the extreme lies at an end of the range


@dataclass(frozen=True, eq=False)
class OverallPeak(Answer):
    point: dict[str, Any]  # the best value of every input
    locations: dict[str, Estimate]  # for inputs of numbers or dates
    chances: dict[str, float]  # for text inputs: that the category in `point` is the best
    height: Estimate


def peak(
    fit: Fit,
    trough: bool = False,
    along: str | None = None,
    at: At = None,
    between: Between = None,
    level: float = 0.95,
) -> Peak:
    """The curve's highest point along one input, or with `trough` its lowest."""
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
        f"the curve of {fit.encoding.target.label} is {'lowest' if trough else 'highest'} at "
        f"{location.text(level)}. Its {'least' if trough else 'greatest'} value is "
        f"{height.text(level)}."
    )
    if place.upper - place.lower > 0.7 * (line.high - line.low):
        text += " The data do not settle where it is."
    elif at_end > 0.25:
        text += (
            f" The chance that this is at an end of the range is {chance_text(at_end)}, so the "
            f"curve may go {'lower' if trough else 'higher'} beyond it."
        )
    return Peak(*line.answer(text, level), location, height, at_end)


def overall_peak(
    fit: Fit, trough: bool = False, bounds: Bounds | None = None, level: float = 0.95
) -> OverallPeak:
    """The curve's highest or lowest point over all inputs, within `bounds` as for `suggest`."""
    region = Region.of(fit.encoding, bounds)
    if len(fit.dataset.x) == 1 and not region.codes and region.ends[0] < region.ends[1]:
        # A line can be searched whole, however many cycles it holds.
        found = peak(fit, trough, between=(bounds or {}).get(fit.dataset.x[0]), level=level)
        point, locations = {found.along: found.location.value}, {found.along: found.location}
        return OverallPeak(found.sentence, level, point, locations, {}, found.height)
    return _peak_in_region(fit, region, trough, level)


def _peak_in_region(fit: Fit, region: Region, trough: bool, level: float) -> OverallPeak:
    sign = -1 if trough else 1
    x = _contenders(fit, region, sign)
    found, best, height = _extremes(fit.sample_at(x, DRAWS), sign, level)
    point = {name: column.tolist()[best] for name, column in region.rows(x).items()}
    locations, chances, places = {}, {}, []
    for scale, z, ends in zip(fit.encoding.inputs, x.T, region.ends.T, strict=False):
        name, numbers = scale.name, scale.restore(z).clip(*ends)
        if scale.kind == "text":
            chances[name] = float(np.mean(z[found] == z[best]))
            places.append(f"{name} = {point[name]} (chance {chance_text(chances[name])})")
        else:
            locations[name] = Estimate.of(numbers[found], level, numbers[best]).on(scale)
            places.append(f"{name} = {locations[name].text(level)}")
    sentence = (
        f"Over all inputs, the curve of {fit.encoding.target.label} is "
        f"{'lowest' if trough else 'highest'} at {', '.join(places)}. "
        f"Its {'least' if trough else 'greatest'} value is {height.text(level)}."
    )
    return OverallPeak(sentence, level, point, locations, chances, height)


def _extremes(draws: Array, sign: int, level: float) -> tuple[np.ndarray, int, Estimate]:
    """Where each draw has its extreme, where their mean has, and how high the extreme is."""
    signed = sign * draws
    height = Estimate.of(sign * signed.max(axis=1), level)
    return signed.argmax(axis=1), int(signed.mean(axis=0).argmax()), height


def _chance_of_highest(curve: CurveBelief, sign: int) -> Array:
    """A ranking of the points: by how many sd each falls short of the best mean."""
    mean, std = curve.latent_moments()
    return (sign * mean - (sign * mean).max()) / np.maximum(std, 1e-12)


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
