import numpy as np
import pandas as pd

from tests.browser.driver import ROOT


def test_from_the_first_screen_to_a_question(visit):
    app = visit()
    upload = app.page.get_by_test_id("stSidebar").get_by_test_id("stFileUploaderDropzone")
    link = app.page.get_by_test_id("stSidebarNavLink").first
    assert "gpcore" in app.page.title() and upload.bounding_box()["y"] < link.bounding_box()["y"]

    app.upload("chicks.csv", ROOT / "data" / "chick_weight.csv")
    assert "weight against Time, by Diet; each Chick is a subject" in app.text
    for text in "Band of new readings", "Reset":
        box = app.page.get_by_text(text, exact=True).bounding_box()
        assert box["y"] + box["height"] < 768
    app.open_roles()
    app.choose("The curve is known to be", "rising")
    assert "known to be rising" in app.text
    app.page.get_by_role("heading", name="Posterior").click(force=True)
    app.page.keyboard.press("Escape")
    app.press("Which pairs differ?")
    app.chart("answer").wait_for()


def test_a_map_follows_its_sliders_and_a_phone_needs_no_sideways_scroll(visit):
    rng = np.random.default_rng(0)
    soil = pd.DataFrame(rng.uniform(0, 100, (80, 2)), columns=["easting", "northing"])
    soil["lead"] = rng.normal(np.sin(soil.easting / 15) + np.cos(soil.northing / 20), 0.1)
    app = visit()
    app.upload("soil.csv", soil.to_csv(index=False).encode())
    name = app.page.locator(".gp-slider").first.get_attribute("data-name")
    spread = np.nanstd(app.trace("map", "Map", "z").astype(float))
    app.drag(app.slider_pixel(name, 0.5), app.slider_pixel(name, 0.0))
    app.page.wait_for_selector(".gp-moved", state="attached")
    app.page.wait_for_timeout(300)
    # With a very short length scale, the surface sinks to its average between the readings.
    assert np.nanstd(app.trace("map", "Map", "z").astype(float)) < 0.9 * spread
    app.release()

    phone = visit(viewport={"width": 390, "height": 800})
    assert phone.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") == 390
