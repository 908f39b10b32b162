"""A fit along an input of categories: a point and an interval for each."""

import numpy as np

from gpcore.analysis.views.curve import Curve
from gpcore.arrays import Array
from gpcore.figures import base
from gpcore.figures.base import Trace

_SPREAD = 0.6  # of a category's width, over which its groups stand side by side


def offset(place: int, count: int) -> float:
    """From a category's tick to the group at `place`, of `count`."""
    return _SPREAD * ((place + 0.5) / count - 0.5)


def scattered(codes: Array, place: int, count: int, rng: np.random.Generator) -> Array:
    """Places for a group's readings, so that they do not hide each other."""
    return codes + offset(place, count) + rng.uniform(-0.4, 0.4, len(codes)) * _SPREAD / count


def intervals(band: tuple[Array, Array], name: str, colour: str, width: float, by: float) -> Trace:
    """Upright lines, `by` to the right of the ticks. A path has two points for each category."""
    lower, upper = (each[::2] for each in band)
    y = np.column_stack([lower, upper, np.full(len(lower), np.nan)]).ravel()
    return base.line(np.arange(len(lower)).repeat(3) + by, y, name, colour, width=width)


def means(curve: Curve, name: str, colour: str, by: float) -> Trace:
    mean = curve.mean[::2]
    edge = {"width": 1, "color": "white"}
    dots = base.markers(np.arange(len(mean)) + by, mean, name, colour, size=10, line=edge)
    hover = "%{y:.4~g} (%{customdata[0]:.4~g} to %{customdata[1]:.4~g})"
    return base.hovering(dots, f"{name}: {hover}", *(each[::2] for each in curve.band))
