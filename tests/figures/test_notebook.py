"""A fit in a notebook."""

import nbformat
import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from nbclient import NotebookClient

import gpcore as gp

CELL = """
import gpcore as gp, pandas as pd
gp.fit(pd.DataFrame({"dose": range(6), "gain": [1.1, 2.0, 3.2, 3.9, 5.1, 6.0]}), "dose", "gain")
"""


def test_a_cell_shows_the_findings_and_the_chart():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
    *texts, chart = NotebookClient(notebook).execute().cells[0].outputs
    assert "gain against dose, from 6 rows" in "".join(each.text for each in texts)
    assert chart.data["application/vnd.plotly.v1+json"]["data"]


@pytest.mark.parametrize(
    "x", ["day", ["day", "site"], ["lon", "lat"], ["dose", "lat", "site"]], ids=str
)
def test_every_kind_of_chart_is_valid_plotly(x, rng):
    frame = pd.DataFrame(rng.uniform(1, 2, (60, 2)), columns=["lon", "lat"]).assign(
        day=pd.date_range("2020", periods=60),
        site=np.resize(["a", "b"], 60),
        dose=np.resize(4.0 ** np.arange(5), 60),
    )
    frame["y"] = rng.normal(frame.lat * 5 + np.arange(60) / 20, 0.2)
    picture = gp.fit(frame, x, "y", changes=[]).plot()
    assert isinstance(picture, go.Figure)
    assert len(picture.data) > 1
