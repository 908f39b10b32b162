"""The first runs of an experiment, before there is anything to fit."""

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from gpcore.analysis.data.dataset import MOST_INPUTS
from gpcore.analysis.experiments.grid import Ladder, Steps, by_column, checked_step, rounded_to
from gpcore.analysis.experiments.suggest import require_count, shortfall
from gpcore.arrays import Array
from gpcore.errors import InputError

_SPARE_POINTS = 2000  # from which a repeated run is replaced


@dataclass(frozen=True)
class _Factor:
    """An input: a range, perhaps with steps, or some categories."""

    low: float = 0.0
    high: float = 1.0
    ladder: Ladder | None = None
    categories: tuple[str, ...] = ()

    @property
    def levels(self) -> float:
        return self.ladder.count if self.ladder else len(self.categories) or math.inf

    def snapped(self, shares: Array) -> Array:
        """Shares of the range, moved to the middle of their level's equal part of it."""
        if self.levels == math.inf:
            return shares
        return (np.floor(shares * self.levels) + 0.5) / self.levels

    def values(self, shares: Array) -> np.ndarray:
        if self.categories:
            return np.array(self.categories)[(shares * self.levels).astype(int)]
        if self.ladder:
            numbers = self.ladder.at(np.floor(shares * self.levels))
            return numbers.astype(np.int64) if self.ladder.is_whole else numbers
        width = self.high - self.low
        return rounded_to(self.low + shares * width, width / 1000).clip(self.low, self.high)


def design(
    bounds: Mapping[str, Sequence[Any]], count: int, *, steps: Steps | None = None, seed: int = 0
) -> pd.DataFrame:
    """`count` different runs that fill the space of the inputs evenly, in random order.

    If fewer settings exist, it gives them all, with a warning.

    Args:
        bounds: by input, (low, high) or a list of the names of its categories.
        count: the number of runs.
        steps: by input, the distance between its settings, from its low end; 1 for whole numbers.
        seed: another one gives another design.
    """
    runs = first_runs(bounds, count, steps, seed)
    if len(runs) < count:
        warnings.warn(shortfall(len(runs), count), stacklevel=2)
    return runs


def first_runs(
    bounds: Mapping[str, Sequence[Any]], count: int, steps: Steps | None, seed: int = 0
) -> pd.DataFrame:
    """As `design`, without the warning."""
    from scipy.stats import qmc  # It is slow to import.

    require_count(count)
    bounds, steps = by_column(bounds, "bounds"), by_column(steps, "steps")
    if not 0 < len(bounds) <= MOST_INPUTS:
        raise InputError(f"Give between 1 and {MOST_INPUTS} inputs, not {len(bounds)}.")
    if unknown := [name for name in steps if name not in bounds]:
        raise InputError(f"“{unknown[0]}” has a step but no range. The inputs are: {[*bounds]}.")
    factors = [_factor(name, each, steps.get(name)) for name, each in bounds.items()]
    rng = np.random.default_rng(seed)
    # A Latin hypercube, whose columns are permuted to lower its centred discrepancy.
    method = "random-cd" if len(factors) > 1 and count > 2 else None
    sampler = qmc.LatinHypercube(len(factors), scramble=False, optimization=method, seed=rng)
    shares = rng.permutation(_distinct(_snapped(factors, sampler.random(count)), factors, rng))
    columns = zip(bounds, factors, shares.T, strict=True)
    return pd.DataFrame({name: factor.values(column) for name, factor, column in columns})


def _factor(name: str, given: Any, step: float | None) -> _Factor:
    values, step = list(given) if pd.api.types.is_list_like(given) else [], checked_step(name, step)
    if len(values) > 1 and all(isinstance(each, str) for each in values):
        if step:
            raise InputError(f"“{name}” holds categories, so it has no step.")
        return _Factor(categories=tuple(dict.fromkeys(values)))
    if len(values) != 2 or not all(isinstance(each, Real) for each in values):
        raise InputError(f"“{name}” needs a low and a high number, or two or more categories.")
    low, high = map(float, values)
    if not -1e100 < low < high < 1e100:
        raise InputError(f"The range of “{name}” must run from a low value to a higher one.")
    if step > (high - low) * (1 + 1e-9):
        raise InputError(f"The step of “{name}” is longer than its range. Shorten it.")
    return _Factor(low, high, Ladder.within(name, low, high, step, low) if step else None)


def _snapped(factors: list[_Factor], shares: Array) -> Array:
    return np.column_stack([f.snapped(s) for f, s in zip(factors, shares.T, strict=True)])


def _distinct(shares: Array, factors: list[_Factor], rng: np.random.Generator) -> Array:
    """Replace each repeated run by the setting farthest from the others, while any is left."""
    kept = np.unique(shares, axis=0)
    spare = _snapped(factors, rng.random((_SPARE_POINTS, len(factors))))
    while len(kept) < len(shares) and (gaps := cdist(spare, kept).min(axis=1)).max() > 0:
        kept = np.vstack([kept, spare[gaps.argmax()]])
    return kept
