"""Searches for the nearest rows, kept with the observations for the next model to use."""

from functools import cached_property, lru_cache, partial

import numpy as np
from scipy.spatial import KDTree

from gpcore import progress
from gpcore.arrays import Array, Indices, blocks, own_rng, require_memory
from gpcore.solvers.observations import Observations
from gpcore.solvers.vecchia.metric import Metric

NO_ROW = -1  # fills the set of a row that has too few earlier neighbours


def _tree(points: Array) -> KDTree:
    return KDTree(points, leafsize=32, balanced_tree=False)


class Neighbours:
    def __init__(self, x: Array, metric: Metric, count: int) -> None:
        self.metric, self.count = metric, min(count, len(x) - 1)
        self.points = metric.embed(x)
        # Among many inputs that matter, an exact search would visit nearly every row. There, it
        # may settle for rows that are a little farther, which serve as well.
        spread = self.points[:: 1 + len(x) // 1000].std(axis=0)
        self.slack = max(int((spread > 0.2 * spread.max()).sum()) - 3, 0) / 4

    @staticmethod
    def of(data: Observations, metric: Metric, count: int) -> Neighbours:
        recent = data.geometry("neighbours", lambda: lru_cache(2)(partial(Neighbours, data.x)))
        return recent(metric, count)

    @cached_property
    def tree(self) -> KDTree:
        return _tree(self.points)

    def _query(self, tree: KDTree, points: Array, count: int) -> Indices:
        count, workers = min(count, tree.n), -1 if len(points) > 2000 else 1
        return tree.query(points, count, eps=self.slack, workers=workers)[1].reshape(-1, count)

    def nearest(self, x: Array, count: int) -> Indices:
        """The rows nearest to each point of x, nearest first: shape (count, len(x))."""
        return self._query(self.tree, self.metric.embed(x), count).T

    def others(self, rows: Indices, count: int) -> Indices:
        """As `nearest`, for rows of the data, each without itself."""
        found = self._query(self.tree, self.points[rows], count + 1)
        return _first(found, found != rows[:, None], found.shape[1] - 1)

    @cached_property
    def earlier(self) -> np.ndarray:
        """Shape (count + 1, n): each column holds a row's nearest earlier rows, then that row.

        The order is random, so that early rows carry the long range and late ones the short.
        """
        n = len(self.points)
        require_memory(n * self.count / 2, f"The likelihood of {n:,} rows", "Use fewer neighbours.")
        order = own_rng().permutation(n)
        sets, start = np.empty((self.count + 1, n), dtype=np.int32), 0
        while start < n:
            # Most rows of a slightly longer run are earlier, so few are found in vain.
            stop = min(n, max(start * 4 // 3 + 1, self.count + 1))
            tree = _tree(self.points[order[:stop]])
            ranks = tree.indices[tree.indices >= start]  # In the tree's order, searches are local.
            for chunk in blocks(len(ranks), self.count, cells=2**19):
                progress.report("Finding neighbours", (start + chunk.start) / n)
                own = ranks[chunk]
                found = self._query(tree, tree.data[own], 4 * self.count // 3 + 2)
                kept = _first(order[found], found < own[:, None], self.count)
                sets[:, start + chunk.start : start + chunk.stop] = np.vstack([kept, order[own]])
            start = stop
        return sets


def _first(found: Indices, is_wanted: np.ndarray, count: int) -> Indices:
    """The first `count` wanted entries of each row of `found`, as a column."""
    places = np.argsort(~is_wanted, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(np.where(is_wanted, found, NO_ROW), places, axis=1).T
