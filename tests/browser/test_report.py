"""Keeping answers, putting them in order, and printing the report."""

import re

import numpy as np
import pandas as pd


def test_kept_answers_reach_a_report_that_prints(visit, browser, tmp_path):
    dose = np.linspace(0, 10, 60)
    noise = np.random.default_rng(0).normal(0, 0.05, 60)
    app = visit()
    app.upload(
        "doses.csv",
        pd.DataFrame({"dose": dose, "effect": np.sin(dose / 3) + noise})
        .to_csv(index=False)
        .encode(),
    )
    app.go("Predict")
    app.press("Ask")
    for question in "Where is the peak?", "How steep is it?", "Where is the trough?":
        app.choose("Question", question)
        app.press("Keep for the report")
    for label, at in ("Up", 2), ("Remove", 2):
        app.page.get_by_role("button", name=re.compile(f"{label}$")).nth(at).click()
        app.settle()
    app.reload()
    app.press("Take it away")
    # The click on Report is what leaves the field.
    app.page.get_by_label("Title of the report").fill("Doses & effects")
    (path := tmp_path / "report.html").write_bytes(app.download("Report"))

    page = browser.new_context(offline=True).new_page()
    page.goto(path.as_uri())
    assert page.locator("h1, h2").all_inner_texts() == [
        *("Doses & effects", "Findings", "The highest point", "The lowest point"),
        *("Checks", "Methods"),
    ]
    assert page.locator(".js-plotly-plot").count() == 4
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 4
    page.context.close()
