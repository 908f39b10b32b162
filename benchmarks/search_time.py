"""The time of the whole search: on tables beside CatBoost, and on inputs that are hard for it."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor

import gpcore as gp
from benchmarks.harness import at_most, data_folder, seconds, timed


def tables(folder: Path) -> None:
    """Every row of each table, with default settings on both sides."""
    listed, times = pd.read_csv(folder / "peers.csv"), []
    for each in listed.itertuples():
        frame, inputs = pd.read_csv(folder / f"{each.name}.csv"), each.inputs.split()
        texts = [name for name in inputs if frame[name].dtype.kind not in "iuf"]
        kind = CatBoostClassifier if frame[each.target].nunique() == 2 else CatBoostRegressor
        peer = kind(verbose=False, allow_writing_files=False, cat_features=texts)
        ours = timed(partial(gp.fit, frame, inputs, each.target), 2)[0]
        times.append((ours, timed(partial(peer.fit, frame[inputs], frame[each.target]), 2)[0]))
    ours, theirs = np.transpose(times)
    mean = np.exp(np.log(ours / theirs).mean())
    at_most(f"Search on {len(listed)} tables over CatBoost, by geometric mean", mean, 1)
    at_most(f"The same in total ({seconds(ours.sum())})", ours.sum() / theirs.sum(), 1)


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def hard_inputs(folder: Path) -> None:
    rng = np.random.default_rng(0)
    codes, x = rng.integers(1000, size=100_000), rng.random(100_000)
    y = rng.normal(rng.normal(size=1000)[codes] + np.sin(6 * x), 0.5)
    shops = pd.DataFrame({"x": x, "shop": [f"s{each}" for each in codes], "y": y})
    for inputs in ["shop"], ["x", "shop"]:
        took = cpu_seconds(partial(gp.fit, shops, inputs, "y"))
        at_most(f"1,000 categories on 100,000 rows, {inputs}: seconds of CPU", took, 17.6)
    bikes = gp.read_table(folder / "real" / "bike_sharing_hourly.csv").frame
    took = cpu_seconds(partial(gp.fit, bikes, "instant", "cnt"))
    at_most("Hourly bikes: seconds of CPU", took, 13.6)
    for kernel in gp.RBF(), gp.Matern(1.5):
        posterior = gp.GP(kernel, 0.1).condition(10 * x[:300], y[:300])
        took = timed(partial(posterior.sample, np.linspace(0, 10, 11_000), 1), 1)[0]
        at_most(f"A joint draw at 11,000 points, {kernel.title}: seconds", took, 8.3)


if __name__ == "__main__":
    tables(data_folder() / "tables")
    hard_inputs(data_folder())
