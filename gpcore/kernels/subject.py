from dataclasses import dataclass
from typing import Self

from gpcore.arrays import Array
from gpcore.kernels.basic import BasicKernel, Derivatives, signal_variance
from gpcore.kernels.pairs import Pairs

POPULATION = -1.0  # the code of no subject


@dataclass(frozen=True, repr=False)
class Subject(BasicKernel):
    """σ² [x = z], on one input that holds subjects' codes from 0: a level for each subject.

    Times another kernel, it gives each subject an independent function of that kind. At a
    negative code it is zero, so a prediction there is for the population.
    """

    variance: float = signal_variance()

    formula = r"\sigma^2\, [s_x = s_z]"

    @classmethod
    def variants(cls) -> list[Self]:
        return []  # It comes with the role of a column.

    def covariance(self, pairs: Pairs) -> tuple[Array, Derivatives]:
        a, b = pairs.align(pairs.x[:, 0], pairs.z[:, 0])
        return (a == b) * (self.variance * (a >= 0)), lambda _: {}
