"""The rows on which a GP is conditioned."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gpcore.arrays import Array, as_column, as_inputs
from gpcore.errors import InputError
from gpcore.likelihoods import Likelihood, Readings, ScaleMixture
from gpcore.solvers import Observations


@dataclass(frozen=True, eq=False)
class Data:
    x: Array  # (n, d)
    readings: Readings
    offset: float = 0.0  # the prior mean of f

    @classmethod
    def of(
        cls,
        likelihood: Likelihood,
        x: ArrayLike,
        y: ArrayLike,
        y_error: ArrayLike | None = None,
        exposure: ArrayLike | None = None,
        trials: ArrayLike | None = None,
        censored: ArrayLike | None = None,
    ) -> Self:
        """A caller's arrays, once they are checked against each other and `likelihood`."""
        x, name = as_inputs(x), type(likelihood).__name__
        if len(x) == 0:
            raise InputError("There are no rows to condition on.")
        known: dict[str, Any] = {}
        if y_error is not None:
            if not isinstance(likelihood, ScaleMixture):
                raise InputError(f"{name} takes no y_error. Leave it out.")
            known["error"] = as_column(y_error, "y_error", len(x))
        for role, values in {"exposure": exposure, "trials": trials}.items():
            if values is not None:
                if likelihood.size_name != role:
                    raise InputError(f"{name} takes no {role}. Leave it out.")
                known["size"] = as_column(
                    np.resize(values, len(x)) if np.ndim(values) == 0 else values, role, len(x)
                )
                if known["size"].min() <= 0:
                    raise InputError(f"{role} must be above zero in every row.")
        if censored is not None:
            known["side"] = as_column(censored, "censored", len(x))
            if np.asarray(censored).dtype == bool or not np.isin(known["side"], (-1, 0, 1)).all():
                raise InputError("censored must hold −1 (below y), 1 (above y) or 0 (exactly y).")
        readings = Readings(as_column(y, "y", len(x)), **known)
        if (
            not isinstance(likelihood, ScaleMixture)
            and not (ok := likelihood.allows(readings)).all()
        ):
            raise InputError(
                f"y holds {readings.y[ok.argmin()]:g}, which cannot occur among {likelihood.words}."
            )
        return cls(x, readings)

    def __len__(self) -> int:
        return len(self.x)

    def take(self, rows: Any) -> Self:
        return type(self)(self.x[rows], self.readings.take(rows), self.offset)

    @cached_property
    def observations(self) -> Observations:
        """These rows as a solver takes them, were their noise Gaussian."""
        readings = self.readings
        return Observations.of(
            self.x,
            readings.y - self.offset if self.offset else readings.y,
            readings.error if np.ndim(readings.error) else None,
            readings.noise_scale if np.ndim(readings.noise_scale) else None,
        )

    def working(self, likelihood: Likelihood) -> Data:
        """Gaussian readings of f − offset, with τ² = 1, that roughly stand in for these."""
        values, precisions = likelihood.working(self.readings)
        return Data(self.x, Readings(values - self.offset, noise_scale=1 / precisions))
