"""How likely is a value above a limit, and where does the curve first cross it?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.ndimage import maximum_filter1d

from gpcore.analysis.answers.questions.answer import Estimate, LineAnswer, tail_probabilities
from gpcore.analysis.answers.questions.line import JOINT_POINTS, At, Between, Line
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import chance_text, plain, with_unit
from gpcore.arrays import Array, Indices, as_numbers
from gpcore.errors import InputError
from gpcore.likelihoods import Bernoulli

_MOST_DRAWN = 10_000


@dataclass(frozen=True, eq=False)
class Threshold(LineAnswer):
    limit: float
    above: pd.DataFrame  # x, curve, new_reading: the probability that each is above the limit
    chance: float  # that the curve crosses the limit, in either direction, within the range
    crossing: Estimate | None  # where it first does, if it does; None if the chance is under 1%


def threshold(
    fit: Fit,
    limit: float,
    along: str | None = None,
    at: At = None,
    between: Between = None,
    level: float = 0.95,
) -> Threshold:
    """The chance of lying above a limit along one input, and where the curve first crosses it.

    Args:
        fit: the fit whose curve is asked about.
        limit: a value of the curve, in y's units.
        along: the input that varies; by default, the first of numbers or dates.
        at: values for the other inputs; by default, their medians or commonest categories.
        between: the range of `along`, as (low, high); by default, the data's.
        level: the probability within each interval.
    """
    if as_numbers(limit, "The limit").ndim:
        raise InputError(f"The limit must be one number, not {limit!r}.")
    tail_probabilities(level)  # Refuses a bad level even if there is no crossing.
    line, limit = Line.of(fit, along, at, between), float(limit)
    belief = line.belief()
    curve, reading = belief.curve.probability_above(limit), belief.probability_above(limit)
    x = line.scale.values(line.numbers)
    above = pd.DataFrame({"x": x, "curve": curve, "new_reading": reading})
    above = above[:: 1 + len(above) // _MOST_DRAWN].reset_index(drop=True)

    if len(line.ticks) > JOINT_POINTS:
        line = line.foremost(_chance_of_first_crossing(curve))
    found, places, chance = _first_crossings(line, limit)
    if chance > 0 and (closer := line.closer(found)) is not line:
        _, places, chance = _first_crossings(closer, limit)

    crossing = Estimate.of(places, level).on(line.scale) if chance >= 0.01 else None
    quantity = fit.encoding.quantity
    name, mark = quantity.name, with_unit(plain(limit * quantity.factor, 12), quantity.unit)
    if not crossing:
        text = f"{name} stays {'above' if curve.mean() > 0.5 else 'below'} {mark}, with a "
        text += "probability of over 99%."
    elif chance > 0.99:
        text = f"{name} first crosses {mark} {crossing.place_text(line.scale, level)}."
    else:
        text = f"{name} crosses {mark} with a probability of {chance_text(chance)}. If it does, "
        text += f"it first does so {crossing.place_text(line.scale, level)}."
    if fit.encoding.family is not Bernoulli:
        text += f" The chance that a new reading lies above {mark} is "
        text += f"{chance_text(reading.max())} at its highest."
    return Threshold(*line.answer(text, level), limit, above, chance, crossing)


def _first_crossings(line: Line, limit: float) -> tuple[Indices, Array, float]:
    """For the draws that cross: the first point past the limit, the place, and their share."""
    excess, numbers = line.draws() - limit, line.numbers
    has_changed = (excess > 0) != (excess[:, :1] > 0)
    crossing = np.flatnonzero(has_changed.any(axis=1))
    found = has_changed[crossing].argmax(axis=1)
    before, after = excess[crossing, found - 1], excess[crossing, found]
    places = numbers[found - 1] + before / (before - after) * np.diff(numbers)[found - 1]
    return found, places, len(crossing) / len(excess)


def _chance_of_first_crossing(above: Array) -> Array:
    """A ranking of the points: those in doubt, until the curve has surely been on both sides."""
    differs = np.append(0, above[1:] * (1 - above[:-1]) + above[:-1] * (1 - above[1:]))
    both_sides = np.maximum.accumulate(above) - np.minimum.accumulate(above)
    not_yet = 1 - np.append(0, both_sides[:-1])
    return maximum_filter1d(differs * not_yet, 3)
