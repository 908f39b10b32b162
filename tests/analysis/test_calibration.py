"""Unknowns that are read back, and curves that are declared monotone."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.analysis.data.unknowns import typed_unknowns, unknowns_text

q = gp.questions


def standards(curve, x, sd):
    return pd.DataFrame({"x": x, "y": np.random.default_rng(0).normal(curve(x), sd)})


@pytest.fixture(scope="module")
def line():
    return gp.fit(standards(lambda x: 1 + 2 * x, np.arange(11.0).repeat(6), 0.4), "x", "y")


@pytest.mark.parametrize("replicates", [1, 4])
def test_agrees_with_the_inverted_band_of_a_regression(line, replicates):
    frame, grid = line.dataset.frame, np.linspace(0, 10, 10_001)
    ols = sm.OLS(frame.y, sm.add_constant(frame.x)).fit()
    band = ols.get_prediction(sm.add_constant(grid), weights=replicates).conf_int(obs=True)
    inside = grid[(band[:, 0] < 9) & (band[:, 1] > 9)]
    (found,) = q.calibrate(line, [[9.0] * replicates]).inputs
    assert_allclose([found.lower, found.upper], inside[[0, -1]], atol=0.04)


def test_readings_that_the_standards_cannot_settle_are_flagged(line):
    answer = q.calibrate(line, {"high": 40, "low": -9, "edge": 21, "split": [5, 12], "fine": 7})
    flags = "above the standards", "below the standards", "may be above the standards"
    assert answer.table.flag.tolist() == [*flags, "replicates disagree", ""]
    assert np.isnan(answer.inputs[0].value)
    assert answer.inputs[2].upper == np.inf


def test_a_hook_gives_several_solutions():
    fit = gp.fit(standards(lambda x: x * (10 - x), np.linspace(0, 10, 60), 0.3), "x", "y")
    answer = q.calibrate(fit, [16, 40])
    assert answer.table.flag.tolist() == ["several solutions", "matches no standard"]
    assert_allclose([each.value for each in answer.solutions[0]], [2, 8], atol=0.1)
    assert answer.inputs[0].lower < 2 < 8 < answer.inputs[0].upper


def test_standards_of_the_same_run_narrow_the_interval(rng):
    frame = standards(lambda x: x, np.tile(np.arange(8.0), 10), 0.05).assign(run=np.arange(80) // 8)
    frame["y"] += rng.normal(0, 0.5, 10)[frame.run]
    fit = gp.fit(frame, "x", "y", subject="run")
    new, same = (q.calibrate(fit, [3], at=at).inputs[0] for at in (None, {"run": 2}))
    assert same.upper - same.lower < (new.upper - new.lower) / 4


@pytest.mark.parametrize(("direction", "sign"), [("rising", 1), ("falling", -1)])
def test_a_declared_curve_and_its_draws_keep_their_direction(direction, sign, tmp_path):
    frame = standards(lambda x: sign * np.tanh(3 * x), np.linspace(-3, 3, 40), 0.15)
    gp.fit(frame, "x", "y", monotone=direction).save(tmp_path / "fit.gp")
    fit, rows = gp.load(tmp_path / "fit.gp"), {"x": np.linspace(-3, 3, 200)}
    found, free = fit.predict(rows), gp.fit(frame, "x", "y").predict(rows)
    assert (sign * free["mean"].diff()).min() < -1e-3 < -1e-6 < (sign * found["mean"].diff()).min()
    assert (sign * np.diff(fit.sample(rows, 20))).min() >= -1e-9
    assert found["std"].mean() < free["std"].mean()


def test_dilutions_are_taken_on_a_log_scale():
    doses = np.append(0, 0.1 * 3.0 ** np.arange(7)).repeat(2)
    fit = gp.fit(standards(lambda x: x / (2 + x), doses, 0.01), "x", "y")
    assert all(each.encoding.inputs[0].warp.power == 0 for each in fit.members)
    assert fit.predict({"x": [45]})["std"].item() < 0.02


@pytest.mark.parametrize(
    ("text", "decimal", "expected"),
    [
        ("0.9\n\n1.2 1.3", ".", {"1": [0.9], "2": [1.2, 1.3]}),
        ("well A: 0.9, 1\nwell A: 2", ".", {"well A": [0.9, 1, 2]}),
        ("B 2\t0,9\t1,1", ",", {"B 2": [0.9, 1.1]}),
        ("S1 0.9,1.1", ".", {"S1": [0.9, 1.1]}),
    ],
)
def test_typed_unknowns(text, decimal, expected):
    assert typed_unknowns(text, decimal) == expected


@pytest.mark.parametrize("text", ["", "0,9", "a: x", "a:"])
def test_unclear_unknowns_are_refused(text):
    with pytest.raises(gp.InputError):
        typed_unknowns(text)


@pytest.mark.parametrize(
    "content",
    [
        b"sample,dilution,OD\na,10,0.5\na,10,0.6\nb,20,0.7\n",
        b"sample;rep 1;rep 2\na;0,5;0,6\nb;0,7;\n",
    ],
)
def test_a_file_of_unknowns_is_long_or_wide(content):
    assert typed_unknowns(unknowns_text(content, "od")) == {"a": [0.5, 0.6], "b": [0.7]}


def test_a_direction_that_the_readings_contradict_is_refused(line):
    with pytest.raises(gp.InputError, match="the other way"):
        gp.fit(line.dataset.frame, "x", "y", monotone="falling")
