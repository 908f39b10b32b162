"""The levels of a few groups, taken as fixed effects."""

import numpy as np

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.components.shapes import Level
from gpcore.kernels import Category, Kernel, Parameter

_UNLIKE = 1e-3  # a length scale at which no two groups have anything in common
_MOST_CELLS, _FEWEST_ROWS = 24, 3


class FreeLevels(Level):
    """A level for each group, with a wide and fixed prior, so that an odd group is not shrunk."""

    stays = True
    is_given = True

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return isinstance(kernel, Category) and bool(np.all(np.equal(kernel.length_scale, _UNLIKE)))

    @staticmethod
    def for_groups(encoding: Encoding) -> Kernel | None:
        """The kernel of a level for each combination of groups, if those are few and have rows.

        Many groups, or those among several inputs of numbers, predict better when they are shrunk.
        """
        if not encoding.groups or len(encoding.numeric) > 1 or encoding.subject:
            return None
        cells = np.prod([len(encoding.inputs[i].categories) for i in encoding.groups], dtype=float)
        are_few = cells <= min(_MOST_CELLS, len(encoding.x) / _FEWEST_ROWS)
        return Category(_UNLIKE, 4.0).on(encoding.groups) if are_few else None

    @property
    def held(self) -> list[Parameter]:
        return list(self.kernel.parameters)
