"""The findings say what the curve does."""

import re

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.analysis.answers.headlines import headlines

X = np.linspace(0, 10, 80)


def found(y, name="y", **others):
    noise = np.random.default_rng(0).normal(0, 0.05, len(X))
    frame = pd.DataFrame({"x": X, **others, name: y + noise})
    return headlines(gp.fit(frame, ["x", *others], name))


def test_a_rise_that_levels_off_is_told_in_the_unit_of_the_name():
    first = found(5 * (1 - np.exp(-X / 2)), "mass (g)")[0]
    assert first.startswith("Average mass rises from")
    assert " g at x = 10, levelling off" in first
    assert "95% interval" in first


def test_a_peak_is_placed():
    text = found(3 * np.exp(-((X - 4) ** 2) / 4))[0]
    assert "to a peak of" in text
    assert "near x = 4." in text


def test_noise_alone_has_no_visible_effect():
    assert found(0 * X)[0].startswith("There is no visible effect of x")


def test_groups_are_compared_and_an_idle_input_is_named():
    group, idle = np.resize(["a", "b"], len(X)), np.random.default_rng(1).random(len(X))
    text = " ".join(found(X / 5 + 2 * (group == "b"), group=group, idle=idle))
    assert "for group = b and" in text
    assert "no visible effect of idle" in text


def test_a_cycle_at_uneven_places_is_not_taken_for_a_trend():
    rng = np.random.default_rng(0)
    x = np.sort(rng.uniform(0, 60, 90))
    frame = pd.DataFrame({"x": x, "y": np.sin(x) + rng.normal(0, 0.05, 90)})
    cycle = gp.Periodic(2 * np.pi / x.std(ddof=1))
    for kernel in cycle, cycle + gp.Linear():
        text = " ".join(headlines(gp.Fit.of(frame, "x", "y", gp.GP(kernel, 0.005))))
        assert "repeats every 6.28 units of x" in text
        assert "rises" not in text and "falls" not in text


def test_turns_among_doses_in_equal_ratios_keep_their_digits():
    dose = np.geomspace(0.001, 1000, 25).repeat(3)
    y = np.random.default_rng(0).normal(np.sin(np.log(dose) * 0.8 + 5.5) * (dose < 3), 0.05)
    text = headlines(gp.fit(pd.DataFrame({"dose": dose, "y": y}), "dose", "y"))[0]
    places = [float(each) for each in re.findall(r"near dose = ([\d.]*\d)", text)]
    assert_allclose(np.log(places), (np.pi * np.array([0.5, 1.5]) - 5.5) / 0.8, atol=0.6)
