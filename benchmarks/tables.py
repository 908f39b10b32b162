"""Tables of measurements with default settings, beside mgcv and CatBoost.

python -m benchmarks.tables DATA_FOLDER        (needs R with mgcv)
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gmean

import gpcore as gp
from benchmarks.every_kind import interval_score, rmse
from benchmarks.harness import at_most, data_folder, report, within
from benchmarks.r_tables import UNSEEN, Table


def by_gpcore(table: Table) -> dict:
    folds = []
    for past, test in table.splits():
        fit, plain = (gp.fit(past, table.inputs, table.target, k) for k in (None, gp.RBF()))
        gains = fit.log_density(test) - plain.log_density(test)
        folds.append(fit.predict(test).assign(y=test[table.target], gain=gains))
    rows = pd.concat(folds)
    return {"error": rmse(rows, rows.y), "interval": interval_score(rows), "gain": rows.gain.mean()}


def accuracy(name: str, tables: Sequence[Table], peers: pd.DataFrame) -> None:
    name, ours = f"{len(tables)} {name} tables", pd.DataFrame(map(by_gpcore, tables))
    ratios = {peer: ours.error / peers[f"{peer}_error"] for peer in ("mgcv", "catboost")}
    for peer, each in ratios.items():
        at_most(f"{name}: RMSE over {peer}'s", gmean(each), 0.97)
    worst = np.maximum(*ratios.values())
    at_most(f"{name}: worst RMSE ({peers.name[worst.idxmax()]})", worst.max(), 2)
    ratio = gmean(ours.interval / peers.mgcv_interval_score)
    at_most(f"{name}: interval score over mgcv's", ratio, 0.77)
    figure = f"{ours.gain.mean():.3f}; {ours.gain.min():.3f} at worst"
    report(f"{name}: log density less a plain RBF's", figure, "above 0", ours.gain.mean() > 0)


def error_of(frame: pd.DataFrame, truth: np.ndarray, rng: np.random.Generator, sd: float) -> float:
    """On the last 1,000 rows, from noisy readings of the rest."""
    past = frame[:-1000].assign(y=rng.normal(truth[:-1000], sd))
    return rmse(gp.fit(past, list(frame), "y").predict(frame[-1000:]), truth[-1000:])


def idle_inputs(count: int) -> float:
    """Friedman's function of five inputs, on 10,000 rows."""
    x = (rng := np.random.default_rng(count)).random((11_000, count))
    a, b, c, d, e = x.T[:5]
    truth = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    return error_of(pd.DataFrame(x).add_prefix("x"), truth, rng, 1.0)


def many_categories(rows: int) -> float:
    rng = np.random.default_rng(rows)
    x, groups = rng.uniform(0, 10, rows + 1000), rng.integers(200, size=rows + 1000)
    frame = pd.DataFrame({"x": x, "group": [f"g{each}" for each in groups]})
    return error_of(frame, np.sin(x) + rng.normal(size=200)[groups], rng, 0.5)


def similar_files() -> None:
    """Twenty samples from one process: how many get its commonest scale."""
    for name, spread in ("additive", 0.0), ("log-normal", 0.3):
        scales = []
        for seed in range(20):
            rng = np.random.default_rng([3, seed])
            x, noise = rng.uniform(0, 10, 120), rng.normal(size=120)
            y = np.exp(1 + np.sin(x / 2) + spread * noise) + 0.3 * noise * (not spread)
            encoding = gp.fit(pd.DataFrame({"x": x, "y": y}), "x", "y").encoding
            scales.append(encoding.family.link.title or encoding.target.warp.title)
        within(f"20 files of {name} noise: on one scale", max(Counter(scales).values()), 18, 20)


def listed(folder: Path) -> tuple[list[Table], pd.DataFrame]:
    peers = pd.read_csv(folder / "peers.csv").query("kind == 'real'").reset_index()
    return [
        Table(name, pd.read_csv(folder / f"{name}.csv"), target, inputs.split())
        for name, target, inputs in peers[["name", "target", "inputs"]].itertuples(index=False)
    ], peers


def main() -> None:
    accuracy("listed", *listed(data_folder() / "tables"))
    unseen = [Table.of(line) for line in UNSEEN.strip().splitlines()]
    accuracy("unseen", unseen, pd.DataFrame(each.peers() for each in unseen))
    few, many = idle_inputs(50), idle_inputs(100)
    at_most(f"5 inputs among 100 (RMSE {many:.3f}) over among 50", many / few, 1.5)
    few, many = many_categories(2000), many_categories(20_000)
    at_most(f"200 categories: 20,000 rows (RMSE {many:.3f}) over 2,000", many / few, 0.5)
    similar_files()


if __name__ == "__main__":
    main()
