"""Accuracy of the automatic fit on each kind of reading.

python -m benchmarks.every_kind DATA_FOLDER
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import gmean

import gpcore as gp
from benchmarks import kinds
from benchmarks.automatic_fit import read
from benchmarks.harness import at_most, data_folder, report, within

SEEDS = range(100, 120)
GLITCHES = {  # times the highest reading, and the share of rows
    "one glitch at the highest reading": (1, 0),
    "one at three times that": (3, 0),
    "4% of rows at twice that": (2, 0.04),
}
LIMITS = ["mean", "lower", "upper", "observed_lower", "observed_upper"]


def coverage(found: pd.DataFrame, truth: np.ndarray) -> float:
    return float(np.mean((found.lower <= truth) & (truth <= found.upper)))


def impossible(found: pd.DataFrame, bounds: tuple[float, float]) -> int:
    return int((~found[LIMITS].stack().between(*bounds)).sum())


def rmse(found: pd.DataFrame, truth: np.ndarray) -> float:
    return float(np.sqrt(np.mean((found["mean"] - truth) ** 2)))


def simulations(kind) -> None:
    name, rows = kind.__name__, []
    for seed in SEEDS:
        upload = kinds.simulated(kind, seed)
        fit = gp.fit(upload.frame, "x", "y", **upload.options)
        found = fit.predict(upload.frame)
        row = {
            "coverage": coverage(found, upload.average),
            "total": abs(found["mean"].sum() / upload.frame.y.sum() - 1),
            "impossible": impossible(found, upload.bounds),
            "is_other": not isinstance(fit.model.likelihood, gp.Gaussian),
        }
        if upload.clean is not None:
            clean = gp.fit(upload.frame.assign(y=upload.clean), "x", "y").predict(upload.frame)
            row["cost"] = rmse(found, upload.average) / rmse(clean, upload.average)
        rows.append(row)
    runs = pd.DataFrame(rows)
    within(f"{name}: coverage of the average", runs.coverage.mean(), 0.9, 1)
    at_most(f"{name}: impossible limits", runs.impossible.sum(), 0)
    if "cost" in runs:
        at_most(f"{name}: RMSE over the clean (worst {runs.cost.max():.2f})", runs.cost.mean(), 1.5)
    elif kind is not kinds.detection_limit:  # Limits have no total.
        at_most(f"{name}: largest error of a total", runs.total.max(), 0.05)
    if kind in (kinds.gaussian, kinds.rounded_gaussian):
        at_most(f"{name}: share given another likelihood", runs.is_other.mean(), 0.05)


def wild_readings(kind) -> None:
    costs = []
    for seed, wild in zip(SEEDS[:6], (9999, -9999) * 3, strict=True):
        frame, truth = (upload := kinds.simulated(kind, seed)).frame, upload.average
        spoilt = frame.assign(y=frame.y.where(frame.index != 40, wild))
        errors = [rmse(gp.fit(each, "x", "y").predict(frame), truth) for each in (spoilt, frame)]
        costs.append(errors[0] / errors[1])
    name = f"{kind.__name__} with one wild reading: RMSE over the clean (worst {max(costs):.2f})"
    at_most(name, np.mean(costs), 1.5)


def mild_glitches(kind) -> None:
    costs = []
    for seed in SEEDS[:8]:
        upload = kinds.simulated(kind, seed)
        frames = [kinds.with_mild_glitches(upload, seed, *each) for each in GLITCHES.values()]
        fits = (gp.fit(each, "x", "y", **upload.options) for each in (upload.frame, *frames))
        clean, *errors = (rmse(fit.predict(upload.frame), upload.average) for fit in fits)
        costs.append(np.divide(errors, clean))
    for case, each in zip(GLITCHES, np.transpose(costs), strict=True):
        name = f"{kind.__name__} with {case}: RMSE over the clean (worst {each.max():.2f})"
        at_most(name, each.mean(), 1.5)


def pitfalls(folder: Path) -> None:
    truths = {
        "15_counts": (lambda x: 0.1 + 25 * np.exp(-((x - 55) ** 2) / 288), np.inf),
        "16_yes_no": (lambda x: expit((x - 50) / 7), 1),
        "17_shares": (lambda x: expit((x - 15) / 2), 1),
        "18_rain": (lambda x: 8 * (0.3 - 0.22 * np.cos(2 * np.pi * x / 365)), np.inf),
    }
    for name, (truth, highest) in truths.items():
        x, y = (frame := read(folder / name)).columns
        found = gp.fit(frame, x, y).predict(frame)
        within(f"{name}: coverage of the average", coverage(found, truth(frame[x])), 0.9, 1)
        within(f"{name}: total over the data's", found["mean"].sum() / frame[y].sum(), 0.95, 1.05)
        at_most(f"{name}: impossible limits", impossible(found, (0, highest)), 0)

    fit = gp.fit(read(folder / "19_detection_limit"), "month", "conc")
    within("19_detection_limit: rows used", len(fit.dataset), 90, 90)
    at = gp.questions.threshold(fit, 0.05).crossing
    figure = f"{at.value:.1f} ({at.lower:.1f} to {at.upper:.1f})"
    report("19_detection_limit: crossing", figure, "holds 61.5", at.lower <= 61.5 <= at.upper)

    fit = gp.fit(frame := read(folder / "20_glitches"), "hour", "temp")
    truth = 20 + 2 * np.sin(frame.hour / 1.6) + 0.1 * frame.hour
    at_most("20_glitches: RMSE", rmse(fit.predict(frame), truth), 0.08)
    within("20_glitches: outliers marked", len(fit.outliers), 8, 8)


def held_out(folder: Path, peer: pd.Series) -> pd.DataFrame:
    """Each row's prediction from the other folds."""
    frame, folds = pd.read_csv(folder / f"{peer['name']}.csv"), []
    for fold, test in frame.groupby("fold"):
        fit = gp.fit(frame[frame.fold != fold], peer.inputs.split(), peer.target)
        folds.append(fit.predict(test).assign(y=test[peer.target], nld=-fit.log_density(test)))
    return pd.concat(folds)


def log_loss(rows: pd.DataFrame) -> float:
    return float(
        -np.log(rows["mean"].where(rows.y == 1, 1 - rows["mean"]).clip(0.001, 0.999)).mean()
    )


def interval_score(rows: pd.DataFrame) -> float:
    misses = (rows.y - rows.y.clip(rows.observed_lower, rows.observed_upper)).abs()
    return float((rows.observed_upper - rows.observed_lower + 40 * misses).mean())


def tables(folder: Path) -> None:
    peers = pd.read_csv(folder / "peers.csv")
    binary, counts = (peers[peers.kind == kind] for kind in ("binary", "count"))
    losses = [log_loss(held_out(folder, peer)) for _, peer in binary.iterrows()]
    for name in "mgcv", "catboost":
        ratio = gmean(losses / binary[f"{name}_error"])
        at_most(f"{len(binary)} yes-or-no tables: log loss over {name}'s", ratio, 0.99)
    found = [held_out(folder, peer) for _, peer in counts.iterrows()]
    ratio = gmean(list(map(interval_score, found)) / counts.mgcv_interval_score)
    at_most(f"{len(counts)} tables of counts: interval score over mgcv's", ratio, 1)
    excess = np.mean([rows.nld.mean() for rows in found] - counts.mgcv_nld)
    at_most(f"{len(counts)} tables of counts: negative log probability less mgcv's", excess, 0)


if __name__ == "__main__":
    folder = data_folder()
    pitfalls(folder / "pitfalls")
    tables(folder / "tables")
    for kind in kinds.KINDS:
        simulations(kind)
    for kind in kinds.yes_or_no, kinds.counts, kinds.shares, kinds.often_zero, kinds.gamma:
        wild_readings(kind)
    for kind in (
        *(kinds.counts, kinds.counts_with_exposure, kinds.clumped_counts, kinds.gamma),
        *(kinds.often_zero, kinds.shares, kinds.successes),
    ):
        mild_glitches(kind)
