"""The log marginal likelihood, kept in its parts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Score:
    """−½ yᵀC⁻¹y − ½ log det C − (n/2) log 2π. The parts are numbers, or arrays of one shape."""

    data_fit: Any  # −½ yᵀC⁻¹y
    complexity: Any  # −½ log det C
    count: Any  # n

    @property
    def constant(self) -> Any:
        return -0.5 * self.count * np.log(2 * np.pi)

    @property
    def total(self) -> Any:
        return self.data_fit + self.complexity + self.constant

    def __add__(self, other: Score) -> Score:
        return Score(
            self.data_fit + other.data_fit,
            self.complexity + other.complexity,
            self.count + other.count,
        )

    def scaled(self, factor: Any) -> Score:
        """The score of factor × C."""
        complexity = self.complexity - 0.5 * self.count * np.log(factor)
        return Score(self.data_fit / factor, complexity, self.count)

    @property
    def best_scale(self) -> Any:
        """The factor on C that gives the highest score."""
        return np.maximum(-2 * self.data_fit / self.count, 1e-100)

    @classmethod
    def stack(cls, scores: Iterable[Score]) -> Score:
        parts = np.array([(each.data_fit, each.complexity, each.count) for each in scores])
        return cls(*parts.T)
