"""The one rule that picks a solver. It reads sizes, never `cost`, which may be recalibrated."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gpcore.arrays import Array
from gpcore.kernels.structure import axis_of, subject_column
from gpcore.solvers.approximate import (
    approximation_for_sites,
    choose_approximation,
    sufficient_points,
)
from gpcore.solvers.base import Problem, Solution, Solver
from gpcore.solvers.blocks import Blocks
from gpcore.solvers.compressed import Compressed
from gpcore.solvers.dense import AFFORDABLE_ROWS, Dense
from gpcore.solvers.score import Score
from gpcore.solvers.state_space import StateSpace

SMALL = 600  # distinct rows up to which nothing is worth loading compiled code for
_FEW_STATES = 128  # up to which a filter beats an approximation on any number of rows
# A load of 1, which is too quick to notice: so many rows when dense, or rows × states in a filter.
_UNIT_ROWS, _UNIT_STATES = 650, 125_000
_SHARED_SCORES = 8  # A scan shares its work, and weighs no more than so many scores.


def most_dense_rows(inputs: int) -> int:
    """The most distinct rows that the dense solver takes automatically."""
    # Among many inputs no row has near neighbours, so an approximation loses more.
    return AFFORDABLE_ROWS if inputs <= 4 else 6800


def _dense_load(rows: float, scores: int = 1) -> float:
    return min(scores, _SHARED_SCORES) * (rows / _UNIT_ROWS) ** 3


def _filter_load(rows: float, states: float, scores: int = 1) -> float:
    passes = min(scores, max(_SHARED_SCORES, states))
    return passes * rows * states * max(1, states / _FEW_STATES) / _UNIT_STATES


def _least_load(rows: float, states: float, scores: int = 1) -> float:
    return min(_dense_load(rows, scores), _filter_load(rows, states, scores))


_MOST_LOAD = _dense_load(most_dense_rows(1))
# Each tolerance, and the load above which the next is tried.
_TOLERANCES = {1e-9: 1.0, 1e-6: _MOST_LOAD, 1e-4: np.inf}


class _Route(NamedTuple):
    solver: Solver
    load: float
    is_affordable: bool


def _route_at(problem: Problem, tolerance: float, scores: int) -> _Route:
    """The lightest route at that tolerance."""
    rows, compressed = problem.observations, Compressed(tolerance)
    count, state_space = rows.distinct_count, StateSpace(tolerance)
    size = min(compressed.size(problem), count)
    if size < count and rows.error is None and (load := _dense_load(size, scores)) <= 1:
        return _Route(compressed, load, True)  # Finding a form would take longer.
    form = state_space.usable_form(problem, size)
    states = np.inf if form is None else form.size
    loads: dict[Solver, float] = {Dense(): _dense_load(count, scores)}
    if size == count or (rows.error is not None and state_space.usable_form(problem, count)):
        loads[state_space] = _filter_load(count, states, scores)
    if size < count and rows.error is None:
        loads[compressed] = _least_load(size, states, scores)
    elif size < count:  # With error bars, each noise needs a pass like a filter of three states.
        loads[compressed] = scores * (0.1 + _filter_load(len(rows), 3) + _least_load(size, states))
    best = min(loads, key=loads.__getitem__)
    return _Route(
        best, loads[best], states <= _FEW_STATES or _least_load(size, states) <= _MOST_LOAD
    )


def _route(problem: Problem, scores: int) -> _Route:
    """For one input, the route at the finest tolerance that is light enough."""
    for tolerance, most_load in _TOLERANCES.items():
        if (route := _route_at(problem, tolerance, scores)).load <= most_load:
            break
    return route


def _route_among_groups(problem: Problem, scores: int) -> Solver | None:
    """For subjects, or for groups along one input: a route whose work is linear in the rows."""
    rows, kernel, blocks = problem.observations, problem.kernel, Blocks()
    count, has_subjects = rows.distinct_count, subject_column(kernel) is not None
    has_axis = axis_of(kernel, rows.x.shape[1]) is not None
    # One dense solve serves a whole scan.
    fewest = 2 * SMALL if scores > 1 else SMALL // 3 if has_subjects else SMALL
    if count <= fewest or not (has_axis or has_subjects):
        return None
    compressed, state_space = Compressed(blocks.tolerance), StateSpace(blocks.tolerance)
    size = min(compressed.size(problem), count) if count > SMALL else count
    if size < count and size <= most_dense_rows(1):
        return compressed
    if blocks.are_small(problem, size) and blocks.is_exact(problem):
        return compressed if size < count else blocks
    form = state_space.usable_form(problem, size) if count > SMALL else None
    states = np.inf if form is None else form.size
    load = _filter_load(size, states, scores)
    if load < _dense_load(size, scores) and (states <= _FEW_STATES or load <= _MOST_LOAD):
        return compressed if size < count else state_space
    return None


def exact_route(problem: Problem, scores: int = 1) -> Solver | None:
    """The exact solver for that many noise variances, or None if an approximation must do."""
    count, inputs = problem.observations.distinct_count, problem.observations.x.shape[1]
    if inputs > 1 and (grouped := _route_among_groups(problem, scores)):
        return grouped
    if count <= SMALL or inputs > 1:
        return Dense() if count <= most_dense_rows(inputs) else None
    route = _route(problem, scores)
    return route.solver if route.is_affordable else None


def _route_for_quiet_rows(problem: Problem) -> Solver | None:
    """A solver with no tolerance: with next to no noise, rounding keeps any from being met."""
    count, inputs = problem.observations.distinct_count, problem.observations.x.shape[1]
    if count <= most_dense_rows(inputs):
        return Dense()
    form = StateSpace().usable_form(problem, count)
    return StateSpace() if form and form.is_exact and form.size <= _FEW_STATES else None


def choose(problem: Problem, scores: int = 1) -> Solver:
    return exact_route(problem, scores) or choose_approximation(problem)


@dataclass(frozen=True)
class Auto(Solver):
    """Hands each problem to the solver that `choose` picks for it."""

    def cost(self, problem: Problem) -> float:
        return choose(problem).cost(problem)

    def scan_cost(self, problem: Problem, scores: int) -> float:
        return choose(problem, scores).scan_cost(problem, scores)

    def condition(self, problem: Problem) -> Solution:
        """Only a solution needs the careful route: compression's score keeps its digits."""
        is_at_risk = problem.observations.distinct_count > SMALL and problem.is_quiet
        careful = _route_for_quiet_rows(problem) if is_at_risk else None
        return (careful or choose(problem)).condition(problem)

    def gradient(self, problem: Problem) -> tuple[float, Array]:
        return choose(problem).gradient(problem)

    def score(self, problem: Problem) -> Score:
        return choose(problem).score(problem)

    def scan(self, problem: Problem, noise_variances: Array) -> Score:
        """The least noise sets the route, so the noisier half may find a far cheaper one."""
        count, middle = len(noise_variances), float(np.median(noise_variances))
        problem, is_noisier = problem.with_noise(noise_variances.min()), noise_variances > middle
        solver = choose(problem, count)
        is_line = problem.observations.x.shape[1] == 1
        if (
            count >= 24
            and is_noisier.any()
            and is_line
            and isinstance(solver, Compressed | StateSpace)
        ):
            load = _route(problem, count).load
            if load > 6 and 3 * _route(problem.with_noise(middle), count).load < load:
                return self._scan_in_two(problem, noise_variances, is_noisier)
        return solver.scan(problem, noise_variances)

    def pinned(self, problem: Problem) -> Solver:
        """Exact routes agree with each other, so the choice among them stays free."""
        return self if exact_route(problem) else choose_approximation(problem).pinned(problem)

    def for_sites(self, problem: Problem) -> Solver:
        """Each sweep would cost a dense factor, and noisy sites leave little for one to add."""
        count, inputs = problem.observations.distinct_count, problem.observations.x.shape[1]
        if inputs > 1 and _route_among_groups(problem, 1):
            return self
        if inputs > 1 and count > 2 * SMALL and (few := sufficient_points(problem)):
            return few
        return self if exact_route(problem) else approximation_for_sites(problem)
