"""The space of hyperparameters that suits a data set: what is free, and between which bounds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.kernels import Constant, Kernel, Parameter, Role, Window
from gpcore.likelihoods import ScaleMixture
from gpcore.model.data import Data
from gpcore.model.inference import gaussian_problem
from gpcore.model.model import Model
from gpcore.solvers import Observations


class Prior(NamedTuple):
    """A log-normal prior on one parameter."""

    median: float
    sd: float  # of its log

    def times(self, factor: float) -> Prior:
        return Prior(factor * self.median, self.sd)


@dataclass(frozen=True, eq=False)
class Extent:
    """The sizes of a data set, from which starts, bounds and sliders take their ranges."""

    gap: Array  # for each input, the typical distance between neighbouring values
    span: Array  # for each input, the distance from least to greatest
    power: float  # the mean of y²
    spread: float  # the variance of y
    x: Array  # a sample of the rows

    @classmethod
    def of(cls, observations: Observations) -> Extent:
        return observations.derived("extent", lambda: cls._measure(observations))

    @classmethod
    def _measure(cls, observations: Observations) -> Extent:
        x, y = observations.x, observations.y

        def typical_gaps() -> Array:
            gaps = [np.diff(np.unique(column)) for column in x.T]
            return np.array([np.median(each) if len(each) else 1.0 for each in gaps])

        gap = observations.geometry("gaps", typical_gaps)
        power = float(np.mean(y * y)) or 1.0
        spread = max(float(y.var()), 1e-12 * power) if np.ptp(y) else power
        span = np.maximum(np.ptp(x, axis=0), gap)
        return cls(gap, span, power, spread, x[:: 1 + len(x) // 200])

    def gap_and_span(self, parameter: Parameter) -> tuple[float, float]:
        inputs = list(parameter.inputs or range(len(self.gap)))
        return float(self.gap[inputs].min()), float(np.linalg.norm(self.span[inputs]))

    def matching(self, kernel: Kernel) -> float:
        """The factor that gives `kernel` the data's own variance."""
        if isinstance(window := kernel.factors[0], Window):  # The sample may miss a narrow one.
            return self.power / window.variance
        return self.power / (float(kernel.diagonal(self.x).mean()) or 1.0)


@dataclass(frozen=True, eq=False)
class Space[AnyModel: Model]:
    """The logs of the free parameters of `model`, as one vector."""

    model: AnyModel
    data: Data
    fixed: Collection[str] = ()
    priors: Mapping[str, Prior] = field(default_factory=dict)  # by name; flat for the others

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.model.parameters

    @cached_property
    def is_free(self) -> np.ndarray:
        """For each of `parameters`. "length_scale" fixes every "length_scale[i]" too."""
        fixed = {self.fixed} if isinstance(self.fixed, str) else set(self.fixed)
        names = [{each.name, each.name.partition("[")[0]} for each in self.parameters]
        if unknown := fixed.difference(*names):
            known = [each.name for each in self.parameters]
            raise InputError(f"No parameter is named {min(unknown)!r}. There are: {known}.")
        return np.array(
            [
                each.value > 0 and not each.redundant and not own & fixed
                for each, own in zip(self.parameters, names, strict=True)
            ]
        )

    @cached_property
    def free(self) -> list[Parameter]:
        return [each for each, free in zip(self.parameters, self.is_free, strict=True) if free]

    def of_role(self, role: Role) -> list[Parameter]:
        return [each for each in self.free if each.role is role]

    @cached_property
    def can_scale(self) -> bool:
        """Whether the whole covariance may be multiplied by any factor."""
        return self.data.observations.error is None and all(
            free or each.redundant or each.value == 0
            for each, free in zip(self.parameters, self.is_free, strict=True)
            if each.role in (Role.VARIANCE, Role.NOISE)
        )

    @cached_property
    def extent(self) -> Extent:
        return Extent.of(gaussian_problem(self.model, self.data).observations)

    @cached_property
    def variation(self) -> float:
        """What curves and noise have to explain: a constant term takes y's level from them."""
        terms = self.model.kernel.terms
        has_level = any(isinstance(term, Constant) for term in terms)
        return self.extent.spread if has_level else self.extent.power

    @cached_property
    def bounds(self) -> Array:
        """Shape (free, 2)."""
        return np.log([self._limits(each) for each in self.free]).reshape(-1, 2)

    def _limits(self, parameter: Parameter) -> tuple[float, float]:
        if parameter.limits:
            return parameter.limits
        gap, span = self.extent.gap_and_span(parameter)
        match parameter.role:
            case Role.LENGTH:
                # Well below the gap a kernel is noise by another name, drawn as spikes.
                return gap / (2 if len(self.extent.gap) == 1 else 20), 1e4 * span
            case Role.PERIOD:
                return gap, 10 * span
            case Role.SHAPE:
                return 1e-2, 1e4
            case Role.NOISE:
                return max(
                    1e-10 * self.variation, 1e-14 * self.extent.power
                ), 10 * self.extent.power
        terms = self.model.kernel.terms
        term = terms[self.model.kernel.term_of(parameter)]
        typical = parameter.value * self.extent.matching(term)
        # Where a threshold parts yes from no, the likelihood would raise f without end.
        most = 1e6 if isinstance(self.model.likelihood, ScaleMixture) else 1e3
        return 1e-9 * typical * self.variation / self.extent.power, most * typical

    def strides(self, point: Array) -> Array:
        """A moderate step in each log: 1, but for a period, a tenth of a cycle over the span."""
        strides = np.ones(len(point))
        for i, each in enumerate(self.free):
            if each.role is Role.PERIOD:
                strides[i] = 0.1 * min(np.exp(point[i]) / self.extent.gap_and_span(each)[1], 1)
        return strides

    def point(self, model: Model) -> Array:
        """Where `model`, which has the same form, lies within the bounds."""
        values = np.array([each.value for each in model.parameters])
        return np.log(values[self.is_free]).clip(*self.bounds.T)

    def at(self, point: Array) -> AnyModel:
        values = np.array([each.value for each in self.parameters])
        values[self.is_free] = np.exp(point)
        return self.model.with_values(values.tolist())

    @cached_property
    def prior_moments(self) -> tuple[Array, Array]:
        """The mean and the precision of the log of each free parameter."""
        median, sd = np.transpose([self.priors.get(p.name, (1.0, np.inf)) for p in self.free])
        return np.log(median), sd**-2

    def log_prior(self, point: Array) -> tuple[float, Array]:
        """Less its greatest value; and its gradient."""
        mean, precision = self.prior_moments
        return -0.5 * float(precision @ (point - mean) ** 2), precision * (mean - point)

    def has_role(self, role: Role) -> np.ndarray:
        """For each of `free`."""
        return np.array([each.role is role for each in self.free])
