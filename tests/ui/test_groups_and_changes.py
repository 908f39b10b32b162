"""Groups, subjects and changes on the pages."""

import numpy as np
import pandas as pd
import pytest

from gpcore.analysis.answers.kept import kept_in
from gpcore.analysis.storage.saving import open_analysis
from gpcore.analysis.storage.script import script
from gpcore.figures.report import report_of
from gpcore.ui.paths import SITE


def study():
    rng = np.random.default_rng(0)
    patient, week = np.divmod(np.arange(72), 6)
    arm = patient % 3 + 1
    score = 20 + week * arm + rng.normal(0, 2, 12)[patient] + rng.normal(0, 0.5, 72)
    frame = {"patient": [f"p{each}" for each in patient], "week": week, "arm": arm}
    frame |= {"score": score, "meal": rng.normal(size=72)}
    return pd.DataFrame(frame).to_csv(index=False).encode()


def field(app, label):
    test = app.test
    fields = *test.selectbox, *test.multiselect, *test.checkbox, *test.text_input
    return next((each for each in fields if each.label.replace("\\", "") == label), None)


def on_tab(app, tab):
    app.do(app.workspace.view.update, {"open.predict": tab})
    app.go("predict")


def answer(app):
    return app.test.success[0].value.replace("\\", "")


@pytest.fixture
def trial(open_app):
    app = open_app()
    app.upload(study())
    return app


def test_plain_columns_show_no_roles_that_they_lack(open_app):
    app = open_app()
    assert not app.test.checkbox
    app.upload(b"x,y\n0.5,1.2\n1.7,2.5\n2.1,2.1\n4.4,3.9\n5.2,4.4\n")
    app.go("data")
    assert not field(app, "Subject") and not field(app, "x is a group")
    assert "Steps and kinks" not in [each.label for each in app.test.expander]


def test_roles_are_guessed_changed_and_told(trial):
    assert "first guess" in trial.remarks[0]
    assert "A curve for each arm" in trial.text and "the curve is the population's" in trial.text
    field(trial, "arm is a group").uncheck()
    trial.run()
    assert trial.remarks == ["“arm” is a number again."] and not trial.workspace.recipe.roles.groups
    field(trial, "arm is a group").check()
    trial.run()
    assert trial.workspace.fit.encoding.inputs[1].categories == ("1", "2", "3")

    trial.go("data")
    trial.choose("Subject", None)
    assert "no longer the subject" in trial.remarks[0] and not trial.workspace.fit.encoding.subject
    trial.go("checks")
    trial.press("Make patient the subject")
    assert "now for new subjects" in trial.text and trial.workspace.recipe.roles.subject
    trial.go("data")
    trial.choose("More inputs", ["arm", "patient"])
    trial.choose("Subject", "patient")
    assert trial.remarks == ["“patient” is now the subject, and no longer an input."]
    trial.go("checks")
    assert "Whole subjects are left out" in trial.text


def test_comparisons_are_kept_and_reported(trial, open_app):
    on_tab(trial, "Ask")
    assert field(trial, "Question").value == "How much do they differ?"
    trial.choose("arm", "3")
    trial.choose("Hold", ["week"])
    trial.choose("week at", 5.0)
    estimate, lower, upper = trial.test.dataframe[0].value.set_index("quantity").loc["difference"]
    assert lower < 10 < upper and estimate == pytest.approx(10, abs=4)
    sentence = answer(trial)
    trial.press("Keep for the report")
    on_tab(reloaded := open_app(), "Ask")
    assert answer(reloaded) == sentence

    for question in "Which pairs differ?", "What is each input's effect?":
        reloaded.choose("Question", question)
        reloaded.press("Keep for the report")
        assert not reloaded.errors
    page = report_of(reloaded.workspace.analysis)
    places = [page.index(f"<h2>{each}") for each in ("Comparison", "Every pair", "The effect")]
    assert places == sorted(places) and "<th>Differs</th>" in page and "Whole subjects" in page


def test_predictions_for_the_population_a_known_subject_and_a_new_one(trial):
    on_tab(trial, "Predictions")
    population = trial.test.dataframe[0].value
    trial.choose("Whose curve", "A new subject")
    new = trial.test.dataframe[0].value
    trial.choose("Whose curve", "A known subject")
    trial.choose("patient", "p2")
    known = trial.test.dataframe[0].value
    assert set(known["arm"]) == {"3"} and "patient" not in population
    assert (known["curve_sd"] < population["curve_sd"]).all()
    assert (population["curve_sd"] < new["curve_sd"]).all()


def test_changes_are_found_ruled_out_or_known(open_app):
    on_tab(app := open_app(data="nile"), "Ask")
    assert field(app, "Question").value == "When did it change?" and "1898" in answer(app)
    app.choose("Changes", "None")
    assert "no step or kink" in answer(app)
    app.choose("Changes", "At known places")
    for text, fault in ("soon", "numbers such as"), ("2100", "runs from 1871 to 1970"):
        field(app, "Known changes in year").set_value(text)
        app.run()
        assert fault in app.errors[0] and app.workspace.recipe.changes == ()
    field(app, "Known changes in year").set_value("1899")
    app.run()
    assert app.workspace.recipe.changes == (1899,) and "since then" in answer(app)
    app.choose("Input (x)", "volume")
    assert "known changes no longer apply" in app.remarks[0]


def test_the_lessons_take_a_target_of_two_words(open_app):
    rows = (f"{at / 7},{'yes' if at % 5 < at / 8 else 'no'}" for at in range(40))
    (app := open_app()).upload("\n".join(["age,outcome", *rows]).encode())
    app.go("weights")
    assert app.workspace.fit.dataset.words and not app.errors


@pytest.mark.parametrize("data", ["groups", "nile"])
def test_every_page_and_question(open_app, data):
    app = open_app(data="nile")
    if data == "groups":
        app.upload(study())
        app.choose("More inputs", ["arm", "meal"])
    for page in sorted(each.stem for each in (SITE / "pages").glob("*.py")):
        app.go(page)
        app.do(app.workspace.view.update, {f"open.{e.label}": True for e in app.test.expander})
        assert not app.errors, page
    for tab in "Measure next", "Take it away", "Ask":
        on_tab(app, tab)
        assert not app.errors, tab
    for question in field(app, "Question").options:
        app.choose("Question", question)
        assert not app.errors, question
    compile(script(app.workspace.analysis), "fit.py", "exec")
    recipe = app.workspace.recipe
    app.upload(app.workspace.analysis.to_bytes(), "saved.gp")
    assert app.workspace.recipe == recipe and not app.errors


def test_keeping_leaves_the_fit_alone_and_outlasts_undo(trial):
    on_tab(trial, "Ask")
    workspace = trial.workspace
    fit, search, steps = workspace.fit, workspace.search, workspace.document.steps
    for arm in "2", "3", "3":
        trial.choose("arm", arm)
        trial.press("Keep for the report")
    assert (workspace.fit, workspace.search, workspace.document.steps) == (fit, search, steps)
    trial.do(workspace.edit, "Change", lambda old: old.with_model(old.model))
    trial.press("Undo")
    kept = kept_in(open_analysis(workspace.analysis.to_bytes()).view, fit.dataset.y)
    assert [each.arguments["first"]["arm"] for each in kept] == ["2", "3"]
