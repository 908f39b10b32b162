"""From a file to the rows that are fitted: the guess, the filters, and `gp.analyse`."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import gpcore as gp
from gpcore.analysis.data.filters import Filter
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.roles import Roles
from gpcore.analysis.data.source import Source
from gpcore.analysis.storage.saving import Analysis
from gpcore.analysis.storage.script import script
from gpcore.tables import to_csv

RECIPE = Recipe(Roles(("dose", "site"), "effect"))


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    dose = rng.uniform(0, 6, 40).round(2)
    columns = {
        "dose": dose,
        "site": np.resize(["A", "B"], 40),
        "flag": ["bad"] * 3 + ["odd"] * 2 + [None] * 35,
        "other": rng.normal(size=40),
        "other_sd": 0.5,
        "effect": np.sin(dose) + rng.normal(0, 0.1, 40),
        "effect_sd": [np.nan, np.nan, *rng.uniform(0.05, 0.1, 38)],
    }
    return gp.read_table(to_csv(pd.DataFrame(columns))).frame


@pytest.mark.parametrize(
    ("name", "wanted", "rows"),
    [
        ("flag", Filter("except", ("bad",)), 37),
        ("flag", Filter("except", ("bad", None)), 2),
        ("flag", Filter("only", ("odd", None)), 37),
        ("effect_sd", Filter("between", (0.0, None)), 38),
    ],
)
def test_a_filter_takes_only_the_rows_it_names(frame, tmp_path, name, wanted, rows):
    dataset = (recipe := RECIPE.with_filter(name, wanted)).dataset(frame)
    assert len(dataset) == rows == 40 - sum(map(len, dataset.left_out.values()))
    (path := tmp_path / "rows.csv").write_bytes(to_csv(frame))
    fit = gp.Fit.of(dataset.frame, dataset.x, "effect", gp.GP(gp.RBF(), 0.1))
    exec(script(Analysis(Source.read(str(path), path.read_bytes(), {}), recipe, fit)), names := {})
    assert names["fit"].dataset.frame.equals(dataset.frame)


def test_an_input_that_is_filtered_to_one_value_comes_back(frame):
    one = RECIPE.with_filter("site", Filter("only", ("A",)))
    assert one.dataset(frame).x == ("dose",)
    assert one.with_filter("site", Filter("only", ("A", "B"))).dataset(frame).x == RECIPE.roles.x


def test_rows_that_are_left_out_stay_out_under_other_columns_and_filters(frame):
    recipe = RECIPE.with_rows_of(RECIPE.dataset(frame).without_outliers(np.array([1, 4])), frame)
    recipe = recipe.with_target("other", frame).with_filter("site", Filter("only", ("A",)))
    assert recipe.dataset(frame).left_out["outliers"].tolist() == [4]
    recipe = recipe.with_rows_of(recipe.dataset(frame).without_outliers(np.array([0])), frame)
    assert replace(recipe, filters={}).dataset(frame).left_out["outliers"].tolist() == [0, 1, 4]


def test_the_guess_fills_in_what_is_not_given(frame):
    assert (gp.guess(frame).y, gp.guess(frame).y_error) == ("effect", "effect_sd")
    assert gp.guess(frame, "dose", "other") == Roles(("dose",), "other", "other_sd")
    assert gp.guess(frame, x=["effect", "site"]).y == "other"
    for bad in {"y": "absent"}, {"x": ["absent"]}, {"x": list(frame)}:
        with pytest.raises(gp.InputError):
            gp.guess(frame, **bad)


def test_analyse_reads_guesses_and_fits(frame):
    data = to_csv(frame[["dose", "effect", "effect_sd"]])
    expected = gp.fit(frame, "dose", "effect", y_error="effect_sd")
    assert gp.analyse(data).model == expected.model
    fit = gp.analyse(data, "effect", "dose", kernel=gp.RBF(), y_error=None)
    assert fit.dataset.roles == Roles(("effect",), "dose") and fit.model.kernel.title == "RBF"
    assert gp.analyse(data, kernel=gp.RBF(), y_error=None).dataset.roles.y == "effect"
    assert gp.analyse(b"1\n5\n3\n4\n", reading={"header_row": 0}).dataset.x == ("row",)


def test_the_parts_of_a_date_are_never_the_target():
    days = pd.date_range("2020-01-01", periods=400)
    parts = pd.DataFrame(
        {"YEAR": days.year, "DOY": days.day_of_year, "rain": np.arange(400) % 7 / 2}
    )
    assert gp.guess(gp.read_table(to_csv(parts)).frame) == Roles(("date",), "rain")


def test_times_a_nanosecond_apart_are_refused_by_name():
    rows = "".join(f"2024-01-01 00:00:00.{i:09d},{i % 5}\n" for i in range(50))
    with pytest.raises(gp.InputError, match="less than a microsecond"):
        gp.analyse(f"t,y\n{rows}".encode())


def test_labels_and_days_without_a_year_are_not_taken_for_measurements():
    rng, days = np.random.default_rng(0), pd.date_range("2020-05-01", periods=90)
    heat = rng.normal(size=90)
    frame = pd.DataFrame({"heat": heat, "ozone": heat + rng.normal(size=90)})
    expected = Roles(("heat",), "ozone")
    assert gp.guess(frame.assign(Month=days.month, Day=days.day)) == expected
    assert gp.guess(frame.assign(case_id=frame["ozone"].rank())) == expected
