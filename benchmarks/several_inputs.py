"""Several inputs: the optimiser and the approximate solvers, beside other libraries.

python -m benchmarks.several_inputs DATA_FOLDER

Every library gets the same standardised rows, the same kernel and its own default optimiser.
"""

import json
import multiprocessing
import resource
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import norm

import gpcore as gp
from benchmarks.harness import compare, data_folder, report, seconds, timed

PEER_ROWS = 10_000  # GPBoost's share of the million, to keep the run to minutes


def first_split(folder: Path, name: str):
    """Standardised training x and y, the same for the test rows, and y's sd."""
    table = pd.read_csv(folder / "real" / f"{name}.csv").to_numpy(float)
    test = json.loads((folder / "real" / "splits" / f"{name}_test_rows.json").read_text())[0]
    train = np.delete(table, test, axis=0)
    centre, sd = train.mean(axis=0), train.std(axis=0, ddof=1)
    train, test = (train - centre) / sd, (table[test] - centre) / sd
    # Contiguous copies, since GPBoost hands a column's memory to C as it is.
    parts = train[:, :-1], train[:, -1], test[:, :-1], test[:, -1]
    return *map(np.ascontiguousarray, parts), sd[-1]


def rbf_by_gpcore(x, y):
    return gp.GP(gp.RBF(np.ones(x.shape[1])), 0.1).optimize(x, y)


def rbf_by_scikit_learn(x, y):
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    kernel = kernels.ConstantKernel() * kernels.RBF(np.ones(x.shape[1])) + kernels.WhiteKernel(0.1)
    best = GaussianProcessRegressor(kernel).fit(x, y).kernel_
    return gp.GP(gp.RBF(best.k1.k2.length_scale, best.k1.k1.constant_value), best.k2.noise_level)


def rbf_by_gpy(x, y):
    import GPy

    kernel = GPy.kern.RBF(x.shape[1], ARD=True)
    model = GPy.models.GPRegression(x, y[:, None], kernel, noise_var=0.1)
    model.optimize()
    kernel = gp.RBF(model.kern.lengthscale.values, model.kern.variance[0])
    return gp.GP(kernel, model.likelihood.variance[0])


def rbf_by_gpytorch(x, y):
    import gpytorch
    import torch

    x, y = torch.tensor(x), torch.tensor(y)
    kernel = gpytorch.kernels.ScaleKernel(gpytorch.kernels.RBFKernel(ard_num_dims=x.shape[1]))
    likelihood = gpytorch.likelihoods.GaussianLikelihood()
    model = torch.nn.ModuleList([kernel, likelihood]).double()
    kernel.base_kernel.lengthscale, kernel.outputscale, likelihood.noise = 1.0, 1.0, 0.1
    optimizer = torch.optim.LBFGS(model.parameters(), max_iter=200, line_search_fn="strong_wolfe")

    def loss():
        optimizer.zero_grad()
        prior = gpytorch.distributions.MultivariateNormal(torch.zeros_like(y), kernel(x))
        value = -likelihood(prior).log_prob(y) / len(y)
        value.backward()
        return value

    # Its default above 800 rows is a stochastic estimate, which L-BFGS cannot follow.
    with gpytorch.settings.fast_computations(False, False, False):
        optimizer.step(loss)
    lengths = kernel.base_kernel.lengthscale.detach().numpy()[0]
    return gp.GP(gp.RBF(lengths, kernel.outputscale.item()), likelihood.noise.item())


def optimiser(folder: Path) -> None:
    peers = {"scikit-learn": rbf_by_scikit_learn, "GPy": rbf_by_gpy, "GPyTorch": rbf_by_gpytorch}
    for name in ("yacht", "concrete"):
        x, y, *_ = first_split(folder, name)
        times, scores = {}, {}
        for library, fit in {"gpcore": rbf_by_gpcore, **peers}.items():
            fit(x[:30], y[:30])  # Imports are not timed.
            times[library], model = timed(partial(fit, x, y), repeats=2)
            scores[library] = model.condition(x, y).log_marginal_likelihood
        if name == "concrete":
            peer = min(peers, key=times.__getitem__)
            compare(f"`optimize` on {name}", times["gpcore"], peer, times[peer], 2)
        figure = ", ".join(f"{key} {scores[key]:.2f} in {seconds(times[key])}" for key in scores)
        is_best = scores["gpcore"] >= max(scores.values()) - 1e-3
        report(f"log likelihood on {name}", figure, "no lower than the best", is_best)


def matern_by_gpcore(x, y, new):
    """The mean and sd of a reading at each row of `new`."""
    model = gp.GP(gp.Matern(1.5, np.ones(x.shape[1])), 0.1).optimize(x, y)
    prediction = model.condition(x, y).predict(new)
    return prediction.mean, prediction.observed_std


def matern_by_gpboost(x, y, new):
    import gpboost

    model = gpboost.GPModel(
        gp_coords=x, cov_function="matern_ard", cov_fct_shape=1.5, gp_approx="vecchia"
    )
    model.fit(y=y)
    prediction = model.predict(gp_coords_pred=new, predict_var=True, predict_response=True)
    return prediction["mu"], np.sqrt(prediction["var"])


def held_out(fit, x, y, new, truth) -> tuple[float, float]:
    """The seconds to fit and predict, and the mean log density of `truth`."""
    fit(x[:100], y[:100], new[:5])
    time, (mean, std) = timed(partial(fit, x, y, new), repeats=1)
    return time, norm.logpdf(truth, mean, std).mean()


def report_density(work: str, ours: float, theirs: float) -> None:
    figure = f"{ours:.3f} against GPBoost's {theirs:.3f}"
    report(f"{work}: held-out log density", figure, "within 0.02", ours >= theirs - 0.02)


def power_plant(folder: Path) -> None:
    *rows, sd = first_split(folder, "power_plant")
    ours, theirs = held_out(matern_by_gpcore, *rows), held_out(matern_by_gpboost, *rows)
    compare("power plant, Matérn 3/2: fit and predict", ours[0], "GPBoost", theirs[0], 2)
    report_density("power plant", ours[1] - np.log(sd), theirs[1] - np.log(sd))


def on_friedman(fit, count: int) -> tuple[float, float, float]:
    """`held_out` on Friedman's function of five inputs, and the process's peak memory in GB."""
    rng = np.random.default_rng(0)
    x = rng.random((1000 + count, 5))
    a, b, c, d, e = x.T
    y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e + rng.normal(size=len(x))
    x, y = (x - 0.5) * 12**0.5, (y - 14.4) / 5
    result = held_out(fit, x[1000:], y[1000:], x[:1000], y[:1000])
    return *result, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def million_rows() -> None:
    # A fresh process, so that its peak memory is that of this work alone.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        counts = PEER_ROWS, 250_000, 1_000_000
        few, quarter, million = pool.map(partial(on_friedman, matern_by_gpcore), counts)
    theirs = on_friedman(matern_by_gpboost, PEER_ROWS)
    work = f"{PEER_ROWS:,} rows of 5 inputs"
    compare(f"{work}: fit and predict", few[0], "GPBoost", theirs[0], 2)
    report_density(work, few[1], theirs[1])
    figure = f"{seconds(million[0])}, against {seconds(quarter[0])} on 250,000"
    report("a million rows: fit and predict", figure, "linear in n", million[0] < 4.4 * quarter[0])
    report("a million rows: peak memory", f"{million[2]:.2f} GB", "under 4 GB", million[2] < 4)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # The peers warn whenever a parameter reaches a bound.
    folder = data_folder()
    optimiser(folder)
    power_plant(folder)
    million_rows()
