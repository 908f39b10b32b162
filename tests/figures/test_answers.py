"""What is drawn and printed of an answer agrees with its sentence."""

import numpy as np
import pandas as pd
import pytest

import gpcore as gp
from gpcore.figures.answers import answer_figure, answer_table
from gpcore.figures.answers.printed import printed_table
from gpcore.figures.scenes import fit_panel


def test_differences_between_chances_are_in_percentage_points(rng):
    arm = np.resize(["a", "b"], 300)
    cured = np.where(rng.random(300) < np.where(arm == "a", 0.2, 0.7), "yes", "no")
    frame = pd.DataFrame({"arm": arm, "age": rng.random(300), "cured": cured})
    fit = gp.fit(frame, ["arm", "age"], "cured", kernel=gp.RBF())
    answer = gp.questions.effects(fit)
    points = 100 * answer.table.effect[0]
    assert points == pytest.approx(50, abs=12)
    assert answer_table(fit, answer)["effect (percentage points)"][0] == points
    assert answer_figure(fit, answer)["data"][0]["x"][0] == points
    assert float(printed_table(fit, answer).iloc[0, 2]) == pytest.approx(points, abs=0.5)


def test_a_short_forecast_is_drawn_after_the_last_stretch_alone(rng):
    frame = pd.DataFrame({"t": np.arange(1000.0), "y": rng.normal(size=1000)})
    fit = gp.Fit.of(frame, "t", "y", gp.GP(gp.Matern(0.5), 1.0))
    starts = [fit_panel(fit, "t", {}, 0.95, [1000, end]).x["range"][0] for end in (1005, 1100)]
    assert starts[0] > 900 and starts[1] < 0


def test_an_input_that_is_left_out_does_not_spoil_the_chart_of_effects(rng):
    frame = pd.DataFrame(rng.normal(size=(60, 2)), columns=["a", "b"]).assign(y=lambda f: f.a)
    fit = gp.Fit.of(frame, ["a", "b"], "y", gp.GP(gp.RBF(inputs=(0,)), 0.05))
    figure = answer_figure(fit, gp.questions.effects(fit))
    assert np.isfinite(figure["layout"]["xaxis"]["range"]).all()


def test_a_new_answer_along_an_input_needs_no_chart_of_its_own(rng):
    frame = pd.DataFrame({"t": np.arange(20.0), "y": rng.normal(size=20)})
    fit = gp.Fit.of(frame, "t", "y", gp.GP(gp.RBF(), 1.0))
    assert answer_figure(fit, gp.questions.LineAnswer("So.", 0.95, "t", (0, 19), {}))["data"]
