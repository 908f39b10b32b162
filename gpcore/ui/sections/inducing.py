"""Posterior page: the solver, and inducing points that the user sets against it."""

from dataclasses import replace

import streamlit as st

from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.views.curve import Curve, Path
from gpcore.figures import curves
from gpcore.figures.base import Trace
from gpcore.solvers import Auto
from gpcore.solvers.inducing import Inducing, InducingSolution
from gpcore.ui import state
from gpcore.ui.live import Slider, sliders
from gpcore.ui.text import literal
from gpcore.ui.widgets import bound

_MOST_POINTS = 200


def _use(count: float | None) -> None:
    solver = Inducing(int(count)) if count else Auto()
    state.workspace().edit("Inducing points", lambda fit: replace(fit, solver=solver, rivals=()))


def _chosen(fit: Fit) -> InducingSolution | None:
    solution = fit.posterior.solution
    is_chosen = isinstance(fit.solver, Inducing) and isinstance(solution, InducingSolution)
    return solution if is_chosen else None  # type: ignore[return-value]


def how_it_was_computed() -> None:
    fit = state.workspace().fit
    averaged = f" Averaged over {fit.model_count} plausible models." * (fit.model_count > 1)
    st.markdown(literal(f"{fit.method}.{averaged}"))
    solution = _chosen(fit)
    st.toggle(
        "Summarise the data by a few inducing points",
        **bound("inducing", solution is not None, lambda on: _use(6 if on else None)),
    )
    if solution is None or not isinstance(fit.solver, Inducing):
        return
    count = fit.solver.count or len(solution.points)
    sliders(
        "inducing",
        [Slider("count", "Points", count, 1, _MOST_POINTS, whole=True)],
        lambda _, n: _use(n),
    )
    text = f"The chart marks the {len(solution.points)} points, and outlines the band without them."
    if not fit.is_iterative:
        lower, upper = solution.bounds
        between = f"between **{lower:,.2f}** and **{upper:,.2f}**"
        text += f" The exact log marginal likelihood lies {between}."
    st.markdown(text)


def inducing_traces(path: Path) -> list[Trace]:
    """Where the points sit, and the band that they approximate."""
    workspace = state.workspace()
    fit = workspace.fit
    if (solution := _chosen(fit)) is None:
        return []
    exact = workspace.memo("without inducing", fit, lambda: replace(fit, solver=Auto()))
    name = "Default solver's band" if exact.method.accuracy == "approximate" else "Exact band"
    numbers = path.scale.restore(solution.points[:, fit.dataset.x.index(path.scale.name)])
    return [
        *curves.comparison_traces(Curve.of(exact, path), name),
        curves.tick_marks(path.scale, numbers, fit.encoding.target.low, "Inducing points"),
    ]
