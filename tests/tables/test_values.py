"""Numbers, missing values and dates."""

import numpy as np
import pandas as pd
import pytest

from gpcore.tables import column_kind, date_part_columns, read_table

NAN = np.nan


def read(cells, separator="\t", name="v", **options):
    rows = [f'{i}{separator}"{cell}"' for i, cell in enumerate(cells)]
    return read_table("\n".join([f"i{separator}{name}", *rows]).encode(), **options)


def doubts(table):
    return [note for note in table.assumptions if note.ambiguous]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["-.5", "3.", "+1e3", " 7 ", "1D-02"], [-0.5, 3, 1000, 7, 0.01]),
        (["1,234.5", "12,345", "1,23,456"], [1234.5, 12345, 123456]),
        (["1.234,5", "12.345", "0,5"], [1234.5, 12345, 0.5]),
        (["1\xa0234,5", "2 000", "1'000"], [1234.5, 2000, 1000]),
        (["$1.50", "-$2", "($3.25)", "4-"], [1.5, -2, -3.25, -4]),
        (["12,5 %", "−3%", "１２"], [12.5, -3, 12]),
        (["$ 12.00", "$ -", "1.5×10^-3"], [12, 0, 0.0015]),
        (["12.9*", "907.1 e", "3"], [12.9, 907.1, 3]),
        (["1,000", "1.322", "1,493"], [1, 1.322, 1.493]),
        (["inf", "-Infinity", "1"], [np.inf, -np.inf, 1]),
        (["1", "?", "NA", "***", "-", "", "#DIV/0!", "2"], [1, *[NAN] * 6, 2]),
        (["1", "2", "3", "4", "10²"], [1, 2, 3, 4, NAN]),
        (["nodata"] * 50 + ["1.5", "2.5"], [NAN] * 50 + [1.5, 2.5]),
    ],
)
def test_numbers(cells, expected):
    np.testing.assert_array_equal(read(cells).frame.v, expected)


@pytest.mark.parametrize(
    ("cells", "separator", "taken", "other"),
    [
        (["1,234", "2,500"], ",", [1234, 2500], [1.234, 2.5]),
        (["1,234", "2,500"], ";", [1.234, 2.5], [1234, 2500]),
        (["1.120", "850"], ";", [1120, 850], [1.12, 850]),
    ],
)
def test_an_ambiguous_mark_offers_the_other_reading(cells, separator, taken, other):
    table = read(cells, separator)
    (note,) = doubts(table)
    changed = read(cells, separator, **note.alternative)
    assert (table.frame.v.tolist(), changed.frame.v.tolist()) == (taken, other)
    assert not doubts(changed)


def test_other_columns_settle_the_mark():
    table = read_table(b"a;b\n1.234;0,5\n2.345;1,5")
    assert table.frame.a.tolist() == [1234, 2345] and not doubts(table)
    assert not read(["1.234", "2.345"], ",").notes


READINGS = np.random.default_rng(0).uniform(10, 400, 60).round(1).tolist()


@pytest.mark.parametrize("code", [-99.99, -9.99, -999, -200, -999.25, -1234, 9999, -32768, 1e30])
def test_codes_are_missing_until_kept(code):
    cells = [*READINGS, code, code]
    table = read(cells)
    np.testing.assert_array_equal(table.frame.v, [*READINGS, NAN, NAN])
    (note,) = doubts(table)
    assert read(cells, **note.alternative).frame.v.tolist() == cells


@pytest.mark.parametrize(
    "cells",
    [
        [0, 0, 0, 1000.1, 1000.2, 1000.3],
        [*READINGS, 900, 999, 999],
        [-200, -200, -100, 0, 100, 200],
        [*range(60, 100), 99, 99],
        [-999, -999],
        [*READINGS, -200],
        [1, 10, 100, 1000, 1000],
    ],
)
def test_real_values_are_not_codes(cells):
    assert read(cells).frame.v.tolist() == cells


def test_several_codes_in_one_column():
    table = read([*READINGS, -999, -999, -888, -888])
    np.testing.assert_array_equal(table.frame.v, [*READINGS, *[NAN] * 4])
    assert [note.alternative_label for note in doubts(table)] == ["Keep -999 and -888 as numbers"]


def test_a_mark_has_one_note_for_all_columns():
    (note,) = read_table(b"a,b,c\n1,***,2\n2,3,***\n3,4,***").notes
    assert "“b”, “c” (3 cells)" in note


def test_labels_with_a_few_numbers_stay_text():
    cells = ["A1", "3", "B2", "C", "007"]
    assert read(cells).frame.v.tolist() == cells
    forced = read(cells, column_types={"v": "number"})
    np.testing.assert_array_equal(forced.frame.v, [NAN, 3, NAN, NAN, 7])


def test_missing_text_can_be_kept():
    assert read(["NA", "ZA"]).frame.v.isna().tolist() == [True, False]
    assert read(["NA", "ZA"], keep_codes=["v"]).frame.v.tolist() == ["NA", "ZA"]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *[
            (spelling, "2024-01-31")
            for spelling in (
                *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/24", "31.01.2024", "31-JAN-24"),
                *("Jan 31, 2024", "Wednesday, 31st January 2024", "31. Januar 2024", "20240131"),
            )
        ],
        *[
            (spelling, "2024-04-01")
            for spelling in ("2024-04", "04/2024", "202404", "04.2024", "Apr 2024", "2024Q2")
        ],
        *[
            (spelling, "2024-01-31 00:30")
            for spelling in (
                *("01/31/24 12:30:00 AM", "2024-01-31T00:30:00Z", "2024-01-31 06:00+05:30"),
                *("30 Jan 2024 19:30 EST", "Wed Jan 31 00:30:00 2024", "202401310030"),
                *("2024:01:31 00:30:00", "2024-01-31_00-30-00", "2024. 01. 31. 0:30"),
                *("31JAN2024:00:30:00", "20240131:0030", "1/31/2024 00:30:00:000"),
            )
        ],
        ("31/01/2024 1:02:03,25 pm", "2024-01-31 13:02:03.25"),
        ("3 mrt 2024", "2024-03-03"),
        ("3/29/58", "1958-03-29"),
    ],
)
def test_dates(cell, expected):
    column = read([cell, ""], name="date").frame.date
    assert column[0] == pd.Timestamp(expected) and pd.isna(column[1])


def test_one_late_day_decides_the_order():
    table = read(["01/02/2020"] * 5000 + ["13/02/2020"])
    assert table.frame.v[0] == pd.Timestamp("2020-02-01")
    assert table.options["date_order"] == "day-first" and not doubts(table)


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y"])
def test_dates_that_fit_both_orders_take_the_even_steps(spelling):
    months = pd.date_range("2020-01-01", periods=30, freq="MS")
    table = read(months.strftime(spelling))
    assert table.frame.v.tolist() == list(months)
    (note,) = doubts(table)
    assert read(months.strftime(spelling), **note.alternative).frame.v[1].day == 2


@pytest.mark.parametrize("spelling", ["%y-%m-%d", "%y/%m/%d", "%d-%m-%y"])
def test_a_short_year_may_come_first(spelling):
    days = pd.date_range("2024-01-20", periods=20)
    assert read(days.strftime(spelling)).frame.v.tolist() == list(days)


def test_hourly_rows_suggest_days_in_a_row():
    hours = pd.date_range("2023-01-01", periods=100, freq="h")
    assert read(hours.strftime("%d/%m/%Y %H:%M")).frame.v.tolist() == list(hours)


def test_two_digit_years_stay_in_one_run():
    years = pd.date_range("1928-12-31", "2017-12-31", freq="YE")
    assert read(years.strftime("%m/%d/%y")).frame.v.tolist() == list(years)


def test_dates_half_converted_by_a_spreadsheet_are_pointed_out():
    (note,) = doubts(read(["2023-11-01", "2023-12-01", "13/01/2023"]))
    assert "swapped" in note.text


def test_durations_of_days():
    assert read(["0 days 02:00:00", "1 day, 0:30:00"]).frame["v (hours)"].tolist() == [2, 24.5]


def test_error_bars_in_the_same_cell_get_a_column():
    frame = read(["10.5 ± 0.1", "-2±0.25", "NA", "3 +/- 1"]).frame
    np.testing.assert_array_equal(frame[["v", "v ±"]].T, [[10.5, -2, NAN, 3], [0.1, 0.25, NAN, 1]])


def test_minutes_and_seconds():
    assert read(["00:30", "01:00"], name="t (mm:ss)").frame.iloc[:, -1].tolist() == [0.5, 1]
    assert read(["25:30", "48:00"]).frame["v (minutes)"].tolist() == [25.5, 48]


def test_zones_and_impossible_dates_are_noted():
    assert "UTC" in read(["2020-01-01T01:00+01:00"]).notes[0]
    (note,) = doubts(read(["2020-01-01", "2020-02-30", "2020-03-01"]))
    assert "2020-02-30" in note.text


@pytest.mark.parametrize(
    ("number", "expected"),
    [(45322.5, "2024-01-31 12:00"), (1.7e12, "2023-11-14 22:13:20"), (2020.5, "2020-07-02")],
)
def test_numbers_are_dates_only_on_request(number, expected):
    assert column_kind(read([number]).frame.v) == "number"
    assert read([number], column_types={"v": "date"}).frame.v[0] == pd.Timestamp(expected)


def test_a_date_and_a_time_are_joined():
    frame = read_table(b"Date;Time;y\n13/03/2004;18.00.00;1\n14/03/2004;19.30.00;2").frame
    assert frame["Date"][1] == pd.Timestamp("2004-03-14")
    assert frame["Date Time"][1] == pd.Timestamp("2004-03-14 19:30")
    assert read(["06:00", "18:30"]).frame["v (hours)"].tolist() == [6, 18.5]
    aligned = read_table(b"when y\n2020-01-01 12:00 5").frame
    assert aligned.iloc[0].to_dict() == {"when": pd.Timestamp("2020-01-01 12:00"), "y": 5}


def test_seasons_are_not_months():
    assert read(["2005/06", "2006/07"]).frame.v.tolist() == ["2005/06", "2006/07"]


def test_elapsed_times_may_pass_a_day():
    assert read(["12:00:00", "120:30:00"]).frame["v (hours)"].tolist() == [12, 120.5]


def test_the_frame_can_be_edited():
    frame = read_table(b"d,y\n2020-01-01,1\n2020-01-02,2").frame
    frame.iloc[0] = frame.iloc[1]
    assert frame.y.tolist() == [2, 2]


def test_summary():
    summary = read_table(b"d,y,k\n2020-01-01,1.5,a\n2020-02-01,,b\n2020-03-01,4,a").summary()
    assert summary.to_numpy().tolist() == [
        ["d", "date", "2020-01-01 to 2020-03-01", 0],
        ["y", "number", "1.5 to 4", 1],
        ["k", "text", "2 distinct values", 0],
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("year,month,y\n2020,2,5", "2020-02-01"),
        ("Monat;Jahr;y\nMärz;2020;5", "2020-03-01"),
        ("YEAR,MO,DY,HR,T2M\n2020,2,29,23,5", "2020-02-29 23:00"),
        ("#YY MM DD hh mm WSPD\n#yr mo dy hr mn m/s\n2020 02 03 04 50 5.5", "2020-02-03 04:50"),
        ("YY MM DD hh y\n98 02 03 24 5.5", "1998-02-04"),
        ("yr,qtr,y\n2020,Q3,5", "2020-07-01"),
        ("Year,DOY,y\n2020,366,5", "2020-12-31"),
        ("year,month,day,max,min\n2020,2,3,9,4", "2020-02-03"),
        ("year,month,day,time,y\n2020,2,3,04:50,5", "2020-02-03 04:50"),
    ],
)
def test_the_parts_of_a_date_are_joined(text, expected):
    table = read_table(text.encode())
    assert table.frame.iloc[0, -1] == pd.Timestamp(expected)
    assert read_table(text.encode(), **table.options).frame.equals(table.frame)


@pytest.mark.parametrize(
    "text",
    [
        "year,mm\n2020,812\n2021,7",
        "yr,month,y\n3,4,5",
        "month,day,y\n1,2,5",
        "when,year,month\n2020-01-15,2020,1",
    ],
)
def test_no_date_is_added_without_need_or_evidence(text):
    assert "date" not in read_table(text.encode()).frame


def test_parts_that_make_no_date_are_pointed_out():
    table = read_table(b"year,month,day,y\n2021,2,28,1\n2021,2,29,2\n2021,,1,3")
    assert table.frame.date.isna().tolist() == [False, True, True]
    assert "1 row" in doubts(table)[0].text
    assert date_part_columns(table.frame) == ["year", "month", "day"]


def test_dotted_dates_put_the_day_first():
    days = pd.date_range("2024-03-01", periods=12)
    assert read(days.strftime("%d.%m.%Y")).frame.v.tolist() == list(days)


def test_one_column_of_dates_settles_the_order_of_another():
    table = read_table(b"from,to\n01/03/2024,15/03/2024\n02/03/2024,16/03/2024")
    assert table.frame["from"].dt.month.tolist() == [3, 3] and not doubts(table)


def test_dotted_dates_and_semicolons_speak_for_thousands():
    table = read_table(b"day;sales\n13.03.2024;1.234\n14.03.2024;2.241")
    assert table.frame.sales.tolist() == [1234, 2241]
    assert doubts(table)[0].alternative == {"decimal": "."}
