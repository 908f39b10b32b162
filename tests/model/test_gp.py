import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore import progress

X = np.linspace(0, 5, 12)


def test_prior_draws_have_the_kernels_covariance():
    model = gp.GP(gp.Matern(1.5, 1.0, 2.0))
    assert_allclose(np.cov(model.sample(X, count=40_000).T), model.kernel(X), atol=0.06)


def test_posterior_draws_have_the_posteriors_moments():
    posterior = gp.GP(gp.RBF(), 0.2).condition(X, np.sin(X))
    draws, prediction = posterior.sample(X + 1, count=20_000), posterior.predict(X + 1)
    assert_allclose(draws.mean(axis=0), prediction.mean, atol=0.02)
    assert_allclose(draws.std(axis=0), prediction.std, rtol=0.03)


def test_draws_morph_with_the_length_scale_and_keep_their_order():
    x = np.linspace(-2, 3, 150)
    frames = [gp.GP(gp.RBF(scale)).sample(x) for scale in np.geomspace(0.2, 1.5, 100)]
    assert np.abs(np.diff(frames, axis=0)).max() < 0.1
    assert_allclose(gp.GP(gp.RBF(0.2)).sample(x, count=8)[:5], frames[0], atol=1e-6)


def test_noise_free_data_is_interpolated_and_may_repeat():
    posterior = gp.GP(gp.RBF(), 0).condition([*X, X[0]], np.cos([*X, X[0]]))
    prediction = posterior.predict(X)
    assert_allclose(prediction.mean, np.cos(X), atol=1e-7)
    assert prediction.std.max() < 1e-6


def test_a_singular_matrix_gets_jitter_and_says_so():
    x = np.linspace(0, 1, 60)
    posterior = gp.GP(gp.RBF(5.0), 0).condition(x, 3 * x - 4)
    assert_allclose(posterior.predict(x).mean, 3 * x - 4, atol=1e-4)
    assert "jitter" in str(posterior.method)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: gp.GP(gp.RBF(), 0).condition([1, 1], [2, 3]), "same x have different y"),
        (lambda: gp.GP(gp.RBF(), -1), "zero or more"),
        (lambda: gp.GP(gp.RBF(), 1).condition([], []), "no rows"),
        (lambda: gp.GP(gp.RBF(), 1).condition([1, 2], [1]), "one value a row"),
        (lambda: gp.GP(gp.RBF(), 1).condition([1, 2], [1, np.inf]), "infinite"),
        (lambda: gp.GP(gp.RBF(), 1).condition(X, X, y_error=-X), "negative"),
        (lambda: gp.GP(gp.RBF(), 1).condition(X, X, solver="magic"), "no solver"),
        (lambda: gp.GP(gp.RBF(), 1).optimize(X, X, fixed=["width"]), "No parameter"),
        (lambda: gp.likelihood_grid(gp.Linear(), X, X, [1], [1]), "no length scale"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(gp.InputError, match=message):
        mistake()


@pytest.mark.parametrize("has_errors", [False, True])
def test_grid_with_the_best_variance_matches_the_optimiser(auto, has_errors):
    errors = np.resize([0.1, 0.3], 392) if has_errors else None
    lengths, noises = [0.2, 3.0], [0.05, 0.3, 1.0, 2.0]
    grid = gp.likelihood_grid(gp.RBF(), *auto, lengths, noises, errors, optimize_variance=True)
    for i, j in np.ndindex(grid.shape):
        model = gp.GP(gp.RBF(lengths[i]), noises[j])
        best = model.optimize(*auto, errors, fixed=["length_scale", "noise_variance"])
        expected = best.condition(*auto, errors).log_marginal_likelihood
        assert grid[i, j] == pytest.approx(expected, abs=0.05)


def test_a_watcher_sees_progress_and_can_abandon_the_work(auto):
    seen = []

    def watcher(task, fraction):
        seen.append(fraction)
        if fraction > 0.5:
            raise TimeoutError

    with pytest.raises(TimeoutError), progress.watch(watcher):
        gp.likelihood_grid(gp.RBF(), *auto, np.linspace(0.1, 1, 10), [0.1, 0.2, 0.3, 0.4])
    assert seen == sorted(seen)
    assert 0.5 < seen[-1] < 0.7


def test_small_data_loads_no_heavy_package():
    code = (
        "import sys, gpcore as gp; gp.GP(gp.Matern(), 0.1).optimize(range(50), range(50));"
        "print({'streamlit', 'plotly', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
