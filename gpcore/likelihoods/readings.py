"""What was measured in each row."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from gpcore.arrays import Array

BELOW, ABOVE = -1, 1


@dataclass(frozen=True, eq=False)
class Readings:
    """Each field but y holds one value a row, or one for all."""

    y: Array
    size: Any = 1.0  # the exposure, or the number of trials
    noise_scale: Any = 1.0  # a factor on τ²
    error: Any = 0.0  # an error bar, as an sd
    side: Any = 0  # BELOW or ABOVE where y is only a limit, on that side of which the reading lies

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Any) -> Self:
        return type(self)(*(each[rows] if np.ndim(each) else each for each in vars(self).values()))

    def at(self, y: Any) -> Self:
        """The same rows, with these readings in place of their own."""
        return replace(self, y=np.broadcast_to(y, self.y.shape), side=0)

    @property
    def is_censored(self) -> bool:
        return bool(np.any(self.side))
