"""What is fitted, what was found, and what to ask next."""

import numpy as np
import pandas as pd
import pytest

from gpcore.analysis.answers.headlines import headlines
from gpcore.analysis.fitted.parameters import plain_title, slider_label, worth_a_slider
from gpcore.analysis.views.roles import roles_line


def labels(elements):
    return [each.label for each in elements]


def test_auto_stays_the_textbook_picture(open_app):
    app = open_app()
    assert "Drag a slider" in app.text and "Cholesky" not in app.text
    assert not app.test.get("page_link") and len(app.test.toggle) == 3


def test_findings_lead_to_their_question(open_app):
    app = open_app(data="nile")
    assert all(each in app.text for each in headlines(app.workspace.fit))
    assert "Checks passed" in app.test.get("page_link")[0].proto.label
    app.press("When did it change?")
    assert "1898" in app.test.success[0].value


@pytest.mark.parametrize("page", ["posterior", "data"])
def test_each_role_is_chosen_in_one_place(open_app, page):
    (app := open_app()).go(page)
    app.do(app.workspace.view.update, {f"open.{each.label}": True for each in app.test.expander})
    assert len(set(fields := labels(app.test.selectbox))) == len(fields) and "Exposure" in fields
    assert labels(app.test.sidebar.selectbox) == ["Data"]


def test_a_direction_is_offered_for_one_input(open_app):
    app = open_app()
    app.upload(b"x,z,y\n1,3,9.1\n2,1,7.2\n3,4,7.4\n4,1,4.9\n5,9,3.3\n6,2,1.4\n")
    app.choose("Input (x)", "x")
    app.choose("More inputs", [])
    app.choose("The curve is known to be", "falling")
    assert roles_line(app.workspace.fit.encoding) == "y against x; known to be falling"
    app.choose("More inputs", ["z"])
    assert "The curve is known to be" not in labels(app.test.selectbox) and not app.errors


def test_the_line_and_the_sliders_of_a_study(open_app):
    fit = open_app(data="chicks").workspace.fit
    assert roles_line(fit.encoding) == "weight against Time, by Diet; each Chick is a subject"
    names = [slider_label(fit, each) for each in worth_a_slider(fit, lambda each: each.value)]
    assert len(set(names)) == len(names) and "Noise" in names[:4] and "Chick" not in names[0]
    assert not any(word in " ".join(names) for word in ("ℓ", "σ", "Constant"))
    assert "Subject" not in plain_title(fit)


@pytest.mark.parametrize(
    ("shape", "question"),
    [
        (np.sqrt, "How steep is it?"),
        (np.sin, "Where is the peak?"),
        (np.cos, "Where is the trough?"),
    ],
)
def test_the_question_on_offer_suits_the_curve(open_app, shape, question):
    x = np.linspace(0, 3, 40) + 1.6 * (shape is np.cos)
    frame = pd.DataFrame({"x": x, "y": np.random.default_rng(0).normal(shape(x), 0.05)})
    (app := open_app()).upload(frame.to_csv(index=False).encode())
    assert [each for each in labels(app.test.button) if each.endswith("?")] == [question]
