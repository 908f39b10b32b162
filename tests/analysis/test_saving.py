"""The saved file and the script: both must give back the same fit."""

import io
import json
import os
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gpcore as gp
from gpcore.analysis.data.filters import Filter
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.source import Source
from gpcore.analysis.files import parquet
from gpcore.analysis.storage.saving import Analysis, open_analysis
from gpcore.analysis.storage.script import script
from gpcore.solvers import SOLVERS, Compressed
from gpcore.tables import Table, to_csv

SAVED = Path(__file__).parent / "saved"
LOT = 'lot \'"""); raise SystemExit #\\'


def full_fit(frame):
    """A fit with one of everything that a file can hold."""
    curve = gp.Matern(2.5, (1.5, 0.8)).on([0, 1]) + gp.RationalQuadratic(0.7).on([0])
    kernel = curve * gp.Category().on([2]) + gp.Periodic(0.4).on([1]) * gp.RBF(3.0).on([1])
    kernel += gp.Linear(0.2).on([0]) + gp.Polynomial(2, 0.01).on([1]) + gp.Constant(0.5)
    model = gp.GP(kernel, 0.1)
    fit = gp.Fit.of(
        frame,
        ["dose", "day", LOT],
        "yield",
        model,
        "error",
        {"yield": gp.Warp(0.0), "dose": gp.Warp(0.5, -1.0, 0.0)},
        gp.NoiseProfile(gp.RBF().on([0]), ((0.0, 0.0, 0.0), (1.0, 0.0, 1.0)), (0.5, -1.0), 0.1),
        [(0.25, model), (0.75, gp.GP(kernel.scaled(1.7), 0.2))],
        "dense",
    )
    return replace(fit, fixed=frozenset({"noise_variance"}), notes=("A note.",))


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "dose": rng.uniform(0, 10, 120),
            "day": pd.date_range("2024-01-01", periods=120),
            LOT: rng.choice(["a", "ü", "c'"], 120),
            "yield": rng.lognormal(size=120),
            "error": rng.uniform(0.01, 0.1, 120),
            "site": rng.choice(["north", "south", "east"], 120),
        }
    )
    frame.loc[[3, 50, 51, 52, 53], "dose"] = np.nan
    return to_csv(frame)


@pytest.fixture(scope="module")
def analysis(data):
    source = Source.read("Trial", data, {})
    filters = {"site": Filter("except", ("east",)), "day": Filter("between", ("2024-02-01", None))}
    recipe = Recipe(full_fit(source.table.frame).dataset.roles, {"decimal": "."}, filters)
    recipe = replace(
        recipe, outliers=tuple(recipe.dataset(source.table.frame).frame.index[[10, 20]].tolist())
    )
    return Analysis(source, recipe, full_fit(recipe.dataset(source.table.frame).frame), {"a": 1})


def bare(fit, data):
    return Analysis(Source.read("", data, {}), Recipe(fit.dataset.roles), fit)


def assert_same(fit, other, rows):
    np.testing.assert_allclose(other.predict(rows), fit.predict(rows), rtol=1e-12)


def rewritten(data, **changes):
    """The file with other values at the top of its JSON."""
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(output, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            is_json = name.endswith(".json")
            new.writestr(name, json.dumps(json.loads(content) | changes) if is_json else content)
    return output.getvalue()


def test_an_analysis_comes_back_whole(analysis):
    opened = open_analysis(analysis.to_bytes())
    pd.testing.assert_frame_equal(opened.source.table.frame, analysis.source.table.frame)
    pd.testing.assert_frame_equal(opened.fit.dataset.frame, analysis.fit.dataset.frame)
    assert (opened.recipe, opened.view) == (analysis.recipe, analysis.view)
    assert opened.source.content == analysis.source.content
    assert opened.source.table.assumptions == analysis.source.table.assumptions
    for name in ("model", "solver", "fixed", "plausible", "notes"):
        assert getattr(opened.fit, name) == getattr(analysis.fit, name)
    assert_same(analysis.fit, opened.fit, analysis.source.table.frame)


@pytest.mark.parametrize(
    "index",
    [[5, 5, 6, 6], [*"abcd"], pd.date_range("2024", periods=4), [[1, 1, 2, 2], [*"abab"]]],
    ids=["repeats", "texts", "dates", "two levels"],
)
def test_any_frame_that_can_be_fitted_can_be_saved(tmp_path, index):
    columns = {
        0: pd.date_range("2024-03-30", periods=4, tz="Europe/Oslo"),
        1: pd.Categorical([7, 8, 8, 7]),
        "label": pd.array([1, None, 4, 2], dtype="Int64"),
    }
    frame = pd.DataFrame(columns, index)
    fit = gp.Fit.of(frame, [0, 1], "label", gp.GP(gp.RBF(), 0.1))
    fit.save(tmp_path / "model.gp")
    loaded = gp.load(tmp_path / "model.gp")
    assert_same(fit, loaded, frame)
    assert [len(rows) for rows in loaded.dataset.left_out.values()] == [1]


def test_version_1_opens_for_good():
    opened = open_analysis(SAVED / "version-1.gp")
    expected = pd.read_csv(SAVED / "version-1.csv")
    rows, same = opened.source.table.frame[:10], ["observed_lower", "observed_upper", "log_density"]
    found = opened.fit.predict(rows).assign(log_density=opened.fit.log_density(rows))
    np.testing.assert_allclose(found[same], expected[same], rtol=1e-9)
    # Its target is logged, and what version 1 called the curve was the median of y.
    assert (found["lower"] > expected["lower"]).equals(expected["lower"].notna())
    assert opened.source.name == "Trial" and b"dose" in opened.source.content
    assert opened.recipe.dataset(opened.source.table.frame).frame.equals(opened.fit.dataset.frame)
    assert list(opened.fit.dataset.left_out) == ["no value for “dose”"]


def test_version_2_opens_for_good():
    """Counts with an exposure, limits, a wild input, and two plausible kernels."""
    fit, expected = gp.load(SAVED / "version-2.gp"), pd.read_csv(SAVED / "version-2.csv")
    rows = fit.dataset.frame[:10]
    found = fit.predict(rows).assign(log_density=fit.log_density(rows))
    np.testing.assert_allclose(found, expected, rtol=1e-3)


def test_damage_is_reported_or_harmless(analysis):
    data = analysis.to_bytes()
    for bad in (
        b"",
        b"x,y\n1,2\n",
        data[: len(data) // 2],
        rewritten(data, fit={}),
        rewritten(data, columns=[]),
    ):
        with pytest.raises(gp.InputError, match="damaged"):
            gp.load(bad)
    for position in range(0, len(data), 97):
        flipped = data[:position] + bytes([data[position] ^ 0x55]) + data[position + 1 :]
        try:
            assert open_analysis(flipped).source.table.frame.equals(analysis.source.table.frame)
        except gp.InputError:
            continue


def test_newer_oversized_and_absent_files_say_so(analysis, monkeypatch, tmp_path):
    data = analysis.to_bytes()
    with pytest.raises(gp.InputError, match=r"version 3.*Upgrade"):
        gp.load(rewritten(data, version=3))
    with pytest.raises(gp.InputError, match="limit is 20,000,000"):
        gp.load(rewritten(data, settings={"notes": " " * 20_000_000}))
    with pytest.raises(gp.InputError, match="No such file"):
        gp.load(tmp_path / "absent.gp")
    repeated = parquet.to_parquet(pd.DataFrame({"text": ["a" * 1000] * 1000}))
    monkeypatch.setattr(parquet, "MAX_UNPACKED_BYTES", 100_000)
    with pytest.raises(gp.InputError, match="1,000,000 bytes of text"):
        parquet.from_parquet(repeated)


def test_what_cannot_be_saved_is_refused(analysis):
    with pytest.raises(gp.InputError, match="not in this table"):
        replace(
            analysis, source=Source("", None, Table(analysis.source.table.frame[:60]))
        ).to_bytes()
    with pytest.raises(gp.InputError, match="JSON"):
        replace(analysis, view={"a": {1, 2}}).to_bytes()


def test_a_failed_save_leaves_the_earlier_file(analysis, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "model.gp").write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(gp.InputError, match="No space"):
        analysis.fit.save(path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"earlier"]


def run_script(analysis, folder):
    (path := folder / "it's data.csv").write_bytes(analysis.source.content)
    code = script(replace(analysis, source=replace(analysis.source, name=str(path))))
    exec(code, names := {})
    return code, names["fit"]


def test_the_script_keeps_the_same_rows_and_predicts_the_same(analysis, tmp_path):
    source, rebuilt = run_script(analysis, tmp_path)
    assert rebuilt.dataset.frame.equals(analysis.fit.dataset.frame)
    assert_same(analysis.fit, rebuilt, analysis.source.table.frame)
    assert "~frame['site'].isin(['east'])" in source
    assert [line for line in source.splitlines() if "import" in line] == ["import gpcore as gp"]


@pytest.mark.parametrize(
    "solver", [*sorted(SOLVERS.keys() - {"blocks"}), Compressed(1e-5)], ids=str
)
def test_every_solver_is_kept(data, tmp_path, solver):
    frame = gp.read_table(data).frame
    fit = gp.Fit.of(frame, "dose", "yield", gp.GP(gp.Matern(1.5), 0.3), solver=solver)
    assert gp.load(bare(fit, data).to_bytes()).solver == fit.solver
    assert run_script(bare(fit, data), tmp_path)[1].solver == fit.solver


def test_the_script_puts_its_steps_first_and_wraps_its_numbers(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 100)
    data = to_csv(pd.DataFrame({"x": x, "y": np.sin(x) + rng.normal(0, 0.02 + x**2 / 100)}))
    frame = gp.read_table(data).frame
    fit = gp.fit(frame, "x", "y")
    assert fit.plausible and fit.encoding.noise_profile
    source, rebuilt = run_script(bare(fit, data), tmp_path)
    np.testing.assert_allclose(rebuilt.predict(frame), fit.predict(frame), rtol=0, atol=1e-9)
    lines = [line for line in source.splitlines() if str(tmp_path) not in line]
    assert max(map(len, lines)) <= 100
    assert "fit.predict" in "".join(lines[:40])
