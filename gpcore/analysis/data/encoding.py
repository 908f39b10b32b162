"""A data set as the GP sees it: standardised, perhaps transformed, with each row's noise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.data.coordinates import Coordinates
from gpcore.analysis.data.dataset import Dataset, as_labels, require_columns
from gpcore.analysis.data.pace import Pace
from gpcore.analysis.data.quantity import Quantity
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.data.target import target_scale
from gpcore.analysis.data.warp import Warp
from gpcore.analysis.wording import rounded
from gpcore.arrays import Array, Indices, blocks
from gpcore.errors import InputError
from gpcore.kernels import BasicKernel, Category, Kernel
from gpcore.kernels.subject import POPULATION
from gpcore.likelihoods import Gaussian, Likelihood, Readings, ScaleMixture
from gpcore.likelihoods.links import Log
from gpcore.likelihoods.scale_mixture import winsorised
from gpcore.linalg import matmul
from gpcore.model.data import Data

# A DataFrame, or what one can be made from, such as {"horsepower": [100, 150]}.
type Rows = pd.DataFrame | Mapping[str, Any]


def as_frame(rows: Rows) -> pd.DataFrame:
    try:
        return pd.DataFrame(rows)
    except TypeError, ValueError:
        raise InputError('Give a DataFrame, or a list for each column: {"x": [1, 2]}.') from None


@dataclass(frozen=True)
class NoiseProfile:
    """Noise that varies with x: τ² is multiplied by exp(offset + Σ weightᵢ k(x, pointᵢ)).

    Args:
        kernel: k, of the standardised inputs.
        points: standardised inputs, one tuple each.
        weights: one for each point.
        offset: the exponent far from every point.
        doubt: the typical sd of the exponent, which widens the band of a new reading.
    """

    kernel: Kernel
    points: tuple[tuple[float, ...], ...]
    weights: tuple[float, ...]
    offset: float = 0.0
    doubt: float = 0.0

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
    family: type[Likelihood] = Gaussian  # the kind of likelihood that the target is scaled for
    is_centred: bool = True  # False leaves each column its own zero

    @cached_property
    def inputs(self) -> tuple[Scale, ...]:
        frame, codes = self.dataset.frame, self.dataset.roles.groups
        scales = (Scale.of(frame[n], self.warps.get(n, Warp()), n in codes) for n in self.dataset.x)
        return tuple(map(self._placed, scales))

    @cached_property
    def subject(self) -> Scale | None:
        """Its codes follow the inputs, as a last column of every encoded row."""
        name = self.dataset.roles.subject
        return None if name is None else Scale.of(self.dataset.frame[name], Warp())

    @property
    def width(self) -> int:
        """The columns of an encoded row."""
        return len(self.inputs) + (self.subject is not None)

    def of_subject(self, x: Array, code: float = POPULATION) -> Array:
        """The inputs x as encoded rows of one subject; by default, of the population."""
        x = x[:, : len(self.inputs)]
        return x if self.subject is None else np.column_stack([x, np.full(len(x), code)])

    @cached_property
    def target(self) -> Scale:
        """From y to the reading that the likelihood sees."""
        if self.noise_profile and not issubclass(self.family, ScaleMixture):
            raise InputError(f"Among {self.family.words}, there is no noise that could vary.")
        warp = self.warps.get(self.dataset.y, Warp())
        return self._placed(target_scale(self.dataset, self.family, warp))

    @property
    def quantity(self) -> Quantity:
        return Quantity.of(self.dataset, self.target)

    def _placed(self, scale: Scale) -> Scale:
        return scale if self.is_centred else replace(scale, centre=0.0)

    @cached_property
    def latent(self) -> Scale:
        """What f measures: y as it is transformed, or the log or log odds of its average."""
        target, link = self.target, self.family.link
        if not link.is_identity:
            return Scale(f"{link.title} {target.name}", "number")
        return Scale(target.units, "number", centre=target.centre, sd=target.sd)

    @cached_property
    def offset(self) -> float:
        """The prior mean of f. A standardised target needs none."""
        return 0.0 if self.family.link.is_identity else self._level()

    def _level(self) -> float:
        readings = self.readings_in(self.dataset.frame, self.x)
        y = winsorised(readings.y) if self.family.is_robust else readings.y
        return self.family.link.level(np.mean(y) / np.mean(readings.size))

    @cached_property
    def x(self) -> Array:
        return self.encode(self.dataset.frame)

    @cached_property
    def data(self) -> Data:
        return Data(self.x, self.readings_in(self.dataset.frame, self.x), self.offset)

    @cached_property
    def whole(self) -> Encoding | None:
        """The encoding of which this is a `part`."""
        return None

    def pace(self, position: int) -> Pace:
        """Of all the rows, along the input at `position`."""
        if self.whole:
            return self.whole.pace(position)

        def measure() -> Pace:
            rows = self.data if self.family.link.is_identity else self.data.working(self.family())
            return Pace.of(self.inputs[position], self.x[:, position], rows.observations.y)

        return self.data.observations.derived(f"pace {position}", measure)

    @cached_property
    def time(self) -> int | None:
        """Which input is time: the first of dates, or a lone one in even steps."""
        kinds = [scale.kind for scale in self.inputs]
        if kinds != ["number"] or self.subject:
            return kinds.index("date") if "date" in kinds else None
        steps = np.diff(self.inputs[0].numbers(self.dataset.frame[self.dataset.x[0]]))
        usual = np.median(steps)
        return 0 if np.mean(np.abs(steps - usual) < 0.15 * abs(usual)) > 0.8 else None

    @property
    def numeric(self) -> list[int]:
        """The positions of the inputs that hold numbers or dates."""
        return [i for i, scale in enumerate(self.inputs) if scale.kind != "text"]

    @property
    def groups(self) -> list[int]:
        """The positions of the inputs that hold categories."""
        return [i for i, scale in enumerate(self.inputs) if scale.kind == "text"]

    @property
    def axis(self) -> int | None:
        """The input along which things happen: time, or the only one that is not text."""
        return self.numeric[0] if len(self.numeric) == 1 else self.time

    @cached_property
    def coordinates(self) -> Coordinates | None:
        """The two inputs that make a map, if there are such."""
        return Coordinates.among(self.inputs)

    def recoded(self, x: Array, other: Encoding) -> Array:
        """Inputs that `other` has encoded, as this encoding has them."""
        columns = zip(self.inputs, other.inputs, x.T, strict=False)
        inputs = [z if own == old else own.standardise(old.restore(z)) for own, old, z in columns]
        return np.column_stack([*inputs, *x.T[len(inputs) :]])

    def part(self, rows: Indices, own_level: bool = False) -> Encoding:
        """Some rows on the scales of all of them, so that one model serves both.

        With `own_level`, the prior mean is theirs, so that the others give nothing away.
        """
        part = replace(self, dataset=self.dataset.take(rows))
        vars(part).update(inputs=self.inputs, target=self.target, time=self.time, whole=self)
        vars(part).update(subject=self.subject, offset=part._level() if own_level else self.offset)
        return part

    def encode(self, rows: Rows) -> Array:
        """Shape (n, `width`); NaN where an input is missing.

        A row that names no subject is of the population, and each unseen subject gets a new code.
        """
        frame = as_frame(rows)
        require_columns(frame, self.dataset.x)
        x = self.of_subject(
            np.column_stack([each.encode(frame[each.name]) for each in self.inputs])
        )
        if self.subject and self.subject.name in frame:
            require_columns(frame, [self.subject.name])
            codes = self.subject.encode(names := as_labels(frame[self.subject.name]))
            codes[codes < 0] = len(self.subject.categories) + pd.factorize(names[codes < 0])[0]
            x[:, -1] = np.nan_to_num(codes, nan=POPULATION)
        return x

    def decode(self, x: Array) -> pd.DataFrame:
        """The inputs of encoded rows."""
        return pd.DataFrame({s.name: s.decode(z) for s, z in zip(self.inputs, x.T, strict=False)})

    def readings_in(self, frame: pd.DataFrame, x: Array, y: Array | None = None) -> Readings:
        """All that `frame` says of its readings, or else of `y`, at the encoded inputs x."""
        dataset, name = self.dataset, self.dataset.roles.y_error
        y = dataset.values_in(frame) if y is None else y
        errors: Any = 0.0
        if name is not None and name in frame:
            bars = np.nan_to_num(Scale(name, "number").numbers(frame[name]))
            errors = bars * self.target.slope(y)  # The delta method.
        return Readings(
            self.target.standardise(y),
            dataset.sizes_in(frame),
            self.noise_scale(x),
            errors,
            dataset.sides_in(frame),
        )

    def noise_scale(self, x: Array) -> Any:
        """The factor on τ² at each row of x, or at all."""
        return self.noise_profile(x) if self.noise_profile else 1.0

    @property
    def is_in_logs(self) -> bool:
        """Whether the average of y grows as the exponential of f."""
        return self.target.warp.power == 0 or isinstance(self.family.link, Log)

    @property
    def is_additive(self) -> bool:
        """Whether f is y itself, but for its zero and its unit."""
        return self.target.warp.is_linear and self.family.link.is_identity

    @property
    def sensitivity(self) -> float:
        """How fast f changes with the average of y, in the middle of the data."""
        middle = self.family.link.slope(np.array(self.offset))
        return float(self.target.slope(self.target.restore(np.zeros(1)))[0] / middle)

    def curve_from(self, f: Array) -> Array:
        """In y's units, the curve where f departs that far from its prior mean, without noise."""
        return self.target.restore(self.family.link.average(self.offset + f))

    def is_percentage(self, z: float) -> bool:
        """Whether a difference in f is the same modest percentage of y at every level."""
        return self.is_in_logs and self.target.warp.origin == 0 and z * self.latent.sd < 0.5

    def difference_text(self, z: float) -> str:
        """A difference in f, in percent or else as it is in y's units amid the data."""
        if self.is_percentage(z):
            return f"{rounded(100 * z * self.latent.sd)}%"
        return self.quantity.gap_text(float(np.ptp(self.curve_from(np.array([-z, z]) / 2))))

    def spread(self, kernel: BasicKernel, inputs: Sequence[int] | None = None) -> Kernel:
        """`kernel` with its own relevance for each input; text inputs enter as categories."""
        if self.width == 1 and self.inputs[0].kind != "text":
            return kernel
        inputs = inputs or range(len(self.inputs))
        texts = [i for i in inputs if self.inputs[i].kind == "text"]
        others = [i for i in inputs if i not in texts]
        if not texts:
            return kernel.on(others)
        return kernel.on(others) * Category().on(texts) if others else Category().on(texts)
