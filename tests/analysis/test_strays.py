"""Which readings are set aside before the search, and which honest ones stay."""

import numpy as np
import pandas as pd
import pytest

import gpcore as gp
from benchmarks import kinds
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.search.strays import with_strays_set_aside

X = np.arange(240)
WAVE = np.exp(2 + 1.5 * np.sin(X / 20))  # lowest at 94 and 220


def strays(frame: pd.DataFrame, x: str | list[str] = "x", **roles: str) -> list[int]:
    found = with_strays_set_aside(Dataset.of(frame, x, "y", **roles)).strays
    return found.frame.index.tolist() if found else []


def counts(rate: np.ndarray, x=X) -> pd.DataFrame:
    return pd.DataFrame({"x": x, "y": np.random.default_rng(0).poisson(rate)})


@pytest.mark.parametrize("glitches", [(1, 0), (3, 0), (2, 0.04)])
@pytest.mark.parametrize("kind", [kinds.counts, kinds.counts_with_exposure, kinds.gamma])
def test_mild_glitches_do_not_pull_the_curve(kind, glitches):
    upload = kinds.simulated(kind, 101)
    frames = kinds.with_mild_glitches(upload, 101, *glitches), upload.frame
    fits = [gp.fit(each, "x", "y", gp.RBF(), **upload.options) for each in frames]
    errors = [np.mean((fit.predict(upload.frame)["mean"] - upload.average) ** 2) for fit in fits]
    assert errors[0] < 1.5**2 * errors[1]


def test_a_value_is_wild_only_where_the_level_is_low():
    frame = counts(WAVE)
    frame.loc[[30, 94], "y"] = 40
    assert strays(frame) == [94] == strays(frame.sample(frac=1, random_state=0))


@pytest.mark.parametrize("rows", [1000, 20_000])
def test_a_glitch_among_several_inputs(rows):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((rows, 2)), columns=["u", "v"])
    frame["y"] = rng.poisson(np.exp(4 * frame.u))
    frame.loc[row := frame.u.idxmin(), "y"] = frame.y.max()
    assert strays(frame, ["u", "v"]) == [row]


@pytest.mark.parametrize("code", [9999, -9999])
def test_a_run_of_one_code_does_not_vouch_for_itself(code):
    frame = counts(WAVE)
    frame.loc[100:119, "y"] = code
    assert strays(frame) == list(range(100, 120))


def test_a_reading_far_below_the_column_and_a_code_among_signs():
    assert strays(counts(np.where(X == 7, 0, 1000))) == [7]
    assert strays(pd.DataFrame({"x": X, "y": np.where(X == 7, 99, (-1) ** X)})) == [7]


@pytest.mark.parametrize(
    "rate",
    [
        np.where(X % 12 == 5, 60, 4),
        np.where(np.isin(X % 52, (10, 30)), 60, 4),
        4 + 100 * np.exp(-((X - 90.3) ** 2) / 2),
        np.where(X > 100, 80, 2),
        np.where(X > 236, 80, 2),
        np.exp(X / 8 - 22),
    ],
    ids=["a season", "two seasons", "a peak", "a step", "a late step", "growth"],
)
def test_honest_rows_stay_and_do_not_shelter_a_glitch(rate):
    frame = counts(rate)
    assert strays(frame) == []
    frame.loc[50, "y"] = 99_999
    assert strays(frame) == [50]


def test_two_spikes_a_year_apart_are_a_season():
    days = pd.date_range("2022-06-01", periods=700)
    assert strays(counts(np.where(days.strftime("%m-%d") == "12-24", 90, 5), days)) == []
    assert strays(counts(np.where(np.isin(range(700), (200, 450)), 90, 5), days)) == [200, 450]


def test_a_small_exposure_does_not_make_a_count_wild():
    frame = counts(WAVE).assign(years=1.0)
    frame.loc[94, ["y", "years"]] = 1, 1e-4
    assert strays(frame, exposure="years") == []


def test_next_to_no_row_of_clean_simulations_is_set_aside():
    clean = [kind for kind in kinds.KINDS if kind is not kinds.one_wild_reading]
    uploads = [kinds.simulated(kind, seed) for kind in clean for seed in range(500, 520)]
    count = sum(len(strays(each.frame, **each.options)) for each in uploads)
    assert count < sum(len(each.frame) for each in uploads) / 5000
