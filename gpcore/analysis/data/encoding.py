"""A data set as the GP sees it: standardised, perhaps transformed, with each row's noise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from gpcore.analysis.data.dataset import Dataset, require_columns
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.data.warp import Warp
from gpcore.analysis.wording import plain
from gpcore.arrays import Array, blocks
from gpcore.errors import InputError
from gpcore.kernels import BasicKernel, Category, Kernel
from gpcore.linalg import matmul
from gpcore.solvers import Observations

# A DataFrame, or what one can be made from, such as {"horsepower": [100, 150]}.
Rows: TypeAlias = pd.DataFrame | Mapping[str, Any]


def as_frame(rows: Rows) -> pd.DataFrame:
    try:
        return pd.DataFrame(rows)
    except (TypeError, ValueError):
        raise InputError('Give a DataFrame, or a list for each column: {"x": [1, 2]}.') from None


@dataclass(frozen=True)
class NoiseProfile:
    """Noise that varies with x: τ² is multiplied by exp(offset + Σ weightᵢ k(x, pointᵢ))."""

    kernel: Kernel
    points: tuple[tuple[float, ...], ...]
    weights: tuple[float, ...]
    offset: float = 0.0

    def __call__(self, x: Array) -> Array:
        points, weights, log_scale = np.array(self.points), np.array(self.weights), np.empty(len(x))
        for rows in blocks(len(x), len(points)):
            log_scale[rows] = matmul(self.kernel.matrix(x[rows], points), weights)
        return np.exp(np.clip(self.offset + log_scale, -30, 30))


@dataclass(frozen=True, eq=False)
class Encoding:
    dataset: Dataset
    warps: Mapping[str, Warp] = field(default_factory=dict)  # by column: inputs and the target
    noise_profile: NoiseProfile | None = None

    def _scale(self, name: str) -> Scale:
        return Scale.of(self.dataset.frame[name], self.warps.get(name, Warp()))

    @cached_property
    def inputs(self) -> tuple[Scale, ...]:
        return tuple(map(self._scale, self.dataset.x))

    @cached_property
    def target(self) -> Scale:
        return self._scale(self.dataset.y)

    @cached_property
    def observations(self) -> Observations:
        frame = self.dataset.frame
        x = self.encode(frame)
        noise_scale = self.noise_profile(x) if self.noise_profile else None
        y = self.target.encode(frame[self.dataset.y])
        return Observations.of(x, y, self.error_bars(frame), noise_scale)

    def encode(self, rows: Rows) -> Array:
        """The inputs of `rows`, shape (n, d); NaN where one is missing."""
        frame = as_frame(rows)
        require_columns(frame, self.dataset.x)
        return np.column_stack([scale.encode(frame[scale.name]) for scale in self.inputs])

    def decode(self, x: Array) -> pd.DataFrame:
        return pd.DataFrame({s.name: s.decode(z) for s, z in zip(self.inputs, x.T, strict=True)})

    def error_bars(self, frame: pd.DataFrame, at: Array | None = None) -> Array | None:
        """The standardised error bars of `frame`, if it has any, for readings `at` or its own."""
        name = self.dataset.y_error
        if name is None or name not in frame:
            return None
        errors = np.nan_to_num(Scale(name, "number").numbers(frame[name]))
        at = self.target.numbers(frame[self.dataset.y]) if at is None else at
        return errors * self.target.slope(at)

    def noise_scale(self, x: Array) -> Array:
        """The factor on τ² at each row of x."""
        return self.noise_profile(x) if self.noise_profile else np.ones(len(x))

    def difference_text(self, z: float) -> str:
        """A standardised difference in the target's units, as it is near the middle of the data."""
        target = self.target
        if target.warp.power == 0 and target.warp.origin == 0 and z * target.sd < 0.5:
            return f"{plain(100 * z * target.sd, 2)}% of {target.name}"
        below, above = target.restore(np.array([-z, z]) / 2)
        return f"{plain(above - below, 2)} {target.name}"

    def spread(self, kernel: BasicKernel, inputs: Sequence[int] | None = None) -> Kernel:
        """`kernel` with its own relevance for each input; text inputs enter as categories."""
        if len(self.inputs) == 1 and self.inputs[0].kind != "text":
            return kernel
        inputs = inputs or range(len(self.inputs))
        texts = [i for i in inputs if self.inputs[i].kind == "text"]
        others = [i for i in inputs if i not in texts]
        if not texts:
            return kernel.on(others)
        return kernel.on(others) * Category().on(texts) if others else Category().on(texts)
