import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.analysis.answers import questions
from gpcore.analysis.fitted.slices import anchor
from gpcore.analysis.views.groups import Grouping
from gpcore.figures import base
from gpcore.figures.answers import answer_figure, answer_table
from gpcore.figures.scenes import Look, clouds_of, fit_panel, scenes_of
from gpcore.kernels import Category, Step


def grouped(frame):
    inputs = [name for name in frame if name != "y"]
    texts = [at for at, name in enumerate(inputs) if frame[name].dtype.kind not in "fi"]
    return gp.Fit.of(frame, inputs, "y", gp.GP(gp.RBF().on([0]) * Category().on(texts), 0.1))


def table(rows=120, **levels):
    rng = np.random.default_rng(0)
    columns = {name: rng.choice(each, rows) for name, each in levels.items()}
    return pd.DataFrame({"x": rng.random(rows), **columns, "y": rng.normal(size=rows)})


def panels_of(fit):
    views = [(0, facet) for facet in Grouping.of(fit.encoding).facets()]
    return Look().panels(fit, scenes_of(fit, views, anchor(fit.encoding), clouds_of(fit)))


def test_each_group_has_its_own_curve_and_points():
    fit = grouped(frame := table(sex=["female", "male"], place=list("ABC")))
    panels = panels_of(fit)
    assert [each.title for each in panels] == ["place A", "place B", "place C"]
    mean = next(each for each in panels[1].traces if each["name"] == "male")
    expected = fit.predict({"x": mean["x"], "sex": "male", "place": "B"})["mean"]
    assert_allclose(mean["y"], expected, atol=1e-9)
    points = [each for each in panels[1].traces if each["mode"] == "markers"]
    assert_allclose(points[1]["y"], frame.query("sex == 'male' and place == 'B'")["y"])


def test_few_groups_get_the_colours_and_only_those_that_occur_are_drawn():
    frame = table(site=list("abcdefgh"))
    frame["side"] = np.where(frame["site"] < "c", "north", "south")
    facets = Grouping.of(grouped(frame).encoding).facets()
    assert [[g.name for g in each.groups] for each in facets] == [["north"]] * 2 + [["south"]] * 6


def test_names_of_groups_stay_text():
    fit = grouped(table(kind=["<a href='x'>one</a>", "%{x} two"], place=["<b>here", "there"]))
    text = base.to_json(base.figure("", *panels_of(fit)))
    assert "<a " not in text and "<b>here" not in text and "%{x} two" not in text


def stepped():
    x = np.arange(40.0)
    frame = pd.DataFrame({"x": x, "y": 5 + 3.0 * (x >= 20) + 0.1 * np.sin(9 * x)})
    return gp.Fit.of(frame, "x", "y", gp.GP(gp.Constant() + Step(0.0, sought=True), 0.01))


def test_a_step_is_upright_and_marked():
    panel = fit_panel(stepped(), "x", {}, 0.95)
    mean = next(each for each in panel.traces if each["name"] == "Mean")
    jump = np.diff(mean["y"]).argmax()
    assert np.diff(mean["x"])[jump] < 1e-3
    assert panel.shapes[0]["x0"] == pytest.approx(19.5)


def test_answers_pass_plotlys_own_validation():
    fit, step = grouped(table(place=list("ABC"))), stepped()
    first, second = {"place": "A"}, {"place": "B"}
    for own, answer in [
        (fit, questions.difference(fit, first, second)),
        (fit, questions.difference(fit, first, second, along="x")),
        (fit, questions.pairs(fit)),
        (fit, questions.effects(fit)),
        (step, questions.changes(step)),
    ]:
        assert go.Figure(answer_figure(own, answer)).data and len(answer_table(own, answer))
