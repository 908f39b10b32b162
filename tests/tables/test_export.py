import csv
import io

import numpy as np
import pandas as pd

from gpcore.tables import read_table, to_csv


def test_values_read_back_exactly():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "y": [*rng.normal(size=3) * [1e-200, 1, 1e200], np.nan, -np.inf],
            "day": pd.date_range("2020-01-01", periods=5, unit="us"),
            "moment": pd.date_range("2020-01-01", periods=5, freq="1500ms", unit="us"),
            "text": ['a,"b"', "é", None, "c\nd", "e"],
        }
    )
    pd.testing.assert_frame_equal(read_table(to_csv(frame)).frame, frame, check_exact=True)


def test_formulas_stay_text_and_negative_numbers_stay_numbers():
    frame = pd.DataFrame({"=1+1": ["@SUM(A1)", " =A1", "-2+3", "-2"], "y": [-1.5, 2, 3, 4]})
    rows = list(csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["'=1+1", "'@SUM(A1)", "' =A1", "'-2+3", "-2"]
    assert rows[1][1] == "-1.5"


def test_a_frame_built_from_pieces():
    piece = pd.DataFrame({"k": ["=a"], "ok": [True], "n": [3]})
    assert to_csv(pd.concat([piece, piece])).decode().splitlines()[2] == '"\'=a",true,3'
