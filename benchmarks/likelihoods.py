"""Fit and predict with a given kernel, beside mgcv, GPBoost and scikit-learn.

python -m benchmarks.likelihoods        (needs R with mgcv)

Each side gets one untimed run on a few rows, then the best of the same number of runs.
"""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import expit

import gpcore as gp
from benchmarks.harness import REPEATS, compare, report, timed

BAM = """
suppressMessages(library(mgcv))
arguments <- commandArgs(TRUE)
rows <- as.data.frame(matrix(readBin(arguments[1], "double", 2e6), ncol = 2))
new <- data.frame(V1 = seq(0, 100, length.out = 1000))
work <- function(rows) predict(
  bam(V2 ~ s(V1, bs = "cr", k = 150), poisson, rows, discrete = TRUE, nthreads = 2),
  new, type = "response", se.fit = TRUE
)$fit
invisible(work(rows[1:2000, ]))
seconds <- min(replicate(as.integer(arguments[2]), system.time(rate <<- work(rows))[["elapsed"]]))
cat(seconds, rate)
"""


def by_gpcore(kernel, likelihood, x, y, new):
    """The average of y at `new`. Its sd is computed too, as each peer's is."""
    return gp.GP(kernel, likelihood=likelihood).optimize(x, y).condition(x, y).predict(new).mean


def warmed_and_timed(work, x, y, new):
    work(x[:2000:2], y[:2000:2], new[:5])
    return timed(partial(work, x, y, new))


def report_errors(peer: str, ours: np.ndarray, theirs: np.ndarray, truth: np.ndarray) -> None:
    ours, theirs = (np.sqrt(np.mean((each - truth) ** 2)) for each in (ours, theirs))
    figure = f"{ours:.4f} against {peer}'s {theirs:.4f}"
    report("its RMSE from the truth", figure, "within 5%", ours <= 1.05 * theirs)


def a_million_counts(rng: np.random.Generator) -> None:
    def rate(x):
        return np.exp(np.sin(x) + np.sin(x / 7) - 0.5)

    x, new = rng.uniform(0, 100, 1_000_000), np.linspace(0, 100, 1000)
    y = rng.poisson(rate(x)).astype(float)
    ours, found = warmed_and_timed(partial(by_gpcore, gp.RBF(), gp.Poisson()), x, y, new)
    with tempfile.TemporaryDirectory() as folder:
        np.append(x, y).tofile(rows := Path(folder) / "rows")
        (script := Path(folder) / "bam.R").write_text(BAM)
        output = subprocess.check_output(["Rscript", script, rows, str(REPEATS)], text=True)
    theirs, *expected = map(float, output.split())
    compare("A million counts of one input", ours, "mgcv's bam", theirs, 2)
    report_errors("bam", found, np.array(expected), rate(new))


def counts_on_a_map(rng: np.random.Generator) -> None:
    import gpboost

    def rate(x):
        return np.exp(np.sin(9 * x[:, 0]) * np.cos(7 * x[:, 1]))

    def by_gpboost(x, y, new):
        model = gpboost.GPModel(
            gp_coords=x,
            cov_function="matern",
            cov_fct_shape=2.5,
            gp_approx="vecchia",
            likelihood="poisson",
        )
        model.fit(y=np.ascontiguousarray(y))
        return model.predict(gp_coords_pred=new, predict_var=True, predict_response=True)["mu"]

    x, new = rng.random((5000, 2)), rng.random((1000, 2))
    y = rng.poisson(rate(x)).astype(float)
    ours, found = warmed_and_timed(partial(by_gpcore, gp.Matern(2.5), gp.Poisson()), x, y, new)
    theirs, expected = warmed_and_timed(by_gpboost, x, y, new)
    compare("5,000 counts on a map, Matérn 5/2", ours, "GPBoost", theirs, 2)
    report_errors("GPBoost", found, expected, rate(new))


def yes_or_no(rng: np.random.Generator, inputs: int) -> None:
    from sklearn.gaussian_process import GaussianProcessClassifier, kernels

    def chance(x):
        return expit(2 * np.sin(1.5 * x[:, 0]) + np.cos(x[:, 1:]).sum(axis=1) - 0.6 * (inputs - 1))

    def by_scikit_learn(x, y, new):
        return GaussianProcessClassifier(1.0 * kernels.RBF()).fit(x, y).predict_proba(new)[:, 1]

    x, new = rng.normal(size=(2000, inputs)), rng.normal(size=(1000, inputs))
    y = (rng.random(2000) < chance(x)).astype(float)
    ours, found = warmed_and_timed(partial(by_gpcore, gp.RBF(), gp.Bernoulli()), x, y, new)
    theirs, expected = warmed_and_timed(by_scikit_learn, x, y, new)
    compare(f"2,000 yes-or-no rows, {inputs} in x", ours, "scikit-learn", theirs, 5)
    report_errors("scikit-learn", found, expected, chance(new))


def against_dense(rng: np.random.Generator, likelihood, kernel, inputs: int, rows: int) -> None:
    """Past the dense limit, on a function drawn from the kernel."""
    model, x = gp.GP(kernel, likelihood=likelihood), rng.random((rows + 500, inputs))
    truth = model.sample(x, 1, seed=1)[0]
    is_count = isinstance(likelihood, gp.Poisson)
    y = (rng.poisson(truth) if is_count else rng.random(len(x)) < truth)[:rows].astype(float)
    ours, dense = (model.condition(x[:rows], y, solver=name) for name in ("auto", "dense"))
    found, expected = ours.predict(x[rows:]), dense.predict(x[rows:])
    shift = np.sqrt(np.mean(((found.mean - expected.mean) / expected.std) ** 2))
    figure = f"means differ by {shift:.3f} sd; sds {np.mean(found.std / expected.std):.3f}×"
    work = f"{rows:,} rows of {inputs} inputs, {likelihood.title}, {kernel.title}: {ours.method}"
    report(work, figure, "0.25 sd", shift <= 0.25)
    report_errors("the dense solver", found.mean, expected.mean, truth[rows:])


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    a_million_counts(rng)
    counts_on_a_map(rng)
    for inputs in 1, 2, 5:
        yes_or_no(rng, inputs)
    against_dense(rng, gp.Bernoulli(), gp.RBF(0.4, 2.0), 3, 5000)
    against_dense(rng, gp.Poisson(), gp.Matern(1.5, 0.05), 2, 5000)
    against_dense(rng, gp.Bernoulli(), gp.Matern(0.5, 0.2, 2.0), 2, 5000)
    against_dense(rng, gp.Poisson(), gp.Matern(2.5, 0.4), 4, 5000)
    against_dense(rng, gp.Bernoulli(), gp.Matern(2.5, 0.8, 2.0), 8, 7000)
