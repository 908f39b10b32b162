"""Which x gave these readings?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtri

from gpcore import progress
from gpcore.analysis.answers.questions.answer import Answer, Estimate
from gpcore.analysis.answers.questions.line import At, Line
from gpcore.analysis.data.encoding import Rows
from gpcore.analysis.fitted.belief import ReadingBelief, tail_probabilities
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import listed, value_text
from gpcore.arrays import Array, as_numbers, runs
from gpcore.errors import InputError
from gpcore.likelihoods import Bernoulli
from gpcore.likelihoods.mixtures import gaussian_scores
from gpcore.tables.table import counted

MOST_UNKNOWNS = 5000
BELOW, ABOVE = "below the standards", "above the standards"
MAY_BE_BELOW, MAY_BE_ABOVE = f"may be {BELOW}", f"may be {ABOVE}"
SEVERAL, NO_MATCH = "several solutions", "matches no standard"
DISAGREE = "replicates disagree"
_STEPS = 400


@dataclass(frozen=True, eq=False)
class Calibration(Answer):
    along: str
    at: dict[str, Any]  # the other inputs
    # For each unknown. A limit is infinite where the standards set none, and the value is NaN
    # where the curve never comes near the reading. With several solutions, the limits span all.
    inputs: list[Estimate]
    solutions: list[list[Estimate]]  # for each unknown, every stretch of x that could have given it
    table: pd.DataFrame  # unknown, readings, mean_reading, estimate, lower, upper, flag


def calibrate(
    fit: Fit,
    readings: Sequence[Any] | Mapping[Any, Any],
    along: str | None = None,
    at: At = None,
    level: float = 0.95,
) -> Calibration:
    """For each unknown, the x at which its readings would be ordinary (Eisenhart, 1939).

    So the interval allows for the readings' own noise, and for the doubt about the curve.

    Args:
        fit: the fit of the standards.
        readings: a number or a list of replicates for each unknown; in a mapping, by name.
        along: the input to read back; by default, the first of numbers.
        at: values for the other inputs. It may name the subject, such as the run, whose standards
            the unknowns were measured with. Otherwise they are from a new one.
        level: the probability within each interval.
    """
    unknowns, reach = _unknowns(readings), float(ndtri(tail_probabilities(level)[1]))
    held = dict(at or {})
    subject = {name: held.pop(name) for name in [fit.dataset.roles.subject] if name in held}
    line = Line.of(fit, along, held, None)
    if line.scale.kind != "number" or fit.encoding.family is Bernoulli:
        raise InputError("Reading back needs an input of numbers, and a target of measurements.")
    line = line.cut(max(min(line.steps, 4 * _STEPS), _STEPS))
    belief = _belief(fit, {**line.at, **subject, line.scale.name: line.numbers})
    found = progress.each(
        "Reading back", lambda y: _read(line, belief, y, reach), unknowns.values()
    )
    inputs, solutions, flags = map(list, zip(*found, strict=True))
    table = pd.DataFrame(
        {
            "unknown": list(unknowns),
            "readings": list(map(len, unknowns.values())),
            "mean_reading": list(map(np.mean, unknowns.values())),
            "estimate": [each.value for each in inputs],
            "lower": [each.lower for each in inputs],
            "upper": [each.upper for each in inputs],
            "flag": flags,
        }
    )
    sentence = _sentence(line, table, inputs[0], level)
    if held := line.at | subject:
        sentence += f" This is for {listed(f'{name} = {value}' for name, value in held.items())}."
    return Calibration(
        sentence, level, line.scale.name, line.at | subject, inputs, solutions, table
    )


def _unknowns(readings: Any) -> dict[Any, Array]:
    if not isinstance(readings, Mapping):
        readings = dict(
            enumerate(readings if pd.api.types.is_list_like(readings) else [readings], 1)
        )
    if not 0 < len(readings) <= MOST_UNKNOWNS:
        raise InputError(f"Give the readings of 1 to {MOST_UNKNOWNS:,} unknowns.")
    found = {name: as_numbers(each, f"Unknown {name}").ravel() for name, each in readings.items()}
    if empty := [name for name, each in found.items() if not len(each)]:
        raise InputError(f"Unknown {empty[0]} has no reading.")
    return found


def _belief(fit: Fit, rows: Rows) -> ReadingBelief:
    frame = pd.DataFrame(rows)
    if fit.dataset.roles.size is not None:
        frame[fit.dataset.roles.size] = fit.dataset.typical_size
    return fit.belief_in(frame, np.full(len(frame), np.nan))[0]


def _scores(belief: ReadingBelief, y: Array, is_discrete: bool) -> Array:
    """Of each reading at each x: standard normal at the x that gave it."""
    steps = (0.0, 1.0) if is_discrete else (0.0,)
    ranks = [np.mean([belief.cdf(np.array([each - s])) for s in steps], axis=0) for each in y]
    return gaussian_scores(np.array(ranks))


def _shared(belief: ReadingBelief) -> Array:
    """The share of a reading's variance that its replicates have in common."""
    curve = belief.curve
    common = curve.std**2 + curve.response.subjects_std(curve.latent_moments()[0]) ** 2
    return (common / (belief.std**2 + 1e-300)).clip(0, 1 - 1e-9)


def _read(
    line: Line, belief: ReadingBelief, y: Array, reach: float
) -> tuple[Estimate, list[Estimate], str]:
    """One unknown's estimate, its solutions and its flag."""
    each, shared = _scores(belief, y, line.fit.model.likelihood.is_discrete), _shared(belief)
    scores = each.mean(axis=0) / np.sqrt(shared + (1 - shared) / len(y))
    solutions = _solutions(line, scores, reach)
    if not solutions:
        return _beyond(line, belief, scores)
    best = max(
        solutions,
        key=lambda s: np.ptp(
            line.scale.standardise(np.clip([s.lower, s.upper], line.low, line.high))
        ),
    )
    estimate = Estimate(best.value, solutions[0].lower, solutions[-1].upper)
    at = np.abs(line.numbers - best.value).argmin()
    scatter = np.sum((each[:, at] - each[:, at].mean()) ** 2) / (1 - shared[at])
    flags = {
        SEVERAL: len(solutions) > 1,
        MAY_BE_BELOW: estimate.lower == -np.inf,
        MAY_BE_ABOVE: estimate.upper == np.inf,
        DISAGREE: len(y) > 1 and chdtrc(len(y) - 1, scatter) < 1e-3,
    }
    return estimate, solutions, "; ".join(flag for flag, holds in flags.items() if holds)


def _solutions(line: Line, scores: Array, reach: float) -> list[Estimate]:
    """Each stretch where the score is within `reach`, found between the points of the line."""

    def crossing(step: int, height: float) -> float:
        share = (height - scores[step]) / (scores[step + 1] - scores[step])
        return float(line.scale.restore(line.z[step] + share * (line.z[step + 1] - line.z[step])))

    low, high = np.minimum(scores[:-1], scores[1:]), np.maximum(scores[:-1], scores[1:])
    found = []
    for first, stop in runs((low <= reach) & (high >= -reach)):
        ends = [
            side * np.inf
            if abs(scores[point]) <= reach
            else crossing(step, reach * np.sign(scores[point]))
            for side, step, point in ((-1, first, first), (1, stop - 1, stop))
        ]
        zeros = first + np.flatnonzero((low[first:stop] <= 0) & (high[first:stop] > 0))
        nearest = line.numbers[first + np.abs(scores[first : stop + 1]).argmin()]
        value = crossing(zeros[len(zeros) // 2], 0.0) if len(zeros) else float(nearest)
        found.append(Estimate(value, *ends))
    return found


def _beyond(
    line: Line, belief: ReadingBelief, scores: Array
) -> tuple[Estimate, list[Estimate], str]:
    """For readings that are too high everywhere, or too low: past the end that comes nearest."""
    heights = np.sign(scores[0]) * belief.curve.mean
    near = heights.max() - 0.05 * np.ptp(heights)
    if heights[-1] >= near > heights[0]:
        return Estimate(np.nan, line.high, np.inf), [], ABOVE
    if heights[0] >= near > heights[-1]:
        return Estimate(np.nan, -np.inf, line.low), [], BELOW
    return Estimate(np.nan, -np.inf, np.inf), [], NO_MATCH


def _sentence(line: Line, table: pd.DataFrame, first: Estimate, level: float) -> str:
    flagged, name = table["flag"][table["flag"] != ""], line.scale.name
    if len(table) > 1:
        text = (
            f"{counted(len(table), 'unknown')} read back to {name}, with {100 * level:g}% intervals"
        )
        text += " that include each reading's own noise."
        return text + (
            f" {len(flagged):,} {'is' if len(flagged) == 1 else 'are'} flagged."
            * (len(flagged) > 0)
        )
    reading = f"{line.fit.dataset.y} of {value_text(table['mean_reading'][0])}"
    if len(flagged):
        return f"A {reading} cannot be read back to one {name}: {flagged.iloc[0]}."
    return f"A {reading} comes from {name} = {first.text(level)}."
