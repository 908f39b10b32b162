"""The automatic fit with default settings: python -m benchmarks.automatic_fit DATA_FOLDER"""

import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

import gpcore as gp
from benchmarks.harness import at_most, compare, data_folder, report, seconds, timed, within
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.fitted.describe import title
from gpcore.analysis.search import search

YEAR = 365.25 * 86400


def read(path: Path) -> pd.DataFrame:
    return gp.read_table(path.with_suffix(".csv")).frame


def rmse(fit: gp.Fit, x: np.ndarray, truth: np.ndarray) -> float:
    return float(np.sqrt(np.mean((fit.predict({"x": x})["mean"] - truth) ** 2)))


def scores(fit: gp.Fit, test: pd.DataFrame) -> tuple[float, float, float]:
    """RMSE, negative log density, and the coverage of the 95% band for new readings."""
    at, y = fit.predict(test), test[fit.dataset.y]
    inside = y.between(at.observed_lower, at.observed_upper)
    return np.sqrt(np.mean((at["mean"] - y) ** 2)), -fit.log_density(test).mean(), inside.mean()


def periods(fit: gp.Fit) -> list[float]:
    return [each.period * fit.encoding.inputs[each.position].sd for each in fit.cycles]


def nearest_period(fit: gp.Fit, to: float) -> float:
    return min(periods(fit), key=lambda period: abs(period - to), default=np.nan)


def noise_sd(fit: gp.Fit) -> float:
    at = fit.predict(fit.dataset.frame.sample(40, random_state=0))
    return float(np.sqrt(np.mean(at.observed_std**2 - at["std"] ** 2)))


def pitfalls_of_shape(frames: dict[int, pd.DataFrame]) -> None:
    fits = {key: gp.fit(frames[key], "x", "y") for key in (1, 2, 3, 5, 10)}
    x = {key: frames[key].x.to_numpy(float) for key in fits}
    gap = fits[1].predict({"x": [25, 80]})["mean"]
    at_most("01 Gap: distance from the level", (gap - 1013).abs().max(), 3)
    at_most("01 Gap: RMSE from the sine", rmse(fits[1], x[1], 1013 + 2 * np.sin(x[1])), 0.2)
    middles = x[2][:-1] + 125
    at_most("02 Wide spacing: RMSE", rmse(fits[2], middles, np.sin(middles / 1200)), 0.06)
    at_most("03 Fast wiggle: RMSE", rmse(fits[3], x[3], np.sin(28 * np.pi * x[3])), 0.1)
    line = fits[5].predict(frames[5])
    at_most("05 Exact line: largest error", (line["mean"] - 3 * x[5] + 4).abs().max(), 1e-3)
    at_most("05 Exact line: unusable sds", (~line["std"].between(0, np.inf, "left")).sum(), 0)
    within("10 Period", nearest_period(fits[10], 7.3), 7.2, 7.4)

    def harmonics(x: np.ndarray) -> np.ndarray:
        angles = np.outer(x, [1, 2]) * 2 * np.pi / 7.3
        return np.hstack([np.sin(angles), np.cos(angles)])

    # The amplitudes are not published, so they come from least squares at the true period.
    ahead = np.linspace(60, 75, 150)
    truth = harmonics(ahead) @ np.linalg.lstsq(harmonics(x[10]), frames[10].y)[0]
    at_most("10 Period: RMSE ahead", rmse(fits[10], ahead, truth), 0.1)


def pitfalls_of_noise(frames: dict[int, pd.DataFrame]) -> None:
    replicates = gp.fit(frames[4], "x", "y")
    within("04 Replicates: rows used", len(replicates.dataset), 40, 40)
    within("04 Replicates: noise sd", noise_sd(replicates), 0.25, 0.42)
    within("09 Band: coverage", scores(gp.fit(frames[9], "x", "y"), frames[9])[2], 0.91, 0.98)
    took, many = timed(lambda: gp.fit(frames[11], "x", "y"), repeats=1)
    within(f"11 Many rows, in {seconds(took)}: noise sd", noise_sd(many), 2.9, 3.1)
    bars, x = gp.fit(frames[12], "x", "y", y_error="y_err"), frames[12].x.to_numpy()
    at_most("12 Error bars: RMSE", rmse(bars, x, 500 * np.sin(x)), 12)


def pitfalls_of_input(frames: dict[int, pd.DataFrame]) -> None:
    def predicted(frame: pd.DataFrame, y: str = "y") -> np.ndarray:
        return gp.fit(frame, "x", y).predict(frame)[["mean", "std"]].to_numpy()

    try:
        message = title(gp.fit(frames[6], "x", "y"))
    except gp.InputError as error:
        message = str(error)
    report("06 Constant", message, "y does not vary", "does not vary" in message)
    moved = frames[7].assign(x=frames[7].x - frames[7].x[0])
    at_most("07 Epoch: difference", np.abs(predicted(frames[7]) - predicted(moved)).max(), 1e-6)
    for name, unit in {"y_big": 1e6, "y_small": 1e-6}.items():
        ratio = predicted(frames[8], name) / unit / predicted(frames[8])
        at_most(f"08 Units, {name}: relative difference", np.abs(ratio - 1).max(), 1e-4)
    lowest = np.linalg.eigvalsh(gp.Periodic(2.0)(frames[13][["x1", "x2"]])).min()
    report("13 Periodic in 2D: least eigenvalue", f"{lowest:.2g}", "not negative", lowest > -1e-10)
    three = gp.fit(frames[14], "x", "y")
    at = three.predict({"x": np.linspace(frames[14].x.min(), frames[14].x.max(), 200)})
    width, extent = (at.observed_upper - at.observed_lower).min(), np.ptp(frames[14].y)
    is_calm = at["mean"].diff().abs().max() < extent / 20
    figure = f"band {width:.3g} wide; {three.notes[0]}"
    is_right = is_calm and width > extent and "settle little" in three.notes[0]
    report("14 Three rows", figure, "no spikes, a wide band, a note", is_right)


def peer_seconds(kernel: sk.Kernel, x: pd.DataFrame, y: pd.Series) -> float:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return timed(lambda: GaussianProcessRegressor(kernel).fit(x, y), repeats=1)[0]


def standard_splits(real: Path, name: str, count: int, error: float, density: float) -> None:
    frame = read(real / name)
    *x, y = frame.columns
    found, times = [], []
    for rows in json.loads((real / "splits" / f"{name}_test_rows.json").read_text())[:count]:
        train = frame.drop(rows)
        took, fit = timed(lambda train=train: gp.fit(train, x, y), repeats=1)
        found.append(scores(fit, frame.iloc[rows]))
        if name == "concrete":
            z = (train - train.mean()) / train.std()
            kernel = 1.0 * sk.RBF(np.ones(len(x))) + sk.WhiteKernel(0.1)
            times.append((took, peer_seconds(kernel, z[x], z[y])))
    means = np.mean(found, axis=0)
    at_most(f"{name}: RMSE", means[0], error)
    at_most(f"{name}: negative log density", means[1], density)
    if name != "yacht":
        within(f"{name}: coverage", means[2], 0.91, 0.98)
    if times:
        ours, theirs = np.mean(times, axis=0)
        compare(f"{name}: whole search", ours, "one scikit-learn fit", theirs, 1 / 3)


def carbon_dioxide(real: Path) -> None:
    past = read(real / "co2_monthly_1958_2003")
    future = read(real / "co2_monthly_2004_2016_holdout").query("decimal_year < 2009")
    took, fit = timed(lambda: gp.fit(past, "date", "co2_ppm"), repeats=1)
    within("CO2: period in years", nearest_period(fit, YEAR) / YEAR, 0.99, 1.01)
    at_most("CO2: RMSE over 2004–2008", scores(fit, future)[0], 2)
    textbook = (
        66**2 * sk.RBF(67)
        + 2.4**2 * sk.RBF(90) * sk.ExpSineSquared(1.3, 1, periodicity_bounds="fixed")
        + 0.66**2 * sk.RationalQuadratic(1.2, 0.78)
        + 0.18**2 * sk.RBF(1.6 / 12)
        + sk.WhiteKernel(0.19**2)
    )
    theirs = peer_seconds(textbook, past[["decimal_year"]], past.co2_ppm - past.co2_ppm.mean())
    compare("CO2: whole search", took, "one scikit-learn fit", theirs, 1)


def series(real: Path) -> None:
    crash = read(real / "mcycle")
    folds = [(crash.drop(crash.index[k::5]), crash[k::5]) for k in range(5)]
    densities = [scores(gp.fit(train, "times", "accel"), test)[1] for train, test in folds]
    at_most("mcycle: negative log density", np.mean(densities), 4.35)

    air, y = read(real / "airline_passengers"), "passengers_thousands"
    forecast = gp.fit(air[:-24], "date", y).predict(air[-24:])["mean"]
    at_most("Airline: mean error in %", 100 * (forecast / air[y][-24:] - 1).abs().mean(), 6)

    bikes = read(real / "bike_sharing_hourly")
    took, fit = timed(lambda: gp.fit(bikes, "instant", "cnt"), repeats=1)
    within(f"Bikes, in {seconds(took)}: daily period", nearest_period(fit, 24), 23.5, 24.5)
    within("Bikes: weekly period", nearest_period(fit, 168), 165, 171)


def pure_noise(repeats: int = 20) -> None:
    draws = np.random.default_rng(0).normal(size=(repeats, 100, 2))
    fits = [gp.fit(pd.DataFrame(each, columns=["x", "y"]), "x", "y") for each in draws]
    share = np.mean(["no signal" in " ".join(fit.notes) for fit in fits])
    within(f"Pure noise: share of {repeats} fits that say so", share, 0.9, 1)


def ten_rows(repeats: int = 200) -> None:
    """Functions drawn from a known GP; the model is searched for, or its kernel is given."""
    found = []
    for seed in range(repeats):
        rng = np.random.default_rng([1, seed])
        x = rng.uniform(0, 5, 60)
        y = gp.GP(gp.RBF()).sample(x, 1, seed)[0] + rng.normal(0, 0.2, len(x))
        frame = pd.DataFrame({"x": x, "y": y})
        searched, given = (gp.fit(frame[:10], "x", "y", kernel) for kernel in (None, gp.RBF()))
        fits = searched, given, given.with_model(given.model)
        found.append([scores(fit, frame[10:])[2] for fit in fits])
    searched, given, single = np.mean(found, axis=0)
    within("10 rows, model searched for: coverage", searched, 0.9, 1)
    within(f"10 rows, RBF given ({single:.3f} without averaging): coverage", given, 0.9, 1)


def a_million_rows() -> None:
    rng = np.random.default_rng(0)
    for inputs in (["a"], ["a", "b", "c"]):
        frame = pd.DataFrame({name: rng.uniform(0, 10, 1_000_000) for name in inputs})
        frame["y"] = np.sin(frame.sum(axis=1) ** 1.2 / 3) + rng.normal(0, 0.3, len(frame))

        def first_fit(frame: pd.DataFrame = frame, x: list[str] = inputs) -> pd.DataFrame:
            return next(search(Dataset.of(frame, x, "y"))).fit.predict(frame[:200])

        work = f"A million rows, {len(inputs)} in x: seconds to the first predictions"
        at_most(work, timed(first_fit, repeats=1)[0], 10)


def main() -> None:
    folder = data_folder()
    frames = {int(path.name[:2]): read(path) for path in (folder / "pitfalls").glob("*.csv")}
    for pitfalls in (pitfalls_of_shape, pitfalls_of_noise, pitfalls_of_input):
        pitfalls(frames)
    standard_splits(folder / "real", "concrete", 3, 4.0, 2.75)
    standard_splits(folder / "real", "yacht", 3, 0.30, -0.9)
    standard_splits(folder / "real", "power_plant", 1, 2.9, 2.49)
    carbon_dioxide(folder / "real")
    series(folder / "real")
    pure_noise()
    ten_rows()
    a_million_rows()


if __name__ == "__main__":
    main()
