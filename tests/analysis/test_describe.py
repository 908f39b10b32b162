import numpy as np
import pandas as pd
import pytest

import gpcore as gp
from gpcore.analysis.fitted.describe import describe, relevance, term_titles
from gpcore.kernels import kernel_menu


def test_a_trend_and_a_cycle_in_the_datas_units():
    years = np.linspace(0, 10, 300)
    days = pd.Timestamp("2000-01-01") + pd.to_timedelta(365.25 * years, "D")
    ppm = 2 * years + 3 * np.sin(2 * np.pi * years)
    kernel = gp.Linear() + gp.Periodic(1 / years.std(ddof=1))
    model = gp.GP(kernel, 0.2**2 / ppm.var(ddof=1))
    fit = gp.Fit.of(pd.DataFrame({"day": days, "ppm": ppm}), "day", "ppm", model)
    assert describe(fit) == [
        "A straight line that rises by about 20 ppm.",
        "A cycle of about ±3 ppm repeats every year.",
        "Readings scatter about the curve with an sd of 0.2 ppm.",
    ]
    assert term_titles(fit) == ["Straight line", "Cycle of 1 year"]


@pytest.mark.parametrize("kernel", kernel_menu().values(), ids=kernel_menu())
def test_every_kernel_has_a_sentence_and_a_distinct_title(auto_frame, kernel):
    model = gp.GP(kernel + kernel + kernel * gp.Category().on([1]), 0.3)
    warps = {"mpg": gp.Warp(0.0)}
    fit = gp.Fit.of(auto_frame[:60], ["weight", "name"], "mpg", model, warps=warps)
    sentences = describe(fit)
    assert len(set(term_titles(fit))) == 3
    assert "differs by name" in " ".join(sentences)
    assert sentences[-1] == "The model sees mpg on a log scale."


def test_relevance_follows_the_function_not_the_length_scales():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)), columns=[*"abc"])
    frame["y"] = 2 * frame["a"] + frame["b"]
    fit = gp.Fit.of(frame, [*"abc"], "y", gp.GP(gp.RBF((20.0, 10.0, 5.0), 100.0), 1e-4))
    assert relevance(fit).to_dict() == pytest.approx({"a": 0.8, "b": 0.2, "c": 0}, abs=0.04)
