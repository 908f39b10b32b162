"""Conditioning page: two jointly Gaussian values."""

import streamlit as st

from gpcore.figures.conditioning import joint_figure
from gpcore.model.bivariate import OneFromAnother
from gpcore.ui.live import Slider, live_chart
from gpcore.ui.widgets import lesson

_SLIDERS = (
    Slider("c", "Covariance c", 0.6, -0.99, 0.99, log=False),
    Slider("tau", "Noise τ", 0.5, 0.0, 1.5, log=False),
    Slider("y", "Observed y", 1.0, -3.5, 3.5, log=False),
)


def one_from_another() -> None:
    values, side = live_chart(
        "joint", _SLIDERS, lambda v: joint_figure(OneFromAnother(v["c"], v["tau"]), v["y"])
    )
    pair = OneFromAnother(values["c"], values["tau"])
    with side:
        st.metric("Slope of the mean", f"{pair.slope:.3g}")
        st.metric("Variance of f, given y", f"{pair.variance:.3g}")
    lesson(
        "The ellipse shows which values of f and y go together. Observing y cuts a slice through "
        "it, and that slice is again a Gaussian: shifted, and narrower.",
        "Drag the observed y. The red curve moves but keeps its width. Now set c to 0: "
        "a reading that is unrelated to f teaches nothing.",
        r"With $\operatorname{Var} f = 1$, $\operatorname{Var} y = 1 + \tau^2$ and covariance $c$:"
        "\n\n"
        r"$\displaystyle f \mid y \sim N\!\left(\frac{c}{1 + \tau^2}\, y,\;"
        r" 1 - \frac{c^2}{1 + \tau^2}\right)$",
    )
