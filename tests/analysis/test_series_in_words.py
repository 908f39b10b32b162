"""A series as the pages name it, draw it and hand it over."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.roles import Roles
from gpcore.analysis.data.source import Source
from gpcore.analysis.fitted.describe import describe, parts
from gpcore.analysis.fitted.parameters import adjustable, in_own_units, label_of, main_parameter
from gpcore.analysis.storage.saving import Analysis
from gpcore.analysis.storage.script import script
from gpcore.analysis.views.curve import Curve, path_along, term_along
from gpcore.analysis.views.landscape import landscape, why_off_peak
from gpcore.kernels import DriftingTrend, RandomWalk


@pytest.fixture(scope="module")
def frame():
    rng, months = np.random.default_rng(0), np.arange(60)
    sales = 50 + months + rng.normal(0, 2, 60).cumsum() + 8 * np.sin(months * np.pi / 6)
    dates = pd.date_range("2015-01-01", periods=60, freq="MS")
    return pd.DataFrame({"month": dates, "sales": sales.round(2)})


def series(frame, solver=None):
    year = 12 / np.arange(60).std(ddof=1)
    trend = DriftingTrend(0.5, 0.1) + RandomWalk(0.1) + gp.Linear()
    kernel = trend + gp.Matern(0.5, 0.1, 0.01) + gp.Periodic(year) + gp.Constant()
    return gp.Fit.of(frame, "month", "sales", gp.GP(kernel, 0.01), solver=solver)


def test_a_series_is_a_trend_a_short_term_part_and_a_season(frame):
    fit = series(frame)
    assert [each.title for each in parts(fit)] == [
        "Trend",
        "Short-term variation",
        "Cycle of 1 year",
    ]
    sentences = describe(fit)
    assert sentences[0].startswith("A trend that rises by about") and len(sentences) == 4


@pytest.mark.parametrize("solver", sorted(gp.solvers.SOLVERS.keys() - {"blocks"}))
def test_the_parts_add_up_and_the_trend_is_surer_than_its_terms(frame, solver):
    fit = series(frame, solver)
    path = path_along(fit, 0, np.zeros(1))
    trend, *others = (term_along(fit, path, *each.terms) for each in parts(fit))
    total = trend.mean + sum(each.mean for each in others)
    assert np.ptp(total - Curve.of(fit, path).mean) < 0.01
    walk = term_along(fit, path, 1)
    assert np.diff(trend.band, axis=0).mean() < np.diff(walk.band, axis=0).mean() * 0.7


def test_sliders_are_named_after_their_parts(frame):
    fit = series(frame)
    labels = [label_of(fit, each) for each in adjustable(fit)]
    assert len(set(labels)) == len(labels)
    assert {"Straight line: slope variance σ²", "Cycle of 1 year: period p"} < set(labels)
    assert label_of(fit, main_parameter(fit)) == "Random walk: step variance σ²"


def test_a_level_is_never_the_main_setting(frame):
    fit = gp.Fit.of(frame, "month", "sales", gp.GP(gp.Constant() + gp.Linear(0.1), 0.1))
    assert main_parameter(fit).name == "1.variance"


def test_settings_are_told_in_the_datas_units():
    frame = pd.DataFrame({"year": [2000, 2004, 2008], "flow": [0, 10, 20]})  # sds of 4 and 10
    fit = gp.Fit.of(frame, "year", "flow", gp.GP(RandomWalk() + DriftingTrend(0.6), 0.04))
    assert [in_own_units(fit, each) for each in adjustable(fit)] == [
        "moves ±5 in one year",
        "2.4 years",
        "a slope of ±2.5 per year",
        "about ±2",
    ]


def test_a_peak_that_fitting_cannot_reach_is_told_as_such():
    frame = pd.DataFrame({"x": np.arange(30.0), "y": 5 + 2.5 * np.arange(30)})
    fit = gp.Fit.of(frame, "x", "y", gp.GP(gp.Linear(), 1e-10))
    axes = {"variance": np.array([0.5, 1.0]), "noise_variance": np.array([1e-11, 1e-3])}
    surface = landscape(fit, fit.encoding.data, axes, False)
    assert "beyond the range" in why_off_peak(fit, surface, (1, 0))


def test_the_description_names_the_weightiest_rival(frame):
    line, curve = (gp.GP(kernel, 0.1) for kernel in (gp.Linear(), gp.Matern(2.5)))
    rivals = [(0.8, gp.Fit.of(frame, "month", "sales", curve))]
    sentence = describe(gp.Fit.of(frame, "month", "sales", line, rivals=rivals))[-1]
    assert sentence.endswith("This form has 20% of the weight, and “Smooth curve” has 80%.")


def test_a_script_and_a_saved_file_keep_the_rivals(frame, tmp_path):
    frame.to_csv(path := tmp_path / "sales.csv", index=False)
    source = Source.read(str(path), path.read_bytes(), {})
    fit = gp.fit(source.table.frame, "month", "sales")
    assert fit.rivals
    analysis = Analysis(source, Recipe(Roles(("month",), "sales")), fit)
    exec(script(analysis), names := {})
    later = {"month": pd.date_range("2020-01-01", periods=12, freq="MS")}
    for copy in names["fit"], gp.load(analysis.to_bytes()):
        assert_allclose(copy.predict(later), fit.predict(later), rtol=1e-6)
