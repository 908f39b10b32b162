"""Encodings, workbooks, limits and refusals."""

import datetime
import gzip
import io
import json
import zipfile

import openpyxl
import pandas as pd
import pytest

from gpcore import progress
from gpcore.errors import InputError
from gpcore.tables import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, read_table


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


def test_a_late_change_of_encoding_is_refused():
    with pytest.raises(InputError, match="Choose its encoding"):
        read_table("x,é\n".encode() + b"1,a\n" * 10_000 + "2,é\n".encode("cp1252"))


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
        (gzip.compress(b"x\n1"), "compressed"),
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
    monkeypatch.setattr("gpcore.tables.sources.workbook.MAX_UNPACKED_BYTES", 10**6)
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
