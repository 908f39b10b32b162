"""Replace the rows of each panel by the Gauss rule of their own x values.

With P the least-squares polynomial of a panel, and f a polynomial of that degree,
Σ w (y − f)² = Σ w (y − P)² + Σ w (P − f)². The first sum is scatter, which no f changes. The
Gauss rule gives the second exactly, so its nodes act as observations of P with its weights.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace

import numpy as np

from gpcore import progress
from gpcore.arrays import Array, Indices
from gpcore.solvers.compressed.panels import NODES, Layout
from gpcore.solvers.observations import Absorbed, Observations

_CACHED = 2**21  # observations that the compressions of one data set may hold together
_BATCH = 2**16  # rows between reports of progress
# Large data is first reduced on 2¹² narrow panels, and that stands in for it on wider ones.
_DRAFT_FROM, _DRAFT_HALVINGS, _DRAFT_MARGIN = 2**17, 12, 3


def compress(rows: Observations, level: int, noise_variance: float) -> Observations:
    """`rows` with at most `NODES` observations a panel. Only error bars tie that to the noise."""
    layout = Layout.of(rows)
    draft_level = layout.top_level - _DRAFT_HALVINGS
    noise_key = None if rows.error is None else noise_variance

    def reduce(source: Observations, level: int, nodes: int) -> Observations:
        panel = layout.panel(source.x[:, 0], level)
        return _reduce(_with_equal_errors(source, noise_variance), panel, nodes)

    def draft() -> Observations:
        # Keys of 16 bits get a radix sort, which is far quicker than sorting x.
        panel = layout.panel(rows.x[:, 0], draft_level).astype(np.uint16)
        ordered = replace(rows.take(np.argsort(panel, kind="stable")), absorbed=rows.absorbed)
        return reduce(ordered, draft_level, NODES // 2)

    def build() -> Observations:
        if len(rows) >= _DRAFT_FROM and level >= draft_level + _DRAFT_MARGIN:
            return reduce(_cached(rows, ("draft", noise_key), draft), level, NODES)
        return reduce(rows.distinct, level, NODES)

    return _cached(rows, (level, noise_key), build)


def _cached(rows: Observations, key: Hashable, build: Callable[[], Observations]) -> Observations:
    """`build()`, kept with `rows` until it is the least recently used of too many."""
    cache: dict[Hashable, Observations] = rows.derived("compressions", dict)
    cache[key] = found = cache.pop(key, None) or build()
    size = 0
    for other, kept in reversed(cache.copy().items()):
        if size > _CACHED:
            cache.pop(other, None)
        size += len(kept)
    return found


def _with_equal_errors(rows: Observations, noise_variance: float) -> Observations:
    """The same noise in each row, with the differences of the error bars moved into the weights."""
    if rows.error is None:
        return rows
    error = rows.error.min()
    weight = (noise_variance + error) / rows.noise(noise_variance)
    return replace(rows, weight=weight, error=np.broadcast_to(error, len(rows)))


def _reduce(rows: Observations, panel: Array, nodes: int) -> Observations:
    """Rows in the order of their `panel`, sorted by x and with at most `nodes` in each."""
    edges = np.concatenate([[0], np.flatnonzero(panel[1:] != panel[:-1]) + 1, [len(rows)]])
    cuts = np.unique(np.searchsorted(edges, np.append(np.arange(0, len(rows), _BATCH), len(rows))))

    def batch(i: int) -> tuple[Array, float]:
        own = edges[cuts[i] : cuts[i + 1] + 1]
        return _gauss_rules(rows.take(slice(own[0], own[-1])), np.diff(own), nodes)

    parts, scatters = zip(*progress.each("Compressing", batch, range(len(cuts) - 1)), strict=True)
    found = np.hstack(parts)
    x, y, weight = found.take(np.argsort(found[0], kind="stable"), axis=1)
    error = 0.0 if rows.error is None else rows.error[0]
    log_weight = float(np.log(rows.weight).sum() - np.log(weight).sum())
    totals = np.array([[sum(scatters)], [len(rows) - len(x)], [error]])
    absorbed = rows.absorbed + Absorbed(totals[0], totals[1], totals[2], log_weight)
    errors = None if rows.error is None else np.broadcast_to(error, len(x))
    return Observations(x[:, None], y, weight, errors, absorbed)


def _gauss_rules(rows: Observations, counts: Indices, nodes: int) -> tuple[Array, float]:
    """x, y and weight for runs of `counts` rows, and the scatter (Golub and Welsch, 1969)."""
    from gpcore.solvers.compressed.lanczos import lanczos

    is_crowded = np.repeat(counts > nodes, counts)
    columns = rows.x[:, 0], rows.y, rows.weight
    unchanged = np.array([column[~is_crowded] for column in columns])
    x, y, weight = (column[is_crowded] for column in columns)
    counts = counts[counts > nodes]
    if not len(counts):
        return unchanged, 0.0

    edges = np.append(0, np.cumsum(counts))
    low, high = np.minimum.reduceat(x, edges[:-1]), np.maximum.reduceat(x, edges[:-1])
    width = np.where(high > low, high - low, 1.0)
    x = (x - np.repeat(low, counts)) / np.repeat(width, counts)
    jacobi, fit = np.zeros((len(counts), nodes, nodes)), np.zeros((len(counts), nodes))
    lanczos(x, y, weight, edges, np.empty((nodes + 1, counts.max())), jacobi, fit)

    # A run with too few distinct x ends early. Move its unused nodes out of the others' way.
    np.einsum("rii->ri", jacobi)[:, 1:] -= np.diagonal(jacobi, -1, 1, 2) == 0
    positions, vectors = np.linalg.eigh(jacobi)
    root_weight = vectors[:, 0] * np.sqrt(np.add.reduceat(weight, edges[:-1]))[:, None]
    weighted_y = np.einsum("rk,rkj->rj", fit, vectors)
    keep = np.abs(vectors[:, 0]) > 1e-10
    scatter = (weight * y * y).sum() + (weighted_y[~keep] ** 2).sum()
    x = (low[:, None] + width[:, None] * positions.clip(0, 1))[keep]
    rules = [x, weighted_y[keep] / root_weight[keep], root_weight[keep] ** 2]
    return np.hstack([unchanged, rules]), float(scatter)
