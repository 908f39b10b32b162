"""Large data of one input, beside scikit-learn and celerite2."""

import tracemalloc
from collections.abc import Callable
from typing import Any

import celerite2
import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

import gpcore as gp
from benchmarks.harness import compare, report, seconds, timed
from gpcore.arrays import Array
from gpcore.solvers import Auto, Observations, Problem

SPAN, LENGTH, NOISE = 10.0, 0.5, 0.09
GRID = np.linspace(0, SPAN, 400)
SMOOTH = gp.GP(gp.RBF(LENGTH), NOISE)


def noisy_sine(rows: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    x = rng.uniform(0, SPAN, rows)
    return x, np.sin(2 * x) + rng.normal(0, NOISE**0.5, rows)


def sorted_sine(rows: int) -> tuple[Array, Array]:
    x, y = noisy_sine(rows)
    order = np.argsort(x)
    return x[order], y[order]


def band(model: gp.GP, x: Array, y: Array) -> Array:
    """The mean and sd on the grid, then the log likelihood."""
    posterior = model.condition(x, y)
    prediction = posterior.predict(GRID)
    return np.hstack([prediction.mean, prediction.std, posterior.log_marginal_likelihood])


def scikit_band(x: Array, y: Array) -> Array:
    peer = GaussianProcessRegressor(kernels.RBF(LENGTH), alpha=NOISE, optimizer=None)
    peer.fit(x[:, None], y)
    mean, std = peer.predict(GRID[:, None], return_std=True)
    return np.hstack([mean, std, peer.log_marginal_likelihood_value_])


def scikit_seconds(rows: int) -> float:
    x, y = noisy_sine(rows)
    return timed(lambda: scikit_band(x, y))[0]


def celerite(length: float, x: Array) -> celerite2.GaussianProcess:
    # Its Matérn kernel is the limit of an oscillator as eps goes to zero; less loses digits.
    term = celerite2.terms.Matern32Term(sigma=1.0, rho=length, eps=1e-4 / length)
    return celerite2.GaussianProcess(term, t=x, diag=NOISE)


def peak_gigabytes(work: Callable[[], Any]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e9


def smooth_band() -> None:
    x, y = noisy_sine(8000)
    ours, found = timed(lambda: band(SMOOTH, x, y))
    theirs, expected = timed(lambda: scikit_band(x, y))
    compare("RBF band, 8,000 distinct x", ours, "scikit-learn", theirs, 200)
    error = np.abs(found - expected).max()
    report("its mean, sd and log likelihood", f"within {error:.0e}", "1e-06", error <= 1e-6)


def ten_million_rows() -> None:
    x, y = noisy_sine(10_000_000)
    ours, _ = timed(lambda: band(SMOOTH, x, y))
    compare("RBF band, 10 million rows", ours, "scikit-learn on 5,000", scikit_seconds(5000), 1)
    peak = peak_gigabytes(lambda: band(SMOOTH, x, y)) + (x.nbytes + y.nbytes) / 1e9
    report("its arrays at their peak, with the data", f"{peak:.2f} GB", "2 GB", peak < 2)


def heatmap() -> None:
    x, y = noisy_sine(1_000_000)
    lengths, noises = np.geomspace(SPAN / 200, 3 * SPAN, 50), np.geomspace(0.01, 2, 50)
    ours, _ = timed(lambda: gp.likelihood_grid(gp.RBF(), x, y, lengths, noises))
    peer = "one scikit-learn posterior on 4,000"
    compare("50 × 50 heatmap, a million rows", ours, peer, scikit_seconds(4000), 1)


def slider() -> None:
    rows = Observations.of(*noisy_sine(1_000_000))
    lengths = np.geomspace(SPAN / 200, 3 * SPAN, 25)
    for kind in gp.RBF, gp.Matern:
        models = [gp.GP(kind(length_scale=length), NOISE) for length in lengths]
        ours, _ = timed(
            lambda models=models: [
                Auto().condition(Problem(model.kernel, NOISE, rows)).predict(GRID[:, None])
                for model in models
            ]
        )
        work = f"{kind().title} band at a new length scale, a million rows"
        report(work, seconds(ours / 25), "25 ms", ours / 25 <= 0.025)


def rough_likelihood() -> None:
    x, y = sorted_sine(1_000_000)
    length = SPAN / 20_000
    model = gp.GP(gp.Matern(1.5, length), NOISE)
    ours, found = timed(lambda: model.condition(x, y).log_marginal_likelihood, repeats=5)
    theirs, expected = timed(lambda: celerite(length, x).log_likelihood(y), repeats=5)
    compare("Matérn 3/2 likelihood, a million sorted rows", ours, "celerite2", theirs, 2)
    error = abs(found / expected - 1)
    report("its value", f"within {error:.0e}, relative", "1e-08", error <= 1e-8)


def rough_band() -> None:
    x, y = sorted_sine(100_000)
    length = SPAN / 20_000
    ours, found = timed(lambda: band(gp.GP(gp.Matern(1.5, length), NOISE), x, y))
    theirs, (mean, variance) = timed(lambda: celerite(length, x).predict(y, GRID, return_var=True))
    compare("Matérn 3/2 band, 100,000 rows", ours, "celerite2", theirs, 50)
    error = np.abs(found[:-1] - np.hstack([mean, np.sqrt(variance)])).max()
    report("its mean and sd", f"within {error:.0e}", "1e-06", error <= 1e-6)


if __name__ == "__main__":
    for benchmark in smooth_band, ten_million_rows, heatmap, slider, rough_likelihood, rough_band:
        benchmark()
