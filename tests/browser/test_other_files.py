"""One analysis applied to several uploads."""

import io
import zipfile

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from gpcore.tables import to_csv


def plate(peak, column="dose"):
    dose = np.linspace(0, 10, 40)
    signal = np.random.default_rng(peak).normal(5 * np.exp(-((dose - peak) ** 2) / 6), 0.05)
    return to_csv(pd.DataFrame({column: dose, "signal": signal}))


def test_other_files_give_one_table_and_a_zip_of_reports(visit, tmp_path):
    app = visit()
    app.upload("first.csv", plate(5))
    app.go("Predict")
    app.page.get_by_role("tab", name="Ask").click()
    app.settle()
    app.choose("Question", "Where is the peak?")
    app.press("Keep for the report")
    app.page.get_by_role("tab", name="Apply to other files").click()
    app.settle()
    files = {"a.csv": plate(3), "b.csv": plate(7), "c.csv": plate(4, "conc")}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    app.upload("", [tmp_path / name for name in files], within="stMain")
    app.page.get_by_text("Reports as ZIP").wait_for()
    app.settle()
    archive = zipfile.ZipFile(io.BytesIO(app.download("Reports as ZIP")))
    summary = pd.read_csv(archive.open("summary.csv"))
    assert archive.namelist() == ["summary.csv", "a.html", "b.html"]
    assert_allclose(summary["1 peak: location"][:2], [3, 7], atol=0.1)
    assert summary.status[2] == "failed" and "“dose”" in summary.reason[2]
