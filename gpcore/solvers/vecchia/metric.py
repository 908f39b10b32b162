"""What "near" means to a kernel: coordinates in which close points are strongly correlated."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gpcore.arrays import Array
from gpcore.kernels import Kernel, Spatial
from gpcore.kernels.base import Combination, Sum

type Axis = tuple[int, float]  # an input, and the period with which it wraps round; 0 for none


@dataclass(frozen=True)
class Metric:
    """Inputs in length scales (Katzfuss, Guinness and Lawrence, 2022).

    A cycle becomes a circle. Codes of categories stay on a line, which keeps each one together.
    """

    stretches: tuple[tuple[Axis, float], ...]

    @classmethod
    def of(cls, kernel: Kernel, x: Array) -> Metric:
        x = x[:: 1 + len(x) // 200]
        span = np.ptp(x, axis=0)
        span[span == 0] = 1.0
        rates: dict[Axis, float] = defaultdict(float)
        for axis, rate in _rates(kernel, x, span):
            rates[axis] += rate
        units = np.array([1.0 if period else span[column] for column, period in rates])
        sizes = np.sqrt(list(rates.values())) * units + 1e-100
        # Only ratios matter. Rounded, they let similar kernels share one search for neighbours.
        rounded = 2 ** (np.rint(2 * np.log2(sizes / sizes.max())).clip(-40) / 2)
        return cls(tuple(zip(rates, (rounded / units).tolist(), strict=True)))

    def embed(self, x: Array) -> Array:
        columns = []
        for (column, period), stretch in self.stretches:
            if period:
                angle = 2 * np.pi * x[:, column] / period
                columns += [stretch * np.cos(angle), stretch * np.sin(angle)]
            else:
                columns.append(stretch * x[:, column])
        return np.column_stack(columns)


def _rates(kernel: Kernel, x: Array, span: Array) -> Iterator[tuple[Axis, float]]:
    """How fast the correlation falls with the squared distance along each axis."""
    if isinstance(kernel, Combination):
        shares = np.ones(len(kernel.parts))
        if isinstance(kernel, Sum):
            shares = np.array([part.diagonal(x).mean() for part in kernel.parts])
            shares /= shares.sum() or 1.0
        for part, share in zip(kernel.parts, shares, strict=True):
            yield from ((axis, share * rate) for axis, rate in _rates(part, x, span))
        return
    kernel.diagonal(x[:1])  # Names any mismatch between the kernel and the inputs.
    inputs = list(getattr(kernel, "inputs", None) or range(len(span)))
    # A kernel without a length scale, such as a line, changes only over the whole span.
    lengths = np.resize(getattr(kernel, "length_scale", 10 * span[inputs]), len(inputs))
    if isinstance(kernel, Spatial):
        lengths = 1e-3 / np.linalg.norm(kernel.embedded(1e-3 * np.eye(2)), axis=1)
    periods = np.resize(getattr(kernel, "period", 0.0), len(inputs))
    for column, period, length in zip(inputs, periods.tolist(), lengths, strict=True):
        yield (column, period), length**-2.0
