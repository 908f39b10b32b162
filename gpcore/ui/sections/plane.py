"""Posterior page: the mean and sd over two inputs."""

import numpy as np
import streamlit as st

from gpcore.analysis.views.curve import path_along, plane
from gpcore.figures.curves import plane_figure
from gpcore.ui import state
from gpcore.ui.component import chart
from gpcore.ui.fit_view import held_point
from gpcore.ui.widgets import choice

_SIDE = 45  # points along each input
_ROWS_SHOWN = 300


def map_of_two_inputs() -> None:
    fit, point = state.workspace().fit, held_point()
    names = fit.dataset.x
    with st.container(horizontal=True):
        first = choice("Across", names, "map across")
        second = choice("Up", [name for name in names if name != first], "map up")
    positions = [names.index(first), names.index(second)]
    across, up = (
        path_along(fit, i, point, fewest=_SIDE, most=_SIDE).thinned(2 * _SIDE) for i in positions
    )
    x = fit.encoding.x
    sample = x[:: 1 + len(x) // _ROWS_SHOWN, positions]
    rows = np.column_stack([across.scale.restore(sample[:, 0]), up.scale.restore(sample[:, 1])])
    mean, std = plane(fit, across, up, positions[1])
    chart("plane", plane_figure(across, up, mean, std, fit.encoding.target, rows), view=positions)
