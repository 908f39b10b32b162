"""A model conditioned on a data set. It answers in the data's own units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from gpcore import progress
from gpcore.analysis.data.dataset import Dataset, require_columns
from gpcore.analysis.data.encoding import Encoding, NoiseProfile, Rows, as_frame
from gpcore.analysis.data.warp import Warp
from gpcore.analysis.files import records
from gpcore.analysis.files.archive import Archive
from gpcore.analysis.fitted.belief import CurveBelief, ReadingBelief, Response, log_jacobian
from gpcore.analysis.fitted.components import Change, Component, Cycle, components_of
from gpcore.analysis.fitted.monotone import Monotone
from gpcore.analysis.fitted.pooled import pooled
from gpcore.arrays import Array, Indices, as_numbers, blocks, require_draws
from gpcore.errors import InputError
from gpcore.kernels import Kernel, Spatial
from gpcore.kernels.located import LocatedKernel
from gpcore.likelihoods import Predictive, Readings, ScaleMixture
from gpcore.model.gp import GP
from gpcore.model.inference import condition, is_conjugate
from gpcore.model.optimize import optimize
from gpcore.model.posterior import Posterior
from gpcore.model.space import Space
from gpcore.solvers import Auto, Method, Solver, as_solver
from gpcore.threads import one_thread

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_ROWS_AT_ONCE = 8192  # of a mixture, which keeps much for each


@dataclass(frozen=True, eq=False)
class Fit:
    encoding: Encoding
    model: GP  # on the standardised scale
    solver: Solver = field(default_factory=Auto)
    fixed: frozenset[str] = frozenset()  # parameters that `optimized` leaves alone
    # Plausible settings of the hyperparameters, with weights. Predictions average over them.
    plausible: tuple[tuple[float, GP], ...] = ()
    notes: tuple[str, ...] = ()
    # Fits of the same rows on other scales, with their shares of every prediction.
    rivals: tuple[tuple[float, Fit], ...] = ()
    # The arguments that the search was given, by which a repair's search abides. It is not saved.
    settled: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        weights = as_numbers(self.weights, "plausible")
        if weights.min() < 0 or abs(weights.sum() - 1) > 1e-6:
            raise InputError("The weights of the plausible models must be shares that sum to 1.")
        if as_numbers(self.shares, "rivals").min() < 0 or any(f.rivals for _, f in self.rivals):
            raise InputError("Rivals need shares that sum to 1 or less, and can have no rivals.")
        if any(
            len(each.dataset) != len(self.dataset) or each.dataset.roles != self.dataset.roles
            for _, each in self.rivals
        ):
            raise InputError("A rival must be a fit of the same rows and columns.")
        models = self.model, *(model for _, model in self.plausible)
        if any(type(each.likelihood) is not self.encoding.family for each in models):
            raise InputError(f"Every model of this fit must have {self.encoding.family.words}.")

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
        centred: bool = True,
        rivals: Sequence[tuple[float, Fit]] = (),
        **roles: Any,
    ) -> Fit:
        """Exactly this model, which sees standardised columns. Nothing is optimised.

        Args:
            warps: the transforms, by column.
            noise_profile: how the noise varies with x.
            plausible: models with weights that sum to 1, over which predictions then average.
            centred: False leaves each column its own zero, and only divides it by its sd.
            rivals: other fits of the same rows, each with its share of every prediction.
            roles: `exposure`, `trials`, `censored`, `yes`, `subject`, `groups` and `monotone`.
                These and the rest are as for `fit`.
        """
        encoding = Encoding(
            Dataset.of(frame, x, y, y_error, **roles),
            dict(warps or {}),
            noise_profile,
            type(model.likelihood),
            centred,
        )
        return cls(
            encoding, model, as_solver(solver), plausible=tuple(plausible), rivals=tuple(rivals)
        )

    def save(self, path: str | Path) -> None:
        """Write this fit, with its rows, as one file for `gpcore.load`."""
        rows = self.dataset.frame
        Archive(self.to_record(), rows, rows, self.dataset.left_out).write(path)

    def plot(self) -> Figure:
        """The main chart of its report, as a plotly figure."""
        from gpcore.figures import notebook

        return notebook.plot(self)

    def _ipython_display_(self) -> None:
        from gpcore.figures import notebook

        notebook.show(self)

    def __repr__(self) -> str:
        rows, x = len(self.dataset), list(self.dataset.x)
        return f"<Fit of {self.dataset.y!r} on {x}, {rows:,} rows: {self.model!r}>"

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
            "rivals": [{"share": share, **each.to_record()} for share, each in self.rivals],
        }

    @classmethod
    def from_record(cls, record: records.Record, dataset: Dataset) -> Fit:
        """The inverse of `to_record`."""
        return cls(
            records.encoding_from(record, dataset),
            records.model_from(record["model"]),
            records.solver_from(record["solver"]),
            frozenset(map(str, record["fixed"])),
            tuple((each["weight"], records.model_from(each)) for each in record["plausible"]),
            tuple(map(str, record["notes"])),
            tuple((e["share"], cls.from_record(e, dataset)) for e in record.get("rivals", [])),
        )

    @property
    def dataset(self) -> Dataset:
        return self.encoding.dataset

    @property
    def is_iterative(self) -> bool:
        """Whether conditioning takes sweeps of expectation propagation."""
        return not is_conjugate(self.model, self.encoding.data)

    @cached_property
    def components(self) -> list[Component]:
        """One for each of `model.kernel.terms`."""
        return components_of(self.model.kernel, self.encoding)

    @property
    def space(self) -> Space[GP]:
        """Of its free hyperparameters, with the priors that the automatic fit gives them."""
        parts, kernel, likelihood = self.components, self.model.kernel, self.model.likelihood
        own = (prior for part in parts for prior in map(part.prior_of, part.kernel.parameters))
        priors = dict(zip(kernel.parameters, own, strict=True))
        priors |= {p: parts[0].priors.of_likelihood(likelihood, p) for p in likelihood.parameters}
        known = {each.name: prior for each, prior in priors.items() if prior}
        return Space(self.model, self.encoding.data, self.fixed, known)

    @property
    def is_series(self) -> bool:
        """Whether its model wanders."""
        return self.components[0].priors.pace is not None

    @property
    def cycles(self) -> list[Cycle]:
        return [each for each in self.components if isinstance(each, Cycle)]

    @property
    def changes(self) -> list[Change]:
        """Its steps and kinks, in order."""
        found = (each for each in self.components if isinstance(each, Change))
        return sorted(found, key=lambda each: each.at)

    def with_encoding(self, encoding: Encoding) -> Fit:
        """Its model on other scales or rows, where what has a place keeps it. No averaging."""

        def moved(leaf: Kernel) -> Kernel:
            if isinstance(leaf, Spatial) and encoding.coordinates:
                true = encoding.coordinates.kernel()
                return replace(leaf, units=true.units, centre=true.centre)
            if not isinstance(leaf, LocatedKernel):
                return leaf
            x = encoding.recoded(np.full((1, encoding.width), leaf.at), self.encoding)
            return replace(leaf, at=x[0, leaf.first_input])

        model = self.model.with_kernel(self.model.kernel.with_leaves(moved))
        return replace(self.with_model(model), encoding=encoding)

    def with_model(self, model: GP) -> Fit:
        """The same data under exactly this model, with no averaging."""
        fixed = self.fixed & {parameter.name for parameter in model.parameters}
        return replace(self, model=model, fixed=fixed, plausible=(), notes=(), rivals=())

    def with_notes(self, *notes: str) -> Fit:
        return self._annotated(notes=notes)

    def with_settled(self, settled: Mapping[str, Any]) -> Fit:
        return self._annotated(settled=settled)

    def _annotated(self, **changes: Any) -> Fit:
        """This very fit, whose posterior need not be computed again."""
        annotated = replace(self, **changes)
        vars(annotated).update(vars(self) | changes)
        return annotated

    def optimized(self) -> Fit:
        """The same form of model, at its best hyperparameters."""
        return self.with_model(
            optimize(Space(self.model, self.encoding.data, self.fixed), self.solver)
        )

    def on_rows(self, rows: Indices) -> Fit:
        """A copy that sees only `rows`. What it computes is not kept here."""
        rivals = tuple((share, each.on_rows(rows)) for share, each in self.rivals)
        return replace(self, encoding=self.encoding.part(rows), rivals=rivals)

    @cached_property
    def posterior(self) -> Posterior:
        """The posterior of `model` alone, on the standardised scale."""
        return condition(self.model, self.encoding.data, self.solver)

    @cached_property
    def posteriors(self) -> list[Posterior]:
        """One for each of `weights`."""
        if not self.plausible:
            return [self.posterior]
        data, sites = self.encoding.data, self.posterior.sites
        return [condition(model, data, self.solver, sites) for _, model in self.plausible]

    @cached_property
    def _curves(self) -> Sequence[Posterior | Monotone]:
        """`posteriors`, kept to any direction that the curve is known to have."""
        if self.dataset.roles.monotone is None:
            return self.posteriors
        return [Monotone(each, self.encoding) for each in self.posteriors]

    @property
    def weights(self) -> Array:
        return np.array([weight for weight, _ in self.plausible] or [1.0])

    @property
    def members(self) -> list[Fit]:
        """This fit and its rivals."""
        return [self, *(each for _, each in self.rivals)]

    @property
    def shares(self) -> Array:
        """One for each of `members`."""
        others = [share for share, _ in self.rivals]
        return np.array([1 - sum(others), *others])

    @property
    def model_count(self) -> int:
        """Of the models over which predictions average."""
        return sum(len(each.weights) for each in self.members)

    @property
    def method(self) -> Method:
        return self.posterior.method

    @cached_property
    def log_evidence(self) -> float:
        """The log marginal likelihood in the target's units: comparable across transforms."""
        encoding, likelihood = self.encoding, self.model.likelihood
        logs = log_jacobian(
            encoding.target, likelihood, encoding.data.readings, self.dataset.values
        )
        return self.posterior.log_marginal_likelihood + float(logs.sum())

    def between(self, x: Array) -> Any:
        """At each encoded row that is of the population, the variance of f between subjects."""
        if not self.encoding.subject:
            return 0.0
        anyone, models = (
            self.encoding.of_subject(x, 0),
            [m for _, m in self.plausible] or [self.model],
        )
        variances = [m.kernel.diagonal(anyone) - m.kernel.diagonal(x) for m in models]
        return (self.weights @ variances).clip(0)

    def _response(self, noise_scale: Any, size: Any = 1.0, between: Any = 0.0) -> Response:
        """The plausible models share one, at the average of their noise."""
        likelihoods = [model.likelihood for _, model in self.plausible] or [self.model.likelihood]
        noise = [
            each.ordinary_variance if isinstance(each, ScaleMixture) else 0.0
            for each in likelihoods
        ]
        link = self.model.likelihood.link
        noise_variance = self.weights @ noise * noise_scale
        return Response(self.encoding.target, link, size, noise_variance, between)

    def response_at(self, x: Array) -> Response:
        """From f at encoded inputs to the curve."""
        return self._response(self.encoding.noise_scale(x), between=self.between(x))

    def _belief(
        self, latents: Array, readings: Readings, y: Array, per: float = 1.0, between: Any = 0.0
    ) -> ReadingBelief:
        """`latents` holds the means and the variances of f, each of shape (models, rows)."""
        likelihoods = [each.model.likelihood for each in self.posteriors]
        predictive = Predictive(self.weights, likelihoods, latents[0], latents[1], readings)
        of_readings = replace(predictive, variances=latents[1] + between)
        if (profile := self.encoding.noise_profile) and profile.doubt:
            of_readings = of_readings.with_doubtful_noise(profile.doubt)
        response = self._response(readings.noise_scale, readings.size / per, between)
        return ReadingBelief(CurveBelief(response, predictive), of_readings, y, per)

    def _latents(self, x: Array) -> Array:
        found = progress.each("Predicting", lambda each: each.latent(x), self._curves)
        return np.swapaxes(found, 0, 1)

    @one_thread()
    def belief_at(self, x: Array) -> ReadingBelief:
        """At encoded inputs. With an exposure or trials, it is about the rate in a typical row."""
        y, size = np.full(len(x), np.nan), self.dataset.typical_size

        def of_one(fit: Fit) -> ReadingBelief:
            own = fit.encoding.recoded(x, self.encoding)
            readings = Readings(y, size, fit.encoding.noise_scale(own))
            return fit._belief(fit._latents(own), readings, y, size, fit.between(own))

        return pooled(self.shares, progress.each("Predicting", of_one, self.members))

    @one_thread()
    def belief_in(self, frame: pd.DataFrame, y: Array) -> tuple[ReadingBelief, np.ndarray]:
        """For those rows of `frame` that have every input and a size, and which rows they are."""
        x, sizes = self.encoding.encode(frame), self.dataset.sizes_in(frame)
        is_known = np.isfinite(x.sum(axis=1)) & (sizes > 0)
        frame, x, y = frame[is_known], x[is_known], y[is_known]

        def of_one(fit: Fit) -> ReadingBelief:
            own = fit.encoding.recoded(x, self.encoding)
            latents, target = fit._latents(own), fit.encoding.target
            # An error bar is transformed where the reading is expected, not where it falls.
            readings = fit.encoding.readings_in(
                frame, own, target.restore(fit.weights @ latents[0])
            )
            readings = replace(readings, y=target.standardise(y))
            return fit._belief(latents, readings, y, between=fit.between(own))

        return pooled(self.shares, progress.each("Predicting", of_one, self.members)), is_known

    @cached_property
    def held_out(self) -> ReadingBelief:
        """Each row's reading, predicted from all the other rows, without the rivals."""
        latents = np.swapaxes([each.cavities() for each in self.posteriors], 0, 1)
        return self._belief(latents, self.encoding.data.readings, self.dataset.values)

    @cached_property
    def is_outlier(self) -> np.ndarray:
        """Which rows have lost their pull on the curve, by a wild reading or a wild input."""
        is_outlier = np.zeros(len(self.dataset), dtype=bool)
        for scale, z in zip(self.encoding.inputs, self.encoding.x.T, strict=False):
            if scale.warp.fences:
                is_outlier |= z != z.clip(*scale.standardise(np.array(scale.warp.fences)))
        if isinstance(likelihood := self.model.likelihood, ScaleMixture) and likelihood.is_robust:
            is_outlier |= likelihood.is_outlier(
                self.encoding.data.readings, *self.posterior.cavities()
            )
        return is_outlier

    @cached_property
    def outliers(self) -> Indices:
        """The positions of the rows that `is_outlier` marks."""
        return np.flatnonzero(self.is_outlier)

    def predict(self, rows: Rows, level: float = 0.95) -> pd.DataFrame:
        """The curve (mean, std, lower, upper) and a new reading (observed_…) at each row.

        The curve is the average of y. `rows` may hold an error bar, an exposure or trials for each
        row; without them it is for no error bar, an exposure of one, or one trial. `level` is the
        share of the probability that lies between each pair of limits.

        A row that names a subject gets that subject's curve, whether it is known or new. Any other
        gets the population's, with the limits of a reading from a new subject.
        """
        frame = as_frame(rows)
        if self.model_count > 1 and len(frame) > _ROWS_AT_ONCE:
            parts = [frame.iloc[part] for part in blocks(len(frame), 1, _ROWS_AT_ONCE)]
            return pd.concat(progress.each("Predicting", partial(self.predict, level=level), parts))
        reading, is_known = self.belief_in(frame, np.full(len(frame), np.nan))
        curve, values = reading.curve, np.full((7, len(frame)), np.nan)
        values[:, is_known] = (
            *(curve.mean, curve.std, *curve.interval(level)),
            *(reading.std, *reading.interval(level)),
        )
        names = "mean std lower upper observed_std observed_lower observed_upper"
        return pd.DataFrame(dict(zip(names.split(), values, strict=True)), index=frame.index)

    def log_density(self, rows: Rows) -> Array:
        """Of each row's y, in y's units: a log probability where y is discrete or a limit."""
        frame = as_frame(rows)
        require_columns(frame, [self.dataset.y])
        reading, is_known = self.belief_in(frame, self.dataset.values_in(frame))
        logs = np.full(len(frame), np.nan)
        logs[is_known] = reading.log_density
        return logs

    @one_thread()
    def sample_at(self, x: Array, count: int, seed: int = 0) -> Array:
        """Joint draws of the curve at encoded inputs, shape (count, n), in the target's units."""
        require_draws(count, len(x))
        counts = _divided(count, self.shares)
        draws = [
            fit._own_sample(fit.encoding.recoded(x, self.encoding), own, seed + 104_729 * at)
            for at, (fit, own) in enumerate(zip(self.members, counts, strict=True))
        ]
        return np.vstack(draws).clip(self._response(1.0).floor)

    def _own_sample(self, x: Array, count: int, seed: int) -> Array:
        counts = _divided(count, self.weights)
        draws = [
            posterior.sample_latent(x, own, seed + 7919 * at)
            for at, (posterior, own) in enumerate(zip(self._curves, counts, strict=True))
            if own
        ]
        return self.response_at(x).average(np.vstack(draws)) if draws else np.empty((0, len(x)))

    def sample(self, rows: Rows, count: int = 5, seed: int = 0) -> Array:
        """Joint draws of the curve at `rows`, shape (count, n)."""
        frame = as_frame(rows)
        return self.sample_at(self.encoding.encode(frame), count, seed) * self.dataset.sizes_in(
            frame
        )


def _divided(count: int, shares: Array) -> list[int]:
    """Whole numbers near those shares of `count`, which sum to it."""
    return np.diff(np.rint(count * shares.cumsum()).astype(int), prepend=0).tolist()
