"""Cells such as <0.05, which are kept as limits."""

import io
import json

import numpy as np
import openpyxl
import pytest

from gpcore.tables import limit_column, read_table

NAN = np.nan
READINGS = ["1.5", "2.5", "0.7", "3.1", "1.9"]


def read(text, **options):
    """The table, which must come out the same from its own options."""
    data = text.encode() if isinstance(text, str) else text
    table = read_table(data, **options)
    assert read_table(data, **json.loads(json.dumps(table.options))).frame.equals(table.frame)
    return table


def column(cells):
    return "\n".join(["x;y", *(f"{i};{cell}" for i, cell in enumerate(cells))])


def signs(table, name="y"):
    return "".join(table.frame[limit_column(name)].fillna("."))


@pytest.mark.parametrize(
    ("cells", "values", "marks"),
    [
        (["<0.05", "< 0.1", "<=0.2", "≤0.3", "1.5"], [0.05, 0.1, 0.2, 0.3, 1.5], "<<<<."),
        ([">100", ">=90", "≥\xa080", "7", "<-2"], [100, 90, 80, 7, -2], ">>>.<"),
        (["<0,05", "1,234", "<0,05", ""], [0.05, 1.234, 0.05, NAN], "<.<."),
        (["<0,05 mg/L", "<0,05 mg/L", "1,2 mg/L"], [0.05, 0.05, 1.2], "<<."),
        (["<5%", "12%", ">95 %"], [5, 12, 95], "<.>"),
        (["<0.05", "<0.1", "NA"], [0.05, 0.1, NAN], "<<."),
        (["<1", "2", "3", "4", "<LOD", "ND"], [1, 2, 3, 4, NAN, NAN], "<....."),
        (["<1", "2 ± 0.1", "3 ± 0.2"], [1, 2, 3], "<.."),
    ],
)
def test_limits_are_numbers_with_a_column_of_signs(cells, values, marks):
    table = read(column(cells))
    assert list(table.frame)[:3] == ["x", "y", "y limit"]
    np.testing.assert_array_equal(table.frame.y, values)
    assert signs(table) == marks


def test_notes_count_the_limits_and_quote_the_words():
    text = column(["<1", "<2", "<LOD", *READINGS])
    limits, words = read(text).assumptions
    assert "“y” has 2 cells" in limits.text
    assert "“y limit”" in limits.text
    assert not limits.ambiguous
    assert "“<LOD”" in words.text
    written = read(text, **read(text).options | limits.alternative).frame
    assert list(written) == ["x", "y"]
    assert written.y[0] == "<1"


@pytest.mark.parametrize("limits", [1, 33_000, 90_000, 99_999])
def test_any_share_of_a_large_column(limits):
    is_limit = np.random.default_rng(1).permutation(100_000) < limits
    table = read(column(np.where(is_limit, "<0.05", "1.5")))
    np.testing.assert_array_equal(table.frame.y, np.where(is_limit, 0.05, 1.5))
    np.testing.assert_array_equal(table.frame["y limit"].notna(), is_limit)


@pytest.mark.parametrize(
    "cells",
    [
        ["<25", "25-34", "35-44", ">65"],
        ["<=50K", ">50K"],
        ["<10", ">=10"],
        ["<1", "1", "2", "3-5", ">5"],
        ["<5 years", "5 to 9 years", ">9 years"],
        ["<18", "<18", "<18", "<18", "<18", "adult"],
    ],
)
def test_categories_stay_text(cells):
    frame = read(column(cells * 3)).frame
    assert list(frame) == ["x", "y"]
    assert frame.y.tolist() == cells * 3


def test_categories_can_be_asked_for_as_numbers():
    assert signs(read(column(["<10", ">=10"]), column_types={"y": "number"})) == "<>"


def test_a_limit_is_no_code_though_its_column_has_one():
    table = read(column([*READINGS, *[">9999", "-999"] * 3]))
    np.testing.assert_array_equal(table.frame.y[5:], [9999, NAN] * 3)


def test_a_column_with_the_added_name_gives_way():
    table = read("y limit,y\n0.1,<0.1\n0.2,1.5\n0.1,2.5\n")
    assert list(table.frame) == ["y limit (2)", "y", "y limit"]
    assert signs(table) == "<.."
    assert "“y limit (2)”" in table.notes[0]


@pytest.mark.parametrize("first", [1, 3, 80])
@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("limit", ["<0.05", "≤ 0,05"])
@pytest.mark.parametrize(
    ("header", "row"),
    [("y", "{}"), ("y;x", "{};7"), ("site;y", "north;{}"), ("site;y;z", "north;{0};{0}1")],
)
def test_first_and_last_rows_of_limits_are_data(header, row, limit, has_header, first):
    readings = [cell.replace(".", ",") if "," in limit else cell for cell in READINGS]
    cells = [*[limit] * first, *readings, limit]
    table = read("\n".join([*[header] * has_header, *map(row.format, cells)]))
    name = "y" if has_header else f"column {header.split(';').index('y') + 1}"
    assert signs(table, name) == "<" * first + ".....<"


@pytest.mark.parametrize(
    "header",
    ["site,<25,25-64,>64", "site,<25,25-64,65+", "site,<10,<20,>=20", "year,<25,25-64,>64"],
)
def test_bands_can_name_columns(header):
    labels = ["north", "south", "east"] if "site" in header else [2001, 2002, 2003]
    table = read("\n".join([header, *(f"{label},5,17,3" for label in labels)]))
    assert list(table.frame) == header.split(",")


@pytest.mark.parametrize("above", ["", "\n", ",mg/L,mg/L\n"])
def test_a_row_of_different_limits_below_a_header_is_data(above):
    table = read(f"site,y,z\n{above}north,<1,<2\nsouth,5,7\neast,6,3\nwest,4,9\n")
    assert signs(table) == signs(table, "z") == "<..."


def test_a_workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["site", "y"], ["a", "<0.05"], ["b", "≥100"], ["c", 1.234], ["d", 2]]:
        book.active.append(row)
    book.save(file)
    table = read(file.getvalue())
    assert table.frame.y.tolist() == [0.05, 100, 1.234, 2]
    assert signs(table) == "<>.."
