"""Wild readings among counts, outcomes, shares and amounts, which have no robust likelihood."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.warp import target_warps
from gpcore.analysis.data.wild import ordinary_range
from gpcore.analysis.search.families import likely_families
from gpcore.arrays import Array, Indices
from gpcore.errors import InputError
from gpcore.likelihoods import Gaussian

_TAIL_ROWS = 20
_SIGNIFICANCE = 0.02


def with_strays_set_aside(dataset: Dataset) -> Dataset:
    """`dataset` without lone readings, such as 9999, that its kind of reading cannot explain.

    Plain measurements keep theirs, for a robust likelihood.
    """
    if not len(rows := _wild_rows(dataset)):
        return dataset
    try:
        rest = dataset.with_strays(rows)
    except InputError:
        return dataset
    is_measured = likely_families(rest) == [Gaussian] and not target_warps(rest.values)
    return dataset if is_measured or _have_company(dataset, rows) else rest


def with_strays_found(recipe: Recipe, frame: pd.DataFrame) -> tuple[Recipe, Dataset]:
    """`recipe` with the wild readings among its present rows, and its data set."""
    dataset = replace(recipe, strays=()).dataset(frame)
    dataset = dataset if recipe.keeps_strays else with_strays_set_aside(dataset)
    labels = dataset.strays.frame.index.tolist() if dataset.strays else ()
    return replace(recipe, strays=tuple(labels)), dataset


def _wild_rows(dataset: Dataset) -> Indices:
    y, rates = dataset.values, dataset.rates
    is_wild = rates != rates.clip(*ordinary_range(rates))
    # A small exposure can make a wild rate of an ordinary count.
    is_wild &= y != y.clip(y[~is_wild].min(), y[~is_wild].max())
    is_high = is_wild & (rates > rates[~is_wild].max())
    if is_high.any() and _continues_tail(rates[~is_wild], rates[is_high]):
        is_wild &= ~is_high
    return np.flatnonzero(is_wild)


def _continues_tail(ordinary: Array, high: Array) -> bool:
    """Whether a Pareto tail, fitted to the ordinary values by Hill's method, leaves such gaps."""
    positive = ordinary[ordinary > 0]
    count = min(_TAIL_ROWS, len(positive) // 2)
    if count < 2:
        return True
    logs = np.log(np.sort(positive)[-count - 1 :])
    excess, gap = np.sum(logs - logs[0]), len(high) * (np.log(high.min()) - logs[-1])
    return bool((excess / (excess + gap)) ** count > _SIGNIFICANCE)


def _have_company(dataset: Dataset, rows: Indices) -> bool:
    """Whether most lie beside one another, as at a peak. The very same value twice is a code."""
    x, y, some = Encoding(dataset).x, dataset.values, rows[:1000]
    neighbours = KDTree(x).query(x[some], k=3)[1]
    bears_out = np.isin(neighbours, rows) & (y[neighbours] != y[some, None])
    return bool(bears_out.any(axis=1).mean() > 0.5)
