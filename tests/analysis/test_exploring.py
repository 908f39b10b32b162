"""What the Explore pages ask of a fit."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.roles import Roles
from gpcore.analysis.fitted import editing
from gpcore.analysis.fitted.horizon import horizon
from gpcore.analysis.views.curve import Curve, curve_table, path_along, term_along
from gpcore.analysis.views.landscape import backdrop, local_optima, rows_to_map
from gpcore.analysis.wording import telling_digits
from gpcore.kernels import kernel_menu
from gpcore.kernels.wandering import with_level

U, V = np.meshgrid(np.linspace(0, 1, 50), np.linspace(0, 1, 50), indexing="ij")


@pytest.fixture(scope="module")
def fit(auto_frame):
    return gp.Fit.of(auto_frame, "horsepower", "mpg", gp.GP(gp.RBF(0.5), 0.25))


def test_the_band_is_two_sd_in_the_datas_units(fit):
    path = path_along(fit, 0, np.zeros(1), window=(104.469, 104.469 + 38.491))
    curve = Curve.of(fit, path, readings=True)
    assert_allclose(curve.mean[[0, -1]], 23.446 + 7.805 * np.array([-0.353, -0.992]), atol=0.005)
    assert curve.band[1][0] - curve.mean[0] == pytest.approx(2 * 7.805 * 0.064, abs=0.01)
    assert_allclose(curve_table(fit, [path])["new reading upper (2 sd)"], curve.reading_band[1])


def test_a_far_outlier_leaves_the_cluster_finely_drawn():
    x = np.append(np.linspace(0, 1, 100), 1e5)
    fit = gp.Fit.of(pd.DataFrame({"x": x, "y": np.sin(9 * x)}), "x", "y", gp.GP(gp.RBF(1e-5), 0.1))
    assert (path_along(fit, 0, np.zeros(1)).numbers <= 1).sum() > 200


def test_built_kernels_and_their_parts(fit):
    built = editing.with_factor(
        editing.with_factor(fit, gp.Linear(), [0], None), gp.Periodic(), [0], 0
    )
    assert built.model.kernel.title == "RBF × Periodic + Linear"
    path = path_along(built, 0, np.zeros(1))
    parts = sum(term_along(built, path, term).mean for term in (0, 1))
    assert np.ptp(parts - Curve.of(built, path).mean) < 1e-9
    assert editing.without_factor(editing.without_factor(built, 1, 0), 0, 1).model == fit.model
    assert editing.with_kernel(fit, gp.Matern(2.5)).model == gp.GP(gp.Matern(2.5, 0.5), 0.25)


def test_a_part_has_no_doubt_about_a_level_that_it_shares(fit):
    plain, levelled = (fit.with_model(gp.GP(gp.Linear() + gp.Constant(c), 0.25)) for c in (1, 1e3))
    path = path_along(fit, 0, np.zeros(1))
    assert np.abs(term_along(levelled, path, 1).band).max() < 1e-3
    # A line less its average has the doubt of its slope, times the distance from the middle.
    lower, upper = term_along(plain, path, 0).band
    slope_sd = (1 + 391 / 0.25) ** -0.5
    assert_allclose(
        np.abs(np.diff(upper - lower))[-5:],
        4 * 7.805 * slope_sd * np.diff(path.x[-6:, 0]),
        rtol=1e-3,
    )


def test_a_click_on_the_map_does_not_change_the_map(fit):
    axes, moved = ("length_scale", "noise_variance"), fit.with_model(gp.GP(gp.RBF(2, 3.3), 0.1))
    assert backdrop(fit, axes, True) == backdrop(moved, axes, True)
    assert backdrop(fit, axes, False) != backdrop(moved, axes, False)


def test_a_large_table_is_not_mapped_on_more_dense_rows_than_a_small_one():
    frame = pd.DataFrame(np.random.default_rng(0).random((10_000, 4)), columns=[*"uvwy"])
    axes = dict.fromkeys(["length_scale", "noise_variance"], np.geomspace(0.1, 10, 50))
    fits = [gp.Fit.of(frame[:rows], [*"uvw"], "y", gp.GP(gp.RBF(), 1)) for rows in (3000, 10_000)]
    assert [len(rows_to_map(each, axes, False)) for each in fits] == [1700, 1700]


def test_every_optimum_is_found_but_a_narrow_ridge_is_only_one():
    hills = [
        height - 300 * ((U - u) ** 2 + (V - v) ** 2)
        for height, u, v in ((0, 0.8, 0.2), (-5, 0.2, 0.6))
    ]
    assert local_optima(np.maximum(*hills)) == [(39, 10), (10, 29)]
    assert len(local_optima(-1e5 * (V - 0.2 - 0.37 * U) ** 2 - 400 * (U - 0.5) ** 2)) == 1


def test_first_guesses_at_the_columns():
    rng = np.random.default_rng(0)
    dose = rng.random(50)
    frame = pd.DataFrame(
        {
            "id": range(50),
            "age": rng.random(50),
            "dose": dose,
            "effect": dose**2,
            "effect_err": 0.1 + rng.random(50),
            "batch": [1, 2] * 25,
        }
    )
    assert gp.guess(frame) == Roles(("dose",), "effect", "effect_err")
    assert gp.guess(frame.assign(day=pd.date_range("2020", periods=50))).x == ("day",)


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("day,close,volume\n2024-01-01,5,70\n2024-01-02,7,20\n2024-01-03,6,90", "day", "close"),
        ("year,raw,smooth\n1990,5,5.5\n1995,7,6\n2000,6,6.5", "year", "raw"),
        ("t,heat\n23:00,5\n00:00,7\n01:00,6", "t (hours)", "heat"),
        ("dose,berries\n1,5\n4,7\n2,6", "dose", "berries"),
    ],
)
def test_a_series_is_guessed_by_its_first_measurement(text, x, y):
    assert gp.guess(gp.read_table(text.encode()).frame) == Roles((x,), y)


def test_a_horizon_follows_the_calendar():
    frame = pd.DataFrame({"t": pd.date_range("2020-01-01", periods=13, freq="MS"), "y": range(13)})
    rows = horizon(gp.Fit.of(frame, "t", "y", gp.GP(gp.RBF(), 0.1)), 3)
    assert rows["t"].tolist() == list(pd.date_range("2021-02-01", periods=3, freq="MS"))


def test_what_is_fixed_stays_fixed_as_the_kernel_is_built(fit):
    held = replace(fit, fixed=frozenset({"length_scale", "noise_variance"}))
    built = editing.with_factor(
        editing.with_factor(held, gp.RBF(), [0], None), gp.Periodic(), [0], 0
    )
    assert built.fixed == {"0.0.length_scale", "noise_variance"}
    assert editing.without_factor(built, 0, 0).fixed == {"noise_variance"}


@pytest.mark.parametrize("kernel", kernel_menu().values(), ids=kernel_menu())
def test_a_sketch_becomes_the_fit_that_the_pad_drew(kernel):
    frame, at = pd.DataFrame({"x": [0.5, 1, 3, 4.5], "y": [2, 3, 1.5, 3.5]}), np.linspace(-5, 5, 9)
    model = gp.GP(with_level(kernel), 0.05)
    drawn = model.condition(frame.x, frame.y).predict(at)
    found = editing.as_drawn(Dataset.of(frame, "x", "y"), model).predict({"x": at})
    assert_allclose(found[["mean", "std"]].T, [drawn.mean, drawn.std], atol=1e-8)


def test_a_table_shows_the_digits_that_tell_its_values_apart():
    mean = 1.0002 + np.arange(3) / 3e9
    frame = pd.DataFrame({"typed": [52.520008, 0.00017, np.nan], "mean": mean, "low": mean - 1e-5})
    frame["far"] = [100 / 3, 200 / 3, np.inf]
    digits = telling_digits(frame)
    shown = pd.DataFrame({n: [f"{each:.{digits[n]}g}" for each in frame[n]] for n in frame})
    assert shown["typed"][:2].tolist() == ["52.520008", "0.00017"] and shown["far"][0] == "33.33"
    assert shown["mean"].is_unique and (shown["mean"] != shown["low"]).all()
