"""Limits on other responses, such as an impurity under 2, and the chance of meeting them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import log_ndtr

from gpcore import progress
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.experiments.grid import by_column
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.slices import anchor
from gpcore.analysis.search import Given, search, winner
from gpcore.analysis.search.strays import with_strays_set_aside
from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.tables import column_kind

# By a column's name, or by a `Fit` of that column: (low, high), where None is no limit.
type Limits = Mapping[Any, Sequence[float | None]]


@dataclass(frozen=True, eq=False)
class Limit:
    """The curve of `fit` is to lie between `low` and `high`, either of which may be infinite."""

    fit: Fit
    low: float
    high: float

    @property
    def text(self) -> str:
        """Such as "impurity under 2"."""
        ends = ("over", self.low), ("under", self.high)
        words = (f"{word} {end:.10g}" for word, end in ends if np.isfinite(end))
        return f"{self.fit.dataset.y} {' and '.join(words)}"

    def chance(self, rows: pd.DataFrame) -> Array:
        """Under all the models over which the fit averages; NaN where an input is missing."""
        x, chances = self.fit.encoding.encode(rows), np.full(len(rows), np.nan)
        is_known = np.isfinite(x).all(axis=1)
        curve = self.fit.belief_at(x[is_known]).curve
        above_low = curve.probability_above(self.low) if np.isfinite(self.low) else 1.0
        above_high = curve.probability_above(self.high) if np.isfinite(self.high) else 0.0
        chances[is_known] = np.clip(above_low - above_high, 0, 1)
        return chances

    def log_chance(self, mean: Array, std: Array) -> Array:
        """For f ~ N(mean, std²). It still ranks points where the chance underflows."""
        low, high = (self._latent_ends[:, None] - mean) / np.maximum(std, 1e-9)
        # By symmetry, work in the lower tail, where log_ndtr keeps its digits.
        low, high = np.where(low > 0, -high, low), np.where(low > 0, -low, high)
        ratio = np.exp(log_ndtr(low) - log_ndtr(high))
        return log_ndtr(high) + np.log1p(-np.minimum(ratio, 1 - 1e-12))

    @cached_property
    def _latent_ends(self) -> Array:
        """The ends on the scale of f, at a typical point."""
        ends = np.array([self.low, self.high])
        response = self.fit.response_at(anchor(self.fit.encoding)[None])
        return np.where(np.isfinite(ends), response.latent(ends).clip(-1e3, 1e3), ends)


def fitted_limits(fit: Fit, limits: Limits | None) -> list[Limit]:
    """Each limit with a fit of its response, which is made if only a name is given."""
    ends = {each: limit_ends(each, pair) for each, pair in by_column(limits, "limits").items()}
    fits = progress.each("Fitting the limited responses", lambda r: response_fit(fit, r), [*ends])
    return [Limit(each, *pair) for each, pair in zip(fits, ends.values(), strict=True)]


def response_fit(fit: Fit, response: Any) -> Fit:
    """A fit of another column, on the rows and inputs of `fit`."""
    dataset = fit.dataset
    if isinstance(response, Fit):
        if others := [name for name in response.dataset.x if name not in dataset.x]:
            raise InputError(f"A limit's fit needs “{others[0]}”, which is not among the inputs.")
        return response
    if response == dataset.y:
        return fit
    if response in dataset.x:
        raise InputError(f"“{response}” is an input. Give its range in bounds, not in limits.")
    if response not in dataset.table:
        raise InputError(
            f"The fitted table has no column “{response}”. Check the name, or fit that response "
            "and give its fit in place of the name."
        )
    rows, roles = dataset.table.iloc[dataset.positions], dataset.roles
    return _as_curve(
        Dataset.of(rows, roles.x, response, subject=roles.subject, groups=roles.groups)
    )


def _as_curve(dataset: Dataset) -> Fit:
    """The search's opening alone: a line plus a smooth curve, under each kind of reading and scale.

    The simpler forms that come later may predict as well among the runs. But a bare line is too
    sure of the settings that nobody has tried, and would rule them out for good.
    """
    has_numbers = any(column_kind(dataset.frame[name]) != "text" for name in dataset.x)
    candidates = search(
        with_strays_set_aside(dataset), Given("linear" if has_numbers else "constant")
    )
    return winner(takewhile(lambda each: not each.is_baseline, candidates))


def limit_ends(response: Any, pair: Any) -> tuple[float, float]:
    ends = list(pair) if isinstance(pair, list | tuple | np.ndarray) else []
    if len(ends) == 2 and all(end is None or isinstance(end, Real) for end in ends):
        low = -np.inf if ends[0] is None else float(ends[0])
        high = np.inf if ends[1] is None else float(ends[1])
        if low < high and (np.isfinite(low) or np.isfinite(high)):
            return low, high
    raise InputError(
        f"The limit on “{response_name(response)}” must run from a low value to a higher one, "
        f"such as (None, 2) for under 2, not {pair!r}."
    )


def response_name(response: Any) -> Any:
    return response.dataset.y if isinstance(response, Fit) else response
