"""Encodings, workbooks, limits and refusals."""

import datetime
import decimal
import gzip
import io
import json
import zipfile
from dataclasses import asdict

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gpcore import progress
from gpcore.errors import InputError
from gpcore.tables import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, read_table, sheets_in


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def with_part(data, name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        parts = {part: old.read(part) for part in old.namelist()} | {name: content}
        for part, xml in parts.items():
            new.writestr(part, xml, zipfile.ZIP_DEFLATED)
    return file.getvalue()


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize("name", ["Température °C", "€", "µ"])
def test_encodings(encoding, name):
    assert list(read_table(f"x;{name}\n1;2\n".encode(encoding)).frame) == ["x", name]


def test_zero_bytes_from_a_logger_are_ignored():
    assert read_table(b"x,y\n1,2\n" + bytes(500) + b"3,4\n").frame.y.tolist() == [2, 4]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_late_letter_decides_the_encoding(encoding):
    assert read_table(("x,k\n" + "1,a\n" * 100_000 + "2,é\n").encode(encoding)).frame.k.max() == "é"


def test_a_change_of_encoding_is_pointed_out():
    table = read_table("x,é\n".encode() + b"1,a\n" * 10_000 + "2,é\n".encode("cp1252"))
    assert table.assumptions[0].ambiguous and "encoding" in table.notes[0]


def test_other_encodings_are_a_choice():
    assert list(read_table("Год,y\n1,2".encode("cp1251"), encoding="cp1251").frame) == ["Год", "y"]


def test_a_path_is_read_whatever_its_extension(tmp_path):
    (path := tmp_path / "runs.xlsx").write_text("x,y\n1,2")
    assert read_table(path).frame.equals(read_table(str(path)).frame)
    assert read_table(path).frame.y[0] == 2


def test_a_workbook_starts_on_its_first_table():
    day = datetime.datetime(2024, 1, 2, 3, 4)
    rows = [["Title"], [], [None, "when", "y", "z"], *[[None, day, 1.234, "1,5"]] * 3]
    data = workbook(Notes=[["Read me"], ["Version", 2]], Empty=[], Runs=rows, More=[["a"], [1]])
    table = read_table(data)
    assert table.frame.iloc[0].to_dict() == {"when": pd.Timestamp(day), "y": 1.234, "z": 1.5}
    assert table.sheets == ["Notes", "Empty", "Runs", "More"]
    assert (table.options["sheet"], table.options["header_row"]) == ("Runs", 3)
    assert read_table(data, **json.loads(json.dumps(table.options))).frame.equals(table.frame)
    assert list(read_table(data, sheet="More").frame) == ["a"]
    with pytest.raises(InputError, match="Runs"):
        read_table(data, sheet="Absent")


def test_a_merged_cell_serves_each_of_its_rows():
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(Runs=[["Title"], ["dose", "y"], [10, 1], [None, 2], [20, 3]]))
    )
    book.active.merge_cells("A1:B1")
    book.active.merge_cells("A3:A4")
    book.save(file := io.BytesIO())
    assert read_table(file.getvalue()).frame.dose.tolist() == [10, 10, 20]


def test_a_read_reports_progress_and_can_be_abandoned():
    fractions = []

    def watcher(task, fraction):
        fractions.append(fraction)
        if fraction > 0.7:
            raise TimeoutError

    with progress.watch(watcher), pytest.raises(TimeoutError):
        read_table(b"a,b,c,d\n1,2,3,4")
    assert len(fractions) > 2 and fractions == sorted(fractions)


SMALL = workbook(Runs=[["x"], [1]])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"x,y\n", "no rows"),
        (bytes(range(32)) * 20, "binary"),
        (b"%PDF-1.7", "PDF"),
        (gzip.compress(gzip.compress(b"x\n1")), "compressed"),
        (gzip.compress(b"x\n1")[:-5], "cut short"),
        (b"PAR1\x15" + bytes(50), "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (b'[{"x": 1}]', "JSON"),
        (SMALL[:-50], "damaged"),
        (with_part(SMALL, "xl/workbook.xml", b"<a"), "damaged"),
        (b"1," * MAX_COLUMNS + b"1", "columns"),
        ("absent.csv", "Cannot open"),
        (None, "neither"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_table(data)


def test_too_many_bytes_or_rows(tmp_path):
    with (path := tmp_path / "large.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="bytes"):
        read_table(path)
    with pytest.raises(InputError, match="rows"):
        read_table(b"x\n" + b"1\n" * (MAX_ROWS + 1))


def test_the_limit_on_an_ods_file_is_for_all_its_sheets():
    sheet = (
        '<table><table-row t:number-rows-repeated="1000000">'
        '<table-cell t:number-columns-repeated="11"><p/></table-cell></table-row></table>'
    )
    space = "urn:oasis:names:tc:opendocument:xmlns:table:1.0"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("content.xml", f'<body xmlns="{space}" xmlns:t="{space}">{sheet * 2}</body>')
    with pytest.raises(InputError, match="cells in all sheets together"):
        read_table(file.getvalue())


def test_small_workbooks_that_unfold_are_refused(monkeypatch):
    sheet = "xl/worksheets/sheet1.xml"
    far = b'<sheetData><row><c r="A1"><v>1</v></c><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    with pytest.raises(InputError, match="cells in one sheet"):
        read_table(with_part(SMALL, sheet, far))
    long = with_part(
        SMALL, "xl/sharedStrings.xml", b"<sst><si><t>%b</t></si></sst>" % (b"a" * 10**6)
    )
    repeated = b"<sheetData><row>%b</row></sheetData>" % (b'<c t="s"><v>0</v></c>' * 1000)
    with pytest.raises(InputError, match="bytes of text"):
        read_table(with_part(long, sheet, repeated))
    monkeypatch.setattr("gpcore.tables.sources.workbooks.MAX_UNPACKED_BYTES", 10**6)
    with pytest.raises(InputError, match="unpacked"):
        read_table(long)


@pytest.mark.parametrize(
    "options",
    [
        {"delimiter": ","},
        {"separator": "ab"},
        {"decimal": ";"},
        {"header_row": -1},
        {"header_row": 99},
        {"encoding": "rot13"},
        {"date_order": ["day-first"]},
        {"column_types": {"x": "float"}},
        {"column_types": {"z": "text"}},
        {"keep_codes": "x"},
    ],
)
def test_bad_options(options):
    with pytest.raises(InputError):
        read_table(b"x,y\n1,2", **options)


def formatted(values, number_format):
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(Runs=[["x", "y"], *([v, 1] for v in values)]))
    )
    for (cell,) in book.active.iter_rows(min_row=2, max_col=1):
        cell.number_format = number_format
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("number_format", "expected"), [("0%", [7, 25]), ("0.0 %", [7, 25]), ('0.00"%"', [0.07, 0.25])]
)
def test_percent_cells_are_read_as_shown(number_format, expected):
    table = read_table(formatted([0.07, 0.25], number_format))
    assert table.frame.x.tolist() == expected
    assert table.percent_columns == ["x"] * (expected[0] == 7)


@pytest.mark.parametrize("number_format", ["h:mm", "[h]:mm:ss", "hh:mm:ss;@"])
def test_times_in_a_sheet_run_past_a_day(number_format):
    frame = read_table(formatted([hour / 24 for hour in range(72)], number_format)).frame
    assert frame["x (hours)"].tolist() == list(range(72))


def test_a_date_shown_as_a_time_stays_a_date():
    assert read_table(formatted([45322.5], "h:mm")).frame.x[0] == pd.Timestamp("2024-01-31 12:00")


def test_a_date_out_of_range_is_refused_and_the_sheets_are_still_known():
    data = formatted([43832, -1e20], "yyyy-mm-dd")
    with pytest.raises(InputError, match="out of range"):
        read_table(data)
    assert sheets_in(data) == ["Runs"]


@pytest.mark.parametrize("row", [1, 2, 11, 13])
def test_a_note_beside_the_table_is_no_part_of_it(row):
    rows = [["dose", "response"], *([i, i + 0.5] for i in range(11)), [None, None], [None, None]]
    rows[row] += [None, "mean", 5.5]
    table = read_table(workbook(Runs=rows))
    assert table.frame.to_dict("list") == {
        "dose": list(range(11)),
        "response": [i + 0.5 for i in range(11)],
    }
    assert "“mean”" in table.notes[0]


def test_other_sheets_are_always_named():
    data = workbook(Empty=[], Runs=[["x"], [1]])
    assert "“Empty”" in read_table(data).notes[0]
    assert "“Empty”" in read_table(data, sheet="Runs").notes[0]
    with pytest.raises(InputError, match="also has “Runs”"):
        read_table(data, sheet="Empty")
    assert sheets_in(data) == sheets_in(gzip.compress(data)) == ["Empty", "Runs"]
    assert sheets_in(b"x\n1") == sheets_in(data[:-50]) == sheets_in(b"%PDF-") == []


def test_all_but_the_frame_is_plain_data():
    fields = asdict(read_table(b"x,y\n1%,2\n2%,3,4\n3%,5"))
    del fields["frame"]
    assert json.loads(json.dumps(fields)) == fields


def test_gzip_is_unpacked_up_to_the_limit(monkeypatch):
    assert read_table(gzip.compress(b"x;y\n1;2,5")).frame.y[0] == 2.5
    monkeypatch.setattr("gpcore.tables.sources.files.MAX_BYTES", 10**6)
    with pytest.raises(InputError, match="unpacks to more"):
        read_table(gzip.compress(b"1\n" * 10**6))


def parquet(**columns):
    pq.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


def test_parquet_columns_become_numbers_dates_or_text():
    noon = pd.Timestamp("2024-01-31 12:00")
    data = parquet(
        count=[1, None],
        single=pa.array([0.1, None], pa.float32()),
        price=[decimal.Decimal("1.234"), None],
        day=[noon.date(), None],
        zoned=pa.array([noon, None], pa.timestamp("ns", "Europe/Paris")),
        wait=[datetime.timedelta(hours=36), None],
        site=pa.array(["a", None]).dictionary_encode(),
        done=[True, None],
        tags=[[1], []],
    )
    table = read_table(data)
    assert table.frame.iloc[0].to_dict() == {
        **{"count": 1, "single": 0.1, "price": 1.234, "day": noon.normalize(), "zoned": noon},
        **{"wait (hours)": 36, "site": "a", "done": "true"},
    }
    assert table.frame.iloc[1].isna().all() and "“tags”" in table.notes[0]
    assert set(map(str, table.frame.dtypes)) == {"float64", "datetime64[us]", "str"}
    assert read_table(data, **table.options).frame.equals(table.frame)


def test_small_parquet_files_that_unfold_are_refused():
    with pytest.raises(InputError, match="rows"):
        read_table(parquet(x=pa.repeat(True, MAX_ROWS + 1)))
    repeated = pa.DictionaryArray.from_arrays([0] * 1000, ["a" * 10**6])
    with pytest.raises(InputError, match="bytes of text"):
        read_table(parquet(x=repeated))


@pytest.mark.parametrize(
    ("rows", "columns", "cell", "cause"),
    [(10**6, 10**4, "1", "cells"), (1000, 1, "a" * 10**6, "bytes of text")],
    ids=["cells", "text"],
)
def test_small_ods_files_that_unfold_are_refused(rows, columns, cell, cause):
    space = "urn:oasis:names:tc:opendocument:xmlns:table:1.0"
    content = (
        f'<t:table xmlns:t="{space}"><t:table-row t:number-rows-repeated="{rows}">'
        f'<t:table-cell t:number-columns-repeated="{columns}"><p>{cell}</p></t:table-cell>'
        "</t:table-row></t:table>"
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", content)
    with pytest.raises(InputError, match=cause):
        read_table(file.getvalue())
