"""How many rows and steps a piece of work may use, and which rows.

It follows from sizes alone: never from a clock, nor from a solver's estimate of its own time. So
a faster machine, or a better estimate, changes no answer.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, reduce
from typing import Self

import numpy as np

from gpcore.arrays import Array, Indices, own_rng
from gpcore.kernels import Role
from gpcore.kernels.structure import axis_of, subject_column
from gpcore.model.data import Data
from gpcore.model.inference import is_conjugate
from gpcore.model.model import Model
from gpcore.solvers.auto import most_dense_rows

_FEWEST_ROWS = 300
_COST_OF_GROUPS = 25  # of a row among groups or subjects, over one on a line
_FEW_SUBJECTS, _FEW_VISITS = 40, 12


@dataclass(frozen=True)
class Budget:
    """Each property is a number of rows."""

    rows: int
    distinct: int
    inputs: int
    cycles: int
    is_iterative: bool  # whether each score takes several sweeps
    is_grouped: bool = False  # whether the inputs are one axis with groups, or include subjects

    @classmethod
    def of(cls, model: Model, data: Data) -> Self:
        cycles = sum(each.role is Role.PERIOD for each in model.kernel.parameters)
        distinct, inputs = data.observations.distinct_count, data.x.shape[1]
        is_grouped = inputs > 1 and any(
            each is not None
            for each in (axis_of(model.kernel, inputs), subject_column(model.kernel))
        )
        return cls(len(data), distinct, inputs, cycles, not is_conjugate(model, data), is_grouped)

    def _afford(
        self, on_a_line: float, dense: float, approximate: float = 0, most: float = np.inf
    ) -> int:
        """From the rows that one input without a cycle affords, or several inputs by each route."""
        if self.is_iterative:
            # Each row has a site of its own, even where x repeats.
            most = min(most, max(on_a_line / 8, _FEWEST_ROWS))
            on_a_line, dense, approximate = 0.6 * on_a_line, 0.8 * dense, approximate / 2
        on_a_line /= (1 + 2 * self.cycles) ** 2  # A filter costs its states squared.
        if self.inputs == 1:
            limit = on_a_line
        elif self.is_grouped:
            limit = max(dense, on_a_line / _COST_OF_GROUPS)
        else:
            is_dense = self.distinct <= most_dense_rows(self.inputs)
            limit = dense if is_dense else max(dense, approximate / (1 + self.cycles))
        limit = max(limit, _FEWEST_ROWS)
        return int(min(self.rows, most, limit if self.distinct > limit else np.inf))

    def _by_size(self, small: float, large: float) -> float:
        """A larger table is worth a longer wait."""
        return float(np.interp(self.rows, (1000, 8000), (small, large)))

    @property
    def exploring(self) -> int:
        """For a survey and a race of many starts."""
        return self._afford(8000, _FEWEST_ROWS if self.is_grouped else 450)

    @property
    def optimizing(self) -> int:
        """For the last climb of `optimize`."""
        return self._afford(128_000 if self.is_iterative else 8e6, 4500, 64_000)

    @property
    def tuning(self) -> int:
        """For the climb of each candidate in a search."""
        return self._afford(self._by_size(5000, 50_000), self._by_size(370, 620), most=16_000)

    @property
    def judging(self) -> int:
        """For the score of each candidate."""
        most = min(
            (8 if self.is_iterative else 12 if self.is_grouped else 32) * self.tuning, 64_000
        )
        return self._afford(self._by_size(250_000, 1.6e6), 2000, 16_000, most)

    @property
    def refining(self) -> int:
        """For the last climb of the best candidate."""
        return min(
            self.judging, self._afford(128_000 if self.is_iterative else 1.2e6, 2400, 12_000)
        )

    @property
    def averaging(self) -> int:
        """For the hundreds of scores that weigh plausible settings."""
        return self._afford(_FEWEST_ROWS, _FEWEST_ROWS)

    @property
    def mixing(self) -> int:
        """For predictions that average over a few forms of model."""
        return self._afford(40_000, 1500)

    def mapping(self, scans: int) -> int:
        """For a map of the likelihood that conditions so many kernels."""
        share = 50 / scans
        on_a_line, dense = 4e6 * share, 1700 * share ** (1 / 3)
        rows = self._afford(on_a_line, dense, 4000 * share)
        # A smaller sample would not be approximated, so it has to be affordable when dense.
        return rows if rows > most_dense_rows(self.inputs) else self._afford(on_a_line, dense)

    @property
    def wants_last_digits(self) -> bool:
        """They change no answer, so an optimum is only sought to them where that is cheap."""
        return not self.is_iterative and self._afford(250_000, 1400) == self.rows


def sample_rows(x: Array, count: int, subjects: int | None = None) -> Indices:
    """The positions of `count` rows, in an order of which every beginning is a fair sample too.

    On a line or a large map, every other one extends a patch of neighbours: scattered rows show
    the slow changes, and patches the quick ones. If a column holds `subjects`, the sample has
    several rows of each that it takes.
    """
    priority, inputs = own_rng().random(len(x)), x.shape[1]
    if subjects is not None:
        priority = _by_subject(x[:, subjects], priority)
    elif inputs == 1 or (inputs == 2 and len(x) > most_dense_rows(2)):
        distance, some = _distance_from_patches(x), slice(None, None, 1 + len(x) // 8192)
        shares = np.linspace(0, min(count / len(x), 1), 33)
        reaches = np.quantile(distance[some], shares)
        near = np.flatnonzero(distance < reaches[-1])
        ranks = np.interp(distance[near], reaches, shares)
        priority[near] = np.minimum(priority[near], ranks + 1e-9 * priority[near])
    chosen = np.argpartition(priority, count - 1)[:count]
    return chosen[np.argsort(priority[chosen])]


def _by_subject(codes: Array, priority: Array) -> Array:
    """The number of subjects and the number of rows of each grow together."""
    _, subject, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    ranks = own_rng().permutation(len(sizes))[subject]
    return np.maximum(ranks / _FEW_SUBJECTS, priority * sizes[subject] / _FEW_VISITS)


def _distance_from_patches(x: Array) -> Array:
    """Three lie along a line, and one in the middle of a map."""
    some = x[:: 1 + len(x) // 8192]
    centres = np.quantile(some, [1 / 6, 1 / 2, 5 / 6] if x.shape[1] == 1 else [0.5], axis=0)
    distances = (
        reduce(np.maximum, (np.abs(x - at) / (some.std(axis=0) + 1e-300)).T) for at in centres
    )
    # In single precision, rows on a grid tie whatever the units.
    return reduce(np.minimum, distances).astype(np.float32)


def sampler(model: Model, data: Data, most: int) -> Callable[[int], Data]:
    """Gives any number of the rows up to `most`, in their own order."""
    order = cache(lambda: sample_rows(data.x, most, subject_column(model.kernel)))
    return lambda count: data if count >= len(data) else data.take(np.sort(order()[:count]))
