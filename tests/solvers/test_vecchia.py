"""Nearest-neighbour conditioning against brute force, where it is an approximation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.stats import norm

import gpcore as gp
from gpcore.arrays import own_rng
from gpcore.solvers import Dense, Observations
from gpcore.solvers.vecchia import Vecchia
from gpcore.solvers.vecchia.neighbours import NO_ROW

KERNELS = [
    gp.Matern(0.5, (0.5, 2.0, 1.0)),
    gp.Matern(1.5).on([0, 1]) * gp.Category().on([2]),
    gp.RationalQuadratic() + gp.Linear(0.2) + gp.Constant(),
    gp.Periodic(1.3, inputs=(0,)) * gp.RBF(2.0) + gp.Polynomial(2, 0.1),
]


def rows_of(count):
    rng = np.random.default_rng(0)
    x = np.column_stack([rng.normal(size=(count, 2)), rng.integers(0, 3, count)])
    y = np.sin(2 * x[:, 0]) + x[:, 2] + rng.normal(0, 0.2, count)
    return Observations.of(x, y, rng.uniform(0, 0.2, count), rng.choice([0.5, 2.0], count))


def drawn_from(model, x):
    rng = np.random.default_rng(1)
    noisy = model.kernel(x) + model.noise_variance * np.eye(len(x))
    return model.problem(Observations.of(x, np.linalg.cholesky(noisy) @ rng.normal(size=len(x))))


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.title)
def test_score_is_the_product_of_the_conditionals(kernel):
    problem = gp.GP(kernel, 0.05).problem(rows_of(60))
    solution, data = Vecchia(5).condition(problem), problem.observations.distinct
    covariance, expected = kernel(data.x) + np.diag(data.noise(0.05)), 0.0
    for *given, row in solution.neighbours.earlier.T:
        given = [each for each in given if each != NO_ROW]
        weights = np.linalg.solve(covariance[np.ix_(given, given)], covariance[given, row])
        variance = covariance[row, row] - weights @ covariance[given, row]
        expected += norm.logpdf(data.y[row], weights @ data.y[given], np.sqrt(variance))
    assert_allclose(solution.score.total, expected)


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.title)
def test_gradient_matches_finite_differences(kernel):
    model, rows = gp.GP(kernel, 0.05), rows_of(60)
    solver = Vecchia(5).pinned(model.problem(rows))

    def moved(parameter, step):
        changed = model.with_parameters({parameter.name: parameter.value * np.exp(step)})
        return solver.score(changed.problem(rows)).total

    expected = [(moved(each, 1e-5) - moved(each, -1e-5)) / 2e-5 for each in model.parameters]
    assert_allclose(solver.gradient(model.problem(rows))[1], expected, rtol=1e-5, atol=1e-6)


def test_each_row_is_conditioned_on_the_nearest_earlier_rows():
    neighbours = Vecchia(8).condition(gp.GP(KERNELS[0], 0.1).problem(rows_of(1500))).neighbours
    sets, seen, hits = neighbours.earlier, [], 0
    assert sorted(sets[-1]) == list(range(1500))
    rank = np.argsort(own_rng().permutation(1500))
    for *given, row in sets.T[np.argsort(rank[sets[-1]])]:
        assert set(given) - {NO_ROW} <= set(seen)
        distances = cdist(neighbours.points[[row]], neighbours.points[seen])[0]
        hits += len(set(given) & set(np.array(seen)[distances.argsort()[:8]]))
        seen.append(row)
    assert hits > 0.98 * 8 * 1500


@pytest.mark.parametrize(
    "kernel",
    [
        gp.Matern(1.5, (0.05, 50.0, 50.0)),
        gp.Matern(1.5, 0.5, inputs=(0, 1)) * gp.Category(0.5, inputs=(2,)),
        gp.Periodic(0.1, 0.3, inputs=(0,)) * gp.RBF(20.0),
    ],
    ids=["one input matters", "categories", "a cycle"],
)
def test_neighbours_follow_the_kernel_so_results_are_near_exact(kernel):
    x = rows_of(1300).x
    problem = drawn_from(gp.GP(kernel, 0.02), x[:1200])
    solution, exact = Vecchia().condition(problem), Dense().condition(problem)
    assert solution.score.total == pytest.approx(exact.score.total, abs=0.05 * 1200)
    for answer in (lambda each: each.predict(x[1200:]), lambda each: each.leave_one_out()):
        (mean, variance), (exact_mean, exact_variance) = answer(solution), answer(exact)
        assert np.mean((mean - exact_mean) ** 2 / (exact_variance + 0.02)) < 0.1
        assert (variance >= exact_variance - 1e-9).all()


def test_draws_have_the_predicted_band_and_the_exact_correlation():
    problem = drawn_from(gp.GP(gp.Matern(1.5, 0.7), 0.05), rows_of(1500).x[:, :2])
    x = np.column_stack([np.linspace(-3, 3, 60), np.zeros(60)])
    solution = Vecchia().condition(problem)
    draws, exact = (
        each.sample(x, 8000, np.random.default_rng(0))
        for each in (solution, Dense().condition(problem))
    )
    mean, variance = solution.predict(x)
    assert_allclose(draws.mean(axis=0), mean, atol=0.03)
    assert_allclose(draws.var(axis=0), variance, rtol=0.08)
    assert_allclose(np.corrcoef(draws.T), np.corrcoef(exact.T), atol=0.05)


def test_noise_free_rows_of_one_input_are_interpolated():
    x = np.linspace(0, 30, 2000)
    posterior = gp.GP(gp.RBF(), 0).condition(x, np.cos(x), solver=Vecchia())
    assert_allclose(posterior.mean(x[:-1] + 0.007), np.cos(x[:-1] + 0.007), atol=1e-5)
    assert np.isfinite(posterior.log_marginal_likelihood)


def test_a_new_length_scale_reuses_the_search_and_predicts_without_the_score():
    rows = rows_of(200)
    first, second = (
        Vecchia().condition(gp.GP(gp.Matern(1.5, length), 0.1).problem(rows)) for length in (1, 1.7)
    )
    second.predict(rows.x)
    assert first.neighbours is second.neighbours
    assert "earlier" not in vars(second.neighbours)


def test_one_row_is_enough():
    problem = gp.GP(gp.RBF(), 0.5).problem(Observations.of([[1.0, 2.0]], [3.0]))
    solution = Vecchia().condition(problem)
    assert_allclose(solution.score.total, norm.logpdf(3, 0, np.sqrt(1.5)))
    assert_allclose(solution.leave_one_out(), [[0], [1]])


def test_mistakes_are_named():
    with pytest.raises(gp.InputError, match="whole number"):
        Vecchia(0)
    with pytest.raises(gp.InputError, match="fewer neighbours"):
        Vecchia(50_000).score(gp.GP(gp.RBF(), 0.1).problem(rows_of(50_000)))
    with pytest.raises(gp.InputError, match="2 values"):
        Vecchia().score(gp.GP(gp.RBF((1, 2)), 0.1).problem(rows_of(20)))


def test_among_many_inputs_the_rows_found_are_nearly_the_nearest():
    x = np.random.default_rng(0).normal(size=(4000, 20))
    problem = gp.GP(gp.RBF(), 0.1).problem(Observations.of(x[50:], x[50:, 0]))
    solution = Vecchia().condition(problem)
    distances = cdist(solution.data.x, x[:50])
    found = np.take_along_axis(distances, solution.neighbours.nearest(x[:50], 20), axis=0)
    assert found.mean() < 1.1 * np.sort(distances, axis=0)[:20].mean()


def test_no_points_give_empty_answers():
    posterior = gp.GP(gp.RBF(), 0.1).condition([1, 2, 3], [1, 0, 1], solver=Vecchia())
    assert posterior.predict([]).mean.shape == (0,)
    assert posterior.sample([], count=2).shape == (2, 0)
