from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

import gpcore as gp
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.roles import Roles
from gpcore.tables import to_csv

STUDY = Roles(("week", "feed"), "mass", subject="lamb", groups=("feed",))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def study(units=24, visits=6, effect=3.0):
    """Neither the units nor their groups have a telling name."""
    rng = np.random.default_rng(1)
    lamb, week = np.repeat(np.arange(units), visits), np.tile(np.arange(visits), units)
    mass = week + effect * (lamb % 3) + rng.normal(size=units)[lamb] + rng.normal(0, 0.3, len(week))
    return pd.DataFrame({"mass": mass, "week": week, "lamb": lamb + 1, "feed": lamb % 3 + 1})


def test_a_study_is_known_by_its_shape_in_any_order():
    frame = study()
    for rows in frame, frame.sort_values("week"), frame.sample(frac=1, random_state=0):
        assert gp.guess(rows) == gp.guess(rows[rows.columns[::-1]]) == STUDY


@pytest.mark.parametrize(("units", "visits"), [(6000, 10), (12, 5000)])
def test_so_is_a_large_one(units, visits):
    frame = study(units, visits, effect=visits)
    assert gp.guess(frame) == gp.guess(frame.sort_values("week")) == STUDY


def test_a_group_must_matter_unless_it_is_the_treatment():
    frame = study(effect=0)
    assert gp.guess(frame) == Roles(("week",), "mass", subject="lamb")
    assert gp.guess(frame.rename(columns={"feed": "arm"})).groups == ("arm",)


def test_given_roles_are_honoured():
    frame = study()
    assert gp.guess(frame, "week") == Roles(("week",), "mass", subject="lamb")
    assert gp.guess(frame, ["week", "feed"]) == gp.guess(frame, y="mass") == STUDY
    assert gp.guess(frame, subject="lamb") == STUDY
    assert gp.guess(frame, ["week", "lamb"]).subject is None
    assert gp.guess(frame, y="lamb").subject is None


def test_a_named_subject_needs_no_time_but_several_readings(rng):
    dose = np.tile([1, 2, 4, 8.0], 6)
    frame = pd.DataFrame({"Batch": np.repeat(range(6), 4), "dose": dose})
    frame["signal"] = dose + rng.normal(size=24)
    assert gp.guess(frame) == Roles(("dose",), "signal", subject="Batch")
    assert gp.guess(frame.assign(Batch=rng.permutation(24))).subject is None


@pytest.mark.parametrize("speeds", [[1, 2, 3, 4, 5, 6], [20, 25, 30, 35, 40, 45]])
def test_a_setting_is_no_subject(rng, speeds):
    frame = pd.DataFrame({"speed": np.repeat(speeds, 8), "time": np.tile(range(8), 6)})
    roles = gp.guess(frame.assign(wear=frame.speed + frame.time + rng.normal(0, 0.1, 48)))
    assert (roles.y, roles.subject, roles.groups) == ("wear", None, ())


def test_a_few_series_in_one_table_are_groups(rng):
    days = pd.date_range("2024", periods=20).repeat(3)
    frame = pd.DataFrame({"date": days, "town": list("abc") * 20, "rain": rng.random(60)})
    assert gp.guess(frame) == Roles(("date", "town"), "rain")


def test_idle_labels_flags_and_stretches_of_the_input_are_no_groups(rng):
    dose, is_odd = rng.random(80), np.arange(80) % 2
    labels = {
        "colour": rng.choice(list("abc"), 80),
        "flag": np.where(is_odd, "bad", "fine"),
        "band": pd.cut(dose, 4, labels=list("pqrs")).astype(str),
    }
    frame = pd.DataFrame({**labels, "dose": dose, "gain": dose + is_odd + rng.normal(0, 0.1, 80)})
    assert gp.guess(frame).x == ("dose",)
    assert gp.guess(frame.rename(columns={"flag": "maker"})).x == ("dose", "maker")


def test_a_leading_yes_or_no_is_the_target_unless_a_measurement_closes_the_table(rng):
    shop, age = rng.choice(["north", "south"], 300), rng.uniform(18, 80, 300)
    bought = np.where(rng.random(300) < np.where(shop == "north", 0.8, 0.2), "yes", "no")
    frame = pd.DataFrame({"bought": bought, "age": age, "shop": shop})
    assert gp.guess(frame) == Roles(("age", "shop"), "bought")
    assert gp.guess(frame[["bought", "shop", "age"]]).y == "age"


def test_coordinates_are_the_inputs_of_a_map(rng):
    east, north = rng.random((2, 120))
    frame = pd.DataFrame({"x": east, "y": north, "ore": np.sin(5 * east) * np.cos(4 * north)})
    assert gp.guess(frame) == Roles(("x", "y"), "ore")
    named = frame.set_axis(["Latitude", "Longitude", "ore"], axis=1)
    assert gp.guess(named) == Roles(("Longitude", "Latitude"), "ore")
    noise = rng.normal(0, 0.4, (3, 120))
    assays = frame.assign(a=frame.ore + noise[0], b=frame.ore + noise[1], height=noise[2])
    assert gp.guess(assays).y == "ore"


def test_curves_named_x_and_y_are_no_map(rng):
    x, noise = rng.random(120), rng.normal(0, 0.2, (2, 120))
    frame = pd.DataFrame({"x": x, "y": np.sin(6 * x) + noise[0], "other": x + noise[1]})
    assert gp.guess(frame) == Roles(("x",), "y")


def test_analyse_passes_the_guess_on_and_arguments_override_it():
    def roles(**arguments):
        return gp.analyse(study(), kernel=gp.RBF(), **arguments).dataset.roles

    assert roles() == STUDY
    assert roles(subject=None) == replace(STUDY, subject=None)
    assert roles(groups=()) == replace(STUDY, groups=())
    assert roles(subject="feed").subject == "feed"
    grouped = roles(groups="lamb")
    assert (grouped.subject, grouped.groups) == (None, ("lamb",))


def test_analyse_fits_stacked_columns_by_their_source(rng):
    wide = pd.DataFrame(rng.random((8, 10)), columns=list("ABCDEFGHIJ"))
    data = to_csv(wide.assign(time=range(8)))
    fit = gp.analyse(data, reading={"stack": list(wide)}, kernel=gp.RBF())
    assert fit.dataset.roles == Roles(("time", "source"), "value")


def test_another_target_keeps_the_subject_and_groups_as_chosen(rng):
    frame = study().assign(girth=rng.random(144))
    for roles in STUDY, replace(STUDY, subject=None, groups=()):
        assert Recipe(roles).with_target("girth", frame).roles == replace(roles, y="girth")
    assert Recipe(STUDY).with_target("lamb", frame).roles.subject is None
    assert Recipe(STUDY).with_target("feed", frame).roles.groups == ()


def test_every_factor_of_a_design_is_an_input_and_another_result_is_not(rng):
    factors = ["heat", "minutes", "salt"]
    runs = pd.DataFrame(product([150, 170, 190], [10, 20, 30], [0.5, 1.5]), columns=factors)
    runs = runs.assign(colour=rng.random(18), gain=rng.normal(runs.heat, 3))
    shuffled = runs.sample(frac=1, random_state=0, ignore_index=True).reset_index(names="order")
    for frame in runs, shuffled:
        roles = gp.guess(frame)
        assert (roles.y, sorted(roles.x)) == ("gain", factors)


def test_further_numbers_are_inputs_only_if_they_explain_much_of_a_closing_result(rng):
    frame = pd.DataFrame(rng.random((200, 3)), columns=["a", "b", "c"])
    first = rng.normal(3 * frame.a, 0.2)
    both = first + np.sin(6 * frame.b)
    assert gp.guess(frame.assign(out=first)).x == ("a",)
    assert sorted(gp.guess(frame.assign(out=both)).x) == ["a", "b", "c"]
    assert len(gp.guess(frame.assign(is_high=1 * (both > 1), out=both)).x) == 1


def test_of_many_numbers_those_that_matter_are_inputs(rng):
    frame = pd.DataFrame(rng.random((200, 20))).add_prefix("v")
    frame["out"] = rng.normal(np.sin(5 * frame.v3) + 2 * frame.v7, 0.2)
    assert sorted(gp.guess(frame).x) == ["v3", "v7"]
