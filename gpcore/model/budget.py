"""How many rows and steps a piece of work may use, and which rows.

It follows from sizes alone: never from a clock, nor from a solver's estimate of its own time. So
a faster machine, or a better estimate, changes no answer.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gpcore.arrays import Array, Indices, own_rng
from gpcore.kernels import Role
from gpcore.model.data import Data
from gpcore.model.inference import is_conjugate
from gpcore.model.model import Model
from gpcore.solvers.auto import most_dense_rows

_FEWEST_ROWS = 300


@dataclass(frozen=True)
class Budget:
    """Each property is a number of rows."""

    rows: int
    distinct: int
    inputs: int
    cycles: int
    is_iterative: bool  # whether each score takes several sweeps

    @classmethod
    def of(cls, model: Model, data: Data) -> Self:
        cycles = sum(each.role is Role.PERIOD for each in model.kernel.parameters)
        distinct, inputs = data.observations.distinct_count, data.x.shape[1]
        return cls(len(data), distinct, inputs, cycles, not is_conjugate(model, data))

    def _afford(
        self, on_a_line: float, dense: float, approximate: float = 0, most: float = np.inf
    ) -> int:
        """From the rows that one input without a cycle affords, or several inputs by each route."""
        if self.is_iterative:
            on_a_line, dense, approximate = on_a_line / 8, dense * 0.8, approximate / 2
            most = min(
                most, max(on_a_line, _FEWEST_ROWS)
            )  # Each row has its own site, even where x repeats.
        if self.inputs == 1:
            limit = on_a_line / (1 + 2 * self.cycles) ** 2  # A filter costs its states squared.
        else:
            limit = (
                dense if self.distinct <= most_dense_rows(self.inputs) else max(dense, approximate)
            )
        limit = max(limit, _FEWEST_ROWS)
        return int(min(self.rows, most, limit if self.distinct > limit else np.inf))

    def _by_size(self, small: float, large: float) -> float:
        """A larger table is worth a longer wait."""
        return float(np.interp(self.rows, (1000, 8000), (small, large)))

    @property
    def exploring(self) -> int:
        """For a survey and a race of many starts."""
        return self._afford(8000, 450)

    @property
    def optimizing(self) -> int:
        """For the last climb of `optimize`."""
        return self._afford(250_000 if self.is_iterative else 8e6, 4500, 64_000)

    @property
    def tuning(self) -> int:
        """For the climb of each candidate in a search."""
        return self._afford(self._by_size(5000, 28_000), self._by_size(370, 620), most=16_000)

    @property
    def judging(self) -> int:
        """For the score of each candidate."""
        most = min(32 * self.tuning, 64_000)
        return self._afford(self._by_size(250_000, 1.6e6), 2000, 16_000, most)

    @property
    def refining(self) -> int:
        """For the last climb of the best candidate."""
        return min(
            self.judging, self._afford(250_000 if self.is_iterative else 1.2e6, 2400, 12_000)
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
        return self._afford(4e6 * share, 1700 * share ** (1 / 3), 4000 * share)

    @property
    def wants_last_digits(self) -> bool:
        """They change no answer, so an optimum is only sought to them where that is cheap."""
        return not self.is_iterative and self._afford(250_000, 1400) == self.rows


def sample_rows(x: Array, count: int) -> Indices:
    """The positions of `count` rows, in an order of which every beginning is a fair sample too.

    On a line or a large map, every other one extends a patch of neighbours: scattered rows show
    the slow changes, and patches the quick ones.
    """
    priority, inputs = own_rng().random(len(x)), x.shape[1]
    if inputs == 1 or (inputs == 2 and len(x) > most_dense_rows(2)):
        some = slice(None, None, 1 + len(x) // 8192)
        centres = np.quantile(x[some], [1 / 6, 1 / 2, 5 / 6] if inputs == 1 else [0.5], axis=0)
        sd = x[some].std(axis=0) + 1e-300
        distance = np.min([(np.abs(x - each) / sd).max(axis=1) for each in centres], axis=0)
        distance = distance.astype(np.float32)  # Rows on a grid then tie, whatever the units.
        shares = np.linspace(0, 1, 33)
        rank = np.interp(distance, np.quantile(distance[some], shares), shares)
        priority = np.minimum(priority, rank + 1e-9 * priority)
    chosen = np.argpartition(priority, count - 1)[:count]
    return chosen[np.argsort(priority[chosen])]


def thinned(data: Data, count: int) -> Data:
    """`count` of the rows, in their own order."""
    return data if count >= len(data) else data.take(np.sort(sample_rows(data.x, count)))
