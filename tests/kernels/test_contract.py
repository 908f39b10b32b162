"""What every kernel must do."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.gaussian_process import kernels as sk

import gpcore as gp
from gpcore.kernels import kernel_from_dict, kernel_kinds, kernel_menu
from gpcore.kernels.pairs import AllPairs, BlockPairs, RowPairs

KERNELS = [
    *kernel_menu().values(),
    gp.RBF([0.5, 1.0, 2.0], 1.7),
    *(gp.Matern(nu, [0.7, 1.3, 2.0], 0.6) for nu in (0.5, 1.5, 2.5)),
    gp.RationalQuadratic(0.7, [1.0, 2.0, 0.5], 2.0),
    gp.Periodic([1.5, 2.0, 0.7], [1.0, 2.0, 3.0], 0.4),
    gp.Additive([0.7, 1.3, 2.0], 0.6),
    gp.DriftingTrend(0.4, 2.0, inputs=[1]) + gp.RandomWalk(0.3, inputs=[0]),
    gp.Step(0.2, 1.5, inputs=[1]) + gp.Kink(-0.3, 0.7) + gp.Window(0.1, 0.8, 2.0) * gp.RBF(),
    gp.Step(0.2),
    gp.Kink(0.2),
    gp.Window(0.2),
    gp.Subject(0.6, inputs=[2]),
    gp.Spatial(1.5, 0.7, 1.4, 0.6, 2.0, units=(2.0, 3.0), inputs=[1, 0]),
    gp.Spatial(0.5, 1.2, 0.8, 1.5, units=(40.0, 10.0), centre=(170.0, 50.0), inputs=[0, 1]),
    gp.Polynomial(3, 0.5, offset=2.0),
    gp.Category([0.8, 1.5], 2.0, inputs=[1, 2]),
    gp.Matern(2.5, inputs=[0]) * gp.Category(inputs=[2]),
    gp.RBF(2.0) * gp.Periodic(1.3) + gp.Linear(0.3) + gp.Constant(2.0),
    (gp.RBF(2.0) + gp.Linear()) * gp.Matern(0.5, [1.0, 2.0], inputs=[2, 0]),
]
every_kernel = pytest.mark.parametrize("kernel", KERNELS, ids=repr)

rng = np.random.default_rng(0)
X, Z = (np.c_[rng.normal(size=(n, 2)), rng.integers(3, size=n)] for n in (25, 18))


def test_no_kernel_is_missing_from_this_suite():
    assert {type(kernel) for kernel in KERNELS} >= set(kernel_kinds().values())


@every_kernel
def test_is_a_valid_covariance(kernel):
    matrix = kernel(X)
    assert_allclose(matrix, matrix.T, atol=1e-12)
    assert np.linalg.eigvalsh(matrix).min() > -1e-11 * matrix.max()


@every_kernel
def test_every_layout_of_pairs_agrees(kernel):
    whole = kernel(np.vstack([X, Z]))
    assert_allclose(kernel(X, Z), whole[:25, 25:], atol=1e-12)
    assert_allclose(kernel.diagonal(X), whole.diagonal()[:25], atol=1e-12)
    assert_allclose(kernel.evaluate(RowPairs(X[:18], Z))[0], whole.diagonal(25), atol=1e-12)
    assert_allclose(kernel.evaluate(BlockPairs(X, X, 5))[0][1], whole[5:10, 5:10], atol=1e-12)


@every_kernel
@pytest.mark.parametrize(
    "pairs", [AllPairs(X, Z), AllPairs(X, X), RowPairs(X[:18], Z), BlockPairs(X, X, 5)]
)
def test_gradient_matches_finite_differences(kernel, pairs):
    values, pullback = kernel.evaluate(pairs)
    weights = np.random.default_rng(1).normal(size=values.shape)

    def moved(parameter, step):
        changed = kernel.with_parameters({parameter.name: parameter.value * np.exp(step)})
        return (weights * changed.evaluate(pairs)[0]).sum()

    expected = [(moved(each, 1e-6) - moved(each, -1e-6)) / 2e-6 for each in kernel.parameters]
    assert_allclose(pullback(weights), expected, rtol=1e-5, atol=1e-6)


@every_kernel
def test_scales_and_survives_json(kernel):
    assert_allclose(kernel.scaled(3.0)(X), 3 * kernel(X), atol=1e-12)
    restored = kernel_from_dict(json.loads(json.dumps(kernel.to_dict())))
    assert restored == kernel
    assert hash(restored) == hash(kernel)


@pytest.mark.parametrize(
    ("ours", "theirs", "inputs"),
    [
        (gp.RBF([0.5, 1, 2], 1.7), 1.7 * sk.RBF([0.5, 1, 2]), 3),
        *((gp.Matern(nu, [0.5, 1, 2]), sk.Matern([0.5, 1, 2], nu=nu), 3) for nu in (0.5, 1.5, 2.5)),
        (gp.RationalQuadratic(0.7, 1.4), sk.RationalQuadratic(1.4, 0.7), 3),
        (gp.Periodic(1.3, 0.8), sk.ExpSineSquared(0.8, 1.3), 1),
        (gp.Linear(2.0), 2.0 * sk.DotProduct(0), 3),
        (gp.Polynomial(3), sk.DotProduct(1) ** 3, 3),
        (gp.Constant(2.5) + gp.RBF() * gp.Linear(), 2.5 + sk.RBF() * sk.DotProduct(0), 3),
    ],
    ids=str,
)
def test_agrees_with_scikit_learn(ours, theirs, inputs):
    x, z = X[:, :inputs], np.vstack([X, Z])[:, :inputs]
    assert_allclose(ours(x, z), theirs(x, z), rtol=0, atol=1e-10)


@pytest.mark.parametrize("gap", [0, 1e-7, 1e-2, 1])
def test_many_inputs_keep_their_digits_where_points_nearly_meet(gap):
    x = np.random.default_rng(2).normal(size=(150, 7))
    assert_allclose(gp.Matern(0.5)(x, x + gap), sk.Matern(nu=0.5)(x, x + gap), rtol=0, atol=1e-11)


@pytest.mark.parametrize("kernel", [gp.RBF(3.0), gp.Matern(0.5, 3.0), gp.Periodic(7.3)], ids=repr)
def test_a_large_offset_changes_nothing(kernel):
    x = np.arange(20.0)
    assert_allclose(kernel(x + 1.7e12), kernel(x), atol=1e-12)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: gp.RBF(0), "positive"),
        (lambda: gp.RBF(variance=[1, 2]), "positive number"),
        (lambda: gp.RBF(float("nan")), "positive number"),
        (lambda: gp.RBF("wide"), "positive number"),
        (lambda: gp.RBF([1, -1]), "or one for each input"),
        (lambda: gp.RBF(-0.026), r"^Length scale ℓ must be a positive number\.$"),
        (lambda: gp.Periodic().with_parameters({"period": -0.3}), r"^Period p must be \D+$"),
        (lambda: gp.Matern(2), "nu must be"),
        (lambda: gp.Polynomial(1.5), "whole number"),
        (lambda: gp.RBF([1, 2])(X), "2 values, but there are 3"),
        (lambda: gp.RBF(inputs=[5])(X), "input 5"),
        (lambda: gp.RBF()(X, Z[:, :2]), "3 are needed"),
        (lambda: gp.RBF().with_parameters({"width": 1}), "width"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(gp.InputError, match=message):
        mistake()
