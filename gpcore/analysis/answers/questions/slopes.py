"""How steep is the curve, and where is it credibly rising or falling?"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gpcore.analysis.answers.questions.answer import DRAWS, Estimate, LineAnswer
from gpcore.analysis.answers.questions.line import JOINT_POINTS, At, Between, Line, Stretches
from gpcore.analysis.fitted.belief import tail_probabilities
from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Array


@dataclass(frozen=True, eq=False)
class Slope(LineAnswer):
    unit: str  # "mpg per horsepower", "co2 per year"
    band: pd.DataFrame  # x, slope, lower, upper
    rising: Stretches  # stretches of x where the whole band is above zero
    falling: Stretches
    overall: Estimate  # from one end of the range to the other
    window: float  # the share of the range over which each slope is taken; 0 for a point


def slope(
    fit: Fit, along: str | None = None, at: At = None, between: Between = None, level: float = 0.95
) -> Slope:
    """The curve's slope: at a point where the data can tell it, and else over a window.

    Args:
        fit: the fit whose curve is asked about.
        along: the input that varies; by default, the first of numbers or dates.
        at: values for the other inputs; by default, their medians or commonest categories.
        between: the range of `along`, as (low, high); by default, the data's.
        level: the probability within each interval.
    """
    line = Line.of(fit, along, at, between)
    needed = int(2 * line.width / line.detail)
    # An averaged fit pays for the draws once for each of its models.
    line = line.cut(int(np.clip(needed, 100, JOINT_POINTS // (3 if fit.plausible else 1))))
    slopes = _slopes_of_draws(line)
    reach = _telling_reach(line, slopes)
    window = 2 * reach / line.steps
    probabilities = sorted([0.5, *tail_probabilities(level)])
    lower, middle, upper = np.quantile(slopes(reach), probabilities, axis=0)
    overall = Estimate.of(slopes(line.steps)[:, 0], level)
    rising, falling = line.stretches(lower > 0), line.stretches(upper < 0)

    unit = f"{fit.encoding.target.label} per {line.unit[0]}"
    quantity, way = fit.encoding.quantity, "rises" if overall.value > 0 else "falls"
    pace = (abs(overall) if overall.has_sign else overall) * quantity.factor
    text = (
        f"{quantity.name} {way if overall.has_sign else 'changes'} by "
        f"{pace.text(level, quantity.gap_unit, f' per {line.per}')} overall. "
        f"It is {line.verdict({'rising': rising, 'falling': falling})}."
    )
    if window:
        text += f" Each slope is taken over {line.scale.distance_text(window * line.width)}."
    if needed > 3 * line.steps:
        text += " The curve has finer detail than this shows; a shorter range will show it."
    x = line.scale.values(line.numbers)
    return Slope(
        *line.answer(text, level),
        unit,
        pd.DataFrame({"x": x, "slope": middle, "lower": lower, "upper": upper}),
        rising,
        falling,
        overall,
        window,
    )


def _slopes_of_draws(line: Line) -> Callable[[int], Array]:
    """Given a reach, each draw's slope from that many points before each point to as many after."""
    z = line.z + np.array([[-1], [1]]) * line.detail / 500
    before, after = np.hsplit(line.fit.sample_at(line.points(z.ravel()), DRAWS), 2)
    heights, size = (before + after) / 2, line.unit[1]
    left, right = line.scale.restore(z)

    def slopes(reach: int) -> Array:
        if reach == 0:
            return size * (after - before) / (right - left)
        first, last = (line.ticks - reach).clip(0), (line.ticks + reach).clip(0, line.steps)
        return (
            size
            * (heights[:, last] - heights[:, first])
            / (line.numbers[last] - line.numbers[first])
        )

    return slopes


def _telling_reach(line: Line, slopes: Callable[[int], Array]) -> int:
    """The least reach that settles the slope's sign at half as many points as any reach does."""
    reaches = [line.steps // 40, line.steps // 20, line.steps // 10]
    # An approximation may jump a little from point to point.
    if line.fit.posterior.solution.method.accuracy != "approximate":
        reaches.insert(0, 1 if line.is_rough else 0)
    settled = [np.mean(np.abs((slopes(each) > 0).mean(axis=0) - 0.5) > 0.475) for each in reaches]
    return next(
        each for each, share in zip(reaches, settled, strict=True) if share >= max(settled) / 2
    )
