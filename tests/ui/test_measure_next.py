import numpy as np
import pandas as pd
import pytest

import gpcore as gp
from gpcore.analysis.data.filters import Filter
from gpcore.analysis.experiments.sheet import as_cells
from gpcore.analysis.storage.script import script
from gpcore.ui.sections.run_sheet import RUNS


def measured(runs):
    layers, trees = runs["layers"], runs["trees"]
    accuracy = 90.25 - 0.6 * (layers - 4) ** 2 - 0.1 * (trees - 11) ** 2
    return runs.assign(cost=layers + trees - 0.5, accuracy=accuracy)


FILE = measured(
    gp.design({"layers": (1, 8), "trees": (1, 20)}, 12, steps={"layers": 1, "trees": 1})
)


def shown(app):
    return app.test.main.dataframe[-1].value


def open_tab(app):
    app.workspace.view["open.predict"] = "Measure next"
    app.go("predict")
    return app


def type_results(app, rows, name=RUNS):
    """As the table stores them; only a browser can type into it."""
    runs = measured(shown(app)[["layers", "trees"]])
    runs.loc[rows:, ["cost", "accuracy"]] = np.nan
    app.workspace.view[name] = as_cells(runs)
    app.run()
    return runs


@pytest.fixture
def app(open_app):
    app = open_app()
    app.upload(FILE.to_csv(index=False).encode(), "runs.csv")
    app.do(app.workspace.revise, "", lambda r: r.with_roles(x=("layers", "trees"), y="accuracy"))
    return open_tab(app)


def test_a_round_is_kept_undone_saved_and_scripted(app, open_app, tmp_path, monkeypatch):
    app.press("Add results and refit")
    assert "No run is complete" in app.errors[0]
    typed = type_results(app, 2)
    app.choose("Goal", "Find the minimum")
    assert shown(open_tab(open_app()))[list(typed)].equals(typed)

    app.press("Add results and refit")
    workspace = app.workspace
    assert workspace.table.frame["round"].tolist() == [1] * 12 + [2] * 2
    assert len(workspace.fit.dataset) == 14 and len(shown(app)) == 1
    assert open_app().workspace.table.frame.equals(workspace.table.frame)

    predicted = workspace.fit.predict(FILE)
    (tmp_path / "runs.csv").write_bytes(workspace.source.content)
    monkeypatch.chdir(tmp_path)
    exec(script(workspace.analysis), names := {})
    saved = workspace.analysis.to_bytes()
    for fit in names["fit"], gp.load(saved):
        np.testing.assert_allclose(fit.predict(FILE), predicted, rtol=1e-6)

    whole = workspace.table.frame
    app.do(app.library.move, -1)
    assert len(workspace.table.frame) == 12 and shown(app)[list(typed)].equals(typed)
    app.do(app.library.move, 1)
    assert len(workspace.fit.dataset) == 14
    app.upload(saved, "saved.gp")
    assert app.workspace is not workspace and app.workspace.table.frame.equals(whole)


def test_a_discarded_table_comes_back(app):
    typed = type_results(app, 1)
    app.press("Suggest afresh")
    assert shown(app)["accuracy"].isna().all()
    app.do(app.library.move, -1)
    assert shown(app)[list(typed)].equals(typed)


def test_added_rows_can_be_filtered_and_do_not_follow_a_newer_file(app):
    type_results(app, 3)
    app.press("Add results and refit")
    app.do(app.workspace.revise, "", lambda r: r.with_filter("round", Filter("between", (0, 1))))
    assert len(app.workspace.fit.dataset) == 12
    app.upload(FILE.to_csv(index=False).encode(), "newer.csv")
    assert len(app.workspace.table.frame) == 12


def test_limits_steps_and_a_small_grid(app):
    app.choose("Responses to limit", ["cost"])
    app.choose("cost\\:\u2060 At most", 10.0)
    assert shown(app)["Chance of cost under 10"][0] == "over 99%"
    assert "The best run within the limits" in app.text
    app.workspace.view |= {"step layers": 8, "step trees": 10}
    app.run()
    assert "only 2 settings, not 3" in app.text and "None of the runs above" in app.text


@pytest.mark.parametrize("damaged", ["x", {"layers": 3}, {"layers": [[1]]}, {"layers": ["a"]}, {}])
def test_a_damaged_table_does_no_harm(app, damaged):
    app.workspace.view[RUNS] = damaged
    app.run()
    assert not app.errors


def test_a_first_design_leads_into_the_loop(open_app):
    app = open_tab(open_app())
    app.press("No data yet? Plan the first runs")
    lines = {"Input": ["layers", "trees"], "From": [1, 1], "To": [8, 40], "Step": [1, 3]}
    app.workspace.view |= {"typed inputs to vary": lines, "typed responses": "accuracy, =cost"}
    app.run()
    assert "formula" in app.errors[0]
    app.workspace.view["typed responses"] = "accuracy, cost"
    app.run()
    type_results(app, 8, "typed first runs")
    app.press("Fit these results")
    dataset = app.workspace.fit.dataset
    assert (dataset.x, dataset.y, len(dataset)) == (("layers", "trees"), "accuracy", 8)
    assert (shown(app)["trees"] % 3 == 1).all() and app.workspace.view["bounds trees To"] == 40
    type_results(app, 3)
    app.press("Add results and refit")
    assert app.workspace.table.frame["round"].tolist() == [1] * 8 + [2] * 3


@pytest.mark.parametrize("example", ["chicks", "coal"])
def test_a_round_of_an_example(open_app, example):
    app = open_tab(open_app(data=example))
    dataset = app.workspace.fit.dataset
    runs = shown(app)[dataset.roles.columns].assign(**{dataset.y: 5.0})
    app.workspace.view[RUNS] = as_cells(runs.fillna({"Chick": 99}))
    app.press("Add results and refit")
    assert len(app.workspace.table.frame) == len(dataset) + 3 and not app.errors
    assert pd.notna(shown(app)[dataset.x[0]]).all()
