"""Values or periods for some inputs, with the others as the rows have them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from gpcore.analysis.answers.questions.answer import DRAWS
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.region import held_values, limits
from gpcore.analysis.fitted.slices import anchor, input_position
from gpcore.analysis.wording import listed
from gpcore.arrays import Array, own_rng
from gpcore.errors import InputError

_MOST_ROWS = 20_000  # that stand for the rest
_JOINT_POINTS, _POINTS = 500, 4000  # for all settings together: drawn jointly, and predicted
_FEW_VALUES = 12  # up to which an input of numbers has levels, as a category has


@dataclass(frozen=True, eq=False)
class Setting:
    """By the position of each input, on its standardised scale."""

    encoding: Encoding
    held: Mapping[int, float]
    periods: Mapping[int, Array]  # the two ends of each
    is_even: bool = False  # whether a period is crossed in even steps, whatever rows it has

    @classmethod
    def of(cls, encoding: Encoding, given: Mapping[str, Any]) -> Self:
        """From a value, or a period (low, high), for some of the inputs."""
        if not isinstance(given, Mapping):
            raise InputError(f'Give a setting by input, such as {{"diet": "A"}}, not {given!r}.')
        values = {name: v for name, v in given.items() if not pd.api.types.is_list_like(v)}
        held_values(encoding, values)  # Refuses those that the inputs cannot take.
        point, held, periods = anchor(encoding, values), {}, {}
        for name, value in given.items():
            scale = encoding.inputs[position := input_position(encoding, name)]
            if name in values:
                held[position] = float(point[position])
            elif scale.kind == "text":
                raise InputError(f"“{name}” holds categories. Give one of them, not a range.")
            else:
                periods[position] = scale.standardise(np.array(limits(scale, value)))
        return cls(encoding, held, periods)

    def at(self, position: int, z: float) -> Self:
        return replace(self, held={**self.held, position: z})

    def without(self, position: int) -> Self:
        held = {i: z for i, z in self.held.items() if i != position}
        return replace(
            self, held=held, periods={i: p for i, p in self.periods.items() if i != position}
        )

    def text_of(self, position: int) -> str:
        """Such as "dose = 5" or "dose from 5 to 8"."""
        name, texts = self.encoding.inputs[position].name, self._texts(position)
        return f"{name} from {texts[0]} to {texts[1]}" if texts[1:] else f"{name} = {texts[0]}"

    def where(self, positions: Sequence[int]) -> str:
        """Those inputs after a preposition: "for diet = A", "at dose = 5", "from 1871 to 1898"."""
        if len(positions) != 1:
            return f"for {listed(map(self.text_of, positions)) or 'all rows'}"
        scale, texts = self.encoding.inputs[positions[0]], self._texts(positions[0])
        return scale.span(*texts) if texts[1:] else scale.at(texts[0])

    def _texts(self, position: int) -> list[str]:
        scale = self.encoding.inputs[position]
        if position in self.held:
            return [scale.words(float(scale.restore(np.array(self.held[position]))))]
        ends, z = self.periods[position], self.encoding.x[:, position]
        inside = z[(ends[0] - 1e-12 <= z) & (z <= ends[1] + 1e-12)]
        if len(inside):  # A period stands for its own rows.
            ends = np.array([inside.min(), inside.max()])
        return list(map(scale.words, scale.restore(ends).tolist()))

    def __str__(self) -> str:
        return " with ".join(map(self.text_of, self.positions)) or "any row"

    @property
    def positions(self) -> list[int]:
        return sorted([*self.held, *self.periods])

    @property
    def free(self) -> list[int]:
        """The inputs over which it averages."""
        return [i for i in range(len(self.encoding.inputs)) if i not in self.positions]

    def is_in_groups(self, x: Array) -> np.ndarray:
        """Which of those encoded rows have the categories that it holds."""
        held = [i for i in self.held if i in self.encoding.groups]
        return np.all(np.isclose(x[:, held], [self.held[i] for i in held]), axis=1)

    @cached_property
    def _rows(self) -> Array:
        def some() -> Array:
            x = self.encoding.x
            return self.encoding.of_subject(x[np.sort(own_rng().permutation(len(x))[:_MOST_ROWS])])

        return self.encoding.data.observations.derived("rows to average over", some)

    @cached_property
    def _in_periods(self) -> Array:
        x = self._rows
        for position, (low, high) in self.periods.items():
            x = x[(low - 1e-12 <= x[:, position]) & (x[:, position] <= high + 1e-12)]
        return x

    @cached_property
    def points(self) -> tuple[Array, Array]:
        """The distinct points over which it averages, and their weights.

        A period has its own rows. One without rows has even steps, with the others as anywhere.
        """
        x = self._in_periods.copy()
        if self.is_even or not len(x):
            x = np.resize(own_rng().permutation(self._rows), (1000, self.encoding.width))
            for position, (low, high) in self.periods.items():
                x[:, position] = np.linspace(low, high, len(x))
        if not self.free and not self.periods:
            x = x[:1]
        x[:, list(self.held)] = list(self.held.values())
        x, counts = np.unique(x, axis=0, return_counts=True)
        return x, counts / counts.sum()

    @cached_property
    def own_rows(self) -> Array:
        """The rows in its periods that have its categories, and its levels of numbers."""
        x = self._in_periods
        for position, z in self.held.items():
            values = np.unique(self._rows[:, position])
            is_text = self.encoding.inputs[position].kind == "text"
            if is_text or (len(values) <= _FEW_VALUES and np.isclose(values, z).any()):
                x = x[np.isclose(x[:, position], z)]
        return x

    @property
    def caution(self) -> str:
        """A sentence, after a space, if the data hold nothing like it."""
        x = self.own_rows
        if len(x) and all(
            x[:, i].min() - 1e-9 <= z <= x[:, i].max() + 1e-9 for i, z in self.held.items()
        ):
            return ""
        return f" In the data, {self} never occurs, so this rests on the model's form."


def _thinned(x: Array, weights: Array, most: int) -> tuple[Array, Array]:
    """One point from each of `most` strata. Settings with the same rows get the same ones."""
    if len(x) <= most:
        return x, weights
    quantiles = (np.arange(most) + own_rng().random(most)) / most
    return x[weights.cumsum()[:-1].searchsorted(quantiles)], np.full(most, 1 / most)


def _averaging(settings: Sequence[Setting], most: int) -> tuple[Array, Array]:
    """Distinct points, and the matrix that turns the curve there into each setting's average."""
    parts = [_thinned(*each.points, max(most // len(settings), 2)) for each in settings]
    x, which = np.unique(np.vstack([x for x, _ in parts]), axis=0, return_inverse=True)
    matrix = np.zeros((len(x), len(parts)))
    owners = np.repeat(np.arange(len(parts)), [len(weights) for _, weights in parts])
    np.add.at(matrix, (which, owners), np.concatenate([weights for _, weights in parts]))
    return x, matrix


def averages(fit: Fit, settings: Sequence[Setting], effort: float = 1.0) -> tuple[Array, Array]:
    """The curve's average under each setting, and joint draws of those: (DRAWS, settings).

    `effort` is the share of the usual number of points that it averages over.
    """
    x, matrix = _averaging(settings, int(effort * _JOINT_POINTS))
    draws, coarse = fit.sample_at(x, DRAWS) @ matrix, fit.belief_at(x).curve.mean @ matrix
    finer, matrix = _averaging(settings, int(effort * max(_POINTS, 100 * len(settings))))
    means = fit.belief_at(finer).curve.mean @ matrix if len(finer) > len(x) else coarse
    if (draws >= 0).all() and (coarse > 0).all() and not fit.encoding.is_additive:
        return means, draws * (means / coarse)
    return means, draws + (means - coarse)  # What the few points miss.
