import pytest

from gpcore.ui.sections import likelihood_map


def test_numbered_years_open_on_their_forecast(open_app):
    app = open_app()
    rows = (f"{2010 + at},{10 + 1.5 * at + at % 3 / 2}" for at in range(10))
    app.upload("\n".join(["year,revenue", *rows]).encode())
    app.go("predict")
    assert app.test.dataframe[0].value["year"].tolist() == [2020, 2021]


def test_a_slow_map_stays_coarse(open_app, monkeypatch):
    monkeypatch.setattr(likelihood_map, "_QUICK", 0.0)
    monkeypatch.setattr(likelihood_map, "_SLOW", 0.0)
    app = open_app()
    app.go("likelihood")
    assert "The map stays coarse" in app.text


@pytest.mark.parametrize("kernel", ["Random walk", "Drifting trend"])
def test_a_sketch_that_wanders_is_not_pinned_at_the_origin(open_app, kernel):
    app = open_app()
    app.do(app.workspace.view.update, {"learn.conditioning": "Sketch pad"})
    app.go("conditioning")
    app.choose("Kernel", kernel)
    app.press("Use as the current data")
    assert app.workspace.fit.predict({"x": [0.0]})["mean"][0] == pytest.approx(0.4, abs=0.1)
