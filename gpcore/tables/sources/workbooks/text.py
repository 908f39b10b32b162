"""A sheet as tab-separated text, so that one reader serves both."""

import csv
import io
from datetime import timedelta

from gpcore import progress
from gpcore.tables.sources.workbooks.workbook import Sheet, Workbook, damage_reported


def sheet_text(workbook: Workbook, name: str, guard_decimals: bool = True) -> bytes:
    """One line for each row of the sheet, so that line numbers are row numbers.

    `guard_decimals` writes the number 1.234 as 1.2340, which cannot be taken for a grouped 1234.
    """
    with damage_reported():
        sheet = workbook.sheet(name)
        _fill_down(sheet)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for done, row in enumerate(sheet.rows):
        if done % 10_000 == 0:
            progress.report("Reading the sheet", done / len(sheet.rows))
        writer.writerow(_spell(cell, guard_decimals) for cell in row)
    return text.getvalue().encode(errors="replace")


def _fill_down(sheet: Sheet) -> None:
    """A cell that is merged over several rows gives its value to each."""
    rows = sheet.rows
    for (top, left), (bottom, _) in sheet.merged:
        for i in range(top + 1, min(bottom + 1, len(rows))):
            if left >= len(rows[i]) or rows[top][left] == "" or rows[i][left] != "":
                break
            rows[i][left] = rows[top][left]


def _spell(cell: object, guard_decimals: bool) -> str:
    if isinstance(cell, timedelta) and cell.days > 0:  # As 36:00:00, not "1 day, 12:00:00".
        hours, rest = divmod(cell, timedelta(hours=1))
        return f"{hours}{str(rest)[1:]}"
    if not isinstance(cell, float):
        return " ".join(str(cell).splitlines())
    text = repr(cell).removesuffix(".0")
    return text + "0" if guard_decimals and text[-4:-3] == "." and "e" not in text else text
