"""Workbooks as a real spreadsheet program writes them."""

import datetime
import os
import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest

from gpcore.errors import InputError
from gpcore.tables import read_table, sheets_in

SOFFICE = shutil.which("soffice")
HOURS = range(0, 72, 3)
DAYS = pd.date_range("2024-02-20", periods=len(HOURS))


def draft():
    book = openpyxl.Workbook()
    book.active.title = "Hidden"
    book.active.sheet_state = "hidden"
    runs = book.create_sheet("Runs")
    book.create_sheet("Empty")
    runs.append(["day", "moment", "share", "elapsed", "batch", "y"])
    for row, (day, hour) in enumerate(zip(DAYS, HOURS, strict=True), 2):
        moment = day + datetime.timedelta(hours=9, minutes=30)
        runs.append([day.date(), moment, f"={hour}/100", hour / 24, "a", 1.234])
        runs[f"C{row}"].number_format, runs[f"D{row}"].number_format = "0%", "h:mm"
    runs.merge_cells("E2:E4")
    runs["H3"], runs["I3"] = "mean", "=AVERAGE(F2:F25)"
    book.active = runs
    return book


def converted(book, extension, tmp_path_factory):
    if SOFFICE is None:
        # CI must run these tests; anyone else is told why they did not run.
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No LibreOffice on the PATH.")
    folder = tmp_path_factory.mktemp(extension)
    profile = tmp_path_factory.getbasetemp() / "libreoffice"  # Shared, as making it is slow.
    book.save(folder / "runs.xlsx")
    options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--outdir", "saved"]
    command = [SOFFICE, "--convert-to", extension, *options, "runs.xlsx"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)
    return (folder / "saved" / f"runs.{extension}").read_bytes()


@pytest.fixture(scope="module", params=["xlsx", "xls", "ods"])
def saved(request, tmp_path_factory):
    return converted(draft(), request.param, tmp_path_factory)


def test_cells_are_read_as_they_are_shown(saved):
    table = read_table(saved)
    assert table.frame.drop(columns="elapsed").to_dict("list") == {
        "day": list(DAYS),
        "moment": list(DAYS + datetime.timedelta(hours=9, minutes=30)),
        "share": list(HOURS),
        "batch": ["a"] * len(HOURS),
        "y": [1.234] * len(HOURS),
        "elapsed (hours)": list(HOURS),
    }
    assert table.percent_columns == ["share"]
    assert any("beside the table: “mean”" in note for note in table.notes)


def test_sheets_are_listed_with_hidden_ones_last(saved):
    assert sheets_in(saved) == read_table(saved).sheets == ["Runs", "Empty", "Hidden"]
    with pytest.raises(InputError, match="empty"):
        read_table(saved, sheet="Empty")


def test_a_file_that_is_cut_short_is_refused(saved):
    with pytest.raises(InputError, match="damaged"):
        read_table(saved[: len(saved) // 2])


def test_an_xls_file_whose_sectors_form_a_circle_is_refused(tmp_path_factory):
    data = bytearray(converted(openpyxl.Workbook(), "xls", tmp_path_factory))
    chain = 512 * (1 + int.from_bytes(data[60:64], "little"))  # The links of the small sectors.
    data[chain + 4 : chain + 8] = bytes(4)
    with pytest.raises(InputError, match="damaged"):
        read_table(bytes(data))
