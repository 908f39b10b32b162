"""How a fit does on rows that it has not seen."""

import numpy as np
import pandas as pd

from gpcore.analysis.checks import Checks
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.figures import base
from gpcore.figures.base import BLUE, GREY, ORANGE, RED, Figure, Panel, Trace
from gpcore.figures.cloud import cloud
from gpcore.figures.logarithmic import Logs

_MOST_MARKERS = 500
_FORECAST_COLOURS = (BLUE, ORANGE, base.GREEN)


def _diagonal(ends: list[float]) -> Trace:
    return base.line(ends, ends, colour=BLUE, width=1.5, dash="dash")


def _residual_title(fit: Fit) -> str:
    return "Quantile residual" if fit.is_iterative else "Residual (SD)"


def how_rows_are_left_out(fit: Fit) -> str:
    if (subject := fit.dataset.roles.subject) is None:
        return "Each row is predicted from all the others."
    return (
        f"Whole subjects are left out: each {subject} is predicted from others, as if it were new."
    )


def held_out_figure(fit: Fit, checks: Checks, position: int = 0) -> Figure:
    """Residuals are drawn along the input at `position`."""
    quantiles, coverage = checks.quantiles.to_numpy().T, checks.coverage.to_numpy().T
    reach = base.padded(quantiles[0])
    normal = Panel(
        [
            _diagonal(reach),
            base.hovering(base.markers(quantiles[0], quantiles[1], size=4), "%{x:.2f}, %{y:.2f}"),
        ],
        base.axis("If normal (SD)"),
        base.axis(_residual_title(fit)),
        "Does the scatter fit?" if fit.is_iterative else "Are the errors normal?",
    )
    bands = Panel(
        [
            _diagonal([0, 1]),
            base.hovering(
                base.markers(coverage[0], coverage[1], size=8), "%{x:.0%} holds %{y:.1%}"
            ),
        ],
        base.axis("Stated", tickformat=".0%"),
        base.axis("Achieved", tickformat=".0%"),
        "Are the bands honest?",
    )
    panels = (
        _predicted(fit, checks) if checks.calibration is None else _calibration(checks.calibration),
        _residuals(fit, checks, fit.encoding.inputs[position]),
        normal,
        bands,
    )
    return base.figure(
        "Four checks of predictions for rows that were left out.",
        *panels,
        height=275,
        columns=2,
        gap=0.24,
    )


def _predicted(fit: Fit, checks: Checks) -> Panel:
    predicted, actual = (checks.rows[name].to_numpy() for name in ("predicted", "actual"))
    is_ordinary = actual == actual.clip(fit.encoding.target.low, fit.encoding.target.high)
    is_ordinary &= fit.encoding.data.readings.side == 0
    predicted, actual = predicted[is_ordinary], actual[is_ordinary]
    points = cloud(predicted, actual, name="", most=_MOST_MARKERS)
    ends = base.padded(actual, predicted)
    name = base.shortened(fit.encoding.target.label, 16)
    return Panel(
        [*points.traces, _diagonal(ends)],
        base.axis(f"Predicted {name}", range=ends),
        base.axis(f"Actual {name}", range=ends),
        "Does it predict?",
        images=points.images,
    )


def _calibration(groups: pd.DataFrame) -> Panel:
    predicted, actual, lower, upper = groups[["predicted", "actual", "lower", "upper"]].to_numpy().T
    bars = {"array": upper - actual, "arrayminus": actual - lower, "width": 0, "color": GREY}
    dots = base.markers(predicted, actual, size=8) | {"error_y": bars}
    look = {"tickformat": ".0%", "range": [-0.03, 1.03]}
    return Panel(
        [_diagonal([0, 1]), base.hovering(dots, "%{x:.0%} predicted, %{y:.0%} seen")],
        base.axis("Predicted chance", **look),
        base.axis("Share of yes", **look),
        "Are the chances honest?",
    )


def _residuals(fit: Fit, checks: Checks, scale: Scale) -> Panel:
    x, residuals = scale.numbers(fit.dataset.frame[scale.name]), checks.rows["residual"].to_numpy()
    x = x.clip(scale.low, scale.high)
    logs = Logs.of(fit.encoding, scale)
    points = cloud(x, residuals, scale, name="", most=_MOST_MARKERS, logs=logs)
    odd = np.flatnonzero(checks.rows["is_outlier"])[:_MOST_MARKERS]
    outliers = base.markers(
        base.positions(scale, x[odd]), residuals[odd], "Outliers", RED, symbol="x", size=8
    )
    return Panel(
        points.traces + [outliers] * bool(len(odd)),
        base.column_axis(scale, base.padded(x)),
        base.axis(_residual_title(fit), range=base.padded(residuals, -3, 3)),
        "Is a pattern left?",
        [base.rule(y=level, colour=BLUE) for level in (-2, 0, 2)],
        points.images,
        logs,
    )


def forecast_figure(fit: Fit, checks: Checks) -> Figure | None:
    if checks.forecasts is None:
        return None
    scale, traces, cutoffs = fit.encoding.inputs[fit.encoding.time or 0], [], []
    for (cutoff, rows), colour in zip(
        checks.forecasts.groupby("cutoff"), _FORECAST_COLOURS, strict=False
    ):
        x, (number,) = base.positions(scale, scale.numbers(rows["x"])), scale.numbers([cutoff])
        lower, upper, predicted, actual = (
            rows[["lower", "upper", "predicted", "actual"]].to_numpy().T
        )
        name = f"From {scale.text(number)}: new reading, 95%"
        traces += base.band(x, lower, upper, name, colour)
        traces += [
            base.line(x, predicted, colour=colour),
            base.markers(x, actual, colour=GREY, size=4),
        ]
        cutoffs.append(base.rule(base.positions(scale, [number])[0]))
    panel = Panel(
        traces, base.column_axis(scale), base.column_axis(fit.encoding.target), shapes=cutoffs
    )
    return base.figure(
        "Forecasts from three earlier cut-offs, with what followed.", panel, height=330
    )
