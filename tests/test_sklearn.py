import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import gpcore as gp
from gpcore.sklearn import GPClassifier, GPRegressor


@pytest.mark.parametrize("estimator", [GPRegressor(), GPClassifier()], ids=repr)
def test_passes_scikit_learns_own_checks(estimator):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert len(results) > 40
    assert {r["check_name"]: str(r["exception"]) for r in results if r["status"] == "failed"} == {}


def test_is_gp_fit_on_a_table_of_any_types(rng):
    rows = pd.DataFrame({"dose": rng.random(60), "lot": np.resize(["a", "b"], 60), "idle": 1})
    y = rng.normal(rows.dose + (rows.lot == "b"), 0.1)
    mean, std = GPRegressor().fit(rows, y).predict(rows[:5], return_std=True)
    expected = gp.fit(rows.assign(y=y), ["dose", "lot"], "y").predict(rows[:5])
    assert_allclose([mean, std], expected[["mean", "observed_std"]].T)


def test_works_in_a_pipeline_on_two_processes(rng):
    x = rng.normal(size=(70, 2))
    labels = np.where(x[:, 0] * x[:, 1] > 0, "like", "unlike")
    pipeline = make_pipeline(StandardScaler(), GPClassifier())
    assert cross_val_score(pipeline, x, labels, cv=2, n_jobs=2).min() > 0.75


@pytest.mark.parametrize("solver", gp.solvers.SOLVERS)
def test_a_fit_pickles_after_it_has_predicted(solver, rng):
    frame = pd.DataFrame({"x": rng.uniform(0, 6, 700), "lot": np.resize(["a", "b"], 700)})
    frame["y"] = rng.normal(np.sin(frame.x), 0.3)
    model = gp.GP(gp.Matern(2.5, 2.0, inputs=[0]) * gp.Category(inputs=[1]), 0.2)
    fit = gp.Fit.of(frame, ["x", "lot"], "y", model, solver=solver)
    expected, x = fit.predict(frame[:9]), fit.encoding.x[:9]
    assert_allclose(pickle.loads(pickle.dumps(fit)).predict(frame[:9]), expected)
    copy = pickle.loads(pickle.dumps(fit.posterior))
    assert_allclose(copy.predict(x).std, fit.posterior.predict(x).std)
