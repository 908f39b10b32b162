"""Maps: true distances, their grain, and the grid."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import haversine_distances

import gpcore as gp
from gpcore.analysis.fitted.grid import Grid
from gpcore.analysis.fitted.slices import anchor


def surveyed(kernel, places, rng):
    return rng.normal(gp.GP(kernel).sample(places, 1, seed=1)[0], 0.1)


def test_distances_on_the_globe_are_chords(rng):
    places = np.column_stack([rng.uniform(-180, 180, 30), rng.uniform(-89, 89, 30)])
    kernel = gp.Spatial(0.5, 1.0, units=(20.0, 5.0), centre=(100.0, 40.0))
    chords = np.degrees(2 * np.sin(haversine_distances(np.radians(places[:, ::-1])) / 2))
    assert_allclose(kernel((places - (100, 40)) / (20, 5)), np.exp(-chords / 10), atol=1e-7)


def test_a_map_across_the_date_line_is_one_piece(rng):
    east, north = rng.uniform(170, 190, 150), rng.uniform(-20, -10, 150)
    frame = pd.DataFrame({"lon": (east + 180) % 360 - 180, "lat": north})
    frame["depth"] = rng.normal(np.sin(east / 3) + np.cos(north / 2), 0.1)
    fit = gp.fit(frame, ["lon", "lat"], "depth")
    sides = fit.predict({"lon": [179.99, -179.99], "lat": -15})["mean"]
    assert_allclose(sides, np.sin(60) + np.cos(7.5), atol=0.15)
    assert 170 <= gp.suggest(fit, "learn", 3).lon.min() <= 190
    assert sides[0] == pytest.approx(sides[1], abs=0.02)


@pytest.mark.parametrize("bearing", [None, 60])
def test_a_grain_is_found_only_where_there_is_one(bearing, rng):
    places, angle = rng.uniform(0, [1000, 600], (250, 2)), np.radians(bearing or 0)
    turned = places @ [[np.sin(angle), np.cos(angle)], [np.cos(angle), -np.sin(angle)]]
    z = surveyed(gp.Matern(1.5, [600 if bearing else 150, 150]), turned, rng)
    frame = pd.DataFrame({"easting": places[:, 0], "northing": places[:, 1], "z": z})
    field = gp.fit(frame, ["easting", "northing"], "z").components[0]
    assert field.has_grain == bool(bearing)
    if bearing:
        assert field.grain[0] == pytest.approx(bearing, abs=10)
        assert field.grain[1] == pytest.approx(4, rel=0.4)


def test_the_grid_has_square_cells_and_is_blank_far_from_the_rows(rng, tmp_path):
    places = rng.uniform(0, [200, 100], (400, 2))
    places = places[(places[:, 0] < 100) | (places[:, 1] < 40)]
    frame = pd.DataFrame(places, columns=["x", "y"]).assign(z=rng.normal(places[:, 0] / 50, 0.1))
    gp.fit(frame, ["x", "y"], "z").save(tmp_path / "map.gp")
    fit = gp.load(tmp_path / "map.gp")
    table = Grid.of(fit, (0, 1), anchor(fit.encoding), 60).table(limit=2)
    assert (table.x.nunique(), table.y.nunique()) == (60, 30)
    assert table.query("x > 140 and y > 70").predicted_z.isna().all()
    known = table.query("10 < x < 190 and 5 < y < 35")
    assert_allclose(known.predicted_z, known.x / 50, atol=0.12)
    assert ((known.chance_above_2 > 0.5) == (known.predicted_z > 2)).mean() > 0.98


def hill(rng):
    """On an L-shaped survey, rising towards its empty corner."""
    places = rng.uniform(0, 100, (400, 2))
    places = places[places.min(axis=1) < 40]
    frame = pd.DataFrame(places, columns=["x", "y"])
    return gp.fit(frame.assign(z=rng.normal(frame.x + frame.y, 3)), ["x", "y"], "z")


def test_a_maps_peak_is_not_sought_where_it_is_blank(rng):
    fit = hill(rng)
    assert min(gp.questions.overall_peak(fit).point.values()) < 55
    whole = gp.questions.overall_peak(fit, bounds={"x": (0, 100)})
    assert min(whole.point.values()) > 80 and "beyond every reading" in whole.sentence


def test_the_area_above_a_limit_is_a_share_of_what_is_mapped(rng):
    fit = hill(rng)
    cells = Grid.of_map(fit, 100).table().dropna()
    share = gp.questions.area_above(fit, 100).share
    assert share.value == pytest.approx((cells.x + cells.y > 100).mean(), abs=0.025)
    assert share.upper - share.lower < 0.06
    with pytest.raises(gp.InputError, match="coordinates"):
        gp.questions.area_above(gp.fit(fit.dataset.frame, "x", "z", kernel=gp.RBF()), 100)
