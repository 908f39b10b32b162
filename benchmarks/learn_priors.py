"""Learn the priors of a series: python -m benchmarks.learn_priors DATA_FOLDER

It moves one number of `priors.SERIES` at a time, keeps a move that improves the forecasts of
series that no other benchmark scores, and prints the table once no move does.
"""

from itertools import groupby, islice, product

import numpy as np
import pandas as pd

from benchmarks.competitions import Series, divided
from benchmarks.harness import data_folder
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.priors import SERIES
from gpcore.analysis.search import Given, search
from gpcore.analysis.search.forms import at_priors
from gpcore.model.optimize import polish

EACH = 60  # series of each collection and frequency
LEAST_GAIN = 0.004
MOVES = ("median", 2.0), ("median", 1 / 2), ("sd", 1.4), ("sd", 1 / 1.4)


def opened(series: Series) -> Fit:
    """The form of a series, on the square-root scale, which lies between the search's others."""
    given = Given(likelihood="gaussian", transforms={"y": "sqrt"})
    return next(search(Dataset.of(series.frame, "date", "y"), given)).fit


def loss(series: Series, start: Fit) -> float:
    """The log of the mean absolute error, plus the negative log density: near, and honest."""
    fit = at_priors(start)
    fit = fit.with_model(polish(fit.space, fit.solver, 1e-3))
    x, target = fit.encoding.x[:, 0], fit.encoding.target
    mean, variance = fit.posterior.latent(
        x[-1] + (x[1] - x[0]) * (1 + np.arange(len(series.future)))
    )
    variance = variance + fit.model.noise_variance
    squares = np.minimum((target.standardise(series.future) - mean) ** 2 / variance, 25)
    error = np.abs(target.restore(mean) - series.future).mean()
    return np.log(error) + np.mean(squares + np.log(variance)) / 2


def main() -> None:
    spare = divided(set(pd.read_csv(data_folder() / "forecast_peers.csv").series))[2]
    groups = groupby(spare, lambda each: (each.collection, each.frequency))
    starts = {s: opened(s) for _, group in groups for s in islice(reversed(list(group)), EACH)}

    def mean_loss() -> float:
        return float(np.mean([loss(*pair) for pair in starts.items()]))

    best, before = mean_loss(), None
    while before != SERIES:
        before = dict(SERIES)
        for name, (field, factor) in product(SERIES, MOVES):
            old = SERIES[name]
            SERIES[name] = old._replace(**{field: float(f"{factor * getattr(old, field):.2g}")})
            if (found := mean_loss()) < best - LEAST_GAIN:
                print(f"{name}: {SERIES[name]} gains {best - found:.3f}", flush=True)
                best = found
            else:
                SERIES[name] = old
    print(*(f'"{name}": Prior({p.median}, {p.sd}),' for name, p in SERIES.items()), sep="\n")


if __name__ == "__main__":
    main()
