"""A fit along one input, ready to draw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.slices import points_needed, through
from gpcore.arrays import Array, blocks, own_rng
from gpcore.kernels import Kink, Step, Sum, Window
from gpcore.likelihoods import Bernoulli

TWO_SD = 0.9544997361036416  # the probability within two standard deviations
BEYOND = 0.35  # how far a curve runs past the data, as a share of their span
_MOST_DRAW_POINTS = 600
_AVERAGED_ROWS = 64


@dataclass(frozen=True, eq=False)
class Path:
    """Points along one input, with the other inputs held."""

    scale: Scale
    numbers: Array  # in the input's own numbers; a category spans the width of its step
    x: Array  # the encoded points, (n, d)
    is_coarse: bool = False  # whether the model has detail finer than these points

    @property
    def ends(self) -> tuple[float, float]:
        return float(self.numbers[0]), float(self.numbers[-1])

    @property
    def identity(self) -> tuple:
        """Enough to tell it from another path through the same data."""
        return len(self.x), self.x[[0, -1]].tolist()

    def with_numbers(self, more: Array, position: int) -> Path:
        """With further points along its input, which is at `position`."""
        numbers = np.union1d(self.numbers, more)
        x = through(self.x[0], {position: self.scale.standardise(numbers)})
        return replace(self, numbers=numbers, x=x)

    def thinned(self, most: int) -> Path:
        rows = np.unique(np.linspace(0, len(self.x) - 1, most).astype(int))
        return Path(self.scale, self.numbers[rows], self.x[rows])


def path_along(
    fit: Fit,
    position: int,
    point: Array,
    beyond: bool = False,
    window: tuple[float, float] | None = None,
    fewest: int = 300,
    most: int = 3000,
) -> Path:
    """Through `point`, across the data or `window`, finely enough for the length scale."""
    scale = fit.encoding.inputs[position]
    if scale.kind == "text":
        codes = np.arange(len(scale.categories), dtype=float)
        steps = np.add.outer(codes, [-0.49, 0.49]).ravel()
        return Path(scale, steps, through(point, {position: codes.repeat(2)}))
    margin = BEYOND * (scale.high - scale.low) * beyond
    low, high = window or (scale.low - margin, scale.high + margin)
    count = points_needed(
        fit.model.kernel, position, (high - low) / _typical_sd(scale), fewest, most
    )
    numbers = np.linspace(low, high, count)
    if count == most or not scale.warp.is_linear:
        # Even steps would pass over a dense cluster, so add points where the rows are.
        z = fit.encoding.x[:, position]
        quantiles = np.quantile(z[:: 1 + len(z) // 20_000], np.linspace(0, 1, fewest))
        rows = scale.restore(quantiles.astype(np.float64))
        numbers = np.union1d(numbers, rows[(low < rows) & (rows < high)])
    events = _round_events(fit, position)
    numbers = np.union1d(numbers, events[(low < events) & (events < high)])
    x = through(point, {position: scale.standardise(numbers)})
    return Path(scale, numbers, x, is_coarse=count == most)


def _round_events(fit: Fit, position: int) -> Array:
    """Numbers on both sides of each step and kink, and across each narrow feature."""
    numbers, hair = [np.empty(0)], np.array([-1e-6, 1e-6])
    for member in fit.members:
        models = member.model, *(model for _, model in member.plausible)
        places = {
            term.at
            for model in models
            for term in model.kernel.terms
            if isinstance(term, Step | Kink) and position in (term.inputs or [0])
        }
        numbers += [member.encoding.inputs[position].restore(at + hair) for at in places]
    for first in (term.factors[0] for term in fit.model.kernel.terms):
        if isinstance(first, Window) and position in (first.inputs or [0]):
            z = first.at + first.width * np.linspace(-3, 3, 61)
            numbers.append(fit.encoding.inputs[position].restore(z))
    return np.concatenate(numbers)


def _typical_sd(scale: Scale) -> float:
    """One standardised unit in the input's own numbers, on average over the data."""
    ends = np.array([scale.low, scale.high])
    return float(np.ptp(ends) / np.ptp(scale.standardise(ends)))


@dataclass(frozen=True, eq=False)
class Curve:
    path: Path
    mean: Array
    band: tuple[Array, Array]  # of the curve
    reading_band: tuple[Array, Array] | None = None  # of a new reading

    @classmethod
    def of(cls, fit: Fit, path: Path, level: float = TWO_SD, readings: bool = False) -> Curve:
        return curves_along(fit, [path], level, readings)[0]


def curves_along(fit: Fit, paths: Sequence[Path], level: float, readings: bool) -> list[Curve]:
    """All in one prediction, since some solvers pass over every row for each."""
    belief = fit.belief_at(np.vstack([path.x for path in paths]))
    is_told = readings and fit.encoding.family is not Bernoulli  # Its band is both outcomes.
    values = [belief.curve.mean, *belief.curve.interval(level)]
    values += belief.interval(level) if is_told else ()
    parts = np.hsplit(np.array(values), np.cumsum([len(path.x) for path in paths])[:-1])
    return [
        Curve(path, own[0], (own[1], own[2]), (own[3], own[4]) if is_told else None)
        for path, own in zip(paths, parts, strict=True)
    ]


def draws_along(fit: Fit, path: Path, count: int) -> tuple[Array, Array]:
    """Some of the path's numbers, and posterior draws there."""
    path = path.thinned(_MOST_DRAW_POINTS)
    return path.numbers, fit.sample_at(path.x, count)


def term_along(fit: Fit, path: Path, *terms: int) -> Curve:
    """The sum of some terms, less its own average, in the units of `Encoding.latent`.

    Any part can take a constant from another, and that doubt would swamp the band of its shape.
    """
    solution, (term, *more) = fit.posterior.solution, terms
    if more:  # A solver tells of one term at a time, so make them one.
        every = solution.problem.kernel.terms
        rest = (each for at, each in enumerate(every) if at not in terms)
        regrouped = Sum((Sum(tuple(every[at] for at in terms)), *rest))
        solution, term = fit.solver.condition(replace(solution.problem, kernel=regrouped)), 0
    kernel = solution.problem.kernel.terms[term]
    rows = solution.problem.observations
    sample = rows.x[own_rng().integers(len(rows), size=_AVERAGED_ROWS)]
    x, size = np.vstack([path.x, sample]), len(path.x)
    mean, variance = solution.predict(x, term)
    if (
        solution.method.accuracy != "approximate"
    ):  # The subtraction needs more digits than those have.

        def with_average(z: Array) -> Array:
            parts = blocks(len(z), len(sample))
            return np.concatenate([kernel.matrix(z[part], sample).mean(axis=1) for part in parts])

        # What the data explain of a covariance is a posterior mean, with that covariance as y.
        problem = replace(solution.problem, observations=replace(rows, y=with_average(rows.x)))
        covariance = with_average(x) - fit.solver.condition(problem).predict(x, term)[0]
        variance = (variance - 2 * covariance + covariance[size:].mean()).clip(0)
    sd = fit.encoding.latent.sd
    mean, half_width = sd * (mean[:size] - mean[size:].mean()), 2 * sd * np.sqrt(variance[:size])
    return Curve(path, mean, (mean - half_width, mean + half_width))


def curve_table(fit: Fit, paths: list[Path]) -> pd.DataFrame:
    """The curves and their ±2 SD bands, with each band named."""
    rows = fit.encoding.decode(np.vstack([path.x for path in paths])).drop_duplicates()
    results = fit.predict(rows, TWO_SD)
    results.columns = [
        "mean",
        *(f"{band} {name}" for band in ("curve", "new reading") for name in _TWO_SD_NAMES),
    ]
    return pd.concat([rows, results], axis=1)


_TWO_SD_NAMES = ("sd", "lower (2 sd)", "upper (2 sd)")
