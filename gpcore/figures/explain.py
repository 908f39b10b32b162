"""The mean as a sum of bumps, and the rows behind one prediction."""

import numpy as np

from gpcore.analysis.views.curve import Path
from gpcore.analysis.views.explain import Explanation
from gpcore.arrays import Array
from gpcore.figures import base
from gpcore.figures.base import BLUE, GREEN, ORANGE, RED, Figure, Panel

_MOST_MARKED = 500


def explanation_figure(explanation: Explanation, path: Path, position: int, point: Array) -> Figure:
    scale, encoding = path.scale, explanation.fit.encoding
    target, is_linked = encoding.target, not encoding.family.link.is_identity
    x = base.positions(scale, path.numbers)
    bumps = explanation.bumps(path.x, position)
    is_up = bumps.sum(axis=1) > 0
    summands = Panel(
        [
            base.lines(x, bumps[is_up], "Pulls up", base.faint(GREEN, 0.5), width=1),
            base.lines(x, bumps[~is_up], "Pulls down", base.faint(ORANGE, 0.6), width=1),
            base.line(x, bumps.sum(axis=0), "Their sum: the mean", BLUE, width=3),
        ],
        base.column_axis(scale, path.ends),
        base.axis(
            base.shortened(
                f"Latent scale: {encoding.latent.name}" if is_linked else "Standardised target"
            )
        ),
        "Weighted kernel bumps",
    )

    rows, weights = explanation.solution.problem.observations, explanation.weights(point)
    shown = np.argsort(np.abs(weights))[-_MOST_MARKED:]
    sizes = 2.5 + 13 * np.sqrt(np.abs(weights[shown]) / (np.abs(weights).max() or 1))
    dots = base.markers(
        base.positions(scale, scale.restore(rows.x[shown, position])),
        encoding.dataset.rates[explanation.rows[shown]],
        size=sizes,
        color=[
            base.faint(base.GREY if weight >= 0 else base.PINK, 0.6) for weight in weights[shown]
        ],
        line={"width": 0},
    )
    ridge = explanation.as_curve(path.x, explanation.kernel_ridge(path.x))
    drivers = Panel(
        [
            base.hovering(dots, "weight %{customdata[0]:.3~g}", weights[shown]),
            base.line(x, explanation.as_curve(path.x, bumps.sum(axis=0)), colour=BLUE, width=4),
            base.line(x, ridge, "Kernel ridge regression", RED, dash="dot"),
        ],
        base.column_axis(scale, path.ends),
        base.column_axis(target, base.padded(target.low, target.high, ridge)),
        "Rows, sized by their weight",
        [base.rule(base.positions(scale, scale.restore(point[[position]]))[0])],
    )
    alt = "The mean as a sum of kernel bumps, and each row's weight in one prediction."
    return base.figure(alt, summands, drivers, height=380)
