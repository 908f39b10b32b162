"""Wild readings, heavy tails and dear models must not lead the search or the checks astray."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest

import gpcore as gp
from gpcore.analysis.checks import check
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.warp import target_warps
from gpcore.analysis.search import held_out_scores
from gpcore.analysis.search.budget import polish_within_budget
from gpcore.analysis.search.outliers import gross_outliers
from gpcore.solvers import Dense

GRID = np.linspace(0, 10, 100)


def sine(*outliers):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 150)
    y = np.sin(x) + rng.normal(0, 0.2, 150)
    y[5 : 5 + len(outliers)] = outliers
    return pd.DataFrame({"x": x, "y": y})


def error(fit):
    return np.sqrt(np.mean((fit.predict({"x": GRID})["mean"] - np.sin(GRID)) ** 2))


@pytest.mark.parametrize("outliers", [[20], [-999], [-999, 50]])
def test_gross_outliers_are_kept_and_named_but_do_not_choose_the_form(outliers):
    fit = gp.fit(sine(*outliers), "x", "y")
    assert len(fit.dataset) == 150 and not fit.encoding.warps and not fit.encoding.noise_profile
    assert all(f"y = {each} " in fit.notes[0] for each in outliers)
    (finding,) = check(fit).findings
    repaired = finding.repair(fit)
    assert len(repaired.dataset) == 150 - len(outliers) and not repaired.notes
    assert error(repaired) < 0.06


def test_a_negative_outlier_in_a_positive_target():
    frame = sine().assign(y=lambda rows: np.exp(2 * rows.y))
    frame.loc[5, "y"] = -999
    fit = gp.fit(frame, "x", "y")
    assert np.isfinite(fit.predict(frame).to_numpy()).all()
    assert check(fit).findings[0].title == "1 row is an outlier"


def test_leaving_out_an_outlier_finds_the_signal_that_it_hid():
    fit = gp.fit(sine(-999), "x", "y", gp.Constant())
    assert error(check(fit).findings[0].repair(fit)) < 0.06


def test_one_value_makes_no_skew():
    assert target_warps(sine(20).y.to_numpy()) == []


def test_large_values_with_a_reason_are_not_outliers():
    frame = sine()
    peak = frame.assign(y=frame.y + 30 * frame.x.rank().between(70, 72))
    remote = pd.concat([frame, pd.DataFrame({"x": [90], "y": [90]})], ignore_index=True)
    tail = frame.assign(y=np.exp(np.r_[np.linspace(-4, 4, 149), 6]))
    for rows in (peak, remote, tail):
        assert len(gross_outliers(Dataset.of(rows, "x", "y"))) == 0
    vague = sine(50).assign(bar=lambda rows: 0.2 + 30 * (rows.y == 50))
    assert len(gross_outliers(Dataset.of(vague, "x", "y", "bar"))) == 0


@pytest.mark.parametrize("seed", range(4))
def test_heavy_tails_are_not_varying_noise(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, 150)
    frame = pd.DataFrame({"x": x, "y": np.sin(x) + 0.2 * rng.standard_t(2, 150)})
    assert gp.fit(frame, "x", "y").encoding.noise_profile is None


@dataclass(frozen=True)
class DearWhenShort(Dense):
    spent: list = field(default_factory=list)

    def cost(self, problem):
        return 0.001 if problem.kernel.length_scale > 2 else 0.15

    def gradient(self, problem):
        self.spent.append(self.cost(problem))
        return super().gradient(problem)


def test_a_climb_stops_when_its_scores_grow_dear():
    fit, solver = gp.Fit.of(sine(), "x", "y", gp.GP(gp.Matern(1.5, 3.0), 0.5)), DearWhenShort()
    start = fit.model.problem(fit.encoding.observations)
    end = polish_within_budget(start, solver, frozenset(), 1e-9)
    assert 0.15 < sum(solver.spent) <= 0.4
    assert Dense().score(end).total > Dense().score(start).total + 10


def test_missed_structure_is_mended_by_another_curve():
    x = np.linspace(0, 10, 200)
    y = np.sin(x) + 0.1 * np.random.default_rng(0).normal(size=200).cumsum()
    fit = gp.Fit.of(pd.DataFrame({"x": x, "y": y}), "x", "y", gp.GP(gp.RBF(0.5), 0.1))
    finding = check(fit).findings[0]
    assert finding.title == "The curve misses structure"
    repaired = finding.repair(fit)
    assert held_out_scores(repaired).log_density > held_out_scores(fit.optimized()).log_density
    assert finding.title not in [each.title for each in check(repaired).findings]


def test_no_repair_is_offered_where_none_helps():
    x = np.linspace(0, 10, 100)
    frame = pd.DataFrame({"x": x, "y": x + 0.3 * (x - 5) ** 2})
    finding = check(gp.fit(frame, "x", "y", gp.Linear())).findings[0]
    assert (finding.title, finding.repair) == ("The curve misses structure", None)


def test_the_order_of_repeats_is_not_missed_structure():
    x = np.repeat(np.arange(20.0), 10)
    noise = np.sort(np.random.default_rng(0).normal(0, 0.2, (20, 10))).ravel()
    fit = gp.fit(pd.DataFrame({"x": x, "y": np.sin(x / 2) + noise}), "x", "y", gp.RBF())
    assert check(fit).findings == ()


def test_few_rows_cannot_show_that_there_is_no_signal():
    fit = gp.fit(pd.DataFrame({"x": range(6), "y": [2, 5, 1, 4, 3, 2.5]}), "x", "y")
    assert "too few rows to see a signal" in fit.notes[-1]
