import numpy as np
import pandas as pd
import pytest
from scipy.stats import qmc

import gpcore as gp


def test_a_design_fills_the_space_better_than_chance():
    bounds = {"a": (0, 1), "b": (0, 1), "c": (0, 1)}
    runs = gp.design(bounds, 20)
    assert all(sorted((20 * column).astype(int)) == list(range(20)) for _, column in runs.items())
    by_chance = [qmc.discrepancy(np.random.default_rng(s).random((20, 3))) for s in range(50)]
    assert qmc.discrepancy(runs) < min(by_chance)
    pd.testing.assert_frame_equal(runs, gp.design(bounds, 20))


def test_a_design_keeps_to_steps_and_balances_categories():
    bounds = {"heat": (20, 80), "time": (0.1, 0.4), "metal": ["Pd", "Ni", "none"]}
    runs = gp.design(bounds, 12, steps={"heat": 5, "time": 0.1})
    assert runs["heat"].dtype == np.int64 and (runs["heat"] % 5 == 0).all()
    assert runs["time"].value_counts().to_dict() == dict.fromkeys([0.1, 0.2, 0.3, 0.4], 3)
    assert runs["metal"].value_counts().tolist() == [4, 4, 4]


def test_a_design_repeats_no_run():
    bounds, steps = {"a": (1, 3), "b": ["x", "y"]}, {"a": 1}
    assert not gp.design(bounds, 6, steps=steps).duplicated().any()
    with pytest.warns(UserWarning, match="only 6 settings, not 9"):
        assert len(gp.design(bounds, 9, steps=steps)) == 6


@pytest.mark.parametrize(
    ("bounds", "steps"),
    [
        ({}, None),
        ({"a": (2, 1)}, None),
        ({"a": (1, np.nan)}, None),
        ({"a": "xy"}, None),
        ({"a": (1, 2, 3)}, None),
        ({"a": (1, 2)}, {"a": 5}),
        ({"a": (1, 2)}, {"b": 1}),
        ({"a": ["x", "y"]}, {"a": 1}),
    ],
)
def test_a_bad_design_is_refused(bounds, steps):
    with pytest.raises(gp.InputError):
        gp.design(bounds, 5, steps=steps)


def test_a_round_keeps_the_table_s_labels_and_types():
    days = pd.date_range("2024-01-01", periods=2, tz="UTC")
    frame = pd.DataFrame({"n": [1, 2], "day": days, "lot": ["7", "a"], "note": "x"}, index=[3, 8])
    grown = gp.add_round(frame, {"n": [5.0], "day": ["2024-02-01"], "lot": [7.0]})
    grown = gp.add_round(grown, {"n": [6], "day": [None], "lot": ["b"]})
    assert grown.index.tolist() == [3, 8, 9, 10] and grown["round"].tolist() == [1, 1, 2, 3]
    assert grown["n"].dtype == np.int64 and grown["day"].dtype.kind == "M"
    assert grown["lot"].tolist() == ["7", "a", "7", "b"] and grown["note"].count() == 2
    assert "round" not in frame
    with pytest.raises(gp.InputError, match="must hold numbers"):
        gp.add_round(frame, {"n": ["five"]})


def test_a_column_named_round_that_counts_nothing_is_left_alone():
    grown = gp.add_round(pd.DataFrame({"round": ["yes", "no"]}), {"round": ["no"]})
    assert grown["round (2)"].tolist() == [1, 1, 2]


def test_the_best_so_far_respects_limits():
    frame = pd.DataFrame(
        {
            "round": [1, 1, 3, 2, 2, 4],
            "x": [1.0, 2, 3, 4, 5, 6],
            "y": [5.0, 9, 7, 6, 8, 1],
            "waste": [3, 3, 1, 1, np.nan, 1],
        }
    )
    fit = gp.Fit.of(frame, "x", "y", gp.GP(gp.RBF(), 0.1))
    assert gp.best_so_far(fit, "minimise")["y"].to_dict() == {1: 5, 2: 5, 3: 5, 4: 1}
    within = gp.best_so_far(fit, limits={"waste": (None, 2)})
    assert within["x"].to_dict() == {2: 4, 3: 3, 4: 3} and list(within) == ["x", "y", "waste"]
    assert gp.best_so_far(fit, limits={"waste": (None, 0)}).empty
