"""Figures of the lesson on conditioning."""

import numpy as np

from gpcore.arrays import Array
from gpcore.figures import base
from gpcore.figures.base import BLUE, GREY, ORANGE, PINK, RED, Figure, Panel, Trace
from gpcore.model.bivariate import OneFromAnother, density, ellipse
from gpcore.model.posterior import Prediction

SKETCH_X = np.linspace(-5, 5, 201)


def filled_ellipse(mean: Array, covariance: Array, sds: float, name: str, colour: str) -> Trace:
    x, y = ellipse(mean, covariance, sds)
    outline = base.line(x, y, name, colour, width=1.2)
    return outline | {"fill": "toself", "fillcolor": base.faint(colour, 0.14)}


def joint_figure(pair: OneFromAnother, y: float) -> Figure:
    ends, f = np.array([-4.0, 4.0]), np.linspace(-3.2, 3.2, 241)
    mean, sd = pair.slope * y, np.sqrt(pair.variance)
    joint = Panel(
        [
            filled_ellipse(np.zeros(2), pair.covariance, 2, "Joint, 1 and 2 SD", BLUE),
            filled_ellipse(np.zeros(2), pair.covariance, 1, "", BLUE),
            base.line(ends, pair.slope * ends, "Mean of f, given y", ORANGE),
            base.line(np.full(2, y), ends, "Observed y", RED, dash="dot", width=1.5),
            base.line(np.full(2, y), mean + sd * np.array([-2, 2]), colour=RED, width=5),
        ],
        base.axis("The reading y", range=[-4, 4]),
        base.axis("The unknown f", range=[-3.2, 3.2]),
        "What goes together",
    )
    after = base.line(density(f, mean, pair.variance), f, "f after", RED)
    belief = Panel(
        [
            base.line(density(f, 0, 1), f, "f before", GREY, dash="dash"),
            after | {"fill": "tozerox", "fillcolor": base.faint(RED, 0.15)},
        ],
        base.axis("Density", range=[0, 1.3]),
        base.axis("The unknown f", range=[-3.2, 3.2]),
        "The slice at that y",
    )
    return base.figure(
        "A joint Gaussian, and its slice at the observed y.", joint, belief, height=400
    )


def sketch_figure(points: dict[str, list[float]], belief: Prediction, draws: Array) -> Figure:
    """The sketch pad. The last trace holds the points, which the browser edits."""
    x, width = SKETCH_X, 2 * belief.std
    dots = base.markers(
        points["x"], points["y"], "Points", RED, size=13, line={"width": 2, "color": "#fff"}
    )
    pad = Panel(
        [
            *base.band(x, belief.mean - width, belief.mean + width, "Curve, ±2 SD"),
            base.lines(x, draws, "Draws", base.faint(PINK, 0.8), width=1.1),
            base.line(x, belief.mean, "Mean"),
            base.line(
                x, width - 4, "Half-width of the band, from the floor", base.GREEN, dash="dot"
            ),
            dots | {"uid": "sketch"},
        ],
        base.axis("x", range=[-5, 5], fixedrange=True),
        base.axis("y", range=[-4, 4], fixedrange=True),
    )
    return base.figure("A sketch pad of points, with the posterior through them.", pad, height=430)
