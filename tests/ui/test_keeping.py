"""Work lasts, and rows stay the user's. A new `App` is a reload, or a second tab."""

import errno
import io
import json
import os
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest

from gpcore.analysis.answers.kept import kept_in
from gpcore.analysis.data.filters import Filter
from gpcore.analysis.fitted import editing
from gpcore.analysis.storage.document import InputsFile
from gpcore.ui import links, shelf, state
from gpcore.ui.controls import move_parameter
from gpcore.ui.launch import NO_STORE, OPENING_FILE
from gpcore.ui.sections import candidates

SAVED = Path(__file__).parents[1] / "analysis" / "saved"


def trial(rows=40, **changes):
    rng = np.random.default_rng(0)
    dose = np.linspace(0, 6, rows).round(2)
    columns = {
        "dose": dose,
        "site": np.resize(["A", "B"], rows),
        "cost": rng.normal(size=rows).round(2),
        "effect": (np.sin(dose) + rng.normal(0, 0.1, rows)).round(2),
    }
    return pd.DataFrame(columns).assign(**changes).to_csv(index=False).encode()


def on_data_page(app, *sections):
    app.workspace.view |= {f"open.{title}": True for title in sections}
    app.go("data")


def link_of(app):
    return dict(parse_qsl(links.query(app.workspace)))


@pytest.fixture
def app(open_app):
    (app := open_app()).upload(trial(), "trial.csv")
    return app


def test_one_undo_covers_reading_columns_filters_and_the_model_even_after_a_reload(app, open_app):
    on_data_page(app, "Filter the rows", "Read it differently")
    changes = [
        lambda: app.choose("More inputs", ["site"]),
        lambda: (app.choose("Filter by", "dose"), app.choose("From", 2.0)),
        lambda: app.do(move_parameter, "noise_variance", 0.3),
        lambda: app.do(app.library.read, app.library.reading, {"column_types": {"dose": "text"}}),
    ]

    def seen(workspace):
        fit = workspace.fit
        return fit.model, fit.dataset.x, len(fit.dataset), str(workspace.table.frame["dose"].dtype)

    states = [seen(app.workspace)]
    for change in changes:
        change()
        states.append(seen(app.workspace))
    assert len(set(states)) == 5
    app = open_app()
    for button, expected in ("Undo", states[-2::-1]), ("Redo", states[1:]):
        for each in expected:
            app.press(button)
            assert seen(app.workspace) == each and app.workspace.search is None


def test_nothing_replaces_an_upload_and_each_analysis_keeps_its_answers(app):
    key, model = app.workspace.key, app.workspace.fit.model
    app.workspace.view["open.predict"] = "Ask"
    app.go("predict")
    app.press("Keep for the report")
    answers = {name for name in app.workspace.view if name.startswith("report")}
    app.go("posterior")
    app.choose("Data", "nile")
    app.do(app.library.read, app.library.reading, {"encoding": "cp1252"})
    app.upload(b"a,b\n1,2\n2,5\n3,4\n", "trial.csv")
    assert list(app.library.names().values())[:2] == ["trial.csv (2)", "trial.csv"]
    assert not answers & app.workspace.view.keys()
    app.press("Undo")
    assert app.workspace.key == "nile"
    app.choose("Data", key)
    assert app.workspace.fit.model == model and answers and answers <= app.workspace.view.keys()


def test_a_newer_file_keeps_the_roles_and_filters(app):
    app.choose("Target (y)", "cost")
    app.do(app.workspace.revise, "", lambda old: old.with_filter("site", Filter("except", ("B",))))
    recipe = app.workspace.recipe
    app.choose("Data", "nile")
    app.upload(trial(60, site=np.resize(["A", "B", "C"], 60)), "later.csv")
    assert app.workspace.recipe == recipe and len(app.workspace.fit.dataset) == 40
    assert "roles and filters are kept" in " ".join(app.remarks)


def test_a_newer_file_is_read_as_the_earlier_was_only_if_that_suits_it(app):
    app.choose("Target (y)", "cost")
    app.do(app.library.read, app.library.reading, {"separator": ","})
    app.upload(trial(50), "later.csv")
    assert "way of reading" in " ".join(app.remarks)
    app.upload(trial(60).replace(b",", b";"), "latest.csv")
    assert len(app.workspace.fit.dataset) == 60 and app.workspace.recipe.roles.y == "cost"


def test_a_tab_says_that_its_analysis_was_deleted_in_another(app, open_app):
    second = open_app()
    second.do(second.library.delete, app.workspace.key)
    app.run()
    assert "deleted in another tab" in app.text


def test_only_large_analyses_are_closed_for_want_of_a_store(open_app, monkeypatch):
    monkeypatch.setenv(NO_STORE, "1")
    monkeypatch.setattr(shelf, "MOST_UNKEPT", 1)
    monkeypatch.setattr(shelf, "SMALL", len(trial(20)))
    app = open_app()
    for rows in 10, 30, 15, 40:
        app.upload(trial(rows), f"{rows}.csv")
    assert list(app.library.names().values())[:3] == ["40.csv", "15.csv", "10.csv"]


def test_the_file_to_predict_for_outlasts_a_change_of_columns_and_a_reload(app, open_app):
    app.go("predict")
    app.choose("Predict for", "A file")
    app.test.main.file_uploader[0].set_value(("new.csv", b"dose,site\n1,A\n", "text/csv"))
    app.run()
    app.choose("More inputs", ["site"])
    (reloaded := open_app()).go("predict")
    for tab in app, reloaded:
        assert "new.csv" in tab.text and len(tab.test.dataframe[0].value) == 1


def test_the_file_to_predict_for_is_on_disk_only_while_it_is_needed(app, open_app, home):
    def copies():
        return [each for each in home.rglob("tables/*") if each.read_bytes().startswith(b"dose\n")]

    for content in b"dose\n1\n", b"dose\n2\n":
        app.do(app.workspace.predict_for, file := InputsFile("new.csv", content, {"decimal": ","}))
    assert open_app().workspace.document.new_inputs == file
    (copy,) = copies()
    copy.write_bytes(b"dose\ndamaged")
    workspace = open_app().workspace
    assert workspace.key == app.workspace.key and workspace.document.new_inputs is None
    app.do(app.library.delete, app.workspace.key)
    assert not copies()


def test_rename_and_delete(app, open_app, home):
    app.test.text_input[0].set_value("Dose trial")
    app.run()
    key = app.workspace.key
    assert open_app().library.names()[key] == "Dose trial"
    app.choose("Delete an analysis", key)
    app.press("Delete")
    assert app.workspace.key == open_app().workspace.key == "auto"
    assert not any(b"effect" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_second_tab_builds_on_the_first_and_says_so(app, open_app):
    second = open_app()
    app.choose("More inputs", ["site"])
    second.choose("Target (y)", "cost")
    assert "changed in another tab" in " ".join(second.remarks)
    roles = open_app().workspace.recipe.roles
    assert roles.x[1:] == ("site",) and roles.y == "cost"


def test_changes_in_two_tabs_at_the_same_moment_are_both_kept(app, open_app):
    tabs = {0.3: app.library, 0.4: open_app().library}
    for value, library in tabs.items():
        library.workspace.edit(
            "", lambda fit, v=value: editing.with_values(fit, {"noise_variance": v})
        )
        library.keep()
        library.shelf.wait(60)
    later, found = open_app(), set()
    for key in list(later.library.names())[:2]:
        later.choose("Data", key)
        found.add(later.workspace.fit.model.noise_variance)
    assert found == set(tabs) and "at the same time" in tabs[0.4].shelf.remarks[0]


def test_a_full_disk_gets_a_message_and_work_is_saved_once_there_is_room(
    app, open_app, monkeypatch
):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        app.do(move_parameter, "noise_variance", 0.3)
        key = app.workspace.key
        app.choose("Data", "auto")
        app.choose("Data", key)
        assert "not being kept" in app.text and "No space" in app.text
    while "not being kept" in app.text:
        app.run()
    assert open_app(data=key).workspace.fit.model.noise_variance == 0.3


@pytest.mark.parametrize("cause", ["--no-store", "MB", "cannot be written"])
def test_work_that_is_not_kept_says_so_and_lasts_in_its_tab(open_app, monkeypatch, home, cause):
    if cause == "--no-store":
        monkeypatch.setenv(NO_STORE, "1")
    elif cause == "MB":
        monkeypatch.setattr(shelf, "MOST_BYTES", 100)
    else:
        home.write_text("A file is in the folder's way.")
    (app := open_app()).upload(trial())
    app.run()
    assert "not being kept" in app.text and cause in app.text and not home.is_dir()
    key, model = app.workspace.key, app.workspace.fit.model
    app.choose("Data", "auto")
    app.choose("Data", key)
    assert app.workspace.fit.model == model
    assert "is not here" in open_app(data=key).errors[0]


def test_another_visitor_sees_nothing_even_with_the_address(app, open_app, monkeypatch):
    monkeypatch.setattr(state, "visitor", lambda: "another")
    other = open_app(data=app.workspace.key)
    assert other.workspace.key == "auto" and "trial.csv" not in other.library.names().values()


def test_the_file_on_the_command_line_is_one_analysis(open_app, monkeypatch, tmp_path):
    (path := tmp_path / "mine.csv").write_bytes(trial())
    monkeypatch.setenv(OPENING_FILE, str(path))
    open_app().choose("Target (y)", "cost")
    again = open_app()
    assert again.workspace.recipe.roles.y == "cost" and len(again.library.shelf.entries()) == 1


def test_a_row_that_is_left_out_stays_out_until_it_is_put_back(open_app):
    frame = pd.read_csv(io.BytesIO(trial()))
    (app := open_app()).upload(trial(effect=frame["effect"].where(frame.index != 9, 4.0)))
    app.choose("Input (x)", "dose")
    app.go("checks")
    app.press("Leave out all the same")
    app.go("models")
    for change in (
        lambda: app.do(candidates._use, app.workspace.search.candidates[0]),
        lambda: app.choose("More inputs", ["cost"]),
        lambda: app.press("Search, and use the best"),
        lambda: app.do(app.workspace.reset),
    ):
        change()
        assert app.workspace.fit.dataset.left_out["outliers"].tolist() == [9]
    on_data_page(app, "Rows left out")
    app.press("Put back")
    assert len(app.workspace.fit.dataset) == 40 and "Every row is used" in app.text


def test_a_wild_reading_stays_out_under_a_chosen_likelihood_and_can_be_put_back(open_app):
    (app := open_app()).upload(trial(effect=[*np.arange(39) // 3 % 2, 9999]))
    app.choose("Target (y)", "effect")
    on_data_page(app, "Rows left out", "Kind of reading, and transforms")
    app.choose("The readings are", "Poisson")
    assert "39 rows. 1 left out: wild readings" in app.text
    app.press("Put back")
    assert len(app.workspace.fit.dataset) == 40


def test_lines_that_the_reader_dropped_are_counted(open_app):
    rows = (
        b"%d,%s,%d\n" % (i, b"York" if i % 9 else b"Leeds, UK", i * i % 7) for i in range(1, 30)
    )
    (app := open_app()).upload(b"x,site,y\n" + b"".join(rows))
    on_data_page(app, "Rows left out")
    assert "26 rows. 3 left out" in app.text and "Every row is used" not in app.text


def test_changing_the_target_says_what_became_of_the_error_bars(open_app):
    (app := open_app()).upload(trial(effect_sd=np.linspace(0.05, 0.1, 40)))
    app.choose("Target (y)", "cost")
    assert "“effect_sd” no longer gives the error bars" in " ".join(app.remarks)
    app.choose("Target (y)", "effect")
    assert app.workspace.recipe.roles.y_error == "effect_sd"


def test_auto_returns_to_the_textbook_after_an_input_comes_and_goes(open_app):
    textbook = (app := open_app()).workspace.fit.model
    app.choose("More inputs", ["weight"])
    app.choose("More inputs", [])
    app.press("Fit")
    app.press("Reset")
    assert app.workspace.fit.model == textbook


def test_reset_after_a_shared_link_finds_the_examples_own_model(open_app, monkeypatch):
    found = (app := open_app(data="nile")).workspace.fit.model
    app.do(move_parameter, "noise_variance", 0.01)
    link = link_of(app)
    monkeypatch.setattr(state, "visitor", lambda: "another")
    pupil = open_app(**link)
    assert pupil.workspace.fit.model.noise_variance == 0.01
    pupil.press("Reset")
    assert pupil.workspace.fit.model == found


def test_a_link_leaves_the_points_on_the_sketch_pad(open_app):
    (app := open_app()).do(move_parameter, "noise_variance", 0.01)
    link = link_of(app)
    app.workspace.view["learn.points"] = points = {"x": [1.0], "y": [2.0]}
    app.run()
    assert open_app(**link).workspace.view["learn.points"] == points


def test_undo_brings_back_the_sketch_that_a_link_replaced(open_app):
    theirs, mine = {"x": [1.0], "y": [2.0]}, {"x": [3.0], "y": [4.0]}
    (app := open_app()).workspace.view["learn.points"] = theirs
    link = link_of(app)
    app.workspace.view["learn.points"] = mine
    app.run()
    app = open_app(**link)
    assert app.workspace.view["learn.points"] == theirs and "Undo" in app.remarks[0]
    app.press("Fit")
    app = open_app()
    for button, expected in ("Undo", theirs), ("Undo", mine), ("Redo", theirs):
        app.press(button)
        assert app.workspace.view["learn.points"] == expected


def test_a_stale_tab_reloads_to_the_newer_model_and_offers_its_own(open_app):
    (stale := open_app()).do(move_parameter, "noise_variance", 0.3)
    open_app().do(move_parameter, "noise_variance", 0.4)
    reloaded = open_app(**link_of(stale))
    assert reloaded.workspace.fit.model.noise_variance == 0.4
    reloaded.press("Show the link's view")
    assert reloaded.workspace.fit.model.noise_variance == 0.3 and not reloaded.test.info


def test_undo_leaves_a_reading_that_failed(app):
    app.choose("Target (y)", "cost")
    on_data_page(app, "Read it differently")
    app.choose("Separator", ";")
    app.press("Undo")
    assert "could not be used" not in app.text


def test_times_within_a_day_are_filtered_to_the_second(open_app):
    (app := open_app()).upload(trial(dose=pd.date_range("2024-03-01", periods=40, freq="s")))
    on_data_page(app, "Filter the rows")
    app.choose("Filter by", "dose")
    end = app.test.datetime_input[1]
    assert end.value.second == 39
    end.set_value(end.value.replace(second=29))
    app.run()
    assert len(app.workspace.fit.dataset) == 30


def test_a_file_and_a_link_from_the_first_release_open_whole(open_app):
    expected = json.loads((SAVED / "dashboard-1.json").read_text())
    from_link = open_app(**expected["link"])
    (from_file := open_app()).upload((SAVED / "dashboard-1.gp").read_bytes(), "old.gp")
    for app in from_link, from_file:
        workspace = app.workspace
        assert workspace.fit.dataset.frame.index.tolist() == expected["rows"]
        assert workspace.fit.posterior.log_marginal_likelihood == pytest.approx(expected["score"])
        assert workspace.recipe.filters["weight"] == Filter("between", (2000.0, 4000.0))
        (question,) = kept_in(workspace.view, workspace.fit.dataset.y)
        assert question.answer(workspace.fit).sentence and workspace.recipe.outliers
