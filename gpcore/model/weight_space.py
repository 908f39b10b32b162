"""Bayesian linear regression on features: the GP seen from its weights."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve, eigvalsh, lstsq, solve

from gpcore.arrays import Array, as_column, as_inputs, as_numbers
from gpcore.errors import InputError
from gpcore.linalg import gaussian_draws, matmul
from gpcore.model.features import Features
from gpcore.model.posterior import Prediction
from gpcore.solvers.dense import require_joint_memory


@dataclass(frozen=True, eq=False)
class Weights:
    """f(x) = φ(x) · w with w ~ N(mean, covariance): a prior or a posterior."""

    features: Features
    mean: Array
    covariance: Array
    noise_variance: float

    def sample_weights(self, count: int = 5, seed: int = 0) -> Array:
        return self.mean + gaussian_draws(self.covariance, count, np.random.default_rng(seed))

    def sample(self, x: ArrayLike, count: int = 5, seed: int = 0) -> Array:
        """Draws of f at x, shape (count, n)."""
        return matmul(self.sample_weights(count, seed), self.features(as_inputs(x)).T)

    def predict(self, x: ArrayLike) -> Prediction:
        design = self.features(as_inputs(x))
        variance = (matmul(design, self.covariance) * design).sum(axis=1).clip(0)
        observed = variance + self.noise_variance
        return Prediction(matmul(design, self.mean), np.sqrt(variance), np.sqrt(observed))


@dataclass(frozen=True, eq=False)
class WeightSpace:
    """y = φ(x) · w + noise, with w ~ N(0, Σ).

    `prior_covariance` is Σ: a matrix, its diagonal, or one variance for every weight.
    """

    features: Features
    noise_variance: float
    prior_covariance: ArrayLike = 1.0

    def __post_init__(self) -> None:
        if not 0 < self.noise_variance < np.inf:
            raise InputError("The weight-space model needs a noise variance above zero.")

    def _root(self, number: int) -> Array:
        """S with SSᵀ = Σ. Nothing inverts Σ, so it may be singular."""
        prior = as_numbers(self.prior_covariance, "prior_covariance")
        if prior.shape not in ((), (number,), (number, number)):
            raise InputError(f"prior_covariance has shape {prior.shape}, for {number} features.")
        prior = prior if prior.ndim == 2 else prior * np.eye(number)
        values, vectors = np.linalg.eigh(prior)
        if not np.allclose(prior, prior.T) or values[0] < -1e-10 * abs(values[-1]):
            raise InputError("prior_covariance must be symmetric, with no negative eigenvalue.")
        return vectors * np.sqrt(values.clip(0))

    def _whitened(self, x: ArrayLike) -> tuple[Array, Array]:
        """ΦS, the features whose weights are independent, and S."""
        design = self.features(as_inputs(x))
        root = self._root(design.shape[1])
        return matmul(design, root), root

    def covariance(self, x: ArrayLike, z: ArrayLike | None = None) -> Array:
        """The kernel that this model implies: φ(x)ᵀ Σ φ(z)."""
        return matmul(self._whitened(x)[0], self._whitened(x if z is None else z)[0].T)

    def sample(self, x: ArrayLike, count: int = 5, seed: int = 0) -> Array:
        """Prior draws of f at x, shape (count, n)."""
        return self.condition(as_inputs(x)[:0], []).sample(x, count, seed)

    def condition(self, x: ArrayLike, y: ArrayLike) -> Weights:
        """w | y ~ N(A⁻¹Φy/τ², A⁻¹) with A = ΦΦᵀ/τ² + Σ⁻¹, in O(N³). No rows give the prior."""
        design, root = self._whitened(x)
        y = as_column(y, "y", len(design))
        precision = matmul(design.T, design) / self.noise_variance + np.eye(len(root))
        spread = solve(precision, root.T, assume_a="pos").T
        mean = matmul(spread, matmul(design.T, y)) / self.noise_variance
        return Weights(self.features, mean, matmul(spread, root.T), self.noise_variance)

    def predict_by_kernel(self, x: ArrayLike, y: ArrayLike, x_new: ArrayLike) -> Prediction:
        """`condition(x, y).predict(x_new)` by the other route: a GP on the n rows, in O(n³)."""
        x, cross = as_inputs(x), self.covariance(x, x_new)
        require_joint_memory(len(x))
        noisy = self.covariance(x) + self.noise_variance * np.eye(len(x))
        shares = cho_solve(cho_factor(noisy), cross)
        prior = (self._whitened(x_new)[0] ** 2).sum(axis=1)
        variance = (prior - (shares * cross).sum(axis=0)).clip(0)
        mean = matmul(shares.T, as_column(y, "y", len(x)))
        return Prediction(mean, np.sqrt(variance), np.sqrt(variance + self.noise_variance))

    def eigenvalues(self, x: ArrayLike) -> Array:
        """Of the kernel matrix at x, largest first. At most N are above rounding error."""
        return eigvalsh(self.covariance(x))[::-1]

    def ridge(self, x: ArrayLike, y: ArrayLike) -> Array:
        """The w that minimises |y − Φᵀw|² + τ² wᵀΣ⁻¹w, by least squares and no probability."""
        design, root = self._whitened(x)
        stacked = np.vstack([design, np.sqrt(self.noise_variance) * np.eye(len(root))])
        whitened: Array = lstsq(stacked, np.append(np.asarray(y, float), np.zeros(len(root))))[0]
        return matmul(root, whitened)
