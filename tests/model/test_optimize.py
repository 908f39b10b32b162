"""The optimiser, on data whose generating values are known and where a nearer optimum lurks."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

import gpcore as gp
from gpcore import progress
from gpcore.model.budget import sample_rows
from gpcore.model.data import Data
from gpcore.model.inference import evidence
from gpcore.model.optimize import polish
from gpcore.model.space import Space
from gpcore.solvers import Auto


def values(model):
    return np.array([each.value for each in model.parameters])


def periods(model):
    return sorted(each.value for each in model.parameters if each.field == "period")


@pytest.mark.parametrize("has_errors", [False, True])
def test_no_library_optimiser_improves_on_the_result(rng, has_errors):
    x = rng.random((60, 2))
    errors = rng.uniform(0.05, 0.3, 60) if has_errors else None
    y = np.sin(6 * x[:, 0]) + x[:, 1] + rng.normal(0, 0.3, 60)

    def loss(logs):
        *lengths, variance, noise = np.exp(logs)
        model = gp.GP(gp.Matern(2.5, lengths, variance), noise)
        return -model.condition(x, y, errors).log_marginal_likelihood

    best = gp.GP(gp.Matern(2.5, (1, 1)), 1).optimize(x, y, errors)
    theirs = min(minimize(loss, rng.normal(size=4), bounds=[(-9, 9)] * 4).fun for _ in range(4))
    assert loss(np.log(values(best))) <= theirs + 1e-5


def test_a_fast_wiggle_is_not_written_off_as_noise(rng):
    x = np.linspace(0, 1, 150)
    best = gp.GP(gp.RBF(), 1).optimize(x, np.sin(90 * x) + rng.normal(0, 0.1, 150))
    assert best.noise_variance == pytest.approx(0.01, rel=0.4)


def test_a_fast_wiggle_is_found_in_one_input_of_several(rng):
    x = rng.random((200, 4))
    y = np.sin(40 * x[:, 2]) + 2 * x[:, 1] - 1 + rng.normal(0, 0.2, 200)
    best = gp.GP(gp.RBF(np.ones(4)), 1).optimize(x, y)
    assert np.argsort(best.kernel.length_scale)[:2].tolist() == [2, 1]
    assert best.noise_variance == pytest.approx(0.04, rel=0.3)


def test_the_result_is_repeatable_and_follows_the_units(rng):
    x = rng.random((80, 2))
    y = np.sin(5 * x[:, 0]) * np.cos(3 * x[:, 1]) + rng.normal(0, 0.1, 80)
    model = gp.GP(gp.RBF((1, 1)), 0.1)
    best = model.optimize(x, y)
    assert model.optimize(x, y) == best
    rescaled = model.optimize(x * [1e6, 1e-3] + [1.7e12, 0], y * 1e-5)
    assert_allclose(values(rescaled), values(best) * [1e6, 1e-3, 1e-10, 1e-10], rtol=1e-3)


@pytest.mark.parametrize(
    "kernel",
    [gp.Periodic(), gp.Periodic(14.6), gp.RBF() + gp.Periodic(), gp.Matern() * gp.Periodic()],
    ids=repr,
)
def test_the_period_is_neither_a_multiple_nor_a_harmonic(rng, kernel):
    x = rng.uniform(0, 80, 150)
    angle = 2 * np.pi * x / 7.3
    y = 0.6 * np.sin(angle) + np.sin(2 * angle) + rng.normal(0, 0.1, 150)
    assert periods(gp.GP(kernel, 1).optimize(x, y)) == pytest.approx([7.3], abs=0.05)


def test_two_cycles_are_told_apart(rng):
    x = rng.uniform(0, 100, 200)
    y = np.sin(2 * np.pi * x / 3) + np.sin(2 * np.pi * x / 11.3) + rng.normal(0, 0.1, 200)
    best = gp.GP(gp.Periodic() + gp.Periodic(), 1).optimize(x, y)
    assert periods(best) == pytest.approx([3, 11.3], rel=0.01)


def test_a_product_of_cycles_in_two_inputs(rng):
    x = rng.uniform(0, 9, (150, 2))
    y = np.sin(np.pi * x).prod(axis=1) + rng.normal(0, 0.05, 150)
    assert periods(gp.GP(gp.Periodic(), 1).optimize(x, y)) == pytest.approx([2], rel=0.01)


def test_equal_terms_of_a_sum_separate(rng):
    x = rng.uniform(0, 30, 250)
    y = 3 * np.sin(x / 3) + 0.4 * np.sin(5 * x) + rng.normal(0, 0.1, 250)
    best = gp.GP(gp.RBF() + gp.RBF(), 1).optimize(x, y)
    short, long = sorted(term.length_scale for term in best.kernel.terms)
    assert short < 1 < 3 < long


def test_noise_free_data_keeps_a_noise_of_zero():
    x = np.linspace(0, 3000, 15)
    best = gp.GP(gp.RBF(), 0).optimize(x, np.sin(x / 300))
    assert best.noise_variance == 0
    between = x[:-1] + 100
    assert_allclose(
        best.condition(x, np.sin(x / 300)).mean(between), np.sin(between / 300), 0, 1e-3
    )


def test_fixed_parameters_keep_their_values(rng):
    x = rng.random((40, 2))
    model = gp.GP(gp.RBF((0.3, 0.7), 2.0), 0.2)
    best = model.optimize(x, np.sin(4 * x[:, 0]), fixed=["length_scale[1]", "noise_variance"])
    assert (values(best) == values(model)).tolist() == [False, True, False, True]


def test_a_signal_too_faint_for_a_sample_is_found_in_all_the_rows(rng):
    x = rng.random((12_000, 3))
    truth = 0.15 * np.sin(7 * x[:, 0])
    y = truth + rng.normal(size=len(x))
    posterior = gp.GP(gp.RBF(np.ones(3)), 1).optimize(x, y).condition(x, y)
    assert np.std(posterior.mean(x[:500]) - truth[:500]) < 0.05


def test_a_large_map_reveals_detail_finer_than_a_samples_spacing(rng):
    x = rng.random((6000, 2))
    y = np.sin(60 * x).prod(axis=1) + x[:, 0] - 0.5 + rng.normal(0, 0.1, len(x))
    best = gp.GP(gp.RBF(), 1).optimize(x, y)
    assert best.noise_variance == pytest.approx(0.01, rel=0.2)


def test_polish_stays_at_the_nearest_optimum(rng):
    x = np.linspace(0, 1, 150)
    rows = Data.of(gp.Gaussian(), x, 4 * x - 2 + 0.3 * np.sin(200 * x) + rng.normal(0, 0.02, 150))
    smooth, wiggly = (
        polish(Space(gp.GP(gp.RBF(length), noise), rows), Auto())
        for length, noise in [(1, 0.05), (0.02, 1e-3)]
    )
    assert smooth.kernel.length_scale > 0.5 > 0.05 > wiggly.kernel.length_scale
    assert_allclose(evidence(smooth, rows, Auto()).gradient, 0, atol=0.01)


def test_progress_only_moves_forward(rng):
    x, seen = rng.random((900, 2)), []
    with progress.watch(lambda _, fraction: seen.append(fraction)):
        gp.GP(gp.RBF((1, 1)), 1).optimize(x, np.sin(5 * x[:, 0]) + rng.normal(0, 0.1, 900))
    assert len(seen) > 20
    assert np.diff(seen).min() > -1e-12
    assert 0.5 <= seen[-1] <= 1


def test_a_thinned_series_has_both_near_and_far_rows():
    x = np.arange(100_000.0)
    kept = np.sort(sample_rows(x[:, None], 400))
    assert len(kept) == 400
    assert (np.diff(kept) == 1).sum() >= 180
    assert np.ptp(kept) > 90_000


def test_a_good_start_is_kept_when_a_sample_cannot_see_its_merit(rng):
    x = rng.random((1500, 3))
    y = 0.5 * np.sin(400 * x[:, 0]) + x[:, 1] - 0.5 + rng.normal(0, 0.3, 1500)
    given = gp.GP(gp.RBF(0.005, 0.3, inputs=(0,)) + gp.RBF(1.0, inputs=(1,)), 0.09)
    before, after = (
        model.condition(x, y).log_marginal_likelihood for model in (given, given.optimize(x, y))
    )
    assert after >= before


@pytest.mark.parametrize("level", [1e4, 1e5, 1e6])
def test_a_constant_term_frees_the_rest_from_the_level(level):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 80)
    y = level + np.sin(2 * x) + rng.normal(0, 0.2, 80)
    best = gp.GP(gp.Constant() + gp.RBF(), 0.1).optimize(x, y)
    assert best.noise_variance == pytest.approx(0.04, rel=0.3)


def test_the_grid_finds_the_best_variance_for_quiet_data():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 300)
    y = np.sin(x) + rng.normal(0, 1e-3, 300)
    known = gp.GP(gp.Matern(2.5, 10.0, 55.0), 1e-6).condition(x, y).log_marginal_likelihood
    found = gp.likelihood_grid(gp.Matern(2.5), x, y, [10], [1e-6], optimize_variance=True)
    assert found[0, 0] > known - 0.1


def test_a_kernel_without_a_length_scale_on_many_rows_without_signal():
    x, y = np.random.default_rng(3).normal(size=(2, 60_000))
    assert gp.GP(gp.Linear(), 0.1).optimize(x, y).noise_variance == pytest.approx(1, abs=0.02)
