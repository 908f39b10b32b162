from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import gpcore as gp
from gpcore.analysis.answers.questions import average, overall_peak, peak, slope, threshold


def fitted(x, curve, noise, kernel, **options):
    """A fit with the right noise variance."""
    y = np.random.default_rng(0).normal(curve, noise)
    model = gp.GP(kernel, noise**2 / y.var(ddof=1))
    return gp.Fit.of(pd.DataFrame({"x": x, "y": y}), "x", "y", model, **options)


def assert_holds(estimate, truth, width):
    """The interval is narrow, and holds the truth once it is doubled."""
    assert estimate.lower <= estimate.value <= estimate.upper
    assert abs(estimate.value - truth) <= estimate.upper - estimate.lower < width


@pytest.fixture(scope="module")
def sine():
    x = np.linspace(0, 6, 80)
    return fitted(x, 10 + 2 * np.sin(x), 0.05, gp.RBF(1.2, 2.0))


def test_peak_and_trough(sine):
    top, bottom = peak(sine), peak(sine, trough=True)
    assert_holds(top.location, np.pi / 2, 0.1)
    assert_holds(top.height, 12, 0.1)
    assert_holds(bottom.location, 3 * np.pi / 2, 0.1)
    assert_holds(bottom.height, 8, 0.1)
    assert (top.along, top.between, top.chance_at_end) == ("x", (0, 6), 0)
    assert overall_peak(sine, bounds={"x": (2, 6)}).point == {"x": 2}


def test_a_peak_at_the_end_says_so(sine):
    answer = peak(sine, between=(0, 1))
    assert (answer.location.value, answer.chance_at_end) == (1, 1)
    assert "end of the range" in answer.sentence


def test_slope(sine):
    answer = slope(sine)
    inside = answer.band[answer.band["x"].between(0.5, 5.5)]
    np.testing.assert_allclose(inside["slope"], 2 * np.cos(inside["x"]), atol=0.08)
    np.testing.assert_allclose(answer.rising, [(0, np.pi / 2), (3 * np.pi / 2, 6)], atol=0.1)
    np.testing.assert_allclose(answer.falling, [(np.pi / 2, 3 * np.pi / 2)], atol=0.1)
    assert_holds(answer.overall, np.sin(6) / 3, 0.05)
    assert answer.window == 0


def test_a_rough_curve_has_its_slope_over_a_window(sine):
    answer = slope(sine.with_model(gp.GP(gp.Matern(0.5, 5.0), 0.001)))
    assert answer.window > 0 and "Each slope is taken over" in answer.sentence
    assert any(start < np.pi < stop for start, stop in answer.falling)


def test_threshold(sine):
    answer = threshold(sine, 11)
    assert_holds(answer.crossing, np.pi / 6, 0.06)
    assert_holds(threshold(sine, 11, between=(1, 6)).crossing, 5 * np.pi / 6, 0.06)
    known = sine.predict(answer.above)
    for band, std in (("curve", "std"), ("new_reading", "observed_std")):
        np.testing.assert_allclose(
            answer.above[band], norm.sf(11, known["mean"], known[std]), atol=1e-9
        )


def test_a_limit_that_may_not_be_reached(sine):
    never = threshold(sine, 20)
    assert (never.chance, never.crossing) == (0, None) and "stays below" in never.sentence
    assert threshold(sine, peak(sine).height.value).chance == pytest.approx(0.5, abs=0.05)


def test_average_matches_the_closed_form(sine):
    x, y = sine.dataset.frame.to_numpy().T
    kernel = gp.RBF(1.2 * x.std(ddof=1), 2 * y.var(ddof=1))
    nodes, weights = np.polynomial.legendre.leggauss(30)
    nodes, weights = 1.5 * (nodes + 1), weights / 2
    cross = weights @ kernel(nodes, x)
    gain = np.linalg.solve(kernel(x) + 0.05**2 * np.eye(len(x)), cross)
    std = np.sqrt(weights @ kernel(nodes) @ weights - gain @ cross)
    expected = norm.ppf([0.5, 0.1, 0.9], y.mean() + gain @ (y - y.mean()), std)

    answer = average(sine, between=(0, 3), level=0.8)
    found = np.array([answer.average.value, answer.average.lower, answer.average.upper])
    np.testing.assert_allclose(found, expected, atol=0.12 * std)
    assert answer.area.upper == pytest.approx(3 * answer.average.upper)


def test_dates_answer_in_dates_and_per_year():
    days = pd.date_range("2010-01-01", "2020-01-01", periods=100)
    years = (days - days[0]).total_seconds().to_numpy() / 86400 / 365.25
    fit = fitted(days, 8 * years - years**2, 0.05, gp.Polynomial(2))
    assert_holds(peak(fit).location, pd.Timestamp("2014-01-01"), pd.Timedelta(days=10))
    assert_holds(threshold(fit, 7).crossing, pd.Timestamp("2011-01-01"), pd.Timedelta(days=10))
    assert slope(fit).unit == "y per year"
    assert_holds(slope(fit).overall, -2, 0.03)
    assert_holds(average(fit, between=(None, "2013-01-01")).area, 27, 0.2)


def test_transformed_columns_answer_in_their_own_units():
    x = np.geomspace(1, 100, 60)
    logs = fitted(x, 2 * np.log(x), 0.002, gp.Linear())
    frame = logs.dataset.frame.assign(y=np.exp(logs.dataset.frame["y"]))
    fit = gp.Fit.of(frame, "x", "y", logs.model, warps=dict.fromkeys("xy", gp.Warp(0.0)))
    band = slope(fit).band
    np.testing.assert_allclose(band["slope"], 2 * band["x"], rtol=0.01)
    assert_holds(threshold(fit, 2500).crossing, 50, 0.1)
    assert_holds(average(fit).area, (100**3 - 1) / 3, 1000)


def test_averaged_fits_give_wider_answers(sine):
    noisier = gp.GP(sine.model.kernel, 25 * sine.model.noise_variance)
    mixed = replace(sine, plausible=((0.5, sine.model), (0.5, noisier)))
    alone, both = average(sine).area, average(mixed).area
    assert both.upper - both.lower > 3 * (alone.upper - alone.lower)


def test_hundreds_of_cycles_are_not_aliased():
    x = np.sort(np.random.default_rng(1).uniform(0, 200, 400))
    kernel = gp.Periodic(1 / x.std(ddof=1), 2.0) + gp.Linear()
    fit = fitted(x, np.sin(2 * np.pi * x) + x / 10, 0.01, kernel)
    assert_holds(peak(fit, between=(0, 200)).location, 199.2525, 0.02)
    assert threshold(fit, 11, between=(0, 200)).crossing.value == pytest.approx(100.22, abs=0.03)
    assert_holds(average(fit, between=(0, 200)).average, 10, 0.01)


def test_several_inputs_and_categories():
    rng = np.random.default_rng(0)
    a, b = rng.uniform(0, 4, (2, 150))
    kind = rng.choice(["low", "high"], 150)
    y = 5 + (kind == "high") - (a - b / 2) ** 2 - (b - 2) ** 2 + rng.normal(0, 0.02, 150)
    kernel = gp.Polynomial(2).on([1, 2]) + gp.Category().on([0])
    frame = pd.DataFrame({"kind": kind, "a": a, "b": b, "y": y})
    fit = gp.Fit.of(frame, ["kind", "a", "b"], "y", gp.GP(kernel, 0.02**2 / y.var()))

    best = overall_peak(fit)
    assert (best.point["kind"], best.chances) == ("high", {"kind": 1})
    assert [best.point["a"], best.point["b"]] == pytest.approx([1, 2], abs=0.02)
    assert_holds(best.height, 6, 0.03)
    bounded = overall_peak(fit, bounds={"kind": ["low"], "b": (3, None)})
    assert bounded.point == {"kind": "low", "a": pytest.approx(1.5, abs=0.02), "b": 3}
    assert_holds(peak(fit, at={"b": 3, "kind": "low"}).location, 1.5, 0.03)
    with pytest.raises(gp.InputError, match="categories"):
        peak(fit, along="kind")


@pytest.mark.parametrize("question", [peak, slope, average, lambda *a, **k: threshold(*a, 99, **k)])
@pytest.mark.parametrize(
    "bad", [{"between": (2, 2)}, {"between": 3}, {"level": 95}, {"along": "z"}]
)
def test_bad_questions_are_refused(sine, question, bad):
    with pytest.raises(gp.InputError):
        question(sine, **bad)
