"""Differences, pairs and effects, against least squares and known truths."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.stats import tukey_hsd

import gpcore as gp

q = gp.questions


@pytest.fixture(scope="module")
def frame():
    """B parts from A after x = 5, and C is A."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.uniform(0, 10, 300), "group": np.resize(list("ABC"), 300)})
    gap = (frame.group == "B") * np.maximum(frame.x - 5, 0) ** 2 / 8
    return frame.assign(y=10 + np.sin(frame.x) + gap + rng.normal(0, 0.3, 300))


@pytest.fixture(scope="module")
def fit(frame):
    return gp.fit(frame, ["x", "group"], "y")


def holds(estimate, truth):
    return estimate.lower < truth < estimate.upper


def test_a_difference_and_a_ratio_at_a_setting(fit):
    answer = q.difference(fit, {"group": "B", "x": 9}, {"group": "A", "x": 9})
    means = fit.predict({"group": ["B", "A"], "x": 9})["mean"]
    assert answer.difference.value == pytest.approx(means[0] - means[1])
    assert holds(answer.difference, 2)
    assert holds(answer.ratio, 1 + 2 / (10 + np.sin(9)))
    assert answer.difference.upper - answer.difference.lower < 0.8


def test_an_input_that_is_not_held_is_averaged_over_the_rows(fit, frame):
    answer = q.difference(fit, {"group": "B"}, {"group": "A"})
    each = [fit.predict(frame.assign(group=name))["mean"].mean() for name in "BA"]
    assert answer.difference.value == pytest.approx(each[0] - each[1])
    assert "averaged over x" in answer.sentence


def test_a_period_has_its_own_rows(fit, frame):
    answer = q.difference(fit, {"x": (1, 2)}, {"x": (4, 5)})
    each = [fit.predict(frame[frame.x.between(low, low + 1)])["mean"].mean() for low in (1, 4)]
    assert answer.difference.value == pytest.approx(each[0] - each[1])


def test_the_band_finds_where_they_differ_and_is_wider_than_one_interval(fit):
    answer = q.difference(fit, {"group": "B"}, {"group": "A"}, along="x")
    ((start, end),) = answer.higher
    assert 5.5 < start < 7.5 < 9.5 < end
    assert not answer.lower
    middle = answer.band.iloc[len(answer.band) // 2]
    one = q.difference(fit, {"group": "B", "x": middle.x}, {"group": "A", "x": middle.x}).difference
    assert 1.2 < (middle.upper - middle.lower) / (one.upper - one.lower) < 1.8
    same = q.difference(fit, {"group": "C"}, {"group": "A"}, along="x")
    assert not same.higher + same.lower


def test_pairs_agree_with_tukeys(rng):
    frame = pd.DataFrame({"lot": np.repeat(list("abcde"), 30)})
    frame["y"] = rng.normal(np.repeat([0, 0, 1, 2, 4], 30))
    table = q.pairs(gp.fit(frame, "lot", "y")).table
    tukey = tukey_hsd(*frame.y.to_numpy().reshape(5, 30)).confidence_interval()
    at = tuple(table[side].map("abcde".index) for side in ("first", "second"))
    assert np.abs(table.lower - tukey.low[at]).max() < 0.2
    assert np.abs(table.upper - tukey.high[at]).max() < 0.2
    assert len(table) == 10


def test_effects_agree_with_least_squares(rng):
    frame = pd.DataFrame({"dose": rng.uniform(0, 9, 200), "age": rng.uniform(20, 80, 200)})
    frame["sex"] = rng.choice(["f", "m"], 200)
    frame["y"] = rng.normal(0.5 * frame.dose - 0.05 * frame.age + (frame.sex == "m"))
    table = q.effects(gp.fit(frame, ["dose", "age", "sex"], "y")).table.set_index("input")
    line = smf.ols("y ~ dose + age + sex", frame).fit()
    for name, term in ("dose", "dose"), ("age", "age"), ("sex", "sex[T.m]"):
        assert table.effect[name] == pytest.approx(line.params[term], abs=line.bse[term])
        assert 3 < (table.upper[name] - table.lower[name]) / line.bse[term] < 6.5


def test_a_combination_that_never_occurs_is_said_to(frame):
    early = frame[(frame.group != "B") | (frame.x < 4)]
    fit = gp.fit(early, ["x", "group"], "y")
    assert (
        "never occurs" in q.difference(fit, {"group": "B", "x": 8}, {"group": "A", "x": 8}).sentence
    )
    assert "never" not in q.difference(fit, {"group": "B", "x": 2}, {"group": "A", "x": 2}).sentence


@pytest.mark.parametrize(
    ("first", "second", "along", "message"),
    [
        ({"group": "Z"}, {"group": "A"}, None, "group"),
        ({"size": 1}, {"group": "A"}, None, "not an input"),
        ({"group": "A"}, {"group": "A"}, None, "the same"),
        ({"x": 1}, {"x": 2}, "x", "another input"),
        ({"group": ("A", "B")}, {"group": "C"}, None, "one of them"),
        ("B", "A", None, "by input"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(fit, first, second, along, message):
    with pytest.raises(gp.InputError, match=message):
        q.difference(fit, first, second, along)


def test_one_odd_group_among_many_is_not_shrunk_to_them(rng):
    frame = pd.DataFrame({"lot": np.repeat(list("abcdefghijkl"), [5] + [20] * 11)})
    frame["y"] = rng.normal(2.0 * (frame.lot == "a"))
    found = q.difference(gp.fit(frame, "lot", "y"), {"lot": "a"}, {"lot": "b"}).difference
    means = frame.groupby("lot").y.mean()
    assert found.value == pytest.approx(means.a - means.b, rel=0.2)


def test_a_difference_says_when_outliers_are_all_on_one_side(frame, fit):
    burst = frame.assign(y=frame.y + 40 * frame.index.isin([1, 31, 61, 91]))
    settings = {"group": "B"}, {"group": "A"}
    sentence = q.difference(gp.fit(burst, ["x", "group"], "y"), *settings).sentence
    assert "outliers: 4 in the first" in sentence
    assert "outliers" not in q.difference(fit, *settings).sentence


def test_a_difference_says_when_each_group_is_one_subject(frame):
    tanks = gp.fit(frame.assign(tank=frame.group.str.lower()), ["x", "group"], "y", subject="tank")
    assert "just one tank" in q.difference(tanks, {"group": "B"}, {"group": "A"}).sentence
