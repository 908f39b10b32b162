from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np

from gpcore.arrays import Array
from gpcore.kernels.basic import BasicKernel, Derivatives, signal_variance
from gpcore.kernels.pairs import Pairs

POPULATION = -1.0  # the code of no subject


@dataclass(frozen=True, repr=False)
class Subject(BasicKernel):
    """σ² [x = z], on an input that holds subjects' codes from 0: a level for each subject.

    Times another kernel, it gives each subject an independent function of that kind. At a
    negative code it is zero, so a prediction there is for the population. Further inputs hold
    groups, and each adds the same term with twice the sd: groups may differ in every way that
    subjects do.
    """

    variance: float = signal_variance()

    formula = r"\sigma^2\, [s_x = s_z]"

    @classmethod
    def variants(cls) -> list[Self]:
        return []  # It comes with the role of a column.

    def variances(self, inputs: int) -> Array:
        """Of the term for each input."""
        return self.variance * np.append(1.0, np.full(inputs - 1, 4.0))

    def covariance(self, pairs: Pairs) -> tuple[Array, Derivatives]:
        codes = (pairs.align(a, b) for a, b in zip(pairs.x.T, pairs.z.T, strict=True))
        terms = zip(codes, self.variances(pairs.x.shape[1]), strict=True)
        values = reduce(np.add, ((a == b) * (each * (a >= 0)) for (a, b), each in terms))
        return values, lambda _: {}
