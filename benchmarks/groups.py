"""Many groups and many subjects, beside mgcv and GPBoost; and the scan for a step.

python -m benchmarks.groups        (needs R with mgcv)

Each side fits a given form, and predicts the population's curve. A peer that has not finished
after `PATIENCE` seconds is stopped, and counts as having taken that long.
"""

import multiprocessing
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import gpcore as gp
from benchmarks.harness import at_most, compare, report, timed
from gpcore.solvers import Observations, Problem
from gpcore.solvers.shifts import scan_shifts

PATIENCE = 120
GRID = np.linspace(0, 10, 200)
BAM = """
suppressMessages(library(mgcv))
arguments <- commandArgs(TRUE)
rows <- as.data.frame(matrix(readBin(arguments[1], "double", 3e5), ncol = 3))
k <- as.integer(arguments[2])
work <- function(rows) {
  rows$V2 <- factor(rows$V2)
  model <- suppressWarnings(bam(
    V3 ~ s(V1, k = 20) + s(V1, V2, bs = "fs", k = k), data = rows, discrete = TRUE, nthreads = 2
  ))
  new <- data.frame(V1 = seq(0, 10, length.out = 200), V2 = rows$V2[1])
  predict(model, new, se.fit = TRUE)$fit
}
invisible(work(rows[rows$V2 < 10, ][c(TRUE, FALSE), ]))
seconds <- system.time(curve <- work(rows))[["elapsed"]]
if (seconds < 10) seconds <- min(seconds, replicate(2, system.time(work(rows))[["elapsed"]]))
cat(seconds, curve)
"""


def study(units: int, each: int, same_times: bool, rng: np.random.Generator):
    """x holds a time and a code. Also gives the first unit's true curve on the grid."""
    code = np.arange(units).repeat(each)
    t = np.tile(np.linspace(0, 10, each), units) if same_times else rng.uniform(0, 10, len(code))
    level, size, phase = rng.normal(0, 0.3, units), rng.normal(0, 0.3, units), 7 * rng.random(units)

    def curve(t, code):
        return np.sin(t) + level[code] + size[code] * np.sin(0.6 * t + phase[code])

    return np.column_stack([t, code]), rng.normal(curve(t, code), 0.3), curve(GRID, 0)


def by_gpcore(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    kernel = gp.RBF(inputs=[0]) + gp.Subject(inputs=[1]) * gp.RBF(inputs=[0])
    posterior = gp.GP(kernel, 0.1).optimize(x, y).condition(x, y)
    assert posterior.method.accuracy != "approximate"
    return posterior.predict(np.column_stack([GRID, 0 * GRID])).mean


def by_bam(x: np.ndarray, y: np.ndarray, knots: int) -> tuple[float, np.ndarray | None]:
    with tempfile.TemporaryDirectory() as folder:
        np.append(x.T, y).tofile(rows := Path(folder) / "rows")
        (script := Path(folder) / "bam.R").write_text(BAM)
        try:
            output = subprocess.check_output(
                ["Rscript", script, rows, str(knots)], timeout=PATIENCE
            )
        except subprocess.TimeoutExpired:
            return PATIENCE, None
    seconds, *curve = map(float, output.split())
    return seconds, np.array(curve)


def _gpboost(x: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    """It has no shared GP beside a GP for each cluster, so the shared curve is a spline."""
    import gpboost
    from scipy.interpolate import BSpline

    def basis(t):
        return BSpline.design_matrix(t, np.linspace(-1.8, 11.8, 24), 3).toarray()

    def work():
        model = gpboost.GPModel(
            gp_coords=x[:, :1],
            cluster_ids=x[:, 1].astype(int),
            cov_function="gaussian",
            gp_approx="none" if len(x) / (x[:, 1].max() + 1) < 500 else "vecchia",
        )
        model.fit(y=y, X=basis(x[:, 0]))
        new = {"gp_coords_pred": GRID[:, None], "cluster_ids_pred": np.zeros(len(GRID), int)}
        return model.predict(X_pred=basis(GRID), predict_var=True, **new)["mu"]

    return timed(work, repeats=1)


def by_gpboost(x: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray | None]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(_gpboost, (x, y)).get(PATIENCE)
        except multiprocessing.TimeoutError:
            return PATIENCE, None


def side_by_side(units: int, each: int, same_times: bool, knots: int) -> None:
    x, y, truth = study(units, each, same_times, np.random.default_rng(units))
    by_gpcore(x[::7], y[::7])
    ours, found = timed(partial(by_gpcore, x, y))
    work = f"{units:,} curves of {each:,} rows, at {'the same' if same_times else 'random'} times"
    for peer, (theirs, curve) in {"bam": by_bam(x, y, knots), "GPBoost": by_gpboost(x, y)}.items():
        compare(work, ours, peer + " (stopped)" * (curve is None), theirs, 2)
        if curve is not None:
            own, its = (np.sqrt(np.mean((each - truth) ** 2)) for each in (found, curve))
            report(
                "RMSE of the first", f"{own:.3f} against {its:.3f}", "within 10%", own < 1.1 * its
            )


def growth() -> None:
    """With the hyperparameters held."""
    rough = gp.Matern(0.5, 3.0, inputs=[0]) * gp.Category(inputs=[1])
    smooth = gp.Matern(2.5, 3.0, inputs=[0]) * (gp.Constant() + gp.Subject(inputs=[1]))
    cases = {
        "20 rough series": (rough, (20, 5000), (20, 20_000)),
        "subjects of 50 visits": (smooth, (2000, 50), (8000, 50)),
    }
    for name, (kernel, *sizes) in cases.items():
        studies = (study(*size, False, np.random.default_rng(0))[:2] for size in sizes)
        (small, _), (large, fit) = (
            timed(partial(gp.GP(kernel, 0.1).condition, *s)) for s in studies
        )
        at_most(f"Time for 4× the rows of {name} ({fit.method})", large / small, 5)


def scan() -> None:
    rng = np.random.default_rng(0)
    x = np.sort(rng.uniform(0, 1000, 1_000_000))
    y = np.sin(x) + 0.2 * (x > 600) + rng.normal(0, 0.3, len(x))
    for kernel in gp.Matern(1.5, 2.0), gp.RandomWalk(0.1) + gp.Constant(), gp.RBF(2.0):
        one, _ = timed(partial(gp.GP(kernel, 0.1).condition, x, y))
        every, _ = timed(
            lambda k=kernel: scan_shifts(Problem(k, 0.1, Observations.of(x, y)), 0, False)[0].gains(
                1.0
            )
        )
        at_most(
            f"A step at each of a million places, in likelihoods: {kernel.title}", every / one, 5
        )


if __name__ == "__main__":
    for same_times in True, False:
        side_by_side(20, 5000, same_times, knots=10)
        side_by_side(2000, 50, same_times, knots=5)
    growth()
    scan()
