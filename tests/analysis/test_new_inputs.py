import pandas as pd
import pytest

import gpcore as gp
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.new_inputs import read_inputs, typed_inputs

FRAME = pd.DataFrame(
    {"x": [1.0, 2], "t": pd.to_datetime(["1960", "1970"]), "g": ["a", "b"], "y": [3, 5]}
)


def encoding(*inputs):
    return Encoding(Dataset.of(FRAME, inputs, "y"))


@pytest.mark.parametrize(
    "text", ["100 150 2.5", "100, 150, 2.5", "100;150;2,5", "100\n150\n\n2.5\n"]
)
def test_a_typed_list_of_one_input(text):
    assert typed_inputs(encoding("x"), text).frame["x"].tolist() == [100, 150, 2.5]


def test_typed_rows_of_several_kinds():
    row = typed_inputs(encoding("x", "t", "g"), "1,5; 1962; b").frame.iloc[0]
    assert row.tolist() == [1.5, pd.Timestamp("1962"), "b"]
    with pytest.raises(gp.InputError, match="3 values"):
        typed_inputs(encoding("x", "t", "g"), "1; 1962")


def test_other_columns_of_a_file_are_kept_as_they_were():
    frame = read_inputs(encoding("x"), b"id,x\n007,1.5\n008,2\n012,3\n", {}).frame
    assert frame.to_dict("list") == {"id": ["007", "008", "012"], "x": [1.5, 2, 3]}
