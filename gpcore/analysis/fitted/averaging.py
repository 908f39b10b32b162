"""Honest bands on little data: average over the hyperparameters that the data leave plausible."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import eigh
from scipy.special import softmax

from gpcore import progress
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.places import with_doubtful_places
from gpcore.arrays import Array
from gpcore.kernels import Role
from gpcore.model.inference import condition, evidence, pinned
from gpcore.model.optimize import polish
from gpcore.model.propagation import Sites
from gpcore.model.space import Space
from gpcore.solvers import Solver

_TASK = "Weighing plausible settings"
_MODELS = 24
_DRAWS = 128  # in each of two rounds
_TAILS = 5  # degrees of freedom of the Student t from which they come
_FEWEST_EFFECTIVE = 4  # the least effective sample size of the weights
_FEW_ROWS = 30  # beyond which the settings matter less, and get fewer draws
_MOST_ROWS = 2000  # up to which few subjects count as few rows
_LEAST_EFFORT = 0.15  # as a share of `_DRAWS`; fewer draws would not be worth weighing
_AMPLE_ROWS = 120  # beyond which the bands would widen by only a per cent or two


def averaged(fit: Fit, share: float = 1.0) -> Fit:
    """`fit` with its `plausible` models, or unchanged if they matter little.

    A fit that has only a `share` of the predictions gets that share of the effort.
    """
    return with_doubtful_places(_over_settings(fit, share))


def _independent_rows(fit: Fit) -> int:
    """The rows, or else the subjects: few of those leave their variance unsure."""
    subject, rows = fit.encoding.subject, len(fit.dataset)
    is_affordable = rows <= (_MOST_ROWS / 4 if fit.is_iterative else _MOST_ROWS)
    return max(len(subject.categories), _FEW_ROWS) if subject and is_affordable else rows


def _over_settings(fit: Fit, share: float) -> Fit:
    rows = _independent_rows(fit)
    effort = share * min(_FEW_ROWS / rows, 1)
    if rows > _AMPLE_ROWS or not (space := fit.space).free or effort < _LEAST_EFFORT:
        return fit
    solver = pinned(fit.model, space.data, fit.solver)
    hyperposterior = _Hyperposterior(space, solver, fit.posterior.sites, int(_DRAWS * effort / 2))
    points, weights = hyperposterior.weighted_draws()
    # Systematic resampling. Draws that are picked more than once carry more weight.
    count = max(int(_MODELS * share), 8)
    picks = np.searchsorted(weights.cumsum(), (np.arange(count) + 0.5) / count)
    picks, counts = np.unique(picks, return_counts=True)
    models = map(space.at, points[picks])
    return replace(fit, plausible=tuple(zip((counts / count).tolist(), models, strict=True)))


def _tempered(log_weights: Array) -> Array:
    """The weights, flattened if one draw takes nearly all, as it may among many parameters."""
    for power in 0.8 ** np.arange(20):
        weights = softmax(power * log_weights)
        if 1 / (weights**2).sum() >= _FEWEST_EFFECTIVE:
            break
    return weights


@dataclass(frozen=True, eq=False)
class _Hyperposterior:
    """Likelihood × priors, over the logs of the free hyperparameters."""

    space: Space
    solver: Solver
    sites: Sites | None  # of the best model
    pairs: int  # of opposite draws, in each round

    def _log_density(self, point: Array) -> float:
        posterior = condition(self.space.at(point), self.space.data, self.solver, self.sites, 1.0)
        return posterior.log_marginal_likelihood + self.space.log_prior(point)[0]

    def _gradient(self, point: Array) -> Array:
        progress.report(_TASK, 0.0)
        found = evidence(self.space.at(point), self.space.data, self.solver, self.sites)
        return found.gradient[self.space.is_free] + self.space.log_prior(point)[1]

    def _laplace(self) -> tuple[Array, Array]:
        """The mode, and the covariance that the curvature there implies."""
        space = self.space
        with progress.stage(_TASK, 0.0, 0.0):
            mode = space.point(polish(space, self.solver, 0.02 / len(space.data)))
        steps = np.where(space.has_role(Role.PERIOD), 1e-4, 0.1)
        steps *= np.where(mode + steps > space.bounds[:, 1], -1, 1)
        gradients = np.array([self._gradient(mode + step) for step in np.diag(steps)])
        hessian = (self._gradient(mode) - gradients) / steps[:, None]
        values, vectors = eigh((hessian + hessian.T) / 2)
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
        steps = rng.standard_normal((self.pairs, len(centre)))
        steps /= np.sqrt(rng.chisquare(_TAILS, (len(steps), 1)) / _TAILS)
        steps = np.vstack([steps, -steps])
        log_proposal = -(_TAILS + len(centre)) / 2 * np.log1p((steps**2).sum(axis=1) / _TAILS)
        points = (centre + steps @ np.linalg.cholesky(covariance).T).clip(*self.space.bounds.T)
        log_densities = np.array(progress.each(_TASK, self._log_density, points))
        weights = _tempered(log_densities - log_proposal)
        order = np.argsort(points[:, -1], kind="stable")  # Resampling then spans the noise levels.
        return points[order], weights[order]
