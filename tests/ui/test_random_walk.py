"""A seeded walk over pages, widgets and data sets raises no exception, and loses nothing."""

import random
from functools import partial

import numpy as np
import pandas as pd
import pytest

from gpcore.analysis.checks.findings import without_rows
from gpcore.analysis.data.filters import Filter
from gpcore.tables import column_kind
from gpcore.ui.controls import move_parameter
from gpcore.ui.paths import SITE

PAGES = sorted(page.stem for page in (SITE / "pages").glob("*.py"))
TABS = {
    "open.predict": ["Predictions", "Ask", "Measure next", "Take it away"],
    "learn.conditioning": ["One value from another", "Sketch pad"],
    "learn.weights": ["1. Two weights", "2. Many features", "3. Weights or kernel"],
}


def table(rng, rows):
    x = rng.uniform(0, 6, rows)
    frame = {
        "when": pd.Timestamp("2021-03-04") + pd.to_timedelta(np.arange(rows), "D"),
        "dose": x,
        "kind": np.resize(["a", "b", "c"], rows),
        "flat": 1.0,
        "yield": np.exp(np.sin(x) + rng.normal(0, 0.2, rows)),
        "yield error": rng.uniform(0.05, 0.2, rows),
    }
    frame["yield"][-1] = np.nan
    return pd.DataFrame(frame).to_csv(index=False).encode()


def touch_a_widget(app, pick):
    test = app.test
    kinds = "button", "selectbox", "toggle", "checkbox", "multiselect", "number_input"
    widgets = [each for kind in kinds for each in getattr(test.main, kind)]
    widget = pick.choice([*widgets, *test.main.get("button_group")])
    if widget.disabled:
        return
    match widget.type:
        case "button":
            widget.click()
        case "toggle" | "checkbox":
            widget.set_value(not widget.value)
        case "selectbox" if widget.options:
            widget.select_index(pick.randrange(len(widget.options)))
        case "multiselect":
            widget.set_value(pick.sample(widget.options, min(2, len(widget.options))))
        case "button_group":
            widget.set_value(pick.choice(widget.options))
        case "number_input" if widget.value is not None:
            widget.increment()


def change_rows(workspace, pick):
    column = workspace.table.frame[pick.choice(list(workspace.table.frame))]
    value = column.dropna().iloc[pick.randrange(column.count())]
    if pick.random() < 0.3:
        workspace.edit("Leave out", partial(without_rows, positions=np.array([0])))
    elif column_kind(column) == "text":
        wanted = Filter(pick.choice(["only", "except"]), (value,))
        workspace.revise("Filter", lambda old: old.with_filter(column.name, wanted))
    else:
        end = float(value) if column_kind(column) == "number" else str(value)
        workspace.revise(
            "Filter", lambda old: old.with_filter(column.name, Filter("between", (end, None)))
        )


def assert_every_row_is_accounted_for(workspace):
    dataset = workspace.fit.dataset
    rows = dataset.frame.index.append(list(dataset.left_out.values()))
    assert rows.sort_values().equals(workspace.table.frame.index)
    assert dataset.frame.equals(workspace.recipe.dataset(workspace.table.frame).frame)


def assert_same_analysis(reloaded, workspace):
    assert reloaded.key == workspace.key and reloaded.search is None
    assert reloaded.document == workspace.document
    assert reloaded.table.frame.equals(workspace.table.frame)
    rows = workspace.fit.dataset.frame.head()
    np.testing.assert_allclose(reloaded.fit.predict(rows), workspace.fit.predict(rows), rtol=1e-6)


def walk(app, seed, steps):
    pick, rng = random.Random(seed), np.random.default_rng(seed)
    for _ in range(steps):
        roll = pick.random()
        if roll < 0.04:
            app.upload(table(rng, pick.choice([4, 12, 45])))
        elif roll < 0.3:
            view = app.workspace.view
            view.update({name: pick.choice(titles) for name, titles in TABS.items()})
            app.go(pick.choice(PAGES))
            view.update({f"open.{each.label}": True for each in app.test.expander})
            app.run()
        elif roll < 0.36:
            name = pick.choice(app.workspace.fit.model.parameters).name
            value = 10 ** pick.uniform(-4, 4)
            app.do(move_parameter, name, value)
        elif roll < 0.41:
            picker = pick.choice(
                [each for each in app.test.selectbox if each.label.endswith(("(x)", "(y)"))]
            )
            picker.select_index(pick.randrange(len(picker.options)))
            app.run()
        elif roll < 0.44:
            app.choose("Data", pick.choice([key for key in app.library.names() if key != "co2"]))
        elif roll < 0.5:
            app.do(app.library.move, pick.choice([-1, -1, 1]))
        elif roll < 0.56:
            app.do(change_rows, app.workspace, pick)
        else:
            touch_a_widget(app, pick)
            app.run()
        assert_every_row_is_accounted_for(app.workspace)
        if pick.random() < 0.2:
            assert_same_analysis(type(app)().workspace, app.workspace)


@pytest.mark.parametrize("seed", range(3))
def test_random_walk(open_app, seed):
    app = open_app()
    if seed:
        app.upload(table(np.random.default_rng(seed), 40))
    walk(app, seed, steps=50)
    assert np.isfinite(app.workspace.fit.posterior.log_marginal_likelihood)
