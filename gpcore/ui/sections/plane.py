"""Posterior page: the fit over two inputs, as a map."""

import streamlit as st

from gpcore.analysis.fitted import editing
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.grid import Grid
from gpcore.analysis.fitted.parameters import form_of
from gpcore.figures.maps import CHANCE, ESTIMATE, SIDE, UNCERTAINTY, map_figure
from gpcore.tables import to_csv
from gpcore.ui import state, widgets
from gpcore.ui.component import chart
from gpcore.ui.downloads import download
from gpcore.ui.fit_view import held_point
from gpcore.ui.live import Live
from gpcore.ui.values import column_value

_FINE_SIDE = 200  # of the grid that is downloaded
_COARSE_SIDE = 50  # over inputs that are no map


def map_view(fit: Fit) -> Live:
    """The main chart, for a fit that has coordinates."""
    assert fit.encoding.coordinates
    return _map("map", fit, fit.encoding.coordinates.positions, SIDE)


def map_of_two_inputs() -> None:
    fit = state.workspace().fit
    names = [fit.dataset.x[i] for i in fit.encoding.numeric]
    if len(names) < 2:
        st.caption("A map needs two inputs of numbers or dates.")
        return
    with st.container(horizontal=True):
        first = widgets.choice("Across", names, "map across")
        second = widgets.choice("Up", [name for name in names if name != first], "map up")
    _map("plane", fit, (fit.dataset.x.index(first), fit.dataset.x.index(second)), _COARSE_SIDE)


def limit_field(fit: Fit, key: str) -> float:
    target, usual = fit.encoding.target, float(f"{fit.dataset.rates.mean():.2g}")
    return column_value("Limit", target, f"{key} limit of {target.name}", usual)


def _map(key: str, fit: Fit, positions: tuple[int, int], side: int) -> Live:
    point, limit, canvas = held_point(), 0.0, st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        layers = [ESTIMATE, UNCERTAINTY, CHANCE]
        layer = widgets.segments("Show", layers, f"{key} layer", label_visibility="collapsed")
        if layer == CHANCE:
            limit = limit_field(fit, key)

        def grid_file() -> bytes:
            fine = Grid.of(fit, positions, point, _FINE_SIDE)
            return to_csv(fine.table(limit if layer == CHANCE else None))

        download("Grid as CSV", grid_file, "grid.csv")
    identity = fit, positions, point.tolist()
    grid = state.workspace().memo(key, identity, lambda: Grid.of(fit, positions, point, side))
    with canvas:
        chart(key, map_figure(grid, layer, limit), view=positions)
    return Live(
        key,
        lambda values: map_figure(grid.under(editing.with_values(fit, values)), layer, limit),
        (id(fit.encoding), form_of(fit.model), identity[1:], layer, limit),
    )
