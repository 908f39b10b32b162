"""Maps, beside ordinary kriging and GPBoost.

python -m benchmarks.maps DATA_FOLDER
"""

import numpy as np
import pandas as pd

import gpcore as gp
from benchmarks.harness import compare, data_folder, report, timed
from gpcore.analysis.fitted.grid import Grid
from gpcore.analysis.fitted.slices import anchor
from gpcore.figures.base import to_json
from gpcore.figures.maps import map_figure


def kriged(rows: pd.DataFrame, row: pd.Series, variogram: str, in_logs: bool) -> float:
    from pykrige.ok import OrdinaryKriging

    z = np.log(rows["zinc"]) if in_logs else rows["zinc"]
    model = OrdinaryKriging(rows["x"], rows["y"], z, variogram)
    (mean,), (variance,) = model.execute("points", [row["x"]], [row["y"]])
    return float(np.exp(mean + variance / 2) if in_logs else mean)


def leave_one_out(frame: pd.DataFrame) -> None:
    """Each side starts afresh for every row that is left out: we search, and PyKrige refits."""
    splits = [(frame.drop(index=at), row) for at, row in frame.iterrows()]

    def error(predictions: list[float]) -> float:
        return float(np.sqrt(np.mean((frame["zinc"] - predictions) ** 2)))

    fits = ((gp.fit(rows, ["x", "y"], "zinc"), row) for rows, row in splits)
    ours = error([fit.predict(row.to_frame().T)["mean"].item() for fit, row in fits])
    theirs = min(
        error([kriged(*split, variogram, in_logs) for split in splits])
        for variogram in ("spherical", "exponential")
        for in_logs in (False, True)
    )
    figure = f"{ours:.0f} against {theirs:.0f}, PyKrige's best of four"
    report("meuse: leave-one-out RMSE of zinc", figure, "no worse", ours <= theirs)


def large_map(rough: bool) -> None:
    """Both sides get the model that our search has found, and start from the rows."""
    import gpboost

    rng = np.random.default_rng(0)
    waves, phases = (
        rng.normal(size=(2, 300)) * rng.lognormal(3 if rough else 2, 0.6, 300),
        7 * rng.random(300),
    )

    def truth(places: np.ndarray) -> np.ndarray:
        return np.concatenate(
            [np.cos(p @ waves + phases).sum(axis=1) / 12 for p in np.array_split(places, 50)]
        )

    places = rng.random((100_000, 2))
    frame = pd.DataFrame(
        {"x": places[:, 0], "y": places[:, 1], "z": rng.normal(truth(places), 0.3)}
    )
    seconds, found = timed(lambda: gp.fit(frame, ["x", "y"], "z"), repeats=1)
    kernel, noise = found.components[0].spatial, found.model.noise_variance

    def draw():
        fit = gp.Fit.of(frame, ["x", "y"], "z", found.model)
        grid = Grid.of(fit, (0, 1), anchor(fit.encoding), 200)
        to_json(map_figure(grid))
        return grid

    ours, grid = timed(draw)
    cells = np.column_stack([z.ravel() for z in np.meshgrid(grid.across, grid.up)])
    variance, mean = frame["z"].var(), frame["z"].mean()
    length = kernel.length_scale * kernel.unit
    settings = np.array([noise * variance, kernel.variance * variance, length])

    def predict():
        model = gpboost.GPModel(
            gp_coords=places, cov_function="matern", cov_fct_shape=kernel.nu, gp_approx="vecchia"
        )
        y = frame["z"].to_numpy() - mean
        return (
            mean
            + model.predict(y=y, gp_coords_pred=cells, cov_pars=settings, predict_var=True)["mu"]
        )

    theirs, expected = timed(predict)
    name = f"A 200 × 200 map of 100,000 points, {'rough' if rough else 'smooth'}"
    compare(
        f"{name} ({grid.fit.method.name}; the search took {seconds:.0f} s)",
        ours,
        "GPBoost",
        theirs,
        2,
    )
    inside = ((cells > 0) & (cells < 1)).all(axis=1)
    own, its = (
        np.sqrt(np.nanmean((z.ravel() - truth(cells))[inside] ** 2))
        for z in (grid.estimate, expected)
    )
    report(
        "its RMSE from the truth", f"{own:.4f} against {its:.4f}", "within 5%", own <= 1.05 * its
    )


if __name__ == "__main__":
    leave_one_out(pd.read_csv(data_folder() / "real" / "meuse.csv")[["x", "y", "zinc"]])
    large_map(rough=False)
    large_map(rough=True)
