"""A model conditioned on a data set. It answers in the data's own units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from gpcore import progress
from gpcore.analysis.data.dataset import Dataset, require_columns
from gpcore.analysis.data.encoding import Encoding, NoiseProfile, Rows, as_frame
from gpcore.analysis.data.warp import Warp
from gpcore.analysis.files import records
from gpcore.analysis.files.archive import Archive
from gpcore.analysis.fitted.belief import Belief
from gpcore.analysis.fitted.components import Component, Cycle, component
from gpcore.arrays import Array, as_numbers
from gpcore.errors import InputError
from gpcore.model.gp import GP
from gpcore.model.optimize import optimize
from gpcore.model.posterior import Posterior, Prediction
from gpcore.solvers import Auto, Method, Solver, as_solver


@dataclass(frozen=True, eq=False)
class Fit:
    encoding: Encoding
    model: GP  # on the standardised scale
    solver: Solver = field(default_factory=Auto)
    fixed: frozenset[str] = frozenset()  # parameters that `optimized` leaves alone
    # Plausible settings of the hyperparameters, with weights. Predictions average over them.
    plausible: tuple[tuple[float, GP], ...] = ()
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        weights = as_numbers(self.weights, "plausible")
        if weights.min() < 0 or abs(weights.sum() - 1) > 1e-6:
            raise InputError("The weights of the plausible models must be shares that sum to 1.")

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        x: str | Sequence[str],
        y: str,
        model: GP,
        y_error: str | None = None,
        warps: Mapping[str, Warp] | None = None,
        noise_profile: NoiseProfile | None = None,
        plausible: Sequence[tuple[float, GP]] = (),
        solver: Solver | str | None = None,
    ) -> "Fit":
        """Exactly this model, which sees standardised columns. Nothing is optimised."""
        encoding = Encoding(Dataset.of(frame, x, y, y_error), dict(warps or {}), noise_profile)
        return cls(encoding, model, as_solver(solver), plausible=tuple(plausible))

    def save(self, path: str | Path) -> None:
        """Write this fit, with its rows, as one file for `gpcore.load`."""
        rows = self.dataset.frame
        Archive(self.to_record(), rows, rows, self.dataset.left_out).write(path)

    def to_record(self) -> records.Record:
        """All of this fit but its rows, as plain data."""
        return records.encoding_record(self.encoding) | {
            "model": records.model_record(self.model),
            "plausible": [
                {"weight": weight, **records.model_record(each)} for weight, each in self.plausible
            ],
            "solver": records.solver_record(self.solver),
            "fixed": sorted(self.fixed),
            "notes": self.notes,
        }

    @classmethod
    def from_record(
        cls, record: records.Record, rows: pd.DataFrame, left_out: Mapping[str, pd.Index]
    ) -> "Fit":
        """The inverse of `to_record`."""
        return cls(
            records.encoding_from(record, rows, left_out),
            records.model_from(record["model"]),
            records.solver_from(record["solver"]),
            frozenset(map(str, record["fixed"])),
            tuple((each["weight"], records.model_from(each)) for each in record["plausible"]),
            tuple(map(str, record["notes"])),
        )

    @property
    def dataset(self) -> Dataset:
        return self.encoding.dataset

    @property
    def components(self) -> list[Component]:
        """One for each of `model.kernel.terms`."""
        return [component(term, self.encoding) for term in self.model.kernel.terms]

    @property
    def cycles(self) -> list[Cycle]:
        return [each for each in self.components if isinstance(each, Cycle)]

    def with_model(self, model: GP) -> "Fit":
        """The same data under exactly this model, with no averaging."""
        fixed = self.fixed & {parameter.name for parameter in model.parameters}
        return replace(self, model=model, fixed=fixed, plausible=(), notes=())

    def optimized(self) -> "Fit":
        """The same form of model, at its best hyperparameters."""
        best = optimize(self.model.problem(self.encoding.observations), self.solver, self.fixed)
        return self.with_model(GP(best.kernel, best.noise_variance))

    def _condition(self, model: GP) -> Posterior:
        return Posterior(self.solver.condition(model.problem(self.encoding.observations)))

    @cached_property
    def posterior(self) -> Posterior:
        """The posterior of `model` alone, on the standardised scale."""
        return self._condition(self.model)

    @cached_property
    def posteriors(self) -> list[Posterior]:
        """One for each of `weights`."""
        return [self._condition(model) for _, model in self.plausible] or [self.posterior]

    @property
    def weights(self) -> Array:
        return np.array([weight for weight, _ in self.plausible] or [1.0])

    @property
    def method(self) -> Method:
        return self.posterior.method

    @cached_property
    def log_evidence(self) -> float:
        """The log marginal likelihood in the target's units: comparable across transforms."""
        target = self.encoding.target
        slopes = target.slope(target.numbers(self.dataset.frame[target.name]))
        return self.posterior.log_marginal_likelihood + float(np.log(slopes).sum())

    def _belief(self, predictions: list[Prediction], stds: Array) -> Belief:
        means = np.array([each.mean for each in predictions])
        return Belief(self.encoding.target, self.weights, means, stds)

    def beliefs_at(self, x: Array) -> tuple[Belief, Belief]:
        """The curve and a new reading at encoded inputs; NaN where an input is missing."""
        is_known = np.isfinite(x.sum(axis=1))
        x = np.where(is_known[:, None], x, self.encoding.observations.x[0])
        predictions = progress.each("Predicting", lambda each: each.predict(x), self.posteriors)
        noises = [each.solution.problem.noise_variance for each in self.posteriors]
        stds = np.array([each.std for each in predictions])
        for each in predictions:
            each.mean[~is_known] = np.nan
        observed = np.sqrt(stds**2 + np.outer(noises, self.encoding.noise_scale(x)))
        return self._belief(predictions, stds), self._belief(predictions, observed)

    def beliefs(self, rows: Rows) -> tuple[Belief, Belief]:
        """The curve and a new reading at `rows`. A reading includes its error bar, if given."""
        frame = as_frame(rows)
        curve, reading = self.beliefs_at(self.encoding.encode(frame))
        centre = self.encoding.target.restore(curve.standardised_moments()[0])
        if (errors := self.encoding.error_bars(frame, at=centre)) is not None:
            reading = replace(reading, stds=np.hypot(reading.stds, errors))
        return curve, reading

    @cached_property
    def held_out(self) -> Belief:
        """Each row's reading, predicted from all the other rows."""
        predictions = [each.leave_one_out() for each in self.posteriors]
        return self._belief(predictions, np.array([each.observed_std for each in predictions]))

    def predict(self, rows: Rows, level: float = 0.95) -> pd.DataFrame:
        """The curve (mean, std, lower, upper) and a new reading (observed_…) at each row.

        With a transformed target, mean and std are moments, and the limits are quantiles.
        """
        frame = as_frame(rows)
        curve, reading = self.beliefs(frame)
        values = (
            *curve.moments(),
            *curve.interval(level),
            reading.moments()[1],
            *reading.interval(level),
        )
        names = "mean std lower upper observed_std observed_lower observed_upper"
        return pd.DataFrame(dict(zip(names.split(), values, strict=True)), index=frame.index)

    def log_density(self, rows: Rows) -> Array:
        """The log predictive density of each row's y, in y's units."""
        frame, target = as_frame(rows), self.encoding.target
        require_columns(frame, [target.name])
        return self.beliefs(frame)[1].log_density(target.numbers(frame[target.name]))

    def sample_at(self, x: Array, count: int, seed: int = 0) -> Array:
        """Joint draws of the curve at encoded inputs, shape (count, n), in the target's units."""
        shares = np.diff(np.rint(count * self.weights.cumsum()).astype(int), prepend=0)
        draws = [
            posterior.sample(x, share, seed + 7919 * position)
            for position, (posterior, share) in enumerate(zip(self.posteriors, shares, strict=True))
            if share
        ]
        return self.encoding.target.restore(np.vstack(draws or [np.empty((0, len(x)))]))

    def sample(self, rows: Rows, count: int = 5, seed: int = 0) -> Array:
        """Joint draws of the curve at `rows`, shape (count, n)."""
        return self.sample_at(self.encoding.encode(rows), count, seed)
