"""An analysis repeated: by its script, and on other files."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.analysis.answers.kept import as_setting
from gpcore.tables import to_csv
from tests.ui.test_groups_and_changes import on_tab

PEAK = gp.KeptQuestion("peak", {"between": [1, 9]})


def calls(peak):
    """Counts, with one glitch."""
    hour = np.linspace(0, 10, 80).round(2)
    counts = np.random.default_rng(peak).poisson(3 + 200 * np.exp(-((hour - peak) ** 2) / 6))
    return to_csv(pd.DataFrame({"hour": hour, "calls": np.where(hour == 10, 99_999, counts)}))


@pytest.fixture
def app(open_app):
    (app := open_app()).upload(calls(5))
    app.do(app.workspace.view.update, as_setting([PEAK], "calls"))
    return app


@pytest.mark.parametrize("change", ["none", "likelihood", "by hand"])
def test_the_script_gives_the_same_answers(app, change, tmp_path, monkeypatch, capsys):
    workspace = app.workspace
    if change == "likelihood":
        app.do(workspace.revise, "", lambda recipe: replace(recipe, likelihood="NegativeBinomial"))
    if change == "by hand":
        app.do(workspace.edit, "", lambda fit: fit.with_model(fit.model.with_kernel(gp.RBF(0.3))))
    on_tab(app, "Take it away")
    code, fit = app.test.code[0].value, workspace.fit
    assert ("gp.fit(frame, x=" in code and code.count("\n") < 13) == (change != "by hand")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_bytes(calls(5))
    exec(code, names := {})
    assert PEAK.answer(fit).sentence in capsys.readouterr().out
    assert len(names["fit"].dataset) == 79
    assert_allclose(names["fit"].predict({"hour": [2, 5]}), fit.predict({"hour": [2, 5]}), 1e-6)
