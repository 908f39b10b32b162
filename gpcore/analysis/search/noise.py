"""Noise that varies with x: a second GP on the log of its variance, by Laplace's method."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import eigh, inv

from gpcore import progress
from gpcore.analysis.data.encoding import Encoding, NoiseProfile
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.forms import on_inputs
from gpcore.arrays import Array, Indices
from gpcore.kernels import RBF, Category, Kernel
from gpcore.likelihoods import ScaleMixture
from gpcore.linalg import matmul

_POINTS = 40
_MOST_ROWS = 4000
_OUTLIER = 9.0  # A squared residual pulls no harder than one of this many variances.
_QUIETEST = 0.01  # of the noise, added to each squared residual, since exact repeats have none


def can_vary_noise(fit: Fit) -> bool:
    """A limit has no residual to measure the noise by."""
    is_exact = not fit.encoding.data.readings.is_censored
    return isinstance(fit.model.likelihood, ScaleMixture) and is_exact


def varying_noise(fit: Fit, rows: Indices) -> Fit:
    """`fit` with the noise profile that best explains its leave-one-out residuals on `rows`."""
    part = fit.with_model(fit.model).on_rows(rows)
    residuals = _Residuals.of(part)
    found = progress.each("Fitting the noise", residuals.profile, _kernels(fit.encoding))
    profile = max(found, key=lambda each: each[0])[1]
    return replace(fit.with_model(fit.model), encoding=replace(fit.encoding, noise_profile=profile))


def _kernels(encoding: Encoding) -> Iterator[Kernel]:
    """The noise may follow one input or all: then more gently, as rows lie further apart."""
    count, numeric = len(encoding.inputs), encoding.numeric
    for length in (0.3, 0.6, 1.2, 3.0):
        for variance in (0.5, 4.0):
            yield encoding.spread(RBF(length * count**0.5, variance / count))
    for position in range(count if count > 1 else 0):
        yield on_inputs(encoding, RBF(1.5) if position in numeric else Category(), [position])


@dataclass(frozen=True, eq=False)
class _Residuals:
    """Residuals of variance `known` + `noise` × exp(g(x))."""

    x: Array
    squares: Array
    known: Array  # the curve's own variance, and error bars
    noise: float

    @classmethod
    def of(cls, fit: Fit) -> _Residuals:
        data, likelihood = fit.encoding.data, fit.model.likelihood
        assert isinstance(likelihood, ScaleMixture)
        (mean, variance), noise = fit.posterior.cavities(), likelihood.ordinary_variance
        some = slice(None, None, 1 + len(data) // _MOST_ROWS)
        squares = (data.readings.y - mean) ** 2 + _QUIETEST * noise
        return cls(data.x[some], squares[some], (variance + data.readings.error**2)[some], noise)

    def profile(self, kernel: Kernel) -> tuple[float, NoiseProfile]:
        """The most probable g under `kernel`, by Fisher scoring, and the evidence for it."""
        points = _spread_out(self.x)
        basis = _whitening(kernel, points)
        features = matmul(kernel.matrix(self.x, points), basis)
        weights = np.zeros(basis.shape[1])
        for _ in range(12):
            noise = self.noise * np.exp(matmul(features, weights).clip(-30, 30))
            total = self.known + noise + 1e-300
            share, ratio = noise / total, np.minimum(self.squares / total, _OUTLIER)
            curvature = _curvature(features * (share * np.maximum(ratio, 1) ** 0.5)[:, None])
            gradient = matmul(features.T, share * (ratio - 1) / 2) - weights
            weights += (step := np.linalg.solve(curvature, gradient))
            if step @ gradient < 0.01:
                break
        variances = np.einsum("ij,ij->i", features, matmul(features, inv(curvature)))
        profile = NoiseProfile(
            kernel,
            tuple(map(tuple, points.tolist())),
            tuple(matmul(basis, weights).tolist()),
            doubt=float(np.sqrt(variances.mean())),
        )
        beyond = _OUTLIER * np.log(np.maximum(self.squares / total / _OUTLIER, 1))
        log_likelihood = -0.5 * float((np.log(total) + ratio + beyond).sum())
        return log_likelihood - occam_factor(profile, self.x), profile


def occam_factor(profile: NoiseProfile, x: Array) -> float:
    """What fitting `profile` at x takes from the log evidence: ½ gᵀK⁻¹g + ½ log det(I + K/2)."""
    points, weights = np.array(profile.points), np.array(profile.weights)
    features = matmul(profile.kernel.matrix(x, points), _whitening(profile.kernel, points))
    size = weights @ profile.kernel.matrix(points, points) @ weights
    return 0.5 * float(size + np.linalg.slogdet(_curvature(features))[1])


def _curvature(features: Array) -> Array:
    return np.eye(features.shape[1]) + matmul(features.T, features) / 2


def _whitening(kernel: Kernel, points: Array) -> Array:
    """B such that k(x, points) B are features whose weights are independent, of variance 1."""
    values, vectors = eigh(kernel.matrix(points, points))
    return vectors / np.sqrt(values + 1e-6 * values[-1])


def _spread_out(x: Array) -> Array:
    """Rows evenly spaced in rank."""
    distinct = np.unique(x, axis=0)
    return distinct[np.unique(np.linspace(0, len(distinct) - 1, _POINTS).astype(int))]
