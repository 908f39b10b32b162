"""A seeded walk over pages, widgets and data sets raises no exception."""

import random
from functools import partial

import numpy as np
import pandas as pd
import pytest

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
    return pd.DataFrame(frame).to_csv(index=False).encode()


def touch_a_widget(app, pick):
    test = app.test
    kinds = "button", "selectbox", "toggle", "checkbox", "multiselect", "number_input"
    widgets = [each for kind in kinds for each in getattr(test.main, kind)]
    widget = pick.choice([*widgets, *test.main.get("button_group"), test.sidebar.multiselect[0]])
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


def walk(app, seed, steps):
    pick, rng = random.Random(seed), np.random.default_rng(seed)
    for _ in range(steps):
        roll = pick.random()
        if roll < 0.04:
            app.upload(table(rng, pick.choice([3, 12, 45])))
        elif roll < 0.3:
            view = app.workspace.view
            view.update({name: pick.choice(titles) for name, titles in TABS.items()})
            app.go(pick.choice(PAGES))
            view.update({f"open.{each.label}": True for each in app.test.expander})
        elif roll < 0.36:
            name = pick.choice(app.workspace.fit.model.parameters).name
            value = 10 ** pick.uniform(-4, 4)
            app.test.session_state["actions"].add(partial(move_parameter, name, value))
        elif roll < 0.41:
            picker = pick.choice(app.test.sidebar.selectbox[1:])
            picker.select_index(pick.randrange(len(picker.options)))
        else:
            touch_a_widget(app, pick)
        app.run()


@pytest.mark.parametrize("seed", range(3))
def test_random_walk(open_app, seed):
    app = open_app()
    if seed:
        app.upload(table(np.random.default_rng(seed), 40))
    walk(app, seed, steps=50)
    assert np.isfinite(app.workspace.fit.posterior.log_marginal_likelihood)
