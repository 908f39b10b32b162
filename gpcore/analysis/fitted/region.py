"""The part of the inputs that a question or a suggestion is confined to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from gpcore import progress
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.slices import anchor, input_position
from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.solvers import Observations

# By input: (low, high), where None is the data's own end; or for text, the categories allowed.
type Bounds = Mapping[str, Sequence[Any]]


def limits(scale: Scale, ends: Sequence[Any] | None) -> tuple[float, float]:
    """The numbers of a range's two ends; by default, the data's."""
    ends = (None, None) if ends is None else ends
    if not pd.api.types.is_list_like(ends) or len(ends) != 2:
        raise InputError(f"Give the range of “{scale.name}” as (low, high), not {ends!r}.")
    low, high = (
        own if end is None else float(scale.numbers([end])[0])
        for end, own in zip(ends, (scale.low, scale.high), strict=True)
    )
    if not -1e100 < low <= high < 1e100:
        raise InputError(f"The range of “{scale.name}” must run from a low value to a higher one.")
    return low, high


def held_values(encoding: Encoding, at: Mapping[str, Any] | None) -> dict[str, Any]:
    """A value for every input: the one in `at`, or else a typical one."""
    for scale, z in zip(encoding.inputs, anchor(encoding, at), strict=False):
        if not abs(z) < 1e100 or (scale.kind == "text" and z < 0):
            raise InputError(f"“{scale.name}” cannot be held at that value. Give one like its own.")
    typical = encoding.decode(anchor(encoding)[None])
    return {name: (at or {}).get(name, column.item()) for name, column in typical.items()}


def _codes(scale: Scale, allowed: Sequence[Any] | None) -> Array:
    names = scale.categories if allowed is None else allowed
    codes = np.unique(scale.numbers(names))
    if not len(codes) or not (codes >= 0).all():
        raise InputError(f"Choose “{scale.name}” from its categories: {scale.categories[:20]}.")
    return codes


@dataclass(frozen=True, eq=False)
class Region:
    """A box of encoded inputs, with a set of categories for each text input."""

    encoding: Encoding
    ends: Array  # (2, d): the least and greatest number of each input
    codes: dict[int, Array]  # by position, for text inputs

    @classmethod
    def of(cls, encoding: Encoding, bounds: Bounds | None) -> Self:
        given = {input_position(encoding, name): ends for name, ends in (bounds or {}).items()}
        ends, codes = [], {}
        for position, scale in enumerate(encoding.inputs):
            if scale.kind == "text":
                codes[position] = _codes(scale, given.get(position))
            ends.append(limits(scale, None if position in codes else given.get(position)))
        return cls(encoding, np.transpose(ends), codes)

    @property
    def _corners(self) -> Array:
        pairs = zip(self.encoding.inputs, self.ends.T, strict=True)
        return np.transpose([scale.standardise(ends) for scale, ends in pairs])

    def random(self, count: int, rng: np.random.Generator) -> Array:
        low, high = self._corners
        x = rng.uniform(low, high, (count, len(low)))
        for position, codes in self.codes.items():
            x[:, position] = rng.choice(codes, count)
        return self.encoding.of_subject(x)

    def near(self, centres: Array, reach: float | Array, rng: np.random.Generator) -> Array:
        """A point of the region for each centre, about `reach` of the region's width away."""
        (low, high), centres = self._corners, centres[:, : len(self.encoding.inputs)]
        x = (centres + reach * (high - low) * rng.standard_normal(centres.shape)).clip(low, high)
        for position, codes in self.codes.items():
            stays = np.isin(centres[:, position], codes) & (rng.random(len(x)) >= np.ravel(reach))
            x[:, position] = np.where(stays, centres[:, position], rng.choice(codes, len(x)))
        return self.encoding.of_subject(x)

    def best_rows(self, sign: int, rng: np.random.Generator) -> Array:
        """The inputs of the readings with the highest sign × y, moved into the region."""
        data = self.encoding.data
        rows = Observations.of(data.x, data.readings.y / data.readings.size).distinct
        return self.near(rows.x[np.argsort(-sign * rows.y)[:100]], 0.0, rng)

    def promising(
        self, score: Callable[[Array], Array], starts: Array, rng: np.random.Generator
    ) -> Array:
        """A few hundred distinct points: a wide choice of high scores, and the very highest."""
        x = np.vstack([starts, self.random(1000, rng)])
        scores = score(x)
        kept = [x[np.argsort(-scores)[:200]]]
        # Few large rounds: some solvers pass over all the rows for each, however small.
        reaches = np.geomspace(0.2, 0.002, min(1 + 2 * x.shape[1], 10))
        for done, reach in enumerate(reaches):
            best = np.argsort(-scores)[:10]
            tried = self.near(x[best].repeat(30, axis=0), reach, rng)
            with progress.stage(
                "Searching the inputs", done / len(reaches), (done + 1) / len(reaches)
            ):
                x, scores = np.vstack([x[best], tried]), np.append(scores[best], score(tried))
            kept.append(x[np.argsort(-scores)[:10]])
        return np.unique(np.vstack(kept), axis=0)

    def rows(self, x: Array) -> pd.DataFrame:
        """Points of the region in the user's units, never rounded past its ends."""
        columns = zip(self.encoding.inputs, x.T, self.ends.T, strict=False)
        return pd.DataFrame({s.name: s.values(s.restore(z).clip(*ends)) for s, z, ends in columns})
