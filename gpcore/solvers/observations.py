"""Weighted observations: the one form in which every solver takes its data."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gpcore.arrays import Array, Indices, as_column, as_inputs, own_rng
from gpcore.errors import InputError
from gpcore.solvers.score import Score

_SAMPLE = 8192  # rows


@dataclass(frozen=True, eq=False)
class Absorbed:
    """What is left of rows that were merged into fewer observations.

    In each group, `count` degrees of freedom are pure noise of variance τ² + `error`, and their
    weighted squares add up to `scatter`.
    """

    scatter: Array = field(default_factory=lambda: np.zeros(0))
    count: Array = field(default_factory=lambda: np.zeros(0))
    error: Array = field(default_factory=lambda: np.zeros(0))
    log_weight: float = 0.0  # Σ log weight of the rows, less that of the observations

    def __add__(self, other: Absorbed) -> Absorbed:
        return Absorbed(
            np.append(self.scatter, other.scatter),
            np.append(self.count, other.count),
            np.append(self.error, other.error),
            self.log_weight + other.log_weight,
        )

    def _noisy(self, noise_variance: float | Array) -> tuple[Array, Array]:
        """Each group's count and variance; a last axis runs over the groups."""
        variance = np.add.outer(noise_variance, self.error)
        noise_free = variance == 0
        if (noise_free & (self.scatter > 0)).any():
            raise InputError(
                "Rows with the same x have different y, which noise-free data cannot have. "
                "Use a noise variance above zero."
            )
        # A noise-free row that is repeated counts once.
        return self.count * ~noise_free, variance + noise_free

    def score(self, noise_variance: float | Array) -> Score:
        """The part of the log likelihood that the observations no longer carry."""
        count, variance = self._noisy(noise_variance)
        log_det = (count * np.log(variance)).sum(-1) - self.log_weight * count.any(-1)
        return Score(-0.5 * (self.scatter / variance).sum(-1), -0.5 * log_det, count.sum(-1))

    def noise_gradient(self, noise_variance: float) -> float:
        """∂ score / ∂ log τ²."""
        count, variance = self._noisy(noise_variance)
        return 0.5 * noise_variance * float(((self.scatter / variance - count) / variance).sum())


@dataclass(frozen=True, eq=False)
class Observations:
    """y = f(x) + noise of variance (τ² + error) / weight."""

    x: Array  # (m, d)
    y: Array  # (m,)
    weight: Array  # (m,)
    error: Array | None = None  # (m,)
    absorbed: Absorbed = field(default_factory=Absorbed)
    _geometry: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(
        cls,
        x: ArrayLike,
        y: ArrayLike,
        y_error: ArrayLike | None = None,
        noise_scale: ArrayLike | None = None,
    ) -> Self:
        """Rows whose noise variance is τ² × noise_scale + y_error²."""
        x = as_inputs(x)
        if len(x) == 0:
            raise InputError("There are no rows to condition on.")
        weight, error = np.broadcast_to(1.0, len(x)), None
        if noise_scale is not None:
            noise_scale = as_column(noise_scale, "noise_scale", len(x))
            if (noise_scale <= 0).any():
                raise InputError("noise_scale must be above zero in every row.")
            weight = 1 / noise_scale
        if y_error is not None:
            y_error = as_column(y_error, "y_error", len(x))
            if (y_error < 0).any():
                raise InputError("y_error holds negative values; an error bar is one sd.")
            error = y_error**2 * weight
        return cls(x, as_column(y, "y", len(x)), weight, error)

    def __getstate__(self) -> dict[str, Any]:
        """Without what has been derived, which holds functions."""
        kept = {name: getattr(self, name) for name in ("x", "y", "weight", "error", "absorbed")}
        return kept | {"_geometry": {}, "_derived": {}}

    def __len__(self) -> int:
        return len(self.y)

    def noise(self, noise_variance: float, rows: slice = slice(None)) -> Array:
        """Each observation's noise variance."""
        error = 0.0 if self.error is None else self.error[rows]
        return (noise_variance + error) / self.weight[rows]

    def noise_gradient(self, by_diagonal: Array, noise_variance: float) -> float:
        """∂ score / ∂ log τ², from the derivatives in each observation's noise variance."""
        own = noise_variance * float((by_diagonal / self.weight).sum())
        return own + self.absorbed.noise_gradient(noise_variance)

    def take(self, rows: Indices | slice) -> Observations:
        """Those observations alone, without what was absorbed."""
        error = None if self.error is None else self.error[rows]
        is_constant = self.weight.strides == (0,)
        y = self.y[rows]
        weight = np.broadcast_to(self.weight[:1], len(y)) if is_constant else self.weight[rows]
        return Observations(self.x[rows], y, weight, error)

    def derived[Derived](self, key: Hashable, build: Callable[[], Derived]) -> Derived:
        """`build()`, computed once for these observations and freed with them."""
        if key not in self._derived:
            self._derived[key] = build()
        return self._derived[key]

    def geometry[Derived](self, key: Hashable, build: Callable[[], Derived]) -> Derived:
        """As `derived`, for what follows from x and the error bars alone. Copies share it."""
        if key not in self._geometry:
            self._geometry[key] = build()
        return self._geometry[key]

    def reweighted(self, y: Array, weight: Array) -> Observations:
        """Other values at the same x, without error bars."""
        shared = self._geometry if self.error is None else self.geometry("without errors", dict)
        return Observations(self.x, y, weight, _geometry=shared)

    @cached_property
    def sample(self) -> Observations:
        """Enough rows, taken at random, to judge sizes by."""
        if len(self) <= _SAMPLE:
            return self.take(slice(None))
        return self.take(
            self.geometry("sample", lambda: own_rng().choice(len(self), _SAMPLE, replace=False))
        )

    @property
    def distinct_count(self) -> int:
        """`len(distinct)`. Where a sample shows it to be large, an estimate saves the sort."""
        return self.geometry("count", self._count_distinct)

    def _count_distinct(self) -> int:
        if len(self) > _SAMPLE:
            repeats = np.bincount(self.sample.groups)
            once, twice = int((repeats == 1).sum()), int((repeats == 2).sum())
            estimate = len(repeats) + once * (once - 1) // (2 * twice + 2)  # Chao, 1984
            if estimate > 2 * _SAMPLE:
                return min(estimate, len(self))
        return len(self.distinct)

    @property
    def distinct(self) -> Observations:
        """Sorted by x, with each set of repeats merged into its mean. This loses nothing."""
        return self if self._is_increasing else self._merged[0]

    @property
    def groups(self) -> Indices:
        """For each row, its position in `distinct`."""
        return np.arange(len(self)) if self._is_increasing else self._merged[1]

    @property
    def _is_increasing(self) -> bool:
        return self.geometry("increasing", lambda: bool((self.x[1:, 0] > self.x[:-1, 0]).all()))

    def _sort(self) -> tuple[Indices, np.ndarray, Indices]:
        """The order of the rows, which of them start a set of repeats there, and `groups`."""
        keys = self.x if self.error is None else np.column_stack([self.x, self.error])
        order = np.argsort(keys[:, 0])
        if keys.shape[1] > 1 and not np.diff(keys[order, 0]).all():
            order = np.lexsort(keys.T[::-1])
        keys = keys[order]
        is_first = np.append(True, (keys[1:] != keys[:-1]).any(axis=1))
        groups = np.empty(len(self), dtype=np.intp)
        groups[order] = np.cumsum(is_first) - 1
        return order, is_first, groups

    @cached_property
    def _merged(self) -> tuple[Observations, Indices]:
        order, is_first, groups = self.geometry("order", self._sort)
        rows = replace(self.take(order), _geometry=self.geometry("of the distinct", dict))
        if is_first.all():
            return replace(rows, absorbed=self.absorbed), groups

        sorted_groups = groups[order]
        firsts = rows.take(np.flatnonzero(is_first))
        weight = np.bincount(sorted_groups, rows.weight).astype(float)
        # Measured from each group's first y, equal values leave a scatter of exactly zero.
        offsets = rows.y - firsts.y[sorted_groups]
        shift = np.bincount(sorted_groups, rows.weight * offsets) / weight
        scatter = np.bincount(sorted_groups, rows.weight * (offsets - shift[sorted_groups]) ** 2)
        count = np.bincount(sorted_groups) - 1.0
        log_weight = float(np.log(rows.weight).sum() - np.log(weight).sum())
        if firsts.error is None:
            totals = scatter.sum(keepdims=True), count.sum(keepdims=True), np.zeros(1)
        else:
            totals = scatter[count > 0], count[count > 0], firsts.error[count > 0]
        absorbed = self.absorbed + Absorbed(*totals, log_weight)
        merged = firsts.x, firsts.y + shift, weight, firsts.error, absorbed, rows._geometry
        return Observations(*merged), groups

    def rows_held_out(
        self, mean: Array, variance: Array, noise_variance: float
    ) -> tuple[Array, Array]:
        """f at each row given all other rows, from the same for the observations of `distinct`."""
        merged, groups = self.distinct, self.groups
        mean, variance = mean[groups], variance[groups]
        # Put back the other rows of each row's own group.
        weight = merged.weight[groups] - self.weight
        total = merged.weight[groups] * merged.y[groups] - self.weight * self.y
        noise = self.noise(noise_variance) * self.weight
        gain = np.divide(
            variance, variance * weight + noise, out=np.zeros(len(self)), where=weight > 0
        )
        return mean + gain * (total - weight * mean), variance * (1 - gain * weight)
