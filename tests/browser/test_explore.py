import numpy as np
import pytest
from numpy.testing import assert_allclose

import gpcore as gp


def expected_mean(frame, horsepower, length_scale, noise_variance=0.25):
    fit = gp.Fit.of(frame, "horsepower", "mpg", gp.GP(gp.RBF(length_scale), noise_variance))
    return fit.predict({"horsepower": horsepower})["mean"]


def test_the_curve_follows_a_drag_keeps_its_zoom_and_is_exact_on_release(visit, auto_frame):
    app = visit()
    x = app.trace("posterior", "Mean", "x")
    assert_allclose(app.trace("posterior", "Mean"), expected_mean(auto_frame, x, 0.5))

    app.drag(app.pixel("posterior", 70, 40), app.pixel("posterior", 150, 15))
    app.release()
    zoom = app.chart("posterior").evaluate("plot => plot.layout.xaxis.range")
    assert zoom == pytest.approx([70, 150], abs=1)

    app.drag(app.slider_pixel("length_scale", 0.48), app.slider_pixel("length_scale", 0.8))
    app.settle()
    dragged = app.slider_value("length_scale")
    assert dragged > 2
    assert "-343.56" in app.text  # Python has not heard of it yet.
    assert_allclose(app.trace("posterior", "Mean"), expected_mean(auto_frame, x, dragged), atol=0.3)

    app.release()
    assert_allclose(app.trace("posterior", "Mean"), expected_mean(auto_frame, x, dragged))
    assert app.chart("posterior").evaluate("plot => plot.layout.xaxis.range") == zoom
    app.go("Prior")
    assert app.slider_value("length_scale") == dragged


def test_sliders_take_keys_and_typed_values_and_the_link_restores_the_view(visit):
    app = visit()
    app.slider("length_scale").locator("[type=range]").press("ArrowRight")
    app.settle()
    assert 0.5 < app.slider_value("length_scale") < 0.6
    app.type_value("length_scale", 0.8)
    for typed, reply in ("1,000", "could be 1 or 1000"), ("1 000", "is not a number"):
        app.type_value("length_scale", typed)
        assert reply in app.text and app.slider_value("length_scale") == 0.8
    app.type_value("noise_variance", "0,400")
    app.press("Band of new readings")
    assert "-342.73" in app.text
    app.drag(app.pixel("posterior", 70, 40), app.pixel("posterior", 150, 15))
    app.release()

    pupil = visit(app.page.url)
    assert "-342.73" in pupil.text
    assert len(pupil.trace("posterior", "New reading, ±2 SD"))
    zoom = pupil.chart("posterior").evaluate("plot => plot.layout.xaxis.range")
    assert zoom == pytest.approx([70, 150], abs=1)
    pupil.press("Reset")
    assert "-343.56" in pupil.text


def test_the_fit_follows_the_pointer_over_the_map_and_a_click_makes_it_current(visit, auto_frame):
    app = visit()
    app.go("Marginal likelihood")
    x = app.trace("beside", "Mean", "x")
    app.page.mouse.move(*app.pixel("map", 4.0, 1.0), steps=3)
    app.settle()
    assert_allclose(app.trace("beside", "Mean"), expected_mean(auto_frame, x, 4.0, 1.0), atol=0.5)

    app.click_at("map", 0.3, 0.1)
    app.page.wait_for_timeout(1000)  # For any sweep that the click calls for.
    app.page.mouse.move(*app.pixel("map", 4.0, 1.0), steps=3)
    app.settle()
    assert_allclose(app.trace("beside", "Mean"), expected_mean(auto_frame, x, 4.0, 1.0), atol=0.5)

    app.go("Posterior")
    app.press("Fit")
    app.go("Marginal likelihood")
    app.press("7 × 5, with numbers")
    assert "scoring -342.73" in app.text
    app.click_at("map", 0.8, 0.4)
    assert_allclose(app.trace("beside", "Mean"), expected_mean(auto_frame, x, 0.8, 0.4))
    app.go("Posterior")
    assert (app.slider_value("length_scale"), app.slider_value("noise_variance")) == (0.8, 0.4)


def test_a_click_explains_the_prediction_there(visit):
    app = visit()
    app.press("Why this prediction?")
    app.click_at("posterior", 220, 30)
    place = float(app.text.partition("At horsepower = ")[2].split()[0])
    assert place == pytest.approx(220, abs=1)
    ridge = app.trace("why", "Kernel ridge regression")
    assert_allclose(ridge, 23.4459 + 7.805 * app.trace("why", "Their sum: the mean"), atol=1e-3)


def test_sketch_pad(visit):
    app = visit()
    app.go("Conditioning")
    assert "0.48" in app.text
    assert "0.712" in app.text
    app.press("Sketch pad")
    app.press("None")
    app.press("Noise-free")
    for point in (-2, 1), (1, -1), (3, 2):
        app.click_at("sketch", *point)
    width = app.trace("sketch", "Half-width of the band, from the floor")

    app.drag(app.pixel("sketch", 1, -1), app.pixel("sketch", 1, 0.5))
    app.release()
    x, y = app.trace("sketch", "Points", "x"), app.trace("sketch", "Points")
    assert_allclose([x, y], [[-2, 1, 3], [1, 0.5, 2]], atol=0.05)
    curve = app.trace("sketch", "Mean", "x"), app.trace("sketch", "Mean")
    assert_allclose(np.interp(x, *curve), y, atol=0.01)
    assert_allclose(app.trace("sketch", "Half-width of the band, from the floor"), width, atol=0.04)

    app.click_at("sketch", -2, 1)
    assert len(app.trace("sketch", "Points")) == 2
    app.press("Use as the current data")
    assert len(app.trace("posterior", "Data")) == 2


def test_prior_panels_morph_and_stay_drawn_during_a_drag(visit):
    app = visit()
    app.go("Prior")
    paths = app.chart("prior").locator(".js-line")
    before = [path.get_attribute("d") for path in paths.all()]
    app.drag(app.slider_pixel("length_scale", 0.48), app.slider_pixel("length_scale", 0.6))
    app.settle()
    moved = [path.get_attribute("d") != old for path, old in zip(paths.all(), before, strict=True)]
    assert moved == [False] * 5 + [True] * 5 + [False] * 5


def test_widgets_show_the_workspace_after_other_pages_and_inside_popovers(visit):
    app = visit()
    app.choose("Kernel", "Matérn 3/2")
    app.go("Predict")
    app.press("Measure next")
    app.choose("Goal", "Find the minimum")
    app.press("Bounds")
    assert app.page.get_by_role("spinbutton", name="To").input_value() == "230"
    app.page.keyboard.press("Escape")
    app.go("Prior")
    app.go("Posterior")
    assert app.page.get_by_role("combobox", name="Kernel").input_value() == "Matérn 3/2"


def test_back_takes_one_press(visit):
    app = visit()
    app.type_value("length_scale", 0.8)
    app.go("Prior")
    app.press("New draws")
    app.page.go_back()
    app.page.get_by_role("heading", name="Posterior", exact=True).wait_for()
    app.settle()
    assert app.slider_value("length_scale") == 0.8


def test_on_a_phone_a_swipe_scrolls_and_the_controls_fit(visit, address):
    phone = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}
    app = visit(f"{address}/prior", **phone)
    for slider in app.page.locator(".gp-slider").all():
        box = slider.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 375

    app.open(address)
    before, ends = app.pixel("posterior", 150, 15), "plot => plot.layout.xaxis.range"
    zoom, top = app.chart("posterior").evaluate(ends), app.chart("posterior").bounding_box()["y"]
    touch = app.context.new_cdp_session(app.page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 12, "touchEnd"]):
        points = [{"x": before[0], "y": before[1] - 12 * step}] * (kind != "touchEnd")
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    app.settle()
    assert app.chart("posterior").bounding_box()["y"] < top - 80
    assert app.chart("posterior").evaluate(ends) == zoom

    app.page.get_by_test_id("stExpandSidebarButton").click()
    app.page.get_by_test_id("stSidebarCollapseButton").click(timeout=10_000)  # Undo lies under it.
