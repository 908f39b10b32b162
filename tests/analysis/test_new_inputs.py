import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import gpcore as gp
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.new_inputs import read_inputs, typed_inputs
from gpcore.tables import to_csv

PLAIN = "x,t,g,y\n1.5,1960-01-01,a,3\n200,1970-01-01,b,5"
CONTINENTAL = "x;t;y\n1,5;13/01/2024;3\n200;14/01/2024;5"
NAN = np.nan


def fitted(text, inputs):
    table = gp.read_table(text.encode())
    return Encoding(Dataset.of(table.frame, inputs, "y")), table


def typed(text, data=PLAIN, inputs=("x",)):
    encoding, table = fitted(data, inputs)
    return typed_inputs(encoding, text, table)


def from_file(content, data=PLAIN, inputs=("x",), **options):
    encoding, table = fitted(data, inputs)
    content = content.encode() if isinstance(content, str) else content
    return read_inputs(encoding, content, table, options)


def doubts(inputs):
    return [note for note in inputs.assumptions if note.ambiguous]


@pytest.mark.parametrize(
    "text", ["100 150 2.5", "100, 150, 2.5", "100;150;2.5", "100\n150\n\n2.5\n"]
)
def test_a_typed_list_of_one_input(text):
    assert typed(text).values["x"].tolist() == [100, 150, 2.5]


def test_typed_rows_of_several_kinds():
    inputs = typed("1.50; 1962; b\nsoon; ; 007", inputs=("x", "t", "g"))
    assert inputs.values.iloc[0].tolist() == [1.5, pd.Timestamp("1962"), "b"]
    assert inputs.values.iloc[1].isna().tolist() == [True, True, False]
    assert inputs.written.to_numpy().tolist() == [["1.50", "1962", "b"], ["soon", "", "007"]]
    with pytest.raises(gp.InputError, match="3 values"):
        typed("1; 1962", inputs=("x", "t", "g"))


def test_a_typed_comma_is_decimal_only_if_it_was_in_the_data():
    assert typed("3,4 1,250", CONTINENTAL).values.x.tolist() == [3.4, 1.25]
    for text in ("3,4", "1,2,3", "0,125"):
        with pytest.raises(gp.InputError, match="one number or several"):
            typed(text)
    grouped = typed("100,150")
    assert grouped.values.x.tolist() == [100_150] and doubts(grouped)


def test_dates_follow_the_order_of_the_data():
    for inputs in (
        typed("01/12/2024", CONTINENTAL, ["t"]),
        from_file("t\n01/12/2024", CONTINENTAL, ["t"]),
    ):
        assert inputs.values.t[0] == pd.Timestamp("2024-12-01") and not doubts(inputs)
    assert doubts(typed("01/12/2024\n12/13/2024", CONTINENTAL, ["t"]))
    assert doubts(typed("01/12/2024", PLAIN, ["t"]))


def test_a_file_follows_the_decimal_mark_of_the_data_unless_it_shows_its_own():
    assert from_file("k;x\na;1.250", CONTINENTAL).values.x[0] == 1250
    assert from_file("k;x\na;1.250\nb;2.5", CONTINENTAL).values.x[0] == 1.25
    assert from_file("k;x\na;1.250", CONTINENTAL, decimal=".").values.x[0] == 1.25


@pytest.mark.parametrize(
    ("cells", "expected"), [(("0.1%", "0.9%"), 25), ((10, 90), 25), ((0.1, 0.9), 0.25)]
)
def test_percentages_are_on_the_scale_of_the_data(cells, expected):
    data = "x,y\n{},1\n{},2".format(*cells)
    assert typed("25% 25 % 0.5", data).values.x.tolist() == [expected, expected, 0.5]


@pytest.mark.parametrize(
    ("lines", "x"),
    [
        (["1.10,1,+4412345", "007,2, a ", "1e3,3,NA"], [1, 2, 3]),
        ([",,", "a,1,", ",,", "b,2,", ",,"], [NAN, 1, NAN, 2, NAN]),
        (["Low,1,a", "High,9,a", "Average,5,a", "Total,15,a"], [1, 9, 5, 15]),
        (["first,later,maybe", "b,2,c", "c,3,d"], [NAN, 2, 3]),
        (["a,1,b", "id,x,other", "#c,2,d"], [1, NAN, 2]),
        (["a,1,b", "b,2,c", "c,9999,d", "d,9999,e"], [1, 2, 9999, 9999]),
        (["a,soon,b"], [NAN]),
        (["a,,b"], [NAN]),
    ],
)
def test_every_row_comes_back_as_written(lines, x):
    inputs = from_file("\n".join(["Plan for May", "id,x,other", *lines, ""]))
    assert list(inputs.written) == ["id", "x", "other"]
    assert inputs.written.to_numpy().tolist() == [line.split(",") for line in lines]
    np.testing.assert_array_equal(inputs.values, np.transpose([x]))


def test_lines_of_another_width_keep_their_place():
    inputs = from_file("k,x\na,1\n\nb\nLeeds, UK,3\n\nSecond run\nk,x\nc,4")
    assert inputs.written.k.tolist() == ["a", "", "b", "Leeds, UK,3", "", "Second run", "k", "c"]
    assert inputs.values.x.dropna().to_dict() == {0: 1, 7: 4}
    np.testing.assert_array_equal(from_file("x\n1\n\n2\n\n").values.x, [1, NAN, 2])
    np.testing.assert_array_equal(from_file("x z\n1 5\n\n2 6\n3 7").values.x, [1, NAN, 2, 3])


def test_other_formats_keep_their_rows():
    book = openpyxl.Workbook()
    for row in [["lot", "x"], ["1.10", 1.234], [], ["Average", 2]]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    frame = pd.DataFrame({"lot": ["1.10", None, "Average"], "x": [1.234, None, 2]})
    for content in file.getvalue(), frame.to_parquet(), gzip.compress(to_csv(frame)):
        inputs = from_file(content, CONTINENTAL)
        assert inputs.written.to_numpy().tolist() == [["1.10", "1.234"], ["", ""], ["Average", "2"]]
        np.testing.assert_array_equal(inputs.values.x, [1.234, NAN, 2])


def test_an_added_input_is_made_again_from_its_parts():
    months = "year,month,y\n2020,1,3\n2020,2,5"
    inputs = from_file("year,month\n2024,12\n,\n2025,tbd", months, ["date"])
    assert inputs.values.date.tolist() == [pd.Timestamp("2024-12-01"), pd.NaT, pd.NaT]
    assert from_file("date\n2024-12-01", months, ["date"]).values.date[0].month == 12
    clocks = from_file("t\n1:30:00", "t,y\n0:00:00,1\n1:00:00,2", ["t (hours)"])
    assert clocks.values["t (hours)"].tolist() == [1.5]


@pytest.mark.parametrize("content", ["", "x", "z\n1", "g,y\na,1", "1,2\n3,4"])
def test_a_file_without_the_inputs_is_refused(content):
    with pytest.raises(gp.InputError):
        from_file(content)


def test_predictions_lead_with_the_written_cells():
    table = gp.read_table(PLAIN.encode())
    fit = gp.Fit.of(table.frame, ["x"], "y", gp.GP(gp.RBF(), 0.1))
    content = b"id;x\n=1+1;2,50\n+44;\n-3,5;soon"
    inputs = read_inputs(fit.encoding, content, table, {})
    results = gp.predict_rows(fit, inputs.values, written=inputs.written)
    assert results.flag.tolist() == ["", "missing input: x", "not a number: x"]
    assert results.predicted_y[0] == fit.predict({"x": [2.5]})["mean"][0]
    saved = pd.read_csv(io.BytesIO(to_csv(results)), dtype=str, keep_default_na=False)
    assert saved[["id", "x"]].to_numpy().tolist() == [
        ["'=1+1", "2,50"],
        ["+44", ""],
        ["-3,5", "soon"],
    ]


def test_an_accent_is_the_same_however_it_is_encoded():
    data = "site,y\nOrl\u00e9ans,1\nOrle\u0301ans,2\nParis,4\nParis,5\n"
    assert gp.read_table(data.encode()).frame["site"].nunique() == 2
    inputs = typed("Orle\u0301ans", data, ("site",))
    assert inputs.values["site"].tolist() == ["Orl\u00e9ans"]
    assert inputs.written["site"].tolist() == ["Orle\u0301ans"]
