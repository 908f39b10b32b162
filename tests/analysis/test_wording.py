"""Numbers, units and dates as a reader would have them."""

import numpy as np
import pandas as pd
import pytest

import gpcore as gp
from gpcore.analysis.answers.questions import Estimate
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.describe import title
from gpcore.analysis.wording import split_unit


@pytest.mark.parametrize(
    ("name", "unit"),
    {
        "co2_ppm": "ppm",
        "mass (g)": "g",
        "body_mass_g": "g",
        "speed [m/s]": "m/s",
        "temp_c": "°C",
        "Days": "day",
        "weight": "",
        "score (adjusted)": "",
        "temp_min": "",
        "dose_mg_kg": "",
        "cost_per_kg": "",
        "vitamin_c": "",
    }.items(),
)
def test_a_unit_is_taken_only_from_a_name_that_has_one(name, unit):
    assert split_unit(name)[1] == unit


@pytest.mark.parametrize(
    ("values", "null", "texts"),
    [
        ((-7377.2, -11643.1, -3219.0), 0, ["-7,400", "-11,600", "-3,200"]),
        ((9.1, 1.04, 31.0), 1, ["9.10", "1.04", "31.00"]),
        ((0.5, -0.0000001, 1.0), 0, ["0.5000", "0.0000", "1.0000"]),
        ((2.1e-7, 1.5e-7, 2.7e-7), 0, ["2.10e-7", "1.50e-7", "2.70e-7"]),
        ((3.0, 3.0, 3.0), 0, ["3", "3", "3"]),
    ],
)
def test_a_value_and_its_limits_are_rounded_together(values, null, texts):
    assert Estimate(*values).texts(null) == texts


@pytest.mark.parametrize(
    ("step", "text"),
    [
        ("YS", "between 1983 and 1984"),
        ("MS", "between January and February 1983"),
        ("ME", "between January and February 1983"),
        ("D", "between 1 and 2 January 1983"),
        ("h", "between 00:00 and 01:00 on 1 January 1983"),
    ],
)
def test_dates_have_the_resolution_of_their_data(step, text):
    dates = pd.Series(pd.date_range("1983-01-01", periods=60, freq=step), name="when")
    scale = Scale.of(dates, gp.Warp())
    assert scale.between(*scale.numbers(dates[:2])) == text


def test_a_step_has_one_place_in_the_title_the_description_and_the_answer():
    month = pd.date_range("1980-01-01", periods=72, freq="MS")
    y = np.random.default_rng(0).normal(20, 0.3, 72) - 5 * (month >= "1983-02-01")
    fit = gp.fit(pd.DataFrame({"month": month, "y": y}), "month", "y")
    for text in title(fit), " ".join(gp.describe(fit)), gp.questions.changes(fit).sentence:
        assert "between January and February 1983" in text
