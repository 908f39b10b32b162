"""What is the curve's average over a range, and the area under it?"""

from dataclasses import dataclass

import numpy as np

from gpcore.analysis.answers.questions.answer import Estimate, LineAnswer, height_text
from gpcore.analysis.answers.questions.line import JOINT_POINTS, At, Between, Line
from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Array, own_rng


@dataclass(frozen=True, eq=False)
class Average(LineAnswer):
    average: Estimate
    area: Estimate  # between the curve and zero
    area_unit: str  # "mpg × horsepower", "co2 × year"


def average(
    fit: Fit, along: str | None = None, at: At = None, between: Between = None, level: float = 0.95
) -> Average:
    """The curve's average over a range, and the area under it.

    It is the mean curve's integral on fine steps, with the spread of joint draws on coarser ones.

    Args:
        fit: the fit whose curve is asked about.
        along: the input that varies; by default, the first of numbers or dates.
        at: values for the other inputs; by default, their medians or commonest categories.
        between: the range of `along`, as (low, high); by default, the data's.
        level: the probability within each interval.
    """
    line = Line.of(fit, along, at, between)
    fine = line.cut(max(line.steps, 1000))
    centre = float(_mean_along(fine, fine.belief().curve.mean))
    if line.steps > JOINT_POINTS:
        # One point at random from each stretch: even steps could keep time with a cycle.
        edges = np.linspace(0, line.steps, JOINT_POINTS + 1).astype(int)
        line = line.only(own_rng().integers(edges[:-1], edges[1:]))
    draws = _mean_along(line, line.draws())
    draws += centre - _mean_along(line, line.belief().curve.mean)  # What the coarse steps miss.

    per, size = line.unit
    mean, area = (
        Estimate.of(draws, level, centre),
        Estimate.of(
            draws * (line.high - line.low) / size, level, centre * (line.high - line.low) / size
        ),
    )
    unit = f"{fit.encoding.target.label} × {per}"
    units = fit.encoding.quantity.unit, per if line.scale.kind == "date" else line.scale.unit
    is_named = all(units) and fit.encoding.quantity.factor == 1
    text = (
        f"{fit.encoding.quantity.name} is {height_text(fit, mean, level)}. "
        f"The area under the curve is {area.text(level, ' × '.join(units) * is_named)}."
    )
    return Average(*line.answer(text, level), mean, area, unit)


def _mean_along(line: Line, values: Array) -> Array:
    return np.asarray(np.trapezoid(values, line.numbers)) / (line.high - line.low)
