"""Steps, kinks and narrow peaks."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.analysis.checks.findings import without_rows

q = gp.questions
X = np.arange(120.0)


def noisy(curve, sd=0.3, x=X):
    return pd.DataFrame({"x": x, "y": np.random.default_rng(1).normal(curve, sd)})


def holds(estimate, truth):
    return estimate.lower <= truth <= estimate.upper


def test_a_clean_step_is_one_change_and_makes_no_outliers():
    frame = noisy(10 + 5 * (X > 60))
    fit = gp.fit(frame, "x", "y")
    (step,) = q.changes(fit).changes
    line = smf.ols("y ~ I(x > 60)", frame).fit()
    assert (step.kind, step.location.value) == ("step", pytest.approx(60.5))
    assert step.size.value == pytest.approx(line.params.iloc[1], abs=0.05)
    assert holds(step.percent, 50)
    assert step.chances.chance.max() > 0.999
    assert not gp.check(fit).rows.is_outlier.any()


def test_several_steps_on_a_curve():
    fit = gp.fit(noisy(np.sin(X / 12) + 3 * (X > 30) - 4 * (X > 85)), "x", "y")
    first, second = q.changes(fit).changes
    assert holds(first.size, 3)
    assert holds(second.size, -4)
    assert [first.location.value, second.location.value] == pytest.approx([30.5, 85.5])


def test_a_kink_has_the_change_of_slope_in_the_inputs_units():
    (kink,) = q.changes(gp.fit(noisy(20 + 0.1 * X - 0.4 * np.maximum(X - 70, 0)), "x", "y")).changes
    assert (kink.kind, kink.per) == ("kink", "x")
    assert kink.size.value == pytest.approx(-0.4, abs=0.02)
    assert kink.location.lower - 1 < 70 < kink.location.upper + 1


def test_a_known_date_gives_the_effect_and_the_curve_without_it(rng):
    months = pd.date_range("2010-01-01", periods=96, freq="MS")
    usual = 200 * np.exp(0.2 * np.sin(np.arange(96) * np.pi / 6))
    frame = pd.DataFrame({"month": months})
    frame["crashes"] = rng.poisson(usual * np.where(months >= "2016-01-01", 0.8, 1))
    step = q.changes(gp.fit(frame, "month", "crashes", changes=["2016-01-01"])).changes[0]
    assert step.location.value == pd.Timestamp("2016-01-01")
    assert holds(step.percent, -20)
    assert holds(step.total, -0.2 * usual[72:].sum())
    assert step.without["mean"].mean() == pytest.approx(usual[72:].mean(), rel=0.06)


@pytest.mark.parametrize("kind", ["counts", "yes or no"])
def test_a_step_is_found_behind_a_link(kind, rng):
    x = np.arange(400.0)
    low, high = (2.0, 6.0) if kind == "counts" else (0.15, 0.85)
    average = np.where(x < 250, low, high)
    y = rng.poisson(average) if kind == "counts" else rng.binomial(1, average)
    (step,) = q.changes(gp.fit(pd.DataFrame({"x": x, "y": y}), "x", "y")).changes
    assert step.size.value == pytest.approx(high - low, rel=0.2)
    assert step.location.value == pytest.approx(250, abs=6)


def test_a_step_among_many_rows_is_placed_by_all_of_them():
    x = np.arange(150_000.0)
    fit = gp.fit(noisy(np.sin(x / 20_000) + 3 * (x > 91_234), x=x), "x", "y")
    assert [each.location.value for each in q.changes(fit).changes] == pytest.approx(
        [91_234.5], abs=0.1
    )


@pytest.mark.parametrize("seed", range(4))
def test_drift_does_not_pass_for_a_change(seed):
    rng = np.random.default_rng(seed)
    for curve in rng.normal(size=120).cumsum(), 3 * np.sin(X / 15 + seed):
        answer = q.changes(gp.fit(pd.DataFrame({"x": X, "y": rng.normal(curve, 0.3)}), "x", "y"))
        assert not answer.changes


def test_changes_can_be_ruled_out_or_settled():
    frame = noisy(10 + 5 * (X > 60))
    assert not gp.fit(frame, "x", "y", changes=[]).changes
    assert [each.kind for each in gp.fit(frame, "x", "y", changes={40: "kink"}).changes] == ["kink"]
    for changes, message in ([500], "runs from"), ({40: "bend"}, "kink"), (["May"], "numbers"):
        with pytest.raises(gp.InputError, match=message):
            gp.fit(frame, "x", "y", changes=changes)


def test_a_change_keeps_its_place_when_rows_go_or_the_fit_is_saved(tmp_path):
    fit = gp.fit(noisy(10 + 5 * (X > 60)), "x", "y")
    assert without_rows(fit, np.arange(20)).changes[0].number == pytest.approx(60.5)
    fit.save(tmp_path / "fit.gp")
    assert_allclose(gp.load(tmp_path / "fit.gp").predict({"x": X}), fit.predict({"x": X}))


def test_a_narrow_peak_and_its_flat_baseline_are_both_fitted():
    x = np.arange(300.0)
    fit = gp.fit(noisy(1 + 10 * np.exp(-((x - 140.3) ** 2) / 4.5), 0.2, x), "x", "y")
    assert holds(q.peak(fit).height, 11)
    assert np.abs(fit.predict({"x": x[:120]})["mean"] - 1).max() < 0.08
    assert not len(fit.outliers)


def test_a_step_in_one_group_leaves_the_other_flat():
    frame = noisy(np.append(0 * X, 3 * (X >= 60)), x=np.tile(X, 2)).assign(
        arm=np.repeat(["A", "B"], 120)
    )
    fit = gp.fit(frame, ["x", "arm"], "y", changes=[60, 60])
    (flat,), (jumping,) = (q.changes(fit, {"arm": arm}).changes[:1] for arm in "AB")
    assert [flat.size.value, jumping.size.value] == pytest.approx([0, 3], abs=0.3)
