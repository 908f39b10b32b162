"""Pairs of coordinates, and what is mapped over them."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gpcore.analysis.data.dataset import varies
from gpcore.analysis.data.guess import names
from gpcore.analysis.data.guess.survey import Survey

_FEWEST_PLACES = 15
_MOST_MEASUREMENTS = 30
_NEIGHBOURS = 3


def find_coordinates(survey: Survey, known: Sequence[str]) -> tuple[str, ...]:
    """Eastward and northward, among the columns whose roles are not `known`; or none."""
    if len(survey.kinds) < 3:
        return ()
    sample, numbers = survey.sample, [name for name in survey.numbers if name not in known]

    def pair(*tests: Callable[[str], bool]) -> tuple[str, ...]:
        found = [n for test in tests for n in list(filter(test, numbers))[:1] if varies(sample[n])]
        return tuple(found) if len(found) == 2 else ()

    if place := pair(names.is_eastward, names.is_northward):
        return place
    # Far more often, y is what was measured at x. So these need evidence.
    place = pair(partial(names.is_axis, "x"), partial(names.is_axis, "y"))
    if not place or _is_ordered(sample[place[0]]):
        return ()
    others = [name for name in survey.numbers if name not in place and not names.is_error(name)]
    is_map = any(_needs_both(sample[[*place, name]]) for name in others[:_MOST_MEASUREMENTS])
    return place if is_map else ()


def most_typical(sample: pd.DataFrame, measurements: Sequence[str]) -> str:
    """The one that is most correlated with the others, so that its map says most about theirs."""
    ranks = sample[list(measurements[:_MOST_MEASUREMENTS])].rank().astype(float)
    return (ranks.corr() ** 2).sum().round(9).idxmax()


def _is_ordered(column: pd.Series) -> bool:
    return column.is_monotonic_increasing and column.nunique() > 0.9 * len(column)


def _needs_both(rows: pd.DataFrame) -> bool:
    """Whether neighbours in the first two columns predict the third much better than in either."""
    ranks = rows.dropna().rank(pct=True).to_numpy(float)
    if len(ranks) < _FEWEST_PLACES:
        return False
    values = ranks[:, 2]
    # The jitter parts tied places, so that each is its own nearest neighbour.
    places = ranks[:, :2] + np.random.default_rng(0).normal(0, 1e-9, (len(ranks), 2))

    def error(points: np.ndarray) -> float:
        nearest = KDTree(points).query(points, _NEIGHBOURS + 1)[1][:, 1:]
        return float(np.mean((values - values[nearest].mean(axis=1)) ** 2))

    alone = min(error(places[:, :1]), error(places[:, 1:]), values.var())
    # If one coordinate leaves nothing to explain, the ratio of the errors is only noise.
    return alone > 0.1 * values.var() and error(places) < 0.6 * alone
