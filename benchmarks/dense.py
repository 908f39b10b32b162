"""The dense solver, beside scikit-learn and bare LAPACK."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.linalg import lapack
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

import gpcore as gp
from benchmarks.harness import compare, data_folder, report, seconds, timed
from gpcore.arrays import Array
from gpcore.solvers import Dense, Observations, Problem

LENGTHS, NOISE = np.linspace(1.5, 4, 8), 0.1


def eight_inputs(rows: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, 8))
    return x, np.sin(x / LENGTHS).sum(axis=1) + rng.normal(0, NOISE**0.5, rows)


def scikit(kernel: kernels.Kernel, noise: float, x: Array, y: Array) -> GaussianProcessRegressor:
    return GaussianProcessRegressor(kernel, alpha=noise, optimizer=None).fit(x, y)


def report_agreement(work: str, found: Array, expected: Array) -> None:
    error = np.abs(found - expected).max()
    report(work, f"within {error:.0e}", "1e-06", error <= 1e-6)


def heatmap() -> None:
    cars = pd.read_csv(Path(__file__).parents[1] / "data" / "auto.csv")[["horsepower", "mpg"]]
    x, y = ((cars - cars.mean()) / cars.std()).to_numpy().T
    lengths, noises = np.geomspace(0.05, 5, 50), np.geomspace(0.01, 2, 50)

    def cell(length: float, noise: float) -> float:
        return scikit(kernels.RBF(length), noise, x[:, None], y).log_marginal_likelihood_value_

    ours, found = timed(lambda: gp.likelihood_grid(gp.RBF(), x, y, lengths, noises))
    theirs, expected = timed(lambda: [[cell(a, b) for b in noises] for a in lengths])
    compare("50 × 50 heatmap on Auto", ours, "scikit-learn", theirs, 300)
    report_agreement("its values", found, np.array(expected))


def gradient() -> None:
    x, y = eight_inputs(2000)
    model = gp.GP(gp.RBF(LENGTHS), NOISE)
    kernel = kernels.RBF(LENGTHS) * kernels.ConstantKernel() + kernels.WhiteKernel(NOISE)
    peer, covariance = scikit(kernel, 0.0, x, y), np.asfortranarray(kernel(x))

    def factor_and_invert() -> None:
        lapack.dpotri(lapack.dpotrf(covariance, lower=1)[0], lower=1, overwrite_c=1)

    ours, found = timed(
        lambda: Dense().gradient(Problem(model.kernel, NOISE, Observations.of(x, y)))
    )
    theirs, expected = timed(lambda: peer.log_marginal_likelihood(kernel.theta, eval_gradient=True))
    floor, _ = timed(factor_and_invert)
    compare("Likelihood and gradient, 2,000 rows of 8 inputs", ours, "scikit-learn", theirs, 3)
    figure = f"{ours / floor:.2f}× the time of dpotrf and dpotri ({seconds(floor)})"
    report("the same", figure, "at most 2×", ours <= 2 * floor)
    report_agreement("its values", np.hstack(found), np.hstack(expected))


def prediction(folder: Path) -> None:
    """From the model that the search picks for concrete, at random mixes within its ranges."""
    frame = gp.read_table(folder / "real" / "concrete.csv").frame
    fit = gp.fit(frame, list(frame)[:-1], list(frame)[-1])
    rows = fit.encoding.data.observations
    new = np.random.default_rng(1).uniform(rows.x.min(0), rows.x.max(0), (100_000, 8))
    first, *others = (
        term.variance * kernels.Matern(term.length_scale, nu=getattr(term, "nu", np.inf))
        for term in fit.model.kernel.terms
    )
    peer = scikit(sum(others, first), rows.noise(fit.model.noise_variance), rows.x, rows.y)
    ours, found = timed(lambda: fit.posterior.predict(new))
    theirs, expected = timed(lambda: peer.predict(new, return_std=True))
    compare("100,000 predictions with sd, concrete model", ours, "scikit-learn", theirs, 2)
    report_agreement("their values", np.array([found.mean, found.std]), np.array(expected))


if __name__ == "__main__":
    folder = data_folder()
    heatmap()
    gradient()
    prediction(folder)
