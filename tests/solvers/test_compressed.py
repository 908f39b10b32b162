"""Compression on awkward layouts of x, and on more rows than the dense solver can take."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.solvers import Compressed, Dense, Observations, Problem, StateSpace
from gpcore.solvers.compressed import reduction

ROWS = 1200
LAYOUTS = {
    "skewed": lambda rng: rng.lognormal(0, 1.2, ROWS),
    "clusters": lambda rng: rng.choice([0, 0.3, 5, 9], ROWS) + rng.normal(0, 1e-5, ROWS),
    "gap": lambda rng: rng.uniform(0, 2, ROWS) + rng.choice([0, 500], ROWS),
    "outlier": lambda rng: np.append(rng.uniform(0, 10, ROWS - 1), -1e8),
    "repeats": lambda rng: rng.integers(0, 300, ROWS) / 30,
    "offset": lambda rng: 1e6 + rng.uniform(0, 10, ROWS),
}


def noisy_sine(x, **options):
    return Observations.of(
        x, np.sin(x) + np.random.default_rng(1).normal(0, 0.3, len(x)), **options
    )


def kept(kernel, rows):
    return len(Compressed().condition(Problem(kernel, 0.1, rows)).inner.problem.observations)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_awkward_layouts_compress_and_stay_exact(layout):
    rows = noisy_sine(LAYOUTS[layout](np.random.default_rng(0)))
    problem = Problem(gp.RBF(0.5), 0.1, rows)
    ours, exact = Compressed().condition(problem), Dense().condition(problem)
    points = rows.x[0] + np.linspace(-5, 5, 3000)[:, None]
    assert kept(problem.kernel, rows) < ROWS / 4
    assert_allclose(ours.score.total, exact.score.total, atol=1e-6, rtol=0)
    assert_allclose(ours.predict(points), exact.predict(points), atol=1e-7)


def test_shorter_scales_and_cycles_keep_more():
    rows = noisy_sine(np.linspace(0, 64, 20_000))
    assert kept(gp.RBF(1.0), rows) > 3 * kept(gp.RBF(4.0), rows)
    assert kept(gp.RBF(4.0) * gp.Periodic(0.5), rows) > 16 * 128


@pytest.mark.parametrize("has_errors", [False, True])
@pytest.mark.parametrize("x_values", [None, 5000])
def test_many_rows_match_the_exact_filter(has_errors, x_values):
    rng = np.random.default_rng(0)
    x = (
        rng.choice(rng.uniform(0, 10, x_values), 150_000)
        if x_values
        else rng.uniform(0, 10, 150_000)
    )
    rows = noisy_sine(x, y_error=rng.uniform(0, 0.3, len(x)) if has_errors else None)
    problem = Problem(gp.Matern(2.5, 3.0), 0.08, rows)
    ours, exact = Compressed().condition(problem), StateSpace().condition(problem)
    assert len(ours.inner.problem.observations) < 1000
    assert_allclose(ours.score.total, exact.score.total, atol=1e-9 * len(x), rtol=0)
    assert_allclose(ours.leave_one_out(), exact.leave_one_out(), atol=1e-7)


def test_noise_free_rows_are_not_compressed():
    x = np.linspace(0, 10, 700)
    posterior = gp.GP(gp.Matern(1.5)).condition(x, np.sin(x), solver="compressed")
    assert posterior.method.accuracy == "exact"
    assert_allclose(posterior.mean(x), np.sin(x), atol=1e-8)


def test_the_cache_is_reused_and_bounded(monkeypatch):
    monkeypatch.setattr(reduction, "_CACHED", 500)
    rows = noisy_sine(np.linspace(0, 7, 2000), y_error=np.linspace(0.1, 0.2, 2000))
    found = [reduction.compress(rows, 0, noise) for noise in np.linspace(0.1, 1, 20)]
    assert reduction.compress(rows, 0, 1.0) is found[-1]
    assert reduction.compress(rows, 0, 0.1) is not found[0]


@pytest.mark.parametrize(
    "kernel",
    [
        gp.Polynomial(12),
        gp.Polynomial(5) * gp.Polynomial(6) + gp.RBF(9.0),
        gp.RBF(0.5) * gp.Linear() + gp.Polynomial(2),
    ],
    ids=lambda kernel: kernel.title,
)
def test_trends_compress_and_many_predictions_stay_exact(kernel):
    problem = Problem(kernel, 0.1, noisy_sine(np.linspace(-1, 1.01, ROWS)))
    ours, exact = Compressed().condition(problem), Dense().condition(problem)
    points = np.linspace(-1.2, 1.2, 3000)[:, None]
    assert kept(kernel, problem.observations) < ROWS / 4
    assert_allclose(ours.predict(points), exact.predict(points), rtol=1e-6, atol=1e-7)
