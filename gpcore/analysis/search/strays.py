"""Wild readings among counts, outcomes, shares and amounts, which have no robust likelihood.

A row's excess is its reading over the upper quartile of its neighbours in x. Rows are wild if their
excesses lie beyond a gap that the tail of the others does not explain, and nothing bears them out.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial import KDTree

from gpcore.analysis.data.calendar import DAY, YEAR
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.warp import target_warps
from gpcore.analysis.data.wild import FEWEST_ROWS, most_wild, ordinary_range
from gpcore.analysis.search.families import likely_families
from gpcore.arrays import Array, Indices, blocks
from gpcore.errors import InputError
from gpcore.likelihoods import Gaussian

type Neighbours = Callable[[Indices | slice], Indices]  # for each of those rows, itself among them

_NEIGHBOURS = 25
_MOST_SEARCHES = 5000  # rows of several inputs that are each given their very nearest
_RAISED, _FAR = 1.7, 2.2  # the least excess of a row that bears another out, and of a wild one
_LEAST_GAP = 1.25  # a ratio of excesses; the steps between small counts leave lesser ones
_TAIL_ROWS = 20
_GAMMA_TAIL = 0.25  # Hill's estimate for the excesses of gamma amounts
_HEAVIEST_TAIL = 1.0  # beyond which there would be no average to fit
_SIGNIFICANCE = 0.01


def with_strays_set_aside(dataset: Dataset) -> Dataset:
    """`dataset` without lone readings, such as 9999, that its kind of reading cannot explain.

    Plain measurements keep theirs, for a robust likelihood.
    """
    if len(dataset) < FEWEST_ROWS or not len(rows := _wild_rows(dataset)):
        return dataset
    try:
        rest = dataset.with_strays(rows)
    except InputError:
        return dataset
    is_measured = likely_families(rest) == [Gaussian] and not target_warps(rest.values)
    return dataset if is_measured else rest


def with_strays_found(recipe: Recipe, frame: pd.DataFrame) -> tuple[Recipe, Dataset]:
    """`recipe` with the wild readings among its present rows, and its data set."""
    dataset = replace(recipe, strays=()).dataset(frame)
    dataset = dataset if recipe.keeps_strays else with_strays_set_aside(dataset)
    labels = dataset.strays.frame.index.tolist() if dataset.strays else ()
    return replace(recipe, strays=tuple(labels)), dataset


def _wild_rows(dataset: Dataset) -> Indices:
    ordinary = dataset.rates.clip(*ordinary_range(dataset.rates))
    # A column with negative values holds no counts or amounts, so only a far value is suspect.
    if ordinary.min() < 0 and (ordinary == dataset.rates).all():
        return np.arange(0)
    encoding = Encoding(dataset)
    x = encoding.x  # with any subject, whose other rows may bear a reading out
    neighbours = _neighbours(x)
    excess = _excess(dataset, ordinary, neighbours)
    # Where most rows are zero, the tail soon runs into them and looks lighter than it is.
    gap = _LEAST_GAP ** (2 if np.mean(ordinary == 0) > 0.5 else 1)
    if not len(rows := next(_beyond_gaps(excess, gap), np.arange(0))):
        return rows
    company, reach = _company(dataset, x, excess, rows, neighbours(rows)), 2 * x.shape[1]
    is_borne_out = company[:, : 1 + reach].any(axis=1)
    if np.count_nonzero(~is_borne_out) >= 3:  # Among so many glitches, two may meet by chance.
        is_borne_out &= company[:, : 1 + 2 * reach].sum(axis=1) >= 2
    # The others must stand out by themselves, or a peak would take some noise along with it.
    lone = excess.copy()
    lone[rows[is_borne_out]] = 1
    # Among several inputs the neighbours are less alike, so honest rows differ more from them.
    least = max(excess[rows].min(), _FAR if x.shape[1] == 1 else 2 * _FAR)
    for group in _beyond_gaps(lone, gap):
        if not _are_seasonal(encoding, excess, group):
            return group[excess[group] >= least]
    return np.arange(0)


def _neighbours(x: Array) -> Neighbours:
    """The nearest rows; in a large table, those alongside in the order of a k-d tree's leaves."""
    count, is_line = min(_NEIGHBOURS, len(x)), x.shape[1] == 1
    if not is_line and len(x) <= _MOST_SEARCHES:
        nearest = KDTree(x).query(x, count)[1]
        return lambda rows: nearest[rows]
    order = np.argsort(x[:, 0]) if is_line else KDTree(x, compact_nodes=False).indices
    windows, starts = sliding_window_view(order, count), np.empty_like(order)
    starts[order] = (np.arange(len(x)) - count // 2).clip(0, len(x) - count)
    return lambda rows: windows[starts[rows]]


def _excess(dataset: Dataset, ordinary: Array, neighbours: Neighbours) -> Array:
    """The neighbours count at their `ordinary` rates, or a run of 9999 would vouch for itself."""
    sizes, floor = dataset.sizes_in(dataset.frame), min(ordinary.min(), 0)  # as for outcomes of ±1
    y, rates = dataset.values - floor * sizes, ordinary - floor
    # Added to both sides of the ratio, so that a small reading among zeros is nothing much.
    amounts = (rates * sizes)[rates > 0]
    zeros = 1 - len(amounts) / len(y)
    slack = 2 * np.quantile(amounts, 0.6 * zeros, method="lower") if len(amounts) else 1
    for _ in range(2):  # The second time, glitches no longer raise one another's quartile.
        high = _upper_quartile(rates, neighbours)
        excess = (y + slack) / (high * sizes + slack)
        if not (is_far := excess > _FAR).any():
            break
        rates = np.where(is_far, high, rates)
    # No tail leads to a reading far below the whole column, unless its exposure is small.
    is_low = dataset.rates < ordinary
    return np.where(is_low & (y < y[~is_low].min()), np.inf, excess)


def _upper_quartile(rates: Array, neighbours: Neighbours) -> Array:
    high = np.empty(len(rates))
    for rows in blocks(len(rates), _NEIGHBOURS):
        near = np.sort(rates[neighbours(rows)])
        high[rows] = near[:, 3 * (near.shape[1] - 1) // 4]
    return high


def _beyond_gaps(excess: Array, gap: float) -> Iterator[Indices]:
    """The rows above each gap that the tail below it does not explain, the most rows first."""
    top, most = np.sort(excess)[::-1].clip(1e-9), most_wild(len(excess))
    above, below = top[:most], top[1 : most + 1]
    for count in np.flatnonzero((above > _FAR) & (above > gap * below))[::-1] + 1:
        tail = np.log(top[count : count + min(_TAIL_ROWS, len(top) // 4) + 1])
        if _chance_of_gap(tail, np.log(top[count - 1]), count) < _SIGNIFICANCE / count**2:
            yield np.flatnonzero(excess >= top[count - 1])


def _chance_of_gap(tail: Array, beyond: float, count: int) -> float:
    """That a Pareto tail through these falling logs puts the next `count` at `beyond` or higher."""
    rows, gap = len(tail) - 1, count * (beyond - tail[0])
    hill = max(np.sum(tail - tail[-1]) / rows, 0.1)
    # A light tail thins faster than Pareto's, and a heavy one gets the benefit of the doubt.
    hill *= max(hill / _GAMMA_TAIL, 0.6)
    hill = min(hill, _HEAVIEST_TAIL * np.sqrt(rows / _TAIL_ROWS))  # Few rows earn less doubt.
    return float((1 + gap / (rows * hill)) ** -rows)


def _are_seasonal(encoding: Encoding, excess: Array, rows: Indices) -> bool:
    """Whether those rows are seasonal spikes, perhaps along with lesser ones."""
    if (at := encoding.time if len(encoding.inputs) > 1 else 0) is None:
        return False
    scale, times, least = encoding.inputs[at], encoding.x[:, at], excess[rows].min()
    step = float(np.median(np.diff(np.unique(times))))
    for share in 1, 2 / 3, 1 / 2, 1 / 3, 1 / 5:
        spikes = np.unique(times[excess >= max(share * least, _RAISED)])
        if _are_evenly_spaced(spikes, step):
            return True
    if scale.kind != "date":
        return False
    # The year is known beforehand, so one other spike is enough to show it.
    year, leeway = YEAR / scale.sd, step / 2 + DAY / scale.sd
    echoes = KDTree(np.append(spikes - year, spikes + year)[:, None])
    return bool(np.mean(echoes.query(times[rows, None])[0] < leeway) > 0.5)


def _are_evenly_spaced(spikes: Array, step: float) -> bool:
    """With up to three to a cycle. Months differ in length, and a few spikes may be missing."""
    for per_cycle in range(1, min(3, (len(spikes) - 1) // 2) + 1):
        lags = spikes[per_cycle:] - spikes[:-per_cycle]
        period = np.quantile(lags, 0.5, method="lower")
        is_on_time = np.abs(lags - period) < step / 2 + 0.03 * period
        if period > 1.5 * per_cycle * step and is_on_time.mean() > 0.6:
            return True
    return False


def _company(dataset: Dataset, x: Array, excess: Array, rows: Indices, near: Indices) -> np.ndarray:
    """Which neighbours, nearest first, are raised too, as at a peak. The same value is a code."""
    distances = sum((column[near] - column[rows, None]) ** 2 for column in x.T)
    beside = np.take_along_axis(near, np.argsort(distances), axis=1)
    is_raised = excess[beside] >= np.maximum(excess[rows, None] / 10, _RAISED)
    for values in dataset.values, dataset.rates:
        is_raised &= values[beside] != values[rows, None]
    return is_raised
