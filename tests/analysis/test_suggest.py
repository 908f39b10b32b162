import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import gpcore as gp
from gpcore import suggest
from gpcore.analysis.experiments.batch import log_expected_improvement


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


def test_too_few_settings_are_given_once_each_with_a_warning(gapped):
    with pytest.warns(UserWarning, match="only 1 setting, not 3"):
        assert suggest(gapped, count=3, bounds={"x": (2.5, 2.5)})["x"].tolist() == [2.5]
    with pytest.warns(UserWarning, match="only 6 settings"):
        assert sorted(suggest(gapped, "learn", 9, steps={"x": 2})["x"]) == [0, 2, 4, 6, 8, 10]


@pytest.mark.parametrize(
    "bad",
    [
        {"goal": "win"},
        {"count": 0},
        {"bounds": {"x": (3, 1)}},
        {"bounds": {"z": (0, 1)}},
        {"steps": {"x": -1}},
        {"steps": {"x": 1e-30}},
        {"steps": 1},
        {"steps": {"x": 1}, "bounds": {"x": (2.2, 2.8)}},
        {"limits": "y < 2"},
        {"limits": {"y": 2}},
        {"limits": {"y": (None, None)}},
        {"limits": {"y": (3, 1)}},
        {"limits": {"x": (None, 2)}},
        {"limits": {"cost": (None, 2)}},
    ],
)
def test_bad_requests_are_refused(gapped, bad):
    with pytest.raises(gp.InputError):
        suggest(gapped, **bad)


@pytest.fixture(scope="module")
def tuning():
    """Accuracy is best at 4 layers and 11 trees, but a cost under 10 rules that out."""
    rng = np.random.default_rng(0)
    layers, trees = rng.integers(1, 9, 30), rng.integers(1, 21, 30)
    accuracy = 90 - 0.6 * (layers - 4) ** 2 - 0.1 * (trees - 11) ** 2 + rng.normal(0, 0.2, 30)
    cost = layers + trees - 0.5 + rng.normal(0, 0.05, 30)
    frame = pd.DataFrame({"layers": layers, "trees": trees, "accuracy": accuracy, "cost": cost})
    return gp.fit(frame, ["layers", "trees"], "accuracy")


@pytest.mark.parametrize("goal", ["maximise", "learn"])
def test_whole_numbers_are_found_and_a_batch_of_them_differs(tuning, goal):
    batch = suggest(tuning, goal, 100)[["layers", "trees"]]
    assert (batch.dtypes == np.int64).all() and len(batch.drop_duplicates()) == 100


def test_the_best_setting_is_suggested_and_no_run_is_repeated(tuning):
    batch = suggest(tuning, count=5)[["layers", "trees"]]
    assert (abs(batch.iloc[0] - [4, 11]) <= 1).all()
    assert batch.merge(tuning.dataset.frame).empty


def test_steps_are_exact_and_can_be_turned_off(tuning):
    batch = suggest(tuning, count=8, steps={"layers": 0.1, "trees": 5})
    assert batch["layers"].tolist() == batch["layers"].round(1).tolist()
    assert (batch["trees"] % 5 == 0).all()
    assert (suggest(tuning, count=3, steps={"layers": 0})["layers"] % 1).any()


def test_steps_keep_to_those_of_the_data():
    frame = pd.DataFrame({"x": [1, 3, 9, 15, 21], "y": [0.1, 0.5, 1.2, 0.7, 0.2]})
    fit = gp.Fit.of(frame, "x", "y", gp.GP(gp.RBF(), 0.01))
    assert (suggest(fit, count=4, steps={"x": 2})["x"] % 2 == 1).all()


def test_a_limit_moves_the_suggestions_and_gives_their_chances(tuning):
    batch = suggest(tuning, count=3, limits={"cost": (None, 10)})
    assert batch[["layers", "trees"]].iloc[0].sum() == 10 and batch["chance_cost"][0] > 0.95
    between = suggest(tuning, "learn", 3, limits={"cost": (20, 24), "accuracy": (70, None)})
    assert (between["layers"] + between["trees"]).between(21, 24).all()
    assert (between[["chance_cost", "chance_accuracy"]] > 0.5).all(axis=None)


def test_a_limit_that_no_run_has_met_is_sought_first(tuning):
    wide = {"trees": (1, 40)}
    first = suggest(tuning, bounds=wide, limits={"cost": (35, None)}).iloc[0]
    assert first["layers"] + first["trees"] > 35


def test_a_loaded_fit_takes_the_fit_of_a_limit(tuning, tmp_path):
    tuning.save(tmp_path / "fit.gp")
    loaded, cost = gp.load(tmp_path / "fit.gp"), gp.fit(tuning.dataset.table, "trees", "cost")
    with pytest.raises(gp.InputError, match="give its fit"):
        suggest(loaded, limits={"cost": (None, 10)})
    assert suggest(loaded, limits={cost: (None, 10)})["trees"].item() < 9


def test_a_series_gets_its_coming_dates_unless_the_past_is_asked_for():
    months = pd.date_range("2020-01-01", periods=36, freq="MS")
    frame = pd.DataFrame({"month": months[:30], "y": np.sin(np.arange(30) / 3)})
    fit = gp.Fit.of(frame, "month", "y", gp.GP(gp.RBF(0.5), 0.01))
    assert sorted(suggest(fit, count=6)["month"]) == months[30:].tolist()
    assert suggest(fit, bounds={"month": (None, "2023-06-01")})["month"].item() >= months[30]
    past = suggest(fit, bounds={"month": ("2020-01-01", "2021-01-01")})["month"].item()
    assert past.year == 2020 and past == past.normalize()


def test_years_come_next_but_doses_in_even_steps_do_not():
    def suggested(name):
        frame = pd.DataFrame({name: np.arange(1990, 2020), "y": np.sin(np.arange(30) / 3)})
        return suggest(gp.Fit.of(frame, name, "y", gp.GP(gp.RBF(0.5), 0.01)), count=4)[name]

    assert sorted(suggested("year")) == [2020, 2021, 2022, 2023]
    assert suggested("dose").max() <= 2019


def test_with_a_subject_suggestions_are_for_the_population():
    rng = np.random.default_rng(0)
    dose, lot = rng.uniform(0, 6, 40), np.arange(40) % 5
    y = np.sin(dose) + lot + rng.normal(0, 0.1, 40)
    frame = pd.DataFrame({"dose": dose, "lot": lot, "y": y, "waste": dose + 0.1 * y})
    fit = gp.fit(frame, "dose", "y", subject="lot")
    batch = suggest(fit, count=2, limits={"waste": (None, 4)})
    assert "lot" not in batch and batch["dose"][0] == pytest.approx(np.pi / 2, abs=0.6)
    np.testing.assert_allclose(batch["predicted_y"], fit.predict(batch[["dose"]])["mean"])


def test_few_runs_that_show_no_signal_are_followed_near_the_best():
    rng = np.random.default_rng(1)
    runs = pd.DataFrame(rng.random((10, 4)), columns=list("abcd")).assign(y=rng.normal(size=10))
    fit = gp.fit(runs, list("abcd"), "y")
    assert "signal" in " ".join(fit.notes)
    distances = np.linalg.norm(
        gp.suggest(fit)[list("abcd")].to_numpy() - runs[list("abcd")], axis=1
    )
    assert distances.argmin() == runs.y.argmax()
