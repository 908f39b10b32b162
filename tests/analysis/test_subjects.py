"""Subjects and groups, against a mixed model and against known truths."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.stats import ttest_rel

import gpcore as gp
from gpcore.analysis.search import held_out_scores

q = gp.questions


def trial(subjects=30, visits=8, slopes=0.0, seed=0):
    """Arm 2 lies 3 above arm 1. Subjects' levels have an sd of 2, and the noise one of 0.5."""
    rng = np.random.default_rng(seed)
    who, week = np.arange(subjects).repeat(visits), np.tile(np.arange(visits), subjects)
    arm, own = 1 + who % 2, rng.normal(size=(2, subjects))[:, who]
    score = 50 + week + 3 * (arm == 2) + 2 * own[0] + slopes * own[1] * (week - week.mean())
    score += rng.normal(0, 0.5, len(who))
    return pd.DataFrame({"who": who + 101, "week": week, "arm": arm, "score": score})


@pytest.fixture(scope="module")
def fit():
    return gp.fit(trial(), ["week", "arm"], "score", subject="who", groups="arm")


@pytest.mark.parametrize("slopes", [0.0, 0.6])
def test_agrees_with_a_mixed_model(slopes):
    frame = trial(slopes=slopes).assign(centred=lambda rows: rows.week - rows.week.mean())
    fit = gp.fit(frame, ["week", "arm"], "score", subject="who", groups="arm")
    own = "~centred" if slopes else "~1"
    mixed = smf.mixedlm("score ~ centred + C(arm)", frame, groups="who", re_formula=own).fit()
    table = q.effects(fit).table.set_index("input")
    for name, term in ("week", "centred"), ("arm", "C(arm)[T.2]"):
        (low, high), error = mixed.conf_int().loc[term], mixed.bse[term]
        assert table.effect[name] == pytest.approx(mixed.params[term], abs=0.5 * error)
        # The slope's interval allows for a curve, which the mixed model rules out.
        assert 0.8 < (table.upper[name] - table.lower[name]) / (high - low) < 1.6
    split = gp.variance_split(fit)
    assert split.within == pytest.approx(mixed.scale**0.5, rel=0.05)
    between = np.diag(mixed.cov_re) @ [1, frame.centred.var()][: len(mixed.cov_re)]
    assert split.between == pytest.approx(between**0.5, rel=0.1)
    assert ("slope" in " ".join(gp.describe(fit))) == bool(slopes)


def test_a_prediction_is_for_a_known_subject_a_new_one_or_the_population(fit):
    rows = pd.DataFrame({"week": 3, "arm": 1, "who": [101, 999, None]})
    known, new, population = (row for _, row in fit.predict(rows).iterrows())
    own = fit.dataset.frame.query("who == '101'")
    assert known["mean"] == pytest.approx((own.score - own.week).mean() + 3, abs=0.2)
    assert known["std"] < 0.3 < population["std"] < 0.7 < 1.3 < new["std"]
    assert_allclose(fit.predict(rows[["week", "arm"]]).iloc[0], population)
    assert new.observed_upper == pytest.approx(population.observed_upper, abs=0.05)
    assert gp.predict_rows(fit, rows).flag.tolist() == ["", "new subject: who", ""]


def test_the_populations_curve_of_counts_is_their_average(rng):
    who = np.arange(60).repeat(5)
    counts = rng.poisson(np.exp(1 + rng.normal(size=60)[who]))
    frame = pd.DataFrame({"who": who, "visit": np.tile(np.arange(5), 60), "fits": counts})
    found = gp.fit(frame, "visit", "fits", subject="who").predict({"visit": [2]}).iloc[0]
    assert found["mean"] == pytest.approx(counts.mean(), rel=0.15)  # The median is 40% lower.


def test_checks_leave_out_whole_subjects(fit):
    scores, checks = held_out_scores(fit), gp.check(fit)
    assert 1.5 < scores.rmse < 2.6
    assert 0.88 < scores.coverage <= 1
    assert (checks.rows.actual - checks.rows.predicted).std() == pytest.approx(
        scores.rmse, rel=0.05
    )
    assert not checks.findings


def test_checks_notice_an_unused_subject_and_mend_it():
    frame = trial().set_axis(np.zeros(240, int))  # as `concat` may leave it
    plain = gp.fit(frame, ["week", "arm"], "score")
    (finding,) = (each for each in gp.check(plain).findings if "err alike" in each.title)
    assert finding.repair(plain).dataset.roles.subject == "who"


def test_checks_notice_an_unused_group_but_no_idle_label(rng):
    frame = pd.DataFrame({"x": rng.random(120), "lot": rng.choice(list("abcdefgh"), 120)})
    frame["y"] = frame.x + rng.normal(0, 0.1, 120)
    assert not gp.check(gp.fit(frame, "x", "y")).findings
    frame["kiln"] = np.resize([1, 2], 120)
    plain = gp.fit(frame.assign(y=frame.y + frame.kiln / 3), "x", "y")
    assert gp.check(plain).findings[0].repair(plain).dataset.roles.groups == ("kiln",)


def test_a_small_group_borrows_the_shared_curve(rng):
    x = np.append(rng.uniform(0, 6, 150), [0.5, 1.0, 1.5])
    frame = pd.DataFrame({"x": x, "group": ["a", "b", "c"] * 50 + ["small"] * 3})
    frame["y"] = 3 * np.sin(x) + rng.normal(0, 0.2, len(x))
    far = gp.fit(frame, ["x", "group"], "y").predict({"x": [4.7], "group": ["small"]}).iloc[0]
    assert far["mean"] == pytest.approx(-3, abs=0.5)


def test_a_fit_with_subjects_is_saved_whole(fit, tmp_path):
    fit.save(tmp_path / "fit.gp")
    loaded, rows = gp.load(tmp_path / "fit.gp"), trial()[:20]
    assert loaded.dataset.roles == fit.dataset.roles
    assert_allclose(loaded.predict(rows), fit.predict(rows))


def test_a_given_kernel_gains_a_level_for_each_subject():
    fit = gp.fit(trial(), "week", "score", kernel=gp.RBF(), subject="who")
    assert gp.variance_split(fit).within == pytest.approx(0.5, rel=0.15)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"subject": "row"}, "different in every row"),
        ({"subject": "week"}, "chosen twice"),
        ({"groups": "arm"}, "one of the inputs"),
        ({"kernel": gp.Subject()}, "subject="),
    ],
)
def test_roles_that_make_no_sense_are_refused(arguments, message):
    with pytest.raises(gp.InputError, match=message):
        gp.fit(trial().assign(row=range(240)), "week", "score", **arguments)


def test_repeats_in_a_crossover_are_not_independent_evidence(rng):
    who, drug = np.arange(120) // 10, np.arange(120) % 2
    y = rng.normal(size=12)[who] + rng.normal(size=(12, 2))[who, drug] + rng.normal(0, 0.3, 120)
    frame = pd.DataFrame({"who": who, "drug": np.array(["a", "b"])[drug], "y": y})
    found = q.difference(gp.fit(frame, "drug", "y", subject="who"), {"drug": "b"}, {"drug": "a"})
    means = frame.groupby(["who", "drug"]).y.mean().unstack()
    low, high = ttest_rel(means.b, means.a).confidence_interval()
    assert found.difference.upper - found.difference.lower == pytest.approx(high - low, rel=0.25)
