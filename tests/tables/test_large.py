"""Files too large for the sample to see whole: what it misses must still be read right."""

import numpy as np
import pandas as pd
import pytest

from gpcore.tables import read_table

NAN = np.nan
ROWS = 100_000


@pytest.mark.parametrize(
    ("cell", "value", "noted"),
    [("oops", NAN, True), ("1.234,5", 1234.5, False), ("NA", NAN, True), ("2.5", 2.5, False)],
)
def test_one_odd_cell_in_a_large_plain_file(cell, value, noted):
    lines = [f"{i};{i},5" for i in range(ROWS)]
    lines[77_777] = f"77777;{cell}"
    table = read_table("\r\n".join(["x;y", *lines]).encode())
    expected = np.arange(ROWS) + 0.5
    expected[77_777] = value
    np.testing.assert_array_equal(table.frame.y, expected)
    assert any(cell in note for note in table.notes) == noted


@pytest.mark.parametrize("gap", ["", "NA", "?"])
@pytest.mark.parametrize("late", [None, "", ",", "NA,NA"])
def test_rows_of_blanks_are_left_out_and_rows_of_marks_are_not(gap, late):
    lines = [f"{i}.25,{i if i % 7 else gap}" for i in range(ROWS)]
    lines[77_777:77_777] = [] if late is None else [late]
    table = read_table("\n".join(["x,y", *lines]).encode())
    assert len(table.frame) == ROWS + (late == "NA,NA")
    assert table.frame.y.dropna().tolist() == [i for i in range(ROWS) if i % 7]
    assert not gap or any(f"“{gap}”" in note for note in table.notes)


@pytest.mark.parametrize(
    ("cell", "value", "encoding"),
    [
        ('"quoted"', "quoted", "utf-8"),
        ("Zürich", "Zürich", "utf-8"),
        ("Zürich", "Zürich", "cp1252"),
        (" padded ", "padded", "utf-8"),
        ("null", NAN, "utf-8"),
    ],
)
def test_one_odd_text(cell, value, encoding):
    lines = [f"{i},{cell if i == 77_777 else 'somewhere'}" for i in range(ROWS)]
    expected = pd.Series([value if i == 77_777 else "somewhere" for i in range(ROWS)], name="k")
    frame = read_table("\n".join(["x,k", *lines]).encode(encoding)).frame
    pd.testing.assert_series_equal(frame.k, expected)


def test_cells_of_several_lines_in_a_large_file():
    frame = pd.DataFrame({"x": np.arange(150_000.0), "n": "one\n2,two\nthree"})
    assert read_table(frame.to_csv(index=False).encode()).frame.equals(frame)


@pytest.mark.parametrize("small", [0, 10**6])
@pytest.mark.parametrize("cell", ['"a\n"', '"a\n7,b\n8,c"'])
def test_a_quoted_line_end_at_the_edge_of_a_block(monkeypatch, cell, small):
    monkeypatch.setattr("gpcore.tables.body.delimited._BLOCK", 600)
    monkeypatch.setattr("gpcore.tables.body.split._SMALL", small)
    for shift in range(24):
        text = f"x,n\n1,a{'a' * shift}\n" + "1,abc\n" * 95 + f"5,{cell}\n" + "1,abc\n" * 300
        assert len(read_table(text.encode()).frame) == 397
