import datetime

import numpy as np
import pandas as pd
import pytest

import gpcore as gp
from gpcore.analysis.fitted.predictions import input_range, predict_rows


@pytest.fixture(scope="module")
def fit():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "dose": np.linspace(0, 10, 30),
            "day": pd.date_range("2024-01-01", periods=30)[rng.permutation(30)],
            "lot": rng.choice(["01", "02", "x"], 30),
            "y": rng.normal(size=30),
        }
    )
    kernel = gp.RBF().on([0, 1]) * gp.Category().on([2])
    return gp.Fit.of(frame, ["dose", "day", "lot"], "y", gp.GP(kernel, 0.1))


def test_columns_and_order_are_kept_and_results_named(fit):
    frame = fit.dataset.frame.iloc[[5, 2, 2]].assign(flag="mine")
    table = predict_rows(fit, frame, 0.9)
    pd.testing.assert_frame_equal(table.iloc[:, :5], frame)
    assert list(table.columns[5:]) == [
        "predicted_y",
        *("curve_sd", "curve_lower_90", "curve_upper_90"),
        *("new_reading_sd", "new_reading_lower_90", "new_reading_upper_90"),
        "flag (2)",
    ]
    np.testing.assert_array_equal(table.iloc[:, 5:12], fit.predict(frame, 0.9))
    assert (table["flag (2)"] == "").all()


def test_doubtful_rows_are_flagged_not_dropped(fit):
    frame = {
        "dose": ["5", "11", None, "high", "inf", "5", "5", "-1"],
        "day": [*["2024-01-10"] * 5, "soon", "2024-01-10", "2030-01-01"],
        "lot": [*"xxxxxx", "new", "x"],
    }
    table = predict_rows(fit, frame)
    assert table["flag"].tolist() == [
        "",
        "outside the data's range: dose",
        "missing input: dose",
        "not a number: dose",
        "not a number: dose",
        "not a date: day",
        "unseen category: lot",
        "outside the data's range: dose; outside the data's range: day",
    ]
    for name in ("predicted_y", "curve_sd", "new_reading_upper_95"):
        assert table[name].isna().tolist() == [False, False, True, True, True, True, False, False]


def test_categories_match_when_a_file_reads_them_as_numbers(fit):
    read = gp.read_table(b"dose,day,lot\n1,2024-01-05,1\n2,2024-01-06,2\n3,2024-01-07,\n").frame
    table = predict_rows(fit, read)
    assert table["flag"].tolist() == ["", "", "missing input: lot"]
    expected = fit.predict(read[:2].assign(lot=["01", "02"]))
    np.testing.assert_array_equal(table["predicted_y"][:2], expected["mean"])


def test_no_rows_and_missing_columns(fit):
    assert predict_rows(fit, fit.dataset.frame[:0]).shape == (0, 12)
    with pytest.raises(gp.InputError, match="No column is named “day”"):
        predict_rows(fit, {"dose": [1]})


def test_a_range_holds_the_other_inputs(fit):
    rows = input_range(fit, "day", datetime.date(2024, 2, 1), "2024-02-05", 5, {"lot": "02"})
    assert rows["day"].tolist() == list(pd.date_range("2024-02-01", periods=5))
    assert rows["dose"].tolist() == pytest.approx([5] * 5)
    assert rows["lot"].tolist() == ["02"] * 5
    assert input_range(fit, "lot")["lot"].tolist() == ["01", "02", "x"]
    assert (predict_rows(fit, input_range(fit))["flag"] == "").all()


@pytest.mark.parametrize(
    "arguments",
    [
        {"start": 5, "stop": 1},
        {"stop": "far"},
        {"count": 10**9},
        {"along": "y"},
        {"at": {"lot": "?"}},
    ],
)
def test_a_bad_range_is_refused(fit, arguments):
    with pytest.raises(gp.InputError):
        input_range(fit, **arguments)
