"""Do the answers' intervals cover the truth, do suggestions find a minimum, do checks cry wolf?

Run with `python -m benchmarks.answers`.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline

import gpcore as gp
from benchmarks.harness import report
from gpcore.analysis.answers import questions
from gpcore.analysis.checks import check
from gpcore.analysis.experiments.suggest import suggest

REPEATS = 300
KERNEL, NOISE = gp.Matern(2.5, 2.0), 0.04
BRANIN_BOUNDS, BRANIN_MINIMUM = {"a": (-5, 10), "b": (0, 15)}, 0.397887


def holds(estimate: questions.Estimate, truth: float) -> bool:
    return estimate.lower - 1e-9 <= truth <= estimate.upper + 1e-9


def line_outcomes(fit: gp.Fit, x: np.ndarray, f: np.ndarray, rng) -> Iterator[tuple[str, bool]]:
    """Whether each answer along x holds the truth, which is `f` on the fine grid `x`."""
    between = (x[0], x[-1])
    peak = questions.peak(fit, between=between)
    yield "Peak, where", holds(peak.location, x[f.argmax()])
    yield "Peak, how high", holds(peak.height, f.max())

    slope = questions.slope(fit, between=between)
    point = slope.band.iloc[rng.integers(len(slope.band))]
    reach = slope.window * np.ptp(x) / 2 or 1e-6
    ends = np.clip([point.x - reach, point.x + reach], *between)
    yield "Slope", holds(point, (np.diff(CubicSpline(x, f)(ends)) / np.diff(ends))[0])

    crossing = questions.threshold(fit, 0.5, between=between).crossing
    if len(changes := np.flatnonzero(np.diff(f > 0.5))):
        i = changes[0]
        truth = x[i] + (0.5 - f[i]) / (f[i + 1] - f[i]) * (x[i + 1] - x[i])
        yield "First crossing", crossing is not None and holds(crossing, truth)

    area = questions.average(fit, between=between).area
    yield "Average and area", holds(area, np.trapezoid(f, x))


def coverage() -> None:
    outcomes = defaultdict(list)
    x = np.linspace(0, 10, 1001)
    for seed, f in enumerate(gp.GP(KERNEL).sample(x, REPEATS, seed=1)):
        rng = np.random.default_rng([1, seed])
        rows = rng.choice(len(x), 30)
        frame = pd.DataFrame({"x": x[rows], "y": rng.normal(f[rows], np.sqrt(NOISE))})
        for name, held in line_outcomes(gp.fit(frame, "x", "y"), x, f, rng):
            outcomes[name].append(held)

    # A product of one kernel for each input can be drawn exactly on a fine grid.
    x = np.linspace(0, 5, 201)
    values, vectors = np.linalg.eigh(gp.RBF(2.0)(x))
    root = vectors * np.sqrt(values.clip(0))
    for seed in range(200):
        rng = np.random.default_rng([2, seed])
        f = root @ rng.standard_normal((len(x), len(x))) @ root.T
        i, j = rng.integers(len(x), size=(2, 40))
        frame = pd.DataFrame({"a": x[i], "b": x[j], "y": rng.normal(f[i, j], np.sqrt(NOISE))})
        peak = questions.overall_peak(
            gp.fit(frame, ["a", "b"], "y"), bounds={"a": (0, 5), "b": (0, 5)}
        )
        outcomes["Peak over two inputs, where"].append(
            holds(peak.locations["a"], x[f.max(1).argmax()])
        )
        outcomes["Peak over two inputs, how high"].append(holds(peak.height, f.max()))

    for name, held in outcomes.items():
        share = np.mean(held)
        report(
            f"{name}: 95% interval",
            f"{share:.1%} of {len(held)}",
            "91 to 98%",
            0.91 <= share <= 0.98,
        )


def branin(rows: pd.DataFrame) -> pd.DataFrame:
    a, b = rows["a"], rows["b"]
    valley = b - 5.1 / (4 * np.pi**2) * a**2 + 5 / np.pi * a - 6
    return rows[["a", "b"]].assign(y=valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(a) + 10)


def branin_gap(seed: int) -> float:
    rng = np.random.default_rng(seed)
    frame = branin(
        pd.DataFrame({name: rng.uniform(*ends, 5) for name, ends in BRANIN_BOUNDS.items()})
    )
    for step in range(25):
        fit = gp.fit(frame, ["a", "b"], "y")
        new = suggest(fit, "minimise", bounds=BRANIN_BOUNDS, seed=step)
        frame = pd.concat([frame, branin(new)], ignore_index=True)
    return frame["y"].min() - BRANIN_MINIMUM


def false_alarms() -> None:
    """Findings on fits of the right form, with fitted hyperparameters."""
    for rows, repeats in ((30, 100), (300, 40), (100_000, 5)):
        alarms = 0
        for seed in range(repeats):
            rng = np.random.default_rng([rows, seed])
            x = rng.uniform(0, 10, rows)
            frame = pd.DataFrame({"x": x, "y": rng.normal(np.sin(x + seed), 0.3)})
            alarms += bool(check(gp.fit(frame, "x", "y", kernel=gp.RBF())).findings)
        report(
            f"False alarms, {rows:,} rows",
            f"{alarms} of {repeats}",
            "2% or fewer",
            alarms <= 0.02 * repeats,
        )


if __name__ == "__main__":
    coverage()
    gap = float(np.median([branin_gap(seed) for seed in range(10)]))
    report("Branin, 5 + 25 points: median gap", f"{gap:.2g}", "0.05", gap <= 0.05)
    false_alarms()
