"""Each kind of reading through `gp.fit`, against the truth from which it was simulated."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import expit

import gpcore as gp
from benchmarks import kinds
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.source import Source
from gpcore.analysis.fitted.predictions import as_rates
from gpcore.analysis.search.strays import with_strays_set_aside
from gpcore.analysis.storage.saving import Analysis
from gpcore.analysis.storage.script import script
from gpcore.analysis.views.groups import Facet
from gpcore.figures.cloud import facet_cloud
from gpcore.tables import to_csv

CHOSEN = {
    kinds.log_normal: gp.Gaussian,
    kinds.gamma: gp.Gamma,
    kinds.counts: gp.Poisson,
    kinds.clumped_counts: gp.NegativeBinomial,
    kinds.counts_with_exposure: gp.Poisson,
    kinds.yes_or_no: gp.Bernoulli,
    kinds.successes: gp.Binomial,
    kinds.shares: gp.Beta,
    kinds.percentages: gp.Beta,
    kinds.often_zero: gp.HurdleGamma,
    kinds.detection_limit: gp.Gaussian,
    kinds.glitches: gp.Contaminated,
    kinds.rounded_gaussian: gp.Gaussian,
}
LIMITS = ["mean", "lower", "upper", "observed_lower", "observed_upper"]
every_kind = pytest.mark.parametrize("kind", CHOSEN, ids=lambda kind: kind.__name__)


@cache
def fitted(kind):
    upload = kinds.simulated(kind, seed=0)
    return upload, gp.fit(upload.frame, "x", "y", **upload.options)


@every_kind
def test_the_kind_is_found_and_the_curve_is_the_average(kind):
    upload, fit = fitted(kind)
    found = fit.predict(upload.frame)
    assert type(fit.model.likelihood) is CHOSEN[kind]
    assert found["mean"].sum() == pytest.approx(upload.frame.y.sum(), rel=0.06)
    # One sample's band may miss a stretch, so here it is doubled.
    assert (np.abs(found["mean"] - upload.average) < found.upper - found.lower).mean() > 0.95
    assert upload.frame.y.between(found.observed_lower, found.observed_upper).mean() > 0.9 or (
        kind is kinds.detection_limit
    )


@every_kind
def test_no_limit_is_impossible_even_far_from_the_data(kind):
    upload, fit = fitted(kind)
    found = fit.predict({"x": np.linspace(-100, 150, 60)})
    assert np.isfinite(found.to_numpy()).all()
    assert found[LIMITS].stack().between(*upload.bounds).all()
    assert found["mean"].between(found.lower, found.upper).all()
    if fit.model.likelihood.is_discrete:
        assert not (found[["observed_lower", "observed_upper"]] % 1).any(axis=None)


@every_kind
def test_a_sound_fit_gets_no_alarm_and_answers_questions(kind):
    upload, fit = fitted(kind)
    checks = gp.check(fit)
    assert checks.findings == ()
    assert stats.kstest(checks.rows["residual"], "norm").pvalue > 0.001
    assert (checks.calibration is not None) == (kind is kinds.yes_or_no)
    curve = fit.predict({"x": np.linspace(*upload.frame.x.agg(["min", "max"]), 200)})["mean"]
    assert gp.questions.average(fit).average.value == pytest.approx(curve.mean(), rel=0.02)
    height = gp.questions.peak(fit).height
    assert height.lower < 1.02 * curve.max() < 1.04 * height.upper
    assert gp.questions.threshold(fit, curve.mean()).chance > 0.9
    assert len(gp.suggest(fit, "learn", 2)) == 2


@every_kind
def test_the_saved_file_and_the_script_give_the_same_fit(kind, tmp_path):
    upload, fit = fitted(kind)
    fit.save(tmp_path / "fit.gp")
    (path := tmp_path / "rows.csv").write_bytes(to_csv(upload.frame))
    exec(
        script(
            Analysis(Source.read(str(path), path.read_bytes(), {}), Recipe(fit.dataset.roles), fit)
        ),
        names := {},
    )
    rows = upload.frame[::20]
    for other in gp.load(tmp_path / "fit.gp"), names["fit"]:
        assert_allclose(other.predict(rows), fit.predict(rows), rtol=1e-9)
        assert_allclose(other.log_density(rows), fit.log_density(rows), rtol=1e-9)


def test_the_probabilities_of_all_counts_add_up_to_one():
    _, fit = fitted(kinds.clumped_counts)
    logs = fit.log_density({"x": 20.0, "y": np.r_[-1, 0.5, 0:600]})
    assert np.exp(logs).sum() == pytest.approx(1, abs=1e-3) and np.isneginf(logs[:2]).all()


def test_an_exposure_multiplies_the_curve_and_is_one_if_absent():
    _, fit = fitted(kinds.counts_with_exposure)
    found = fit.predict({"x": 20.0, "years": [1, 250, np.nan]})
    assert found["mean"][1] == pytest.approx(250 * found["mean"][0])
    assert found.iloc[2].isna().all()
    assert_allclose(fit.predict({"x": [20.0]}), found[:1])
    flags = gp.predict_rows(fit, {"x": 20.0, "years": [5, 0]})["flag"]
    assert flags.tolist() == ["", "not above zero: years"]


@pytest.fixture(scope="module")
def trials():
    rng = np.random.default_rng(0)
    load = rng.uniform(0, 100, 80)
    return pd.DataFrame({"load": load, "y": rng.random(80) < expit((load - 50) / 10)})


@pytest.mark.parametrize(
    ("no", "yes"), [("no", "yes"), ("fail", "Pass"), ("untreated", "treated"), (False, True)]
)
def test_any_two_values_give_the_chance_of_yes(trials, no, yes):
    frame, at = trials.assign(y=np.where(trials.y, yes, no)), {"load": [10, 90]}
    fit = gp.fit(frame, "load", "y", gp.Linear())
    expected = gp.fit(trials.astype(float), "load", "y", gp.Linear())
    assert_allclose(fit.predict(at), expected.predict(at))
    assert_allclose(fit.log_density(frame), expected.log_density(trials))
    assert f"chance that y is {yes if isinstance(yes, str) else 1}" in " ".join(gp.describe(fit))


def test_which_is_yes_can_be_chosen_and_capitals_do_not_matter(trials):
    words = np.where(trials.y, np.resize(["yes", "Yes", "YES"], 80), "no")
    frame, at = trials.assign(y=words), {"load": [10, 90]}
    yes, no = (gp.fit(frame, "load", "y", gp.Linear(), yes=each) for each in (None, "No"))
    assert_allclose(yes.predict(at)["mean"] + no.predict(at)["mean"], 1, atol=0.01)
    assert gp.guess(frame).y == gp.guess(trials.astype(int)).y == "y"


def test_limits_from_a_file_count_as_limits():
    rng = np.random.default_rng(0)
    month = np.arange(90)
    conc = np.exp(-month / 20 + rng.normal(0, 0.3, 90))
    lines = (f"{m},{'<0.05' if c < 0.05 else f'{c:.3f}'}\n" for m, c in enumerate(conc))
    frame = gp.read_table(f"month,conc\n{''.join(lines)}".encode()).frame
    chosen = gp.guess(frame)
    fit = gp.fit(frame, chosen.x, chosen.y)
    assert len(fit.dataset) == 90
    assert fit.predict({"month": [85]})["mean"][0] == pytest.approx(np.exp(-85 / 20), rel=0.35)
    assert -0.1 < fit.log_density(frame)[-1] < 0  # It was all but sure to be below the limit.
    flagged = frame.assign(below=frame.pop("conc limit").notna())
    same = gp.fit(flagged, "month", "conc", censored="below")
    assert_allclose(same.predict(frame[:5]), fit.predict(frame[:5]))


def test_amounts_with_a_detection_limit_stay_positive():
    upload = kinds.simulated(kinds.detection_limit, seed=101)
    for kernel in None, gp.RBF():
        found = gp.fit(upload.frame, "x", "y", kernel).predict(upload.frame)
        assert found[LIMITS].min(axis=None) >= 0


@pytest.mark.parametrize(
    ("name", "sizes", "role"),
    [("Total", 40, "trials"), ("person_years", 3.5, "exposure"), ("Total", 5, None)],
)
@pytest.mark.parametrize("is_last", [False, True])
def test_trials_and_exposure_are_guessed_from_name_and_values(name, sizes, role, is_last):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"dose": rng.random(30), name: sizes, "dead": rng.integers(0, 30, 30)})
    chosen = gp.guess(frame[["dose", "dead", name]] if is_last else frame)
    assert (chosen.x, chosen.y) == (("dose",), "dead")
    assert (chosen.trials, chosen.exposure) == tuple(
        name if role == each else None for each in ("trials", "exposure")
    )


def test_rates_for_a_chart_do_not_depend_on_the_exposure():
    _, fit = fitted(kinds.counts_with_exposure)
    rates = as_rates(fit, gp.predict_rows(fit, {"x": 20.0, "years": [1, 250]}))
    assert rates["predicted_y"][1] == pytest.approx(rates["predicted_y"][0])


def test_the_likelihood_and_transforms_can_be_overridden():
    upload, _ = fitted(kinds.log_normal)
    plain = gp.fit(upload.frame, "x", "y", likelihood="gaussian", transforms={"y": "none"})
    assert type(plain.model.likelihood) is gp.Gaussian and not plain.encoding.warps
    forced = gp.fit(upload.frame, "x", "y", gp.RBF(), transforms={"y": "sqrt", "x": "log"})
    assert forced.encoding.warps == {"y": gp.Warp(0.5), "x": gp.Warp(0.0)}
    robust = gp.fit(upload.frame, "x", "y", gp.RBF(), likelihood=gp.StudentT(), fixed=["degrees"])
    assert robust.model.likelihood.degrees == 4


def test_a_given_kernel_still_gets_the_right_likelihood():
    upload, _ = fitted(kinds.counts)
    assert type(gp.fit(upload.frame, "x", "y", gp.Matern(1.5)).model.likelihood) is gp.Poisson


def test_the_mean_does_not_blow_up_where_the_model_is_unsure():
    x = np.linspace(0, 3, 30)
    frame = pd.DataFrame({"x": x, "y": np.exp(x + 0.1 * np.sin(40 * x))})
    model = gp.GP(gp.Matern(1.5, 4.0, 60.0), 0.01)
    found = gp.Fit.of(frame, "x", "y", model, warps={"y": gp.Warp(0.0)}).predict({"x": [5, 8, 30]})
    assert (found.upper > 100 * frame.y.max()).all()
    assert found["mean"].between(1, 3 * frame.y.max()).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": "amount", "likelihood": gp.Poisson()}, "amount = 0.5 at x = 0 cannot occur"),
        ({"likelihood": gp.Bernoulli()}, "cannot occur"),
        ({"likelihood": gp.Binomial()}, "must give the trials"),
        ({"likelihood": "cauchy"}, "no likelihood"),
        ({"trials": "few"}, "cannot occur"),
        ({"exposure": "few", "likelihood": gp.Gaussian()}, "exposure “few” can have no part"),
        ({"exposure": "few", "trials": "amount"}, "exclude each other"),
        ({"censored": "word"}, "Mark each limit"),
        ({"censored": "flag"}, "on which side"),
        ({"y": "word"}, "two words"),
        ({"transforms": {"count": "cube"}}, "A transform is one of"),
        ({"transforms": {"z": "log"}}, "neither an input nor the target"),
        ({"transforms": {"count": "log"}, "likelihood": gp.Poisson()}, "cannot be transformed"),
    ],
)
def test_choices_that_do_not_suit_the_data_are_explained(arguments, message):
    x = np.arange(12)
    frame = pd.DataFrame(
        {"x": x, "count": x % 5, "amount": x + 0.5, "few": 2, "word": [*"abc"] * 4, "flag": x % 2}
    )
    with pytest.raises(gp.InputError, match=message):
        gp.fit(frame, **{"x": "x", "y": "count"} | arguments)


@pytest.mark.parametrize("wild", [9999, -9999])
@pytest.mark.parametrize(
    "kind", [kinds.yes_or_no, kinds.counts, kinds.shares, kinds.often_zero, kinds.gamma]
)
def test_one_wild_reading_changes_neither_the_kind_nor_the_curve(kind, wild):
    upload, clean = fitted(kind)[:2]
    frame = upload.frame.assign(y=upload.frame.y.where(upload.frame.index != 40, wild))
    fit = gp.fit(frame, "x", "y")
    errors = [np.std(each.predict(frame)["mean"] - upload.average) for each in (fit, clean)]
    assert type(fit.model.likelihood) is CHOSEN[kind] and errors[0] < 1.5 * errors[1]
    assert "1 wild reading left out" in fit.notes[0] and "9999" in fit.notes[0]
    assert facet_cloud(fit, fit.encoding.inputs[0], Facet()).traces[-1]["name"].startswith("Wild")


def test_a_peak_of_counts_and_a_heavy_tail_are_not_wild():
    rng, x = np.random.default_rng(0), np.arange(200.0)
    peak = rng.poisson(2 + 3000 * np.exp(-((x - 90) ** 2) / 1.5))
    claims = (rng.random((40, 200)) < 0.4) * rng.pareto(1.2, (40, 200))

    def strays(y):
        dataset = Dataset.of(pd.DataFrame({"x": x, "y": y}), "x", "y")
        return len(dataset) - len(with_strays_set_aside(dataset))

    assert strays(peak) == 0 and sum(strays(y) > 0 for y in claims) <= 2
    assert strays(np.where(x == 5, 9999, x % 2)) == 1
    frame = pd.DataFrame({"x": x, "y": np.where(x == 5, 9999, x % 2)})
    assert len(gp.fit(frame, "x", "y", gp.RBF(), likelihood="gaussian").dataset) == 200
