import numpy as np
import pandas as pd

import gpcore as gp
from gpcore.analysis.storage.saving import open_analysis
from gpcore.analysis.storage.script import script
from gpcore.tables import to_csv
from gpcore.ui.sections.stacking import TITLE

PICKER = "Columns of one measurement"


def wells(seed=0):
    rng, time = np.random.default_rng(seed), np.arange(15)
    readings = {n: np.sin(time / 3) + i + rng.normal(0, 0.1, 15) for i, n in enumerate("ABC")}
    return pd.DataFrame({"time": time, **readings})


def opened(open_app, frame):
    app = open_app()
    app.upload(to_csv(frame))
    app.workspace.view[f"open.{TITLE}"] = True
    app.go("data")
    return app


def picked(app):
    return [each.value for each in app.test.multiselect if each.label == PICKER]


def test_two_plain_columns_are_offered_no_stacking(open_app):
    assert picked(opened(open_app, wells()[["time", "A"]])) == []


def test_stacking_fits_at_once_and_can_be_undone(open_app):
    app = opened(open_app, wells())
    before = app.workspace.fit
    app.choose(PICKER, ["B"])
    assert app.workspace.fit is before and picked(app) == [["B"]]
    app.choose(PICKER, ["B", "C"])
    dataset = app.workspace.fit.dataset
    assert (dataset.x, dataset.y, len(dataset)) == (("time", "source"), "value", 30)
    app.choose(PICKER, ["B", "C", "A"])
    assert len(app.workspace.fit.dataset) == 45 and not app.errors
    app.press("Undo")
    assert picked(app) == [["B", "C"]]
    app.press("Undo")
    assert app.workspace.fit.to_record() == before.to_record()
    assert list(app.workspace.table.frame) == ["time", *"ABC"] and picked(app) == [[]]


def test_a_stack_is_scripted_carried_to_a_newer_file_and_parted(open_app, tmp_path, monkeypatch):
    app = opened(open_app, wells())
    app.choose(PICKER, ["B", "C"])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_bytes(to_csv(wells()))
    exec(script(app.workspace.analysis), names := {})
    assert isinstance(names["fit"], gp.Fit) and len(names["fit"].dataset) == 30
    assert open_analysis(app.workspace.analysis.to_bytes()).source.table.stacked
    app.upload(to_csv(wells(seed=1)), "newer.csv")
    assert app.workspace.fit.dataset.x == ("time", "source")
    app.go("data")
    app.choose(PICKER, ["B"])
    assert (app.workspace.fit.dataset.x, app.workspace.fit.dataset.y) == (("time",), "B")
    assert picked(app) == [["B"]]


def test_an_upload_keeps_the_guessed_subject_and_groups(open_app):
    long = pd.DataFrame({"patient": np.repeat(np.arange(1, 7), 5), "week": np.tile(range(5), 6)})
    long["arm"] = 1 + long["patient"] % 2
    long["pain"] = long["week"] * long["arm"] + np.random.default_rng(0).normal(size=30)
    app = open_app()
    app.upload(to_csv(long))
    roles = app.workspace.fit.dataset.roles
    assert (roles.x, roles.subject, roles.groups) == (("week", "arm"), "patient", ("arm",))
