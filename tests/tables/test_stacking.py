import numpy as np
import pandas as pd
import pytest

import gpcore as gp
from gpcore.tables import stacking

WELLS = b"hour,A,note,B\n0,1.5,a,2.5\n1,,b,3.5\n2,<0.05,c,4.5\n3,0.7,d,>9\n"


def test_columns_become_values_and_their_source():
    table = gp.read_table(WELLS, stack=["A", "B"])
    frame = table.frame
    assert list(frame) == ["hour", "note", "source", "value", "value limit"]
    assert frame["hour"].tolist() == [0, 1, 2, 3] * 2
    assert frame["source"].tolist() == list("AAAABBBB")
    np.testing.assert_array_equal(frame["value"], [1.5, np.nan, 0.05, 0.7, 2.5, 3.5, 4.5, 9])
    assert frame["value limit"].dropna().to_dict() == {2: "<", 7: ">"}
    pd.testing.assert_frame_equal(gp.read_table(WELLS, **table.options).frame, frame)


def test_limits_in_one_column_and_error_bars_in_all_survive():
    frame = gp.read_table(b"t,A,B\n0,1,2\n1,<0.5,3\n2,4,5\n", stack=["B", "A"]).frame
    assert frame["value limit"].dropna().to_dict() == {4: "<"}
    text = "t,A,B\n0,1 ± 0.1,2 ± 0.3\n1,3 ± 0.2,5 ± 0.4\n"
    frame = gp.read_table(text.encode(), separator=",", stack=["A", "B"]).frame
    assert frame["value ±"].tolist() == [0.1, 0.2, 0.3, 0.4]


def test_new_names_never_clash():
    text = b"source,value,value (2) limit,B\na,1,7,2\nb,3,8,5\n"
    table = gp.read_table(text, stack=["value", "B"])
    assert table.stacked == ["source (2)", "value (3)"]
    assert list(table.frame) == ["source", "value (2) limit", *table.stacked]


@pytest.mark.parametrize(
    ("stack", "cause"),
    [
        (["A", "note"], "“note” holds text"),
        (["A", "C"], "no column “C”"),
        (["A"], "two or more"),
        (["A", "A"], "each named once"),
        ("A", "a list of column names"),
    ],
)
def test_bad_choices_are_named(stack, cause):
    with pytest.raises(gp.InputError, match=cause):
        gp.read_table(WELLS, stack=stack)


def test_the_row_limit_holds(monkeypatch):
    monkeypatch.setattr(stacking, "MAX_ROWS", 7)
    with pytest.raises(gp.InputError, match="would make 8 rows"):
        gp.read_table(WELLS, stack=["A", "B"])
