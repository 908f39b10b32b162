"""An analysis applied to other data: from Python, by the command, and on a cluster."""

import subprocess
import sys
from dataclasses import replace
from types import ModuleType

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.analysis.answers.kept import KeptQuestion, as_setting
from gpcore.analysis.data.filters import Filter
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.source import Source
from gpcore.analysis.search import search, winner
from gpcore.analysis.storage.saving import Analysis
from gpcore.batch.command import main

PEAK = KeptQuestion("peak")


def plate(peak, seed=0):
    """The blanks are far off, and the analysis filters them out."""
    rng, dose = np.random.default_rng(seed), np.linspace(0, 10, 45)
    frame = pd.DataFrame({"dose": dose, "kind": np.resize(["sample"] * 8 + ["blank"], 45)})
    curve = np.where(frame.kind == "blank", -30, 5 - (dose - peak) ** 2 / 8)
    return frame.assign(signal=rng.normal(curve, 0.02).round(3))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    source = Source.read("first.csv", plate(5).to_csv(index=False).encode(), {})
    roles = replace(gp.guess(source.table.frame, "dose", "signal"), subject=None)
    recipe = Recipe(roles, filters={"kind": Filter("except", ("blank",))})
    fit = winner(search(recipe.dataset(source.table.frame)))
    path = tmp_path_factory.mktemp("analysis") / "plates.gp"
    path.write_bytes(Analysis(source, recipe, fit, as_setting([PEAK], "signal")).to_bytes())
    return path


@pytest.fixture
def files(tmp_path):
    paths = [tmp_path / f"plate {peak}.csv" for peak in (3, 4, 7)]
    for path, peak in zip(paths, (3, 4, 7), strict=True):
        plate(peak, seed=peak).to_csv(path, index=False)
    return paths


def test_each_file_gets_its_answers_and_a_bad_one_its_reason(saved, files, tmp_path, capsys):
    plate(5).rename(columns={"dose": "conc"}).to_csv(bad := tmp_path / "bad.csv", index=False)
    paths, out = [bad, *files, tmp_path / "absent.csv"], tmp_path / "out"
    assert main([str(saved), *map(str, paths), "--out", str(out)]) == 1
    summary = pd.read_csv(out / "summary.csv")
    assert (summary.status == "failed").tolist() == [True, False, False, False, True]
    assert "“dose”" in summary.reason[0]
    assert "100%" in capsys.readouterr().err
    good = summary[1:4]
    assert_allclose(good["1 peak: location"], [3, 4, 7], atol=0.2)
    assert (good["1 peak: location lower"] < good["1 peak: location upper"]).all()
    assert good.rows.tolist() == [40] * 3
    assert all("Methods" in (out / name).read_text("utf-8") for name in good.report)


def test_a_run_resumes_and_redoes_only_what_has_changed(saved, files, tmp_path):
    def stop(_, fraction):
        if fraction > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), gp.progress.watch(stop):
        gp.run(saved, files, out := tmp_path / "out")
    assert len(pd.read_csv(out / "summary.csv")) == 2
    first, second = (each.stat().st_ino for each in sorted(out.glob("*.html")))
    plate(6).to_csv(files[1], index=False)
    assert_allclose(gp.run(saved, files, out)["1 peak: location"], [3, 6, 7], atol=0.2)
    now = [each.stat().st_ino for each in sorted(out.glob("*.html"))]
    assert (now[0] == first, now[1] == second) == (True, False)


def test_nothing_that_it_did_not_write_is_overwritten(saved, files, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "plate_3.html").write_text("mine")
    summary = gp.run(saved, files[:2], out)
    assert (summary.status == "failed").tolist() == [True, False]
    (out / "summary.csv").write_text("edited")
    with pytest.raises(gp.InputError, match="not overwritten"):
        gp.run(saved, files, out)
    assert [(out / n).read_text() for n in ("plate_3.html", "summary.csv")] == ["mine", "edited"]


@pytest.fixture
def long_file(tmp_path):
    names = {"../up": 3, "=1+1": 4, "a": 6, "A": 7}
    frames = [plate(peak).assign(plate=name) for name, peak in names.items()]
    pd.concat(frames).to_csv(tmp_path / "all.csv", index=False)
    return tmp_path / "all.csv"


def test_groups_get_safe_names_and_the_same_answers_on_two_processes(saved, long_file, tmp_path):
    one = gp.run(saved, long_file, tmp_path / "one", by="plate", forecast=2)
    assert_allclose(one["1 peak: location"], [3, 4, 6, 7], atol=0.2)
    assert len({each.name.lower() for each in (tmp_path / "one").glob("*.html")}) == 4
    assert "'=1+1" in (tmp_path / "one" / "summary.csv").read_text("utf-8")
    command = ["-m", "gpcore.ui.launch", "run", saved, long_file, "--by=plate", "--jobs=2"]
    subprocess.run(
        [sys.executable, *command, "--forecast=2", "--out", tmp_path / "two"], check=True
    )
    for name in "summary.csv", "forecasts.csv":
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "two" / name).read_bytes()


def test_the_call_spreads_over_a_dask_cluster(saved, long_file, tmp_path, monkeypatch):
    # Streamlit's tests leave their script as the main module, which a new worker would run.
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))
    local = {
        "n_workers": 1,
        "threads_per_worker": 2,
        "dashboard_address": "127.0.0.1:0",
        "host": "127.0.0.1",
    }
    with Client(**local) as client, joblib.parallel_config("dask"):
        summary = gp.run(saved, long_file, tmp_path / "out", by="plate", reports=False)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert_allclose(summary["1 peak: location"], [3, 4, 6, 7], atol=0.2)


def monthly(months, level, seed):
    rng, steps = np.random.default_rng(seed), np.arange(months)
    sales = level * np.exp(
        0.3 * np.sin(steps * np.pi / 6) + rng.normal(0.01, 0.02, months).cumsum()
    )
    return pd.DataFrame({"month": pd.date_range("2015", periods=months, freq="MS"), "sales": sales})


def test_a_refit_keeps_the_form_and_the_calendar_on_other_scales():
    first, frame = gp.fit(monthly(96, 100, 0), "month", "sales"), monthly(72, 9000, 1)
    again = gp.refit(first, frame[:60])
    assert [each.is_of_calendar for each in again.cycles] == [True]
    assert_allclose(gp.forecast(again, 12)["mean"], frame.sales[60:], rtol=0.15)


def test_a_refit_seeks_a_change_afresh_and_keeps_a_known_one(rng):
    def stepping(at):
        return pd.DataFrame({"x": range(80), "y": rng.normal(5.0 * (np.arange(80) >= at))})

    sought = gp.fit(stepping(20), "x", "y")
    assert [each.number for each in gp.refit(sought, stepping(55)).changes] == [54.5]
    assert not gp.refit(sought, stepping(99)).changes
    known = gp.fit(stepping(20), "x", "y", changes={20: "step"})
    assert [each.number for each in gp.refit(known, stepping(20)[5:]).changes] == [20]


def test_a_refit_names_the_column_that_does_not_match(rng):
    counts = pd.DataFrame({"day": range(40), "calls": rng.poisson(2, 40)})
    fit = gp.fit(counts, "day", "calls")
    for changed in {"day": "Monday"}, {"calls": counts.calls - 0.5}:
        with pytest.raises(gp.InputError, match=next(iter(changed))):
            gp.refit(fit, counts.assign(**changed))


def test_a_refit_keeps_a_known_kink(rng):
    x = np.arange(80.0)
    frame = pd.DataFrame({"x": x, "y": 0.3 * np.maximum(x - 40, 0) + rng.normal(0, 0.5, 80)})
    fit = gp.fit(frame, "x", "y", changes={40: "kink"})
    assert [(each.kind, each.number) for each in gp.refit(fit, frame).changes] == [("kink", 40)]
