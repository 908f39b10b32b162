"""The current data cut down to the size of a lesson: one input, and a few rows."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.roles import Roles
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.slices import input_position
from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.model import features
from gpcore.model.gp import GP
from gpcore.model.posterior import Prediction
from gpcore.model.weight_space import WeightSpace

MOST_ROWS = 400
FAMILIES = ("Gaussian bumps", "Polynomial", "Fourier")


@dataclass(frozen=True, eq=False)
class Lesson:
    scale: Scale
    target: Scale
    x: Array  # standardised, in a shuffled order
    y: Array
    grid: Array  # standardised points across the input

    @classmethod
    def of(cls, encoding: Encoding) -> Lesson:
        dataset = encoding.dataset
        frame = dataset.frame.copy(deep=False)
        frame[dataset.y] = dataset.values  # Yes and no become 1 and 0, for Gaussian noise.
        plain = Encoding(
            replace(dataset, frame=frame, roles=Roles(dataset.x, dataset.y), words=None)
        )
        position = input_position(plain, None)
        if plain.inputs[position].kind == "text":
            raise InputError("This lesson needs an input of numbers or dates. Choose one.")
        data = plain.data.observations
        rows = np.random.default_rng(1).choice(len(data), min(len(data), MOST_ROWS), replace=False)
        x = data.x[rows, position]
        grid = np.linspace(min(x.min(), 0) - 0.3, max(x.max(), 0) + 0.3, 140)
        return cls(plain.inputs[position], plain.target, x, data.y[rows], grid)

    def model(self, family: str, number: int, length_scale: float, noise: float) -> WeightSpace:
        """`number` features of one of `FAMILIES`, which tend to the RBF kernel over the grid."""
        edges, spacing = np.linspace(
            self.grid[0] - length_scale, self.grid[-1] + length_scale, number + 1, retstep=True
        )
        maps = (
            features.bumps(edges[1:] - spacing / 2, float(spacing), length_scale),
            features.polynomial(number, length_scale),
            features.fourier(number, length_scale),
        )
        return WeightSpace(maps[FAMILIES.index(family)], noise)

    def both_routes(self, model: WeightSpace) -> Routes:
        by_weights = _timed(lambda: model.condition(self.x, self.y).predict(self.grid))
        by_kernel = _timed(lambda: model.predict_by_kernel(self.x, self.y, self.grid))
        return Routes(*by_weights, *by_kernel)


@dataclass(frozen=True, eq=False)
class Routes:
    """One posterior, computed from the weights and from the kernel."""

    by_weights: Prediction
    weight_seconds: float
    by_kernel: Prediction
    kernel_seconds: float

    @property
    def largest_difference(self) -> float:
        one, other = self.by_weights, self.by_kernel
        return float(np.abs([one.mean - other.mean, one.std - other.std]).max())


def _timed(work: Callable[[], Prediction]) -> tuple[Prediction, float]:
    work()  # The first call also pays for warming up.
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def sketch_belief(model: GP, points: dict[str, list[float]], x: Array) -> tuple[Prediction, Array]:
    """The belief about f at x after any number of points, and three draws from it."""
    if points["x"]:
        posterior = model.condition(points["x"], points["y"], solver="dense")
        return posterior.predict(x), posterior.sample(x, 3)
    std = np.sqrt(model.kernel.diagonal(x[:, None]))
    return Prediction(0 * x, std, np.sqrt(std**2 + model.noise_variance)), model.sample(x, 3)
