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
