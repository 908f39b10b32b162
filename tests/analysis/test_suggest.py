import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import gpcore as gp
from gpcore.analysis.answers.suggest import log_expected_improvement, suggest


@pytest.fixture(scope="module")
def gapped():
    x = np.r_[np.linspace(0, 2, 8), np.linspace(4, 6, 8), np.linspace(8, 10, 8)]
    return gp.Fit.of(pd.DataFrame({"x": x, "y": np.sin(x)}), "x", "y", gp.GP(gp.RBF(0.25), 1e-3))


def test_expected_improvement_matches_the_formula_and_never_underflows():
    gain = np.linspace(-8, 8, 17)
    expected = gain * norm.cdf(gain / 2) + 2 * norm.pdf(gain / 2)
    np.testing.assert_allclose(np.exp(log_expected_improvement(gain, np.full(17, 2.0))), expected)
    assert (np.diff(log_expected_improvement(-np.geomspace(1, 1e5, 9), np.ones(9))) < 0).all()


@pytest.mark.parametrize(("goal", "sign"), [("maximise", 1), ("minimise", -1)])
def test_the_first_suggestion_has_the_greatest_expected_improvement(gapped, goal, sign):
    x = np.linspace(0, 10, 2001)
    known = gapped.predict({"x": x})
    gain = sign * known["mean"] - (sign * gapped.predict(gapped.dataset.frame)["mean"]).max()
    improvement = gain * norm.cdf(gain / known["std"]) + known["std"] * norm.pdf(
        gain / known["std"]
    )
    assert suggest(gapped, goal)["x"].item() == pytest.approx(x[improvement.argmax()], abs=0.02)


def test_learning_fills_each_gap(gapped):
    assert sorted(suggest(gapped, "learn", 2)["x"]) == pytest.approx([3, 7], abs=0.5)


@pytest.mark.parametrize("goal", ["maximise", "minimise", "learn"])
def test_a_batch_is_distinct_repeatable_and_within_bounds(goal):
    rng = np.random.default_rng(0)
    days = pd.date_range("2024-01-01", periods=20)
    frame = pd.DataFrame({"day": days, "lot": rng.choice([*"abc"], 20), "y": rng.normal(size=20)})
    model = gp.GP(gp.RBF(0.5).on([0]) * gp.Category().on([1]), 0.1)
    fit = gp.Fit.of(frame, ["day", "lot"], "y", model)
    bounds = {"day": ("2024-01-15", "2024-02-15"), "lot": ["a", "c"]}
    batch = suggest(fit, goal, 8, bounds)
    assert batch["day"].between(*bounds["day"]).all() and batch["lot"].isin(bounds["lot"]).all()
    assert len(batch.drop_duplicates(["day", "lot"])) == 8
    pd.testing.assert_frame_equal(batch, suggest(fit, goal, 8, bounds))


def test_with_one_choice_it_is_repeated(gapped):
    assert suggest(gapped, count=3, bounds={"x": (2.5, 2.5)})["x"].tolist() == [2.5] * 3


@pytest.mark.parametrize(
    "bad", [{"goal": "win"}, {"count": 0}, {"bounds": {"x": (3, 1)}}, {"bounds": {"z": (0, 1)}}]
)
def test_bad_requests_are_refused(gapped, bad):
    with pytest.raises(gp.InputError):
        suggest(gapped, **bad)
