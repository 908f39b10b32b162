import base64
import json

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.analysis.answers import questions
from gpcore.analysis.answers.kept import as_setting
from gpcore.analysis.checks import check
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.source import Source
from gpcore.analysis.storage.saving import Analysis
from gpcore.figures import base
from gpcore.figures.answers import answer_figure
from gpcore.figures.checks import held_out_figure
from gpcore.figures.cloud import cloud
from gpcore.figures.frames import pack_frames
from gpcore.figures.report import report_of
from gpcore.tables import to_csv


def test_a_million_points_are_sent_in_bounded_size_with_their_outlier():
    x, y = np.random.default_rng(0).normal(size=(2, 1_000_000))
    y[123] = 40
    points = cloud(x, y)
    assert 40 in points.traces[0]["y"]
    assert len(base.to_json(vars(points))) < 100_000


def test_frames_carry_only_what_moves():
    x = np.arange(4.0)
    frames = [{"data": [base.line(x, x), base.line(x, 1e9 + k * x)]} for k in (1, 2.5)]
    (moving,) = json.loads(pack_frames([np.array([0, 1])], frames))["arrays"]
    first, offsets = (
        np.frombuffer(base64.b64decode(moving[name]["bdata"]), moving[name]["dtype"])
        for name in ("first", "offsets")
    )
    assert (moving["trace"], moving["name"]) == (1, "y")
    assert_allclose(first + offsets[4:], 1e9 + 2.5 * x, rtol=0, atol=1e-6)


def test_figures_pass_plotlys_own_validation(auto_frame):
    fit = gp.Fit.of(auto_frame, "horsepower", "mpg", gp.GP(gp.RBF(0.5), 0.25))
    answers = questions.slope(fit), questions.threshold(fit, 20), questions.average(fit)
    figures = [answer_figure(fit, each, "horsepower") for each in answers]
    for figure in *figures, held_out_figure(fit, check(fit)):
        assert len(go.Figure(figure).data) > 3


def test_names_stay_text_in_the_report():
    name = '"><script>alert(1)</script>'
    frame = pd.DataFrame({name: range(12), "y": np.sin(range(12))})
    fit = gp.Fit.of(frame, name, "y", gp.GP(gp.RBF(0.5), 0.25))
    source = Source.read(name, to_csv(frame), {})
    view = {"report title": name, "report notes": name}
    view |= as_setting([gp.KeptQuestion("peak"), gp.KeptQuestion(name)], "y")
    analysis = Analysis(source, Recipe(fit.dataset.roles), fit, view)
    page = report_of(analysis)
    assert "<script>alert" not in page
    assert "&lt;script&gt;alert" in page
