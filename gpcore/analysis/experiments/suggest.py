"""Where to measure next."""

import warnings
from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
import pandas as pd

from gpcore import progress
from gpcore.analysis.experiments.batch import to_improve, to_learn
from gpcore.analysis.experiments.exploring import open_minded
from gpcore.analysis.experiments.grid import Grid, Steps
from gpcore.analysis.experiments.limits import Limit, Limits, fitted_limits
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.predictions import predict_rows
from gpcore.analysis.fitted.region import Bounds
from gpcore.errors import InputError
from gpcore.tables.table import counted, unique_names

Goal = Literal["maximise", "minimise", "learn"]
MOST_SUGGESTIONS = 100
_TASK = "Choosing where to measure"


def suggest(
    fit: Fit,
    goal: Goal = "maximise",
    count: int = 1,
    bounds: Bounds | None = None,
    seed: int = 0,
    level: float = 0.95,
    *,
    steps: Steps | None = None,
    limits: Limits | None = None,
) -> pd.DataFrame:
    """`count` different settings of the inputs, the most useful first, with their predictions.

    If fewer settings exist, it gives them all, with a warning. A fit with a subject suggests for
    the population.

    Args:
        fit: a fit of the runs so far.
        goal: to maximise or minimise is to seek the greatest expected improvement; to learn is to
            shrink the curve's variance most, over the whole region.
        count: the number of runs in the batch.
        bounds: by input, (low, high) or the categories allowed. By default they are the data's,
            but the dates or years of a series are those that come next.
        seed: of the random search among settings.
        level: that of the predictions' intervals.
        steps: by input, the distance between its settings, in days for dates; 0 allows any value.
            By default it is 1 for an input that holds only whole numbers.
        limits: (low, high) for other responses, such as `{"impurity": (None, 2)}`. Each is named
            by its column in the fitted table, or by a `Fit`. The result gains a column such as
            "chance_impurity", with the chance that the response's average meets its limit.
    """
    if goal not in get_args(Goal):
        raise InputError(f"goal must be one of {get_args(Goal)}, not {goal!r}.")
    require_count(count)
    grid = Grid.for_runs(fit, bounds, steps, count)
    with progress.stage(_TASK, 0.0, 0.5 if limits else 0.0):
        fitted = fitted_limits(fit, limits)
    with progress.stage(_TASK, 0.5 if limits else 0.0, 0.95):
        rows = choose(fit, goal, count, grid, fitted, seed)
    if len(rows) < count:
        warnings.warn(shortfall(len(rows), count), stacklevel=2)
    return with_predictions(fit, rows, fitted, level)


def choose(
    fit: Fit, goal: Goal, count: int, grid: Grid, limits: Sequence[Limit], seed: int = 0
) -> pd.DataFrame:
    """The inputs of up to `count` runs."""
    rng = np.random.default_rng(seed)
    if goal == "learn":
        return grid.rows(to_learn(fit, limits, grid, count, rng))
    sign = 1 if goal == "maximise" else -1
    return grid.rows(to_improve(open_minded(fit, sign), limits, grid, sign, count, rng))


def with_predictions(
    fit: Fit, rows: pd.DataFrame, limits: Sequence[Limit], level: float
) -> pd.DataFrame:
    """`rows`, the chance of meeting each limit, and the columns that `predict_rows` adds."""
    headings = (f"chance_{each.fit.dataset.y}" for each in limits)
    names = unique_names([*map(str, rows), *headings])[rows.shape[1] :]
    chances = {name: each.chance(rows) for name, each in zip(names, limits, strict=True)}
    return predict_rows(fit, rows.assign(**chances), level)


def require_count(count: int) -> None:
    if not isinstance(count, int | np.integer) or not 1 <= count <= MOST_SUGGESTIONS:
        raise InputError(f"Ask for 1 to {MOST_SUGGESTIONS} runs, not {count!r}.")


def shortfall(found: int, count: int) -> str:
    return (
        f"The ranges and steps allow only {counted(found, 'setting')}, not {count}. "
        "Widen a range or shorten a step, or repeat runs."
    )
