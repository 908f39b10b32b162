"""Compress, then hand the few observations to an exact solver."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.polynomial import chebyshev

from gpcore.arrays import Array, blocks
from gpcore.errors import InputError
from gpcore.kernels import Kink, Step
from gpcore.kernels.structure import axis_of, within_a_line
from gpcore.solvers.base import NEGLIGIBLE, DirectSolver, Method, Problem, Solution, Solver
from gpcore.solvers.blocks import Blocks
from gpcore.solvers.compressed.lines import Lines
from gpcore.solvers.compressed.panels import NODES, Layout, trend_degree
from gpcore.solvers.dense import AFFORDABLE_ROWS, Dense
from gpcore.solvers.observations import Observations
from gpcore.solvers.score import Score
from gpcore.solvers.state_space import StateSpace
from gpcore.solvers.state_space.filtering import reached_tolerance


def _lines(problem: Problem) -> Lines:
    if (axis := axis_of(problem.kernel, problem.observations.x.shape[1])) is None:
        raise InputError(
            "Compression needs one input, besides groups. Leave the choice of solver to gpcore."
        )
    changes = (each for each in problem.kernel.leaves if isinstance(each, Step | Kink))
    return Lines(problem.observations, axis, tuple(sorted({each.at for each in changes})))


class CompressedSolution(Solution):
    def __init__(
        self, problem: Problem, solver: Solver, reduced: Problem, level: int, tolerance: float
    ) -> None:
        self.problem, self.solver, self.level = problem, solver, level
        self.inner = inner = solver.condition(reduced)
        self.score = inner.score
        if inner.method.accuracy != "exact":
            tolerance = reached_tolerance(problem, tolerance)
        self.method = Method.within(
            max(tolerance, problem.rounding),
            f"Compression and {inner.method.name[0].lower()}{inner.method.name[1:]}",
            f"{len(problem.observations):,} rows as "
            f"{len(reduced.observations):,} weighted observations",
        )

    def predict(self, x: Array, term: int | None = None) -> tuple[Array, Array]:
        """Where many x share a panel, the results are polynomials too, so a few points do."""
        is_few = len(x) < 4 * len(self.inner.problem.observations) + 1000
        if is_few or not _lines(self.problem).is_one:
            return self.inner.predict(x, term)
        layout, level = Layout.of(self.problem.observations), self.level - 1
        panels, which = np.unique(layout.panel(x[:, 0], level), return_inverse=True)
        # The variance has twice the degree of a trend.
        count = max(NODES, NODES // 2 + 2 * (trend_degree(self.problem.kernel) or 0))
        if 2 * count * len(panels) > len(x):
            return self.inner.predict(x, term)
        nodes, half_width = chebyshev.chebpts1(count), np.ldexp(0.5, level)
        centres = layout.marks[0] + (2 * panels + 1) * half_width
        at_nodes = self.inner.predict((centres + half_width * nodes[:, None]).reshape(-1, 1), term)
        to_series = np.linalg.inv(chebyshev.chebvander(nodes, count - 1))
        series = np.einsum("kn,vnp->kvp", to_series, np.reshape(at_nodes, (2, count, -1)))
        found = np.empty((2, len(x)))
        for rows in blocks(len(x), count):
            position = (x[rows, 0] - centres[which[rows]]) / half_width
            found[:, rows] = chebyshev.chebval(position, series.take(which[rows], 2), tensor=False)
        return found[0], found[1].clip(0)

    def mean(self, x: Array) -> Array:
        return self.inner.mean(x) if len(x) < 10_000 else self.predict(x)[0]

    def sample(self, x: Array, count: int, rng: np.random.Generator) -> Array:
        return self.inner.sample(x, count, rng)

    def leave_one_out(self) -> tuple[Array, Array]:
        """Rows that settle f nearly alone are solved again, uncompressed, to keep their digits."""
        mean, variance = super().leave_one_out()
        rows, noise_variance = self.problem.observations, self.problem.noise_variance
        # Dividing a row out magnifies errors by its held-out variance over its noise.
        magnification = 1 if self.problem.is_quiet else 1000
        is_lonely = variance > magnification * rows.noise(noise_variance)
        if is_lonely.any() and not is_lonely.all():
            lonely = np.flatnonzero(is_lonely)
            others = replace(_lines(self.problem), rows=rows.take(np.flatnonzero(~is_lonely)))
            rest = others.compressed(self.level, noise_variance) if others.each else others.rows
            columns = [
                (each.x, each.y, each.noise(noise_variance)) for each in (rows.take(lonely), rest)
            ]
            x, y, noise = map(np.concatenate, zip(*columns, strict=True))
            joined = Problem(self.problem.kernel, 1.0, Observations(x, y, 1 / noise))
            held_out = self.solver.condition(joined).leave_one_out()
            mean[lonely], variance[lonely] = (each[: len(lonely)] for each in held_out)
        return mean, variance


@dataclass(frozen=True)
class Compressed(Solver):
    """For noisy rows of one input and any groups: one pass, after which nothing depends on n.

    The panels are the widest on which polynomials match the kernel to `tolerance` times a row's
    noise variance. That is also about the most by which the log likelihood errs for each row.
    """

    tolerance: float = 1e-9

    def _level(self, problem: Problem) -> int | None:
        """The level of the panels, or None if compression would save little or be unsafe."""
        rows, lines = problem.observations, _lines(problem)
        if not lines.each or (
            problem.noise_variance == 0 and (rows.error is None or not rows.error.all())
        ):
            return None
        kernel = problem.kernel if lines.is_one else within_a_line(problem.kernel)
        level = lines.layout.widest_level(kernel, self.tolerance * problem.typical_noise)
        return None if level is None or 2 * lines.size(level) > len(rows) else level

    def size(self, problem: Problem) -> float:
        """About how many observations are left; infinite if the rows are not compressed."""
        rows = problem.observations
        has_axis = axis_of(problem.kernel, rows.x.shape[1]) is not None
        if not has_axis or (level := self._level(problem)) is None:
            return np.inf
        return min(_lines(problem).size(level), rows.distinct_count)

    def _inner(self, problem: Problem, size: float, scores: int) -> tuple[DirectSolver, float]:
        """The cheapest solver for `size` observations, and its cost."""
        dense, state_space = Dense(), StateSpace(self.tolerance)
        cost = dense.cost_at(problem, size, scores)
        form = state_space.usable_form(problem, size) if problem.is_quiet else None
        if form and not form.is_exact:  # A series loses digits here, so cost must not decide.
            solver = dense if scores == 1 and size <= AFFORDABLE_ROWS else state_space
            return solver, solver.cost_at(problem, size, scores)
        costs: dict[DirectSolver, float] = {dense: cost}
        if cost > NEGLIGIBLE:
            costs[state_space] = state_space.cost_at(problem, size, scores)
            if (blocks := Blocks(self.tolerance)).are_small(problem, size):
                reduced = self._reduced(problem, self._level(problem))
                if blocks.is_exact(reduced):
                    costs[blocks] = blocks.cost_at(problem, size, scores)
        return min(costs.items(), key=lambda each: each[1])

    def _reduced(self, problem: Problem, level: int | None) -> Problem:
        if level is None:
            return problem
        rows = _lines(problem).compressed(level, problem.noise_variance)
        return replace(problem, observations=rows)

    def _plan(self, problem: Problem, scores: int = 1) -> tuple[Solver, Problem, int | None]:
        """The inner solver, its problem, and the level of the panels."""
        reduced = self._reduced(problem, level := self._level(problem))
        return self._inner(problem, len(reduced.observations), scores)[0], reduced, level

    def cost(self, problem: Problem) -> float:
        return self.scan_cost(problem, 1)

    def scan_cost(self, problem: Problem, scores: int) -> float:
        """Without the pass over the rows, which is made once for many problems."""
        rows, size = problem.observations, self.size(problem)
        if size == np.inf:
            return np.inf
        if rows.error is None:
            return 3e-4 + self._inner(problem, size, scores)[1]
        # With error bars, each noise variance needs a pass of its own.
        return scores * (3e-4 + 4e-8 * len(rows) + self._inner(problem, size, 1)[1])

    def condition(self, problem: Problem) -> Solution:
        inner, reduced, level = self._plan(problem)
        if level is None:
            return inner.condition(problem)
        return CompressedSolution(problem, inner, reduced, level, self.tolerance)

    def gradient(self, problem: Problem) -> tuple[float, Array]:
        inner, reduced, level = self._plan(problem)
        value, gradient = inner.gradient(reduced)
        if level is not None and problem.observations.error is not None:
            # The compression itself moves with τ², so take a central difference.
            up, down = (
                inner.score(self._reduced(problem.with_noise(noise), level)).total
                for noise in problem.noise_variance * np.exp([1e-4, -1e-4])
            )
            gradient[-1] = (up - down) / 2e-4
        return value, gradient

    def score(self, problem: Problem) -> Score:
        inner, reduced, _ = self._plan(problem)
        return inner.score(reduced)

    def scan(self, problem: Problem, noise_variances: Array) -> Score:
        if problem.observations.error is not None:
            return super().scan(problem, noise_variances)
        quietest = problem.with_noise(noise_variances.min())
        inner, reduced, _ = self._plan(quietest, len(noise_variances))
        return inner.scan(reduced, noise_variances)
