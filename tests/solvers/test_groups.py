"""The solvers of groups and subjects, and the scan of changes, against the dense solver."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore.solvers import Auto, Blocks, Compressed, Dense, Observations, Problem, StateSpace
from gpcore.solvers.shifts import can_filter, scan_shifts

# The columns are a group, a time and a subject within the group.
GROUP, SUBJECT = gp.Category(1.3, inputs=[0]), gp.Subject(0.3, inputs=[2])
KERNELS = {
    "levels": gp.Matern(2.5, 6.0, inputs=[1]) * GROUP + SUBJECT,
    "curves": gp.RBF(3.0, inputs=[1]) * GROUP + SUBJECT * gp.RBF(4.0, inputs=[1]),
    "slopes": gp.Constant()
    + GROUP
    + SUBJECT
    + gp.Subject(0.1, inputs=[2, 0]) * gp.Linear(inputs=[1]),
}
POINTS = np.column_stack(
    [np.resize([0, 1, 1, 7], 24), np.linspace(-1, 11, 24), np.resize([-1, 1, 3, 50, -1, 50], 24)]
)


def study(subjects, visits, design="uneven"):
    rng = np.random.default_rng(0)
    subject = np.arange(subjects).repeat(visits)
    time, errors, scale = np.tile(np.linspace(0, 10, visits), subjects), None, None
    if design == "uneven":
        time = rng.uniform(0, 10, len(subject))
        errors, scale = rng.choice([0.0, 0.2], len(time)), rng.uniform(0.5, 2, len(time))
    y = np.sin(time) + rng.normal(size=subjects)[subject] + rng.normal(0, 0.3, len(time))
    rows = Observations.of(np.column_stack([subject % 2, time, subject]), y, errors, scale)
    return rows.take(rng.permutation(len(y))[: len(y) - 7])


@pytest.mark.parametrize("design", ["shared", "uneven"])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(
    ("solver", "subjects", "visits"),
    [(Blocks(), 20, 12), (StateSpace(), 4, 40), (Compressed(1e-6), 4, 300), (Auto(), 30, 25)],
    ids=["blocks", "state space", "compressed", "auto"],
)
def test_agrees_with_dense(solver, subjects, visits, kernel, design):
    problem = Problem(KERNELS[kernel], 0.1, study(subjects, visits, design))
    own, dense = solver.condition(problem), Dense().condition(problem)
    assert own.method.accuracy != "approximate"
    assert "Dense" not in own.method.name
    assert own.score.total == pytest.approx(dense.score.total, abs=2e-3)
    assert solver.score(problem).total == pytest.approx(dense.score.total, abs=2e-3)
    assert_allclose(solver.gradient(problem)[1], Dense().gradient(problem)[1], atol=0.02)
    for term in None, 0, 1:
        assert_allclose(own.predict(POINTS, term), dense.predict(POINTS, term), atol=1e-3)
    assert_allclose(own.leave_one_out(), dense.leave_one_out(), atol=1e-3)
    draws = [each.sample(POINTS, 3, np.random.default_rng(0)) for each in (own, dense)]
    assert_allclose(*draws, atol=0.01)


def test_blocks_do_not_claim_to_be_exact_where_their_points_fall_short():
    kernel = gp.Matern(0.5, 0.05, inputs=[1]) * GROUP + SUBJECT
    problem = Problem(kernel, 0.1, study(100, 12))
    assert Blocks().condition(problem).method.accuracy == "approximate"
    assert Auto().condition(problem).method.accuracy == "exact"


@pytest.mark.parametrize("shape", [gp.RBF(2.0), gp.Matern(2.5, 3.0), gp.Matern(0.5, 2.0)], ids=repr)
def test_long_series_in_groups_stay_exact(shape):
    rows = study(8, 1000)
    rows = Observations.of(rows.x[:, 1:], rows.y)
    problem = Problem(shape.on([0]) * gp.Category(inputs=[1]), 0.1, rows)
    solution = Auto().condition(problem)
    assert solution.method.accuracy != "approximate"
    assert solution.score.total == pytest.approx(StateSpace().score(problem).total, abs=0.01)


@pytest.mark.parametrize("rows", [80, 700])
def test_the_scan_gives_the_evidence_of_a_change_at_each_place(rows, rng):
    x = rng.uniform(0, 10, rows).round(3)
    y = np.sin(x) + (x > 6) + rng.normal(0, 0.3, rows)
    problem = Problem(gp.Matern(1.5, 2.0), 0.1, Observations.of(x, y))
    assert can_filter(problem, 0) == (rows > 600)
    without = Dense().score(problem).total
    for kind, shifts in zip((gp.Step, gp.Kink), scan_shifts(problem, 0), strict=True):
        for at in 0, 17, len(shifts.places) // 2, -1:
            changed = replace(problem, kernel=problem.kernel + kind(shifts.places[at], 0.7))
            gain = Dense().score(changed).total - without
            assert shifts.gains(0.7)[at] == pytest.approx(gain, abs=1e-6)


def test_located_kernels_have_a_state_space_form(rng):
    x = rng.uniform(0, 10, 200)
    kernel = gp.Window(4.0, 0.5, 1.5, 2.0) * gp.Matern(2.5, 0.3) + gp.Step(3.0) + gp.Kink(7.0, 0.2)
    problem = Problem(kernel, 0.1, Observations.of(x, rng.normal(size=200)))
    for own, dense in zip(StateSpace().gradient(problem), Dense().gradient(problem), strict=True):
        assert_allclose(own, dense, atol=1e-7)


def test_compression_stops_at_each_change(rng):
    x = rng.uniform(0, 10, 3000)
    rows = Observations.of(x, np.sin(x) + (x > 6) + rng.normal(0, 0.3, len(x)))
    problem = Problem(gp.RBF(2.0) + gp.Step(6.0) + gp.Kink(2.5, 0.1), 0.1, rows)
    own, dense = Compressed().condition(problem), Dense().condition(problem)
    assert "Compression" in own.method.name
    assert own.score.total == pytest.approx(dense.score.total, abs=1e-5)
    assert_allclose(own.leave_one_out(), dense.leave_one_out(), atol=1e-6)
