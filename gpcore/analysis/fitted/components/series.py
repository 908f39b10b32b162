"""The parts of a series."""

import numpy as np
import pandas as pd

from gpcore.analysis.data.calendar import CYCLES
from gpcore.analysis.fitted.components.base import Component
from gpcore.analysis.wording import listed, phases_of
from gpcore.arrays import Array
from gpcore.kernels import (
    DriftingTrend,
    Kernel,
    Linear,
    Parameter,
    Periodic,
    Polynomial,
    RandomWalk,
    Role,
)
from gpcore.kernels.radial import RadialKernel
from gpcore.model.space import Prior


class Walk(Component):
    name = "random walk"

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return isinstance(kernel.factors[0], RandomWalk)

    @property
    def _variance_prior(self) -> Prior:
        return self.priors.variance("walk", per_time=1)


class Trend(Component):
    name = "drifting trend"

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return isinstance(kernel.factors[0], DriftingTrend)

    def prior_of(self, parameter: Parameter) -> Prior | None:
        is_length = parameter.role is Role.LENGTH
        return self.priors.time("trend length") if is_length else super().prior_of(parameter)

    @property
    def _variance_prior(self) -> Prior:
        return self.priors.variance("trend", per_time=2)


class Course(Component):
    """The terms of a series that make its trend, taken as one. Its kernel is their sum."""

    name = "trend"


class Memory(Component):
    """In a series, the departures that soon fade."""

    name = "short-term variation"

    def prior_of(self, parameter: Parameter) -> Prior | None:
        if parameter.role is Role.VARIANCE:
            return self.priors.variance("memory")
        return self.priors.memory()

    def sentence(self, x: Array, heights: Array) -> str:
        return f"Short-term variation of {self._swing(heights)}."


class Cycle(Component):
    """A shape that repeats. Further factors let it drift, or depend on other inputs."""

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return any(isinstance(each, Periodic) for each in kernel.factors)

    @property
    def _periods(self) -> list[Parameter]:
        return [each for each in self.kernel.parameters if each.role is Role.PERIOD]

    @property
    def period(self) -> float:
        return self._periods[0].value

    @property
    def position(self) -> int:
        """Of the input along which it repeats."""
        return self._periods[0].first_input

    @property
    def is_shaped_by_others(self) -> bool:
        return any(set(self._inputs_of(p)) != {self.position} for p in self.kernel.parameters)

    @property
    def is_of_calendar(self) -> bool:
        scale = self.encoding.inputs[self.position]
        is_exact = np.isclose(self.period * scale.sd, CYCLES, rtol=1e-9).any()
        return scale.kind == "date" and bool(is_exact)

    @property
    def held(self) -> list[Parameter]:
        return self._periods if self.is_of_calendar else []

    def prior_of(self, parameter: Parameter) -> Prior | None:
        if parameter.role is Role.VARIANCE:
            return self.priors.variance("cycle")
        if parameter.role is Role.PERIOD or set(self._inputs_of(parameter)) != {self.position}:
            return super().prior_of(parameter)
        if parameter.role is Role.LENGTH:
            return self.priors.time("cycle length")
        usual = self.priors.own["cycle smoothness"]
        return usual.times(1 / 4) if self._holds_days else usual

    @property
    def _holds_days(self) -> bool:
        """Whether it is a week of dates that show the time of day."""
        known = self.encoding.pace(self.position).periods if self.is_of_calendar else ()
        return bool(np.isclose(self.period / 7, known).any())

    @property
    def drift(self) -> Kernel | None:
        """The one factor that lets its shape change along its own input, if it has just that."""
        match self.kernel.factors:
            case (Periodic(), RadialKernel() as drift) if not self.is_shaped_by_others:
                return drift
        return None

    @property
    def name(self) -> str:
        name = f"{'drifting cycle' if self.lengths else 'cycle'} of {self._period_text}"
        return name + " shaped by other inputs" * self._has_other_factors

    @property
    def _has_other_factors(self) -> bool:
        return len(self.kernel.factors) > 1 and self.is_shaped_by_others

    @property
    def _period_text(self) -> str:
        scales = self.encoding.inputs
        has_two_times = sum(each.kind == "date" for each in scales) > 1
        return listed(
            scales[i].distance_text(each.value)
            + f" in {scales[i].name}" * (scales[i].kind == "date" and has_two_times)
            for each in self._periods
            for i in self._inputs_of(each)
            if scales[i].kind != "text"
        )

    def sentence(self, x: Array, heights: Array) -> str:
        scale, z = self.encoding.inputs[self.position], x[:, self.position]
        if np.ptp(heights) < 1e-4:
            return f"A cycle of {self._period_text}, too small to matter."
        if self.is_of_calendar:
            name, phases = phases_of(scale.restore(z), self.period * scale.sd)
            means = pd.Series(heights).groupby(phases).mean()
            text = f"A {name} cycle of {self._swing(heights)} is highest {means.idxmax()} "
            text += f"and lowest {means.idxmin()}."
        else:
            every = self._period_text.removeprefix("1 ")
            text = f"A cycle of {self._swing(heights)} repeats every {every}."
        grows = any(isinstance(each, Linear | Polynomial) for each in self.kernel.factors)
        if self.categories:
            return f"{text} Its shape differs by {listed(self.categories)}."
        if self._has_other_factors:
            return f"{text} Its shape depends on the other inputs."
        if grows:
            return f"{text} Its size changes steadily."
        return text + " Its size and shape drift." * any(p.value < np.ptp(z) for p in self.lengths)
