"""Figures of the lesson that leads from weights to functions."""

import numpy as np

from gpcore.analysis.views.lessons import Lesson
from gpcore.arrays import Array
from gpcore.figures import base
from gpcore.figures.base import BLUE, GREY, ORANGE, PINK, RED, Figure, Panel, Trace
from gpcore.figures.conditioning import filled_ellipse
from gpcore.kernels import Kernel
from gpcore.model import features
from gpcore.model.posterior import Prediction
from gpcore.model.weight_space import WeightSpace

MOST_SEEN = 24
_SHOWN_FEATURES = 20


def _data_panel(lesson: Lesson, traces: list[Trace], title: str, margin: float = 0.15) -> Panel:
    """A panel in the data's own units, for traces whose y is standardised."""
    target = lesson.target
    heights = base.padded(target.restore(lesson.y), share=margin)
    restored = [trace | {"y": target.restore(trace["y"])} for trace in traces]
    x = base.column_axis(lesson.scale, lesson.scale.restore(lesson.grid[[0, -1]]))
    return Panel(restored, x, base.column_axis(target, heights), title)


def _along(lesson: Lesson, z: Array) -> np.ndarray:
    return base.positions(lesson.scale, lesson.scale.restore(z))


def regression_figure(lesson: Lesson, covariance: Array, noise: float, seen: int) -> Figure:
    """Bayesian linear regression on the first `seen` rows, with that prior covariance."""
    model = WeightSpace(features.line, noise, covariance)
    ridge = model.ridge(lesson.x[:seen], lesson.y[:seen])
    prior = model.condition(lesson.x[:0], lesson.y[:0])
    posterior = model.condition(lesson.x[:seen], lesson.y[:seen])
    drawn = posterior.sample_weights(12)
    weights = Panel(
        [
            filled_ellipse(prior.mean, prior.covariance, 2, "Prior, 2 SD", GREY),
            filled_ellipse(posterior.mean, posterior.covariance, 2, "Posterior, 2 SD", BLUE),
            base.markers(drawn[:, 0], drawn[:, 1], "Draws", PINK),
            base.markers(posterior.mean[:1], posterior.mean[1:], "Mean", BLUE, size=8),
            base.markers(
                ridge[:1], ridge[1:], "Ridge regression", RED, symbol="circle-open", size=15
            ),
        ],
        base.axis("Intercept (standardised)", range=[-2.6, 2.6]),
        base.axis("Slope (standardised)", range=[-2.6, 2.6]),
        "Each point here…",
    )
    ends = lesson.grid[[0, -1]]
    arrived = np.where(np.arange(len(lesson.y)) < seen, lesson.y, np.nan)[:MOST_SEEN]
    traces = [
        base.lines(_along(lesson, ends), posterior.sample(ends, 12), colour=PINK, width=1.1),
        base.line(_along(lesson, ends), posterior.predict(ends).mean, width=3),
        base.markers(_along(lesson, lesson.x[:MOST_SEEN]), arrived, "Rows seen", size=8),
    ]
    lines = _data_panel(lesson, traces, "…is a line here")
    return base.figure(
        "Two weights as ellipses, beside the lines that they stand for.", weights, lines, height=390
    )


def features_figure(lesson: Lesson, model: WeightSpace, limit: Kernel) -> Figure:
    z, x = lesson.grid, _along(lesson, lesson.grid)
    every = model.features(z[:, None]).T
    # Always as many lines, so that the frames of a sweep have one shape.
    shown = every[np.linspace(0, len(every) - 1, _SHOWN_FEATURES).round().astype(int)]
    across = base.column_axis(lesson.scale, lesson.scale.restore(z[[0, -1]]))
    draws = [
        base.line(x, draw, colour=colour, width=1.7)
        for draw, colour in zip(model.sample(z, 4), base.SERIES, strict=False)
    ]
    covariances = [
        base.line(x, limit([0.0], z)[0], "RBF kernel", GREY, dash="dash"),
        base.line(x, model.covariance([0.0], z)[0], "Implied by the features", ORANGE),
    ]
    return base.figure(
        "Features, the random functions that they make, and the covariance that they imply.",
        Panel(
            [base.lines(x, shown, colour=BLUE, width=1)],
            across,
            base.axis(range=[-1.2, 1.6]),
            "Features",
        ),
        Panel(draws, across, base.axis(range=[-3.5, 3.5]), "Times random weights"),
        Panel(covariances, across, base.axis(range=[-0.6, 1.6]), "Covariance with the middle"),
        height=370,
        gap=0.13,
    )


def routes_figure(
    lesson: Lesson, by_weights: Prediction, by_kernel: Prediction, eigenvalues: Array, number: int
) -> Figure:
    x = _along(lesson, lesson.grid)
    steps = np.array([[-2.0], [0.0], [2.0]])
    lower, mean, upper = by_weights.mean + steps * by_weights.std
    traces = [
        *base.band(x, lower, upper, "By weights: curve, ±2 SD"),
        base.markers(_along(lesson, lesson.x), lesson.y, colour=base.faint(GREY, 0.6), size=5),
        base.line(x, mean, width=4),
        base.lines(x, by_kernel.mean + steps * by_kernel.std, "By the kernel", RED, dash="dot"),
    ]
    shown = np.abs(eigenvalues[:80]).clip(1e-18)
    spectrum = Panel(
        [
            base.markers(np.arange(1.0, len(shown) + 1), shown, colour=ORANGE),
            base.line(
                np.full(2, number + 0.5),
                np.array([1e-18, 1e4]),
                "Number of features",
                GREY,
                dash="dash",
                width=1.5,
            ),
        ],
        base.axis("Rank", range=[0, 81]),
        base.axis("Eigenvalue", type="log", range=[-18, 4], exponentformat="power"),
        "The kernel matrix",
    )
    alt = "The posterior by two routes, overlaid, and the eigenvalues of the kernel matrix."
    return base.figure(
        alt, _data_panel(lesson, traces, "One posterior, computed twice"), spectrum, height=390
    )
