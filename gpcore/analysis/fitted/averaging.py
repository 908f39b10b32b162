"""Honest bands on little data: average over the hyperparameters that the data leave plausible."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import eigh
from scipy.optimize import minimize
from scipy.special import softmax

from gpcore import progress
from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Array
from gpcore.kernels import Parameter, Role
from gpcore.model.budget import Budget
from gpcore.model.inference import condition, evidence, pinned
from gpcore.model.propagation import Sites
from gpcore.model.space import Space
from gpcore.solvers import Solver

_TASK = "Weighing plausible settings"
_MODELS = 24
_DRAWS = 128  # in each of two rounds
_TAILS = 5  # degrees of freedom of the Student t from which they come
_FEWEST_EFFECTIVE = 4  # draws
_AMPLE_ROWS = 40  # for each parameter: the bands then widen by a per cent or two


def averaged(fit: Fit) -> Fit:
    """`fit` with its `plausible` models, or unchanged if they matter little or cost much."""
    if len(fit.dataset) > _AMPLE_ROWS * len(fit.model.parameters):
        return fit
    space = fit.space
    if not space.free or Budget.of(fit.model, space.data).averaging < len(space.data):
        return fit
    points, weights = _Hyperposterior(
        space, pinned(fit.model, space.data, fit.solver), fit.posterior.sites
    ).weighted_draws()
    # Systematic resampling. Draws that are picked more than once carry more weight.
    picks = np.searchsorted(weights.cumsum(), (np.arange(_MODELS) + 0.5) / _MODELS)
    picks, counts = np.unique(picks, return_counts=True)
    models = map(space.at, points[picks])
    return replace(fit, plausible=tuple(zip((counts / _MODELS).tolist(), models, strict=True)))


def _tempered(log_weights: Array) -> Array:
    """The weights, flattened if one draw takes nearly all, as it may among many parameters."""
    for power in 0.8 ** np.arange(20):
        weights = softmax(power * log_weights)
        if 1 / (weights**2).sum() >= _FEWEST_EFFECTIVE:
            break
    return weights


@dataclass(frozen=True, eq=False)
class _Hyperposterior:
    """Likelihood × weak priors, over the logs of the free hyperparameters."""

    space: Space
    solver: Solver
    sites: Sites | None  # of the best model

    def _prior_of(self, parameter: Parameter) -> tuple[float, float, float]:
        """The centre, precision and tilt of a log density that is a parabola."""
        if parameter.role is Role.NOISE:
            return 0.0, 0.0, 0.5  # Flat in the sd, so that a few rows cannot prove it to be zero.
        if prior := self.space.priors.get(parameter.name):
            return np.log(prior.median), prior.sd**-2, 0.0
        # The best value, unless that has run off along a ridge where the data say nothing.
        span = self.space.extent.gap_and_span(parameter)[1]
        usual = {Role.LENGTH: (span / 30, span), Role.VARIANCE: (0.03, 3), Role.SHAPE: (0.3, 3)}
        centre = np.clip(parameter.value, *usual.get(parameter.role, (0, np.inf)))
        return np.log(centre), 1 / 2**2, 0.0

    @cached_property
    def _priors(self) -> Array:
        return np.transpose([self._prior_of(each) for each in self.space.free])

    def _log_prior(self, point: Array) -> float:
        centre, precision, tilt = self._priors
        return float(np.sum(tilt * point - 0.5 * precision * (point - centre) ** 2))

    def _log_density(self, point: Array) -> float:
        posterior = condition(self.space.at(point), self.space.data, self.solver, self.sites, 1.0)
        return posterior.log_marginal_likelihood + self._log_prior(point)

    def _descent(self, point: Array) -> tuple[float, Array]:
        progress.report(_TASK, 0.0)
        centre, precision, tilt = self._priors
        value, gradient, _ = evidence(
            self.space.at(point), self.space.data, self.solver, self.sites
        )
        gradient = gradient[self.space.is_free] + tilt - precision * (point - centre)
        return -value - self._log_prior(point), -gradient

    def _laplace(self) -> tuple[Array, Array]:
        """The mode, and the covariance that the curvature there implies."""
        start = self.space.point(self.space.model)
        mode = minimize(
            self._descent, start, jac=True, method="L-BFGS-B", bounds=self.space.bounds
        ).x
        sizes = [1e-4 if each.role is Role.PERIOD else 0.05 for each in self.space.free]
        inside = mode.clip(*(self.space.bounds + np.outer(sizes, [1, -1])).T)
        hessian = (
            np.array(
                [
                    self._descent(inside + step)[1] - self._descent(inside - step)[1]
                    for step in np.diag(sizes)
                ]
            )
            / np.c_[sizes]
        )
        values, vectors = eigh((hessian + hessian.T) / 4)
        return mode, vectors / values.clip(0.1, 1e13) @ vectors.T

    def weighted_draws(self) -> tuple[Array, Array]:
        """Importance sampling from Laplace's approximation, then from the moments that gave."""
        centre, covariance = self._laplace()
        with progress.stage(_TASK, 0.0, 0.5):
            points, weights = self._draws(centre, covariance, seed=0)
        trust = 1 / (1 + 2 * len(centre) * (weights**2).sum())
        centre = centre + trust * (weights @ points - centre)
        scatter = (weights * (points - centre).T) @ (points - centre)
        with progress.stage(_TASK, 0.5, 1.0):
            return self._draws(centre, covariance + trust * (scatter - covariance), seed=1)

    def _draws(self, centre: Array, covariance: Array, seed: int) -> tuple[Array, Array]:
        rng = np.random.default_rng(seed)
        steps = rng.standard_normal((_DRAWS // 2, len(centre)))
        steps /= np.sqrt(rng.chisquare(_TAILS, (len(steps), 1)) / _TAILS)
        steps = np.vstack([steps, -steps])
        log_proposal = -(_TAILS + len(centre)) / 2 * np.log1p((steps**2).sum(axis=1) / _TAILS)
        points = (centre + steps @ np.linalg.cholesky(covariance).T).clip(*self.space.bounds.T)
        log_densities = np.array(progress.each(_TASK, self._log_density, points))
        weights = _tempered(log_densities - log_proposal)
        order = np.argsort(points[:, -1], kind="stable")  # Resampling then spans the noise levels.
        return points[order], weights[order]
