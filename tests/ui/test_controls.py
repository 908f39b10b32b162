import pandas as pd
import pytest

import gpcore as gp
from gpcore.ui.controls import units_note


@pytest.mark.parametrize(
    ("name", "values", "unit"),
    [
        ("year", [1990, 1995, 2005], "year{s}"),
        ("when", pd.to_datetime(["2024-01-01", "2024-01-09", "2024-01-30"]), "day{s}"),
        ("horsepower", [70, 90, 150], "horsepower"),
    ],
)
def test_a_note_makes_only_units_of_time_plural(name, values, unit):
    frame = pd.DataFrame({name: values, "y": [1.0, 3.0, 2.0]})
    fit = gp.Fit.of(frame, name, "y", gp.GP(gp.RBF(), 0.1))
    assert units_note(fit, fit.model.parameters[0]).template.endswith(f" {unit})")
