"""Bayesian linear regression on features: the GP seen from its weights."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_solve, eigvalsh, lstsq, qr, solve_triangular

from gpcore.arrays import (
    Array,
    as_column,
    as_inputs,
    as_numbers,
    require_draws,
    require_matrix,
    require_memory,
)
from gpcore.errors import InputError
from gpcore.linalg import cholesky, gaussian_draws, matmul
from gpcore.model.features import Features
from gpcore.model.posterior import Prediction


@dataclass(frozen=True, eq=False)
class Weights:
    """f(x) = φ(x) · w with w ~ N(mean, covariance): a prior or a posterior."""

    features: Features
    mean: Array
    covariance: Array
    noise_variance: float

    def sample_weights(self, count: int = 5, seed: int = 0) -> Array:
        """Draws of w, shape (count, N)."""
        require_draws(count, len(self.mean))
        return self.mean + gaussian_draws(self.covariance, count, np.random.default_rng(seed))

    def sample(self, x: ArrayLike, count: int = 5, seed: int = 0) -> Array:
        """Draws of f at x, shape (count, n)."""
        x = as_inputs(x)
        require_draws(count, len(x))
        return matmul(self.sample_weights(count, seed), self.features(x).T)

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
        require_memory(8 * number**2, f"{number:,} features", "Use fewer, or a kernel.")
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

    def _penalised(self, design: Array) -> Array:
        """Whitened features, with a further row for each weight that pulls it towards zero."""
        return np.vstack([design, np.sqrt(self.noise_variance) * np.eye(design.shape[1])])

    def covariance(self, x: ArrayLike, z: ArrayLike | None = None) -> Array:
        """The kernel that this model implies: φ(x)ᵀ Σ φ(z)."""
        left, right = self._whitened(x)[0], self._whitened(x if z is None else z)[0]
        require_matrix(len(left), len(right))
        return matmul(left, right.T)

    def sample(self, x: ArrayLike, count: int = 5, seed: int = 0) -> Array:
        """Prior draws of f at x, shape (count, n)."""
        return self.condition(as_inputs(x)[:0], []).sample(x, count, seed)

    def condition(self, x: ArrayLike, y: ArrayLike) -> Weights:
        """w | y ~ N(A⁻¹Φy/τ², A⁻¹) with A = ΦΦᵀ/τ² + Σ⁻¹, in O(N³). No rows give the prior."""
        design, root = self._whitened(x)
        y = as_column(y, "y", len(design))
        # RᵀR = τ² SᵀAS. Forming A itself would lose the prior to rounding when τ² is tiny.
        q, r = qr(self._penalised(design), mode="economic")
        spread = solve_triangular(r, root.T, trans="T").T
        mean = matmul(spread, matmul(q[: len(y)].T, y))
        covariance = self.noise_variance * matmul(spread, spread.T)
        return Weights(self.features, mean, covariance, self.noise_variance)

    def predict_by_kernel(self, x: ArrayLike, y: ArrayLike, x_new: ArrayLike) -> Prediction:
        """`condition(x, y).predict(x_new)` by the other route: a GP on the n rows, in O(n³)."""
        x = as_inputs(x)
        require_matrix(len(x), max(len(x), len(as_inputs(x_new))), copies=4)
        matrix, cross = self.covariance(x), self.covariance(x, x_new)
        # Noise below a row's rounding error would leave the matrix singular.
        noise = np.maximum(self.noise_variance, 1e-15 * len(x) * matrix.diagonal())
        factor, _ = cholesky(lambda: matrix + np.diag(noise))
        shares = cho_solve((factor, True), cross)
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
        targets = np.append(np.asarray(y, float), np.zeros(len(root)))
        whitened: Array = lstsq(self._penalised(design), targets)[0]
        return matmul(root, whitened)
