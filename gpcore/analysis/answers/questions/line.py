"""The points along one input at which a question looks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from gpcore.analysis.answers.questions.answer import DRAWS
from gpcore.analysis.answers.questions.settings import Setting
from gpcore.analysis.data.scale import Scale, values_of
from gpcore.analysis.fitted.belief import ReadingBelief
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.region import held_values, limits
from gpcore.analysis.fitted.slices import (
    anchor,
    finest_detail,
    input_position,
    points_needed,
    through,
)
from gpcore.analysis.wording import capitalised, duration_unit, listed
from gpcore.arrays import Array, Indices, runs
from gpcore.errors import InputError

At = Mapping[str, Any] | None
type Between = Sequence[Any] | None

type Stretches = tuple[tuple[Any, ...], ...]  # the first and last value of the input in each
JOINT_POINTS = 400  # Joint draws cost the cube of this.
_FEWEST_STEPS = 160


@dataclass(frozen=True, eq=False)
class Line:
    """Some of the points that cut a range into `steps`, evenly on the GP's scale."""

    fit: Fit
    position: int
    at: dict[str, Any]
    low: float
    high: float
    steps: int
    ticks: Indices

    @classmethod
    def of(cls, fit: Fit, along: str | None, at: At, between: Between) -> Self:
        """With enough points to follow the curve."""
        position = input_position(fit.encoding, along)
        scale, held = fit.encoding.inputs[position], held_values(fit.encoding, at)
        if scale.kind == "text":
            raise InputError(f"“{scale.name}” holds categories. Ask along numbers or dates.")
        del held[scale.name]
        line = cls(fit, position, held, *limits(scale, between), 1, np.arange(2))
        if not line.width > 1e-9:
            raise InputError(f"The range of “{scale.name}” has no width. Move its ends apart.")
        # A rough curve turns at every reading, however long its length scale.
        turns = min(2 * len(fit.dataset), 4000) if line.is_rough and not held else 0
        fewest = max(_FEWEST_STEPS, turns)
        most = int(np.clip(4 * len(fit.dataset), 10_000, 100_000))
        return line.cut(points_needed(fit.model.kernel, position, line.width, fewest, most))

    @property
    def scale(self) -> Scale:
        return self.fit.encoding.inputs[self.position]

    @property
    def ends(self) -> Array:
        return self.scale.standardise(np.array([self.low, self.high]))

    @property
    def width(self) -> float:
        return float(np.ptp(self.ends))

    @property
    def detail(self) -> float:
        """The shortest standardised distance over which the curve changes; at most 1."""
        return min(finest_detail(self.fit.model.kernel, self.position), 1.0)

    @property
    def z(self) -> Array:
        return self.ends[0] + self.width * self.ticks / self.steps

    @property
    def numbers(self) -> Array:
        return np.select(
            [self.ticks == 0, self.ticks == self.steps],
            [self.low, self.high],
            self.scale.restore(self.z),
        )

    @property
    def unit(self) -> tuple[str, float]:
        """The input's natural unit, and its size: for dates, such as a year or a day."""
        if self.scale.kind == "date":
            return duration_unit((self.high - self.low) / 2)
        return self.scale.name, 1.0

    @property
    def per(self) -> str:
        """That unit for a sentence, where a column's name is none: "unit of dose"."""
        return self.scale.per((self.high - self.low) / 2)[0]

    @property
    def is_rough(self) -> bool:
        """Whether the curve has no slope: its squared change grows like a step, not its square."""
        step = 1e-3 * self.detail
        x = self.points(np.array([0, step, 2 * step]))
        k = self.fit.model.kernel.matrix(x, x)
        _, one, two = k[0, 0] + k.diagonal() - 2 * k[0]
        return bool(one > 1e-12 * k[0, 0] and two < 3.5 * one)

    def points(self, z: Array) -> Array:
        return through(anchor(self.fit.encoding, self.at), {self.position: z})

    def belief(self) -> ReadingBelief:
        return self.fit.belief_at(self.points(self.z))

    def draws(self) -> Array:
        return self.fit.sample_at(self.points(self.z), DRAWS)

    def cut(self, steps: int) -> Self:
        return replace(self, steps=steps, ticks=np.arange(steps + 1))

    def only(self, kept: Indices) -> Self:
        """Those points, and the two ends."""
        return replace(self, ticks=np.union1d(self.ticks[kept], [0, self.steps]))

    def foremost(self, priority: Array) -> Self:
        """As many of the points as can be drawn jointly."""
        return self.only(np.argsort(-priority, kind="stable")[:JOINT_POINTS])

    def closer(self, found: Indices) -> Self:
        """Finer steps around those points alone; this very line if they are all over it."""
        centres = np.unique(self.ticks[found])
        parts = _FEWEST_STEPS // len(np.union1d(centres, centres + 1))
        if parts < 2:
            return self
        steps, ticks = self.steps * parts, centres[:, None] * parts + np.arange(-parts, parts + 1)
        return replace(self, steps=steps, ticks=np.union1d(ticks.clip(0, steps), [0, steps]))

    def place_text(self, number: float) -> str:
        """A point of the line, to a hundredth of its range or better."""
        if number in (self.low, self.high):
            return self.scale.words(number)
        return self.scale.roughly([number], (self.high - self.low) / 5)[0]

    def stretches(self, holds: np.ndarray) -> Stretches:
        """The runs of points at which something holds."""
        ends = self.numbers[runs(holds) - np.arange(2)]
        return tuple(tuple(values_of(self.scale, each)) for each in ends)

    def verdict(self, ways: Mapping[str, Stretches]) -> str:
        """Where each of some words holds: "credibly rising from 2 to 5 and falling from 7 to 9"."""
        found = [f"{way} {self._stretches_text(each)}" for way, each in ways.items() if each]
        return (
            f"credibly {', and '.join(found)}" if found else f"nowhere credibly {' or '.join(ways)}"
        )

    def _stretches_text(self, stretches: Stretches) -> str:
        if len(stretches) > 3:
            return f"in {len(stretches)} stretches"
        ends = [self.scale.numbers(each) for each in stretches]
        if np.allclose(ends[0], [self.low, self.high], rtol=0, atol=1e-6 * (self.high - self.low)):
            return "throughout"
        texts = [map(self.place_text, each) for each in ends]
        return listed(f"at {a}" if a == b else f"from {a} to {b}" for a, b in texts)

    def answer(self, text: str, level: float) -> tuple[str, float, str, tuple, dict[str, Any]]:
        """The fields of a `LineAnswer`, whose sentence says where it looked and then `text`."""
        scale = self.scale
        where = capitalised(scale.span(scale.words(self.low), scale.words(self.high)))
        if self.at:
            held = Setting.of(self.fit.encoding, self.at)
            where += f", with {listed(map(held.text_of, held.positions), most=12)}"
        if self.low < scale.low or self.high > scale.high:
            text += " This range reaches beyond the data."
        text += Setting.of(self.fit.encoding, self.at).caution
        between = tuple(values_of(scale, [self.low, self.high]))
        return f"{where}, {text}", level, scale.name, between, self.at
