"""Wild readings, heavy tails and dear models must not lead the search or the checks astray."""

import numpy as np
import pandas as pd
import pytest

import gpcore as gp
from gpcore.analysis.checks import check
from gpcore.analysis.data.warp import target_warps
from gpcore.analysis.search import held_out_scores
from gpcore.solvers import SOLVERS

GRID = np.linspace(0, 10, 100)


def sine(*outliers):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 150)
    y = np.sin(x) + rng.normal(0, 0.2, 150)
    y[5 : 5 + len(outliers)] = outliers
    return pd.DataFrame({"x": x, "y": y})


def error(fit):
    return np.sqrt(np.mean((fit.predict({"x": GRID})["mean"] - np.sin(GRID)) ** 2))


@pytest.mark.parametrize("kernel", [None, gp.RBF()])
@pytest.mark.parametrize("outliers", [[20], [-9999], [-999, 50], [1e30], [-9999] * 4])
def test_outliers_are_kept_and_named_but_do_not_pull(outliers, kernel):
    fit = gp.fit(sine(*outliers), "x", "y", kernel)
    assert len(fit.dataset) == 150 and not fit.encoding.warps and not fit.encoding.noise_profile
    assert fit.outliers.tolist() == list(range(5, 5 + len(outliers)))
    assert f"{len(outliers)} outlier" in fit.notes[0] and "ordinary" in " ".join(gp.describe(fit))
    assert error(fit) < 0.06
    checks = check(fit)
    assert checks.findings == () and checks.rows["is_outlier"].sum() == len(outliers)


@pytest.mark.parametrize(("frequency", "noise"), [(1, 0.2), (1, 0.01), (6, 0.15)])
def test_glitches_cost_little(frequency, noise):
    rng = np.random.default_rng(3)
    x = np.linspace(0, 10, 250)
    curve, is_glitch = np.sin(frequency * x) + x / 5, rng.random(250) < 0.07
    clean = curve + rng.normal(0, noise, 250)
    frames = (
        pd.DataFrame({"x": x, "y": clean + size * is_glitch * rng.uniform(1.5, 6, 250)})
        for size in (0, 1)
    )
    without, found = (gp.fit(frame, "x", "y") for frame in frames)
    errors = [np.std(fit.predict({"x": x})["mean"] - curve) for fit in (without, found)]
    assert errors[1] < 1.5 * errors[0]
    assert set(found.outliers) >= set(np.flatnonzero(is_glitch))


def test_a_negative_outlier_in_a_positive_target():
    frame = sine().assign(y=lambda rows: np.exp(2 * rows.y))
    frame.loc[5, "y"] = -999
    fit = gp.fit(frame, "x", "y")
    assert fit.dataset.left_out["wild readings"].tolist() == [5]
    expected = np.exp(2 * np.sin(GRID) + 0.4**2 / 2)
    np.testing.assert_allclose(fit.predict({"x": GRID})["mean"], expected, rtol=0.3)


@pytest.mark.parametrize("wild", [-9999, 1e6])
@pytest.mark.parametrize("kernel", [None, gp.RBF([1.0, 1.0])])
def test_a_wild_input_does_not_erase_its_column(wild, kernel):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(0, 6, (200, 2)), columns=["x", "v"])
    curve = np.sin(frame.x) + np.cos(frame.v)
    frame["y"], frame.loc[0, "x"] = curve + rng.normal(0, 0.1, 200), wild
    fit = gp.fit(frame, ["x", "v"], "y", kernel)
    assert len(fit.dataset) == 200 and fit.outliers.tolist() == [0]
    assert np.std(fit.predict(frame[1:])["mean"] - curve[1:]) < 0.05


def test_leaving_out_an_outlier_finds_the_signal_that_it_hid():
    fit = gp.fit(sine(-999), "x", "y", gp.Constant(), likelihood=gp.Gaussian())
    assert error(check(fit).findings[0].repair(fit)) < 0.06


def test_large_values_with_a_reason_are_not_outliers():
    frame = sine()
    peak = frame.assign(y=frame.y + 8 * np.exp(-(((frame.x.rank() - 70) / 1.5) ** 2)))
    step = frame.assign(y=frame.y + 5 * (frame.x > 6))
    remote = pd.concat([frame, pd.DataFrame({"x": [90], "y": [0]})], ignore_index=True)
    remote = remote.assign(y=remote.y - np.sin(remote.x) + remote.x)
    for rows in (peak, step, remote):
        assert len(gp.fit(rows, "x", "y").outliers) == 0
    vague = sine(50).assign(bar=lambda rows: 0.2 + 30 * (rows.y == 50))
    assert len(gp.fit(vague, "x", "y", y_error="bar").outliers) == 0


@pytest.mark.parametrize("inputs", [["x"], ["x", "v"]])
def test_recalibrating_the_solvers_costs_changes_no_answer(monkeypatch, inputs):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(0, 6, (900, 2)), columns=["x", "v"])
    frame["y"] = np.sin(frame.x) + frame.v / 9 + rng.normal(0, 0.3, 900)
    expected = gp.fit(frame, inputs, "y").predict(frame[:20])
    for kind in SOLVERS.values():
        for name in {"cost", "scan_cost", "cost_at"} & set(vars(kind)):
            cost = getattr(kind, name)
            monkeypatch.setattr(kind, name, lambda *given, cost=cost: 50 * cost(*given))
    np.testing.assert_allclose(gp.fit(frame, inputs, "y").predict(frame[:20]), expected, atol=1e-4)


def test_one_value_makes_no_skew():
    assert target_warps(sine(20).y.to_numpy()) == []


@pytest.mark.parametrize("seed", range(4))
def test_heavy_tails_are_not_varying_noise(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, 150)
    frame = pd.DataFrame({"x": x, "y": np.sin(x) + 0.2 * rng.standard_t(2, 150)})
    assert gp.fit(frame, "x", "y").encoding.noise_profile is None


def test_missed_structure_is_mended_by_another_curve():
    x = np.linspace(0, 10, 200)
    y = np.sin(x) + 0.1 * np.random.default_rng(0).normal(size=200).cumsum()
    fit = gp.Fit.of(pd.DataFrame({"x": x, "y": y}), "x", "y", gp.GP(gp.RBF(0.5), 0.1))
    finding = check(fit).findings[0]
    assert finding.title == "The curve misses structure"
    repaired = finding.repair(fit)
    assert held_out_scores(repaired).log_density > held_out_scores(fit.optimized()).log_density
    assert finding.title not in [each.title for each in check(repaired).findings]


def test_no_repair_is_offered_where_none_helps():
    x = np.linspace(0, 10, 100)
    frame = pd.DataFrame({"x": x, "y": x + 0.3 * (x - 5) ** 2})
    finding = check(gp.fit(frame, "x", "y", gp.Linear())).findings[0]
    assert (finding.title, finding.repair) == ("The curve misses structure", None)


def test_the_order_of_repeats_is_not_missed_structure():
    x = np.repeat(np.arange(20.0), 10)
    noise = np.sort(np.random.default_rng(0).normal(0, 0.2, (20, 10))).ravel()
    fit = gp.fit(pd.DataFrame({"x": x, "y": np.sin(x / 2) + noise}), "x", "y", gp.RBF())
    assert check(fit).findings == ()


def test_few_rows_cannot_show_that_there_is_no_signal():
    fit = gp.fit(pd.DataFrame({"x": range(6), "y": [2, 5, 1, 4, 3, 2.5]}), "x", "y")
    assert "too few rows to see a signal" in fit.notes[-1]
