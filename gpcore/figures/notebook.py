"""A fit as a notebook shows it."""

import json

import plotly.graph_objects as go

from gpcore.analysis.answers.headlines import headlines
from gpcore.analysis.fitted.describe import title
from gpcore.analysis.fitted.fit import Fit
from gpcore.figures.base import to_json
from gpcore.figures.report import default_title, main_figure
from gpcore.tables.table import counted


def plot(fit: Fit) -> go.Figure:
    picture = go.Figure(json.loads(to_json(main_figure(fit)[0])))
    picture.update_layout(template="plotly_white")
    return picture.update_xaxes(automargin=True).update_yaxes(automargin=True)


def show(fit: Fit) -> None:
    """A terminal gets no chart, for which plotly would open a browser."""
    from IPython import display, get_ipython

    print(f"{default_title(fit)}, from {counted(len(fit.dataset), 'row')}. {title(fit)}.")
    print(*headlines(fit), sep="\n")
    if hasattr(get_ipython(), "kernel"):
        display.display(plot(fit))
