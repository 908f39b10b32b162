"""What every likelihood must do, against scipy's distributions and plain numerical integrals."""

import json
from dataclasses import dataclass, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import expit, logsumexp

import gpcore as gp
from gpcore.likelihoods import Predictive, Readings, likelihood_from_dict, likelihood_kinds
from gpcore.model.data import Data
from gpcore.model.inference import condition, evidence
from gpcore.solvers import Dense


@dataclass
class Mixed:
    """Two of scipy's distributions, of which the second has that share."""

    first: object
    second: object
    share: object

    def pdf(self, y):
        return (1 - self.share) * chance(self.first, y) + self.share * chance(self.second, y)

    def cdf(self, y):
        return (1 - self.share) * self.first.cdf(y) + self.share * self.second.cdf(y)

    def rvs(self, random_state):
        first, second = (each.rvs(random_state=random_state) for each in (self.first, self.second))
        return np.where(random_state.random(np.shape(second)) < self.share, second, first)


def chance(distribution, y):
    return distribution.pmf(y) if hasattr(distribution, "pmf") else distribution.pdf(y)


def contaminated(f, _):
    return Mixed(stats.norm(f, 0.5), stats.cauchy(f, 5), 0.1)


def hurdle(f, size):
    some = (1 + (0.8 * (size * np.exp(f)) ** 0.6) ** -6) ** (-1 / 6)
    amounts = stats.gamma(1.5, scale=size * np.exp(f) / some / 1.5)
    return Mixed(stats.bernoulli(0 * f), amounts, some)


# Each likelihood, a size that it takes, and y's distribution for a known f.
CASES = [
    (gp.Gaussian(0.25), 1.0, lambda f, _: stats.norm(f, 0.5)),
    (gp.StudentT(0.25, 3.0), 1.0, lambda f, _: stats.t(3, f, 0.5)),
    (gp.Contaminated(0.25, 0.1), 1.0, contaminated),
    (gp.Poisson(), 3.0, lambda f, n: stats.poisson(n * np.exp(f))),
    (gp.NegativeBinomial(0.4), 3.0, lambda f, n: stats.nbinom(2.5, 1 / (1 + 0.4 * n * np.exp(f)))),
    (gp.Bernoulli(), 1.0, lambda f, _: stats.bernoulli(expit(f))),
    (gp.Binomial(), 12.0, lambda f, n: stats.binom(int(n), expit(f))),
    (gp.BetaBinomial(0.05), 12.0, lambda f, _: stats.betabinom(12, 19 * expit(f), 19 * expit(-f))),
    (gp.Beta(15.0, 1e-9), 1.0, lambda f, _: stats.beta(15 * expit(f), 15 * expit(-f))),
    (gp.Gamma(2.5), 2.0, lambda f, n: stats.gamma(2.5, scale=n * np.exp(f) / 2.5)),
    (gp.HurdleGamma(1.5, 0.8, 0.6), 2.0, hurdle),
]  # fmt: skip
Z = np.linspace(-7, 7, 701)[:, None]
Z_WEIGHTS = stats.norm.pdf(Z) * (Z[1] - Z[0])
MEANS, SDS = np.linspace(-1, 1, 8), np.array([0.001, 0.02, 0.1, 0.3, 0.5, 1.0, 1.5, 2.0])


@dataclass
class Case:
    likelihood: gp.Likelihood
    size: float
    distribution: object

    def given(self, f):
        return self.distribution(f, self.size)

    def readings(self, f, seed=0, censored=False):
        y = np.asarray(self.given(f).rvs(random_state=np.random.default_rng(seed)), float)
        sides = np.resize([0, -1, 0, 1], len(y)) * censored
        low, high = self.likelihood.bounds(Readings(y, self.size))
        return Readings(y, self.size, side=np.where((y > low) & (y < high), sides, 0))

    def chances(self, readings, f):
        y, given = readings.y, self.given(f)
        below = given.cdf(y - self.likelihood.is_discrete)
        exact = chance(given, y)
        return np.select([readings.side < 0, readings.side > 0], [below, 1 - given.cdf(y)], exact)


@pytest.fixture(params=CASES, ids=lambda case: type(case[0]).__name__)
def case(request):
    return Case(*request.param)


def test_no_likelihood_is_missing_from_this_suite():
    assert {type(each) for each, _, _ in CASES} == set(likelihood_kinds().values())


def test_survives_json_and_has_words(case):
    likelihood = case.likelihood
    assert likelihood_from_dict(json.loads(json.dumps(likelihood.to_dict()))) == likelihood
    assert likelihood.title and likelihood.words


@pytest.mark.parametrize("censored", [False, True])
def test_tilted_moments_match_a_fine_grid(case, censored):
    readings = case.readings(MEANS, censored=censored)
    weights = Z_WEIGHTS * case.chances(readings, MEANS + SDS * Z)
    mass = weights.sum(axis=0)
    shift = (weights * Z).sum(axis=0) / mass
    spread = (weights * (Z - shift) ** 2).sum(axis=0) / mass

    found = case.likelihood.tilted(readings, MEANS, SDS**2)
    assert_allclose(found.log_density, np.log(mass), atol=2e-3)
    assert_allclose(found.slope, shift / SDS, atol=5e-3, rtol=5e-3)
    assert_allclose(found.curvature, (1 - spread) / SDS**2, atol=1e-2, rtol=1e-2)


def test_distribution_function_and_quantiles_match_a_fine_grid(case):
    readings = case.readings(MEANS)
    predictive = Predictive(np.ones(1), [case.likelihood], MEANS[None], SDS[None] ** 2, readings)

    def cdf(y):
        return (Z_WEIGHTS * case.given(MEANS + SDS * Z).cdf(y)).sum(axis=0)

    assert_allclose(predictive.cdf(readings.y), cdf(readings.y), atol=2e-3)
    for probability in 0.05, 0.5, 0.95:
        quantile = predictive.quantile(probability)
        assert case.likelihood.allows(readings.at(quantile)).all()
        step = 1 if case.likelihood.is_discrete else 1e-6
        assert (cdf(quantile - step) < probability + 2e-3).all()
        assert (cdf(quantile + 1e-6) > probability - 2e-3).all()


def test_average_variance_and_ranks_match_draws(case):
    f, likelihood = np.full(40_000, 0.4), case.likelihood
    readings, average = case.readings(f), likelihood.link.average(f)
    y = readings.y
    mean, sd, tolerance = y.mean(), y.std(), 0.03
    if likelihood.is_robust:  # Of the ordinary readings.
        mean, sd, tolerance = np.median(y), np.ptp(np.quantile(y, [0.16, 0.84])) / 2, 0.15
    assert mean == pytest.approx(case.size * average[0], rel=0.04)
    assert likelihood.variance(readings, average)[0] ** 0.5 == pytest.approx(sd, rel=tolerance)
    some = readings.take(slice(3000))
    predictive = Predictive(np.ones(1), [likelihood], f[None, :3000], np.zeros((1, 3000)), some)
    assert stats.kstest(predictive.ranks(np.random.default_rng(1)), "uniform").pvalue > 0.001


@pytest.mark.parametrize("censored", [False, True])
def test_evidence_and_posterior_match_long_sampling(case, censored):
    x, model = np.linspace(0, 3, 5)[:, None], gp.GP(gp.RBF(1.2, 0.6), likelihood=case.likelihood)
    readings = case.readings(0.7 * np.sin(x[:, 0]), censored=censored)
    normals = stats.norm.ppf(stats.qmc.Sobol(5, seed=0).random(2**15))
    draws = normals @ np.linalg.cholesky(model.kernel(x)).T
    grid = np.linspace(-5, 5, 401)
    table = np.log(case.chances(readings, grid[:, None]) + 1e-300)
    logs = sum(np.interp(f, grid, column) for f, column in zip(draws.T, table.T, strict=True))
    weights = np.exp(logs - logsumexp(logs))
    mean = weights @ draws

    posterior = condition(model, Data(x, readings), Dense())
    found, variance = posterior.latent(x)
    assert posterior.log_marginal_likelihood == pytest.approx(
        logsumexp(logs) - np.log(len(draws)), abs=0.02
    )
    assert_allclose(found, mean, atol=0.02)
    assert_allclose(np.sqrt(variance), np.sqrt(weights @ (draws - mean) ** 2), rtol=0.1)


@pytest.mark.parametrize("censored", [False, True])
def test_gradient_matches_finite_differences(case, censored):
    x = np.linspace(0, 6, 30)[:, None]
    readings = case.readings(np.sin(x[:, 0]), censored=censored)
    if case.likelihood.is_robust:  # An outlier's site is not exactly stationary.
        readings = replace(readings, y=np.sin(x[:, 0]) + 0.4 * np.cos(9 * x[:, 0]))
    model, data = gp.GP(gp.Matern(2.5, 1.5), likelihood=case.likelihood), Data(x, readings)

    def moved(parameter, step):
        changed = model.with_parameters({parameter.name: parameter.value * np.exp(step)})
        return condition(changed, data, Dense(), tolerance=1e-9).log_marginal_likelihood

    expected = [(moved(each, 1e-3) - moved(each, -1e-3)) / 2e-3 for each in model.parameters]
    found = evidence(model, data, Dense(), tolerance=1e-9)
    assert_allclose(found.gradient, expected, atol=5e-3, rtol=2e-3)


@pytest.mark.parametrize(
    ("solver", "inputs", "rows", "route"),
    [
        ("compressed", 1, 700, "compression"),
        ("state-space", 1, 200, "state space"),
        ("inducing", 2, 200, "inducing"),
        ("auto", 2, 1300, "inducing"),
    ],
)
def test_solvers_match_the_dense_one(case, solver, inputs, rows, route):
    x = np.random.default_rng(0).uniform(0, 4, (rows, inputs))
    data = Data(x, case.readings(np.sin(x.sum(axis=1)), censored=True))
    model = gp.GP(gp.RBF(1.5), likelihood=case.likelihood)
    ours, dense = (condition(model, data, each) for each in (gp.solvers.as_solver(solver), Dense()))
    assert route in ours.method.name.lower() and ours.has_settled
    assert ours.log_marginal_likelihood == pytest.approx(dense.log_marginal_likelihood, abs=0.2)
    (mean, variance), (expected, dense_variance) = ours.latent(x[:50]), dense.latent(x[:50])
    assert np.abs((mean - expected) / np.sqrt(dense_variance)).max() < 0.05
    assert_allclose(variance, dense_variance, rtol=0.1)


@pytest.mark.parametrize("variance", [1e-6, 1.0, 1e3])
@pytest.mark.parametrize("length_scale", [0.01, 1.0, 100.0])
def test_any_setting_of_the_sliders_gives_finite_answers(case, variance, length_scale):
    x = np.linspace(0, 6, 60)
    readings = case.readings(2.5 * np.sin(x))
    model = gp.GP(gp.RBF(length_scale, variance), likelihood=case.likelihood)
    posterior = condition(model, Data(x[:, None], readings), Dense())
    assert posterior.has_settled or case.likelihood.is_robust
    assert np.isfinite([posterior.log_marginal_likelihood, *posterior.predict(x).mean]).all()
