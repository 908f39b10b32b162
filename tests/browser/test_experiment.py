import io

import pandas as pd

import gpcore as gp


def type_down(app, column, values, table=0):
    """From the top of that column. The last value is left in its cell, as if in a hurry."""
    keys, grid = app.page.keyboard, app.page.get_by_test_id("stDataFrame").nth(table)
    app.settle()
    corner = grid.bounding_box()
    app.page.mouse.move(corner["x"] + 20, corner["y"] + 50)
    app.page.wait_for_timeout(200)  # The grid is a canvas, which must first notice the pointer.
    app.page.mouse.click(corner["x"] + 20, corner["y"] + 50)
    for at in range(column):
        grid.locator(f"#glide-cell-{at}-0:focus").wait_for(state="attached")
        keys.press("ArrowRight")
    field = app.page.locator("#portal").locator("input, textarea")
    for row, value in enumerate(values):
        if row:
            keys.press("Enter")
            field.wait_for(state="detached")
        grid.locator(f"#glide-cell-{column}-{row}:focus").wait_for(state="attached")
        keys.press("Enter")
        field.fill(str(value))


def test_a_round_is_typed_in_across_a_reload(visit):
    runs = gp.design({"trees": (1, 40)}, 14, steps={"trees": 1})
    runs["accuracy"] = 90.25 - (runs["trees"] - 21) ** 2 / 16
    app = visit()
    app.upload("runs.csv", runs.to_csv(index=False).encode())
    app.go("Predict")
    app.press("Measure next")
    type_down(app, 1, [90.1])
    app.page.keyboard.press("Enter")
    app.settle()
    app.reload()
    planned = pd.read_csv(io.BytesIO(app.download("Download as CSV")))
    assert planned["accuracy"].dropna().tolist() == [90.1]

    type_down(app, 1, [90.1, 90.7, 89.5])
    app.press("Add results and refit")
    whole = pd.read_csv(io.BytesIO(app.download("The whole table")))
    assert whole["accuracy"].tolist()[14:] == [90.1, 90.7, 89.5]
    assert whole["trees"].tolist()[14:] == planned["trees"].tolist()
    assert app.trace("rounds", "Best so far").tolist() == [runs["accuracy"].max(), 90.7]
