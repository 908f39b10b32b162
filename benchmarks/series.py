"""Forecasts with default settings, beside ETS, ARIMA and Theta.

python -m benchmarks.series DATA_FOLDER        (needs R with forecast)
"""

import time
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import gmean

import gpcore as gp
from benchmarks.competitions import Series, by_r, divided
from benchmarks.harness import at_most, compare, data_folder, within


def by_gpcore(series: Sequence[Series]) -> pd.DataFrame:
    rows = []
    for each in series:
        frame, start = each.frame, time.perf_counter()
        found = gp.forecast(gp.fit(frame, "date", "y"), len(each.future))
        seconds = time.perf_counter() - start
        limits = found[["mean", "observed_lower", "observed_upper"]].to_numpy().T
        rows.append(each.scores(*limits) | {"seconds": seconds})
    return pd.DataFrame(rows)


def accuracy(name: str, ours: pd.DataFrame, peers: pd.DataFrame) -> None:
    name = f"{len(ours)} {name} series"
    for score in "mase", "msis":
        theirs = peers.groupby("peer")[score].agg(gmean)
        work = f"{name}: {score.upper()} ({gmean(ours[score]):.3f}) over {theirs.idxmin()}'s"
        at_most(work, gmean(ours[score]) / theirs.min(), 0.97)
    within(f"{name}: coverage", ours.coverage.mean(), 0.92, 0.97)
    for frequency, coverage in ours.groupby("frequency").coverage.mean().items():
        within(f"{name}: {frequency} coverage", coverage, 0.88, 1)


def speed(ours: pd.DataFrame, arima: pd.DataFrame) -> None:
    """Each side runs once on each series."""
    ours, arima = (each.seconds[each.frequency == "monthly"] for each in (ours, arima))
    for name, average in ("geometric mean", gmean), ("mean", np.mean):
        compare(f"A monthly series, {name}", average(ours), "auto.arima", average(arima), 2)


def a_week_of_minutes() -> None:
    """The last week of 510,080 minutes, from the rest; over five seeds."""
    minutes, held = np.arange(510_080), []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        angles = np.outer([7, 1, 2], 2 * np.pi * minutes / 10_080) + rng.uniform(0, 7, (3, 1))
        truth = [1, 0.7, 0.3] @ np.sin(angles)
        dates = pd.date_range("2020-01-01", periods=len(minutes), freq="min")
        frame = pd.DataFrame({"date": dates, "y": rng.normal(truth, 0.5)})
        found = gp.forecast(gp.fit(frame[:-10_080], "date", "y"), 10_080)
        held.append(np.mean((found.lower <= truth[-10_080:]) & (truth[-10_080:] <= found.upper)))
    within("500,000 minutes: next week's band holds the truth", np.mean(held), 0.9, 1)


def main() -> None:
    peers = pd.read_csv(data_folder() / "forecast_peers.csv")
    listed, unseen, _ = divided(set(peers.series))
    accuracy("listed", by_gpcore(listed), peers)
    theirs = {method: by_r(method, unseen) for method in ("ets", "theta", "arima")}
    accuracy("unseen", ours := by_gpcore(unseen), pd.concat(theirs.values()))
    speed(ours, theirs["arima"])
    a_week_of_minutes()


if __name__ == "__main__":
    main()
