"""Partial residuals, categories, bands and logarithmic axes."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.analysis.data.warp import dilution_warp
from gpcore.figures import base
from gpcore.figures.cloud import cloud
from gpcore.figures.logarithmic import LogAxis, Logs
from gpcore.figures.scenes import fit_panel
from gpcore.kernels import Category


def named(traces, name):
    return next(each for each in traces if each["name"].startswith(name))


@pytest.mark.parametrize("is_count", [False, True])
def test_readings_are_moved_to_the_held_values(is_count):
    rng = np.random.default_rng(0)
    a, b = rng.random((2, 150))
    f = 6 + a + 3 * b
    y = rng.poisson(np.exp(f)) if is_count else f + rng.normal(0, 0.02, 150)
    model = gp.GP(
        gp.RBF(5.0, 10.0), **{"likelihood": gp.Poisson()} if is_count else {"noise_variance": 1e-3}
    )
    fit = gp.Fit.of(pd.DataFrame({"a": a, "b": b, "y": y}), ["a", "b"], "y", model)
    points = named(fit_panel(fit, "a", {"b": 0.2}, 0.95).traces, "Data, adjusted")
    assert_allclose(np.log(points["y"]) if is_count else points["y"], 6.6 + a, atol=0.15)


def test_categories_are_points_with_intervals():
    frame = pd.DataFrame({"kind": list("abc") * 4, "y": [1.0, 5, 3, 2, 6, 3, 1, 5, 4, 2, 6, 4]})
    fit = gp.Fit.of(frame, "kind", "y", gp.GP(Category(), 0.1))
    traces = fit_panel(fit, "kind", {}, 0.95).traces
    expected = fit.predict({"kind": list("abc")})
    mean, bars = named(traces, "Mean"), named(traces, "Curve")
    assert mean["mode"] == "markers" and list(mean["x"]) == [0, 1, 2]
    assert_allclose(mean["y"], expected["mean"])
    assert_allclose(bars["y"].reshape(3, 3)[:, :2], expected[["lower", "upper"]])


def assay():
    dose = np.repeat([0, 0.01, 0.1, 1, 10, 100], 3)
    frame = pd.DataFrame({"dose": dose, "y": dose / (dose + 1) + np.tile([0, 0.02, 0.04], 6)})
    return gp.Fit.of(frame, "dose", "y", gp.GP(gp.RBF(), 0.01), warps={"dose": dilution_warp(dose)})


def test_the_two_bands_do_not_overlap():
    traces = fit_panel(assay(), "dose", {}, 0.95, readings=True).traces
    lower, upper, lowest, under, over, highest = (each["y"] for each in traces[:6])
    assert (np.diff([lowest, under, lower, upper, over, highest], axis=0) >= 0).all()


def test_doses_are_on_a_log_axis_with_a_place_for_the_blank():
    figure = base.figure("", panel := fit_panel(assay(), "dose", {}, 0.95))
    axis, places = figure["layout"]["xaxis"], named(figure["data"], "Data")["x"]
    assert go.Figure(figure).data and axis["type"] == "log" and axis["ticktext"][0] == "0"
    assert_allclose(np.unique(places), [axis["tickvals"][0], 0.01, 0.1, 1, 10, 100])
    assert axis["range"][0] < np.log10(places.min()) < -2
    assert named(figure["data"], "Mean")["hovertext"][0] == "0"
    numbers = np.array([0, 0.004, 0.01, 50])
    assert_allclose(panel.logs.x.numbers(panel.logs.x.places(numbers)), numbers, atol=1e-12)


def test_a_density_image_is_binned_in_decades():
    x = np.geomspace(1, 1000, 5000)
    (image,) = cloud(x, np.sin(x), logs=Logs(LogAxis(1.0))).images
    assert_allclose([image["x"], image["sizex"]], [0, 3], atol=0.02)
