"""The solver of blocks, and which problems suit it."""

from dataclasses import dataclass

import numpy as np

from gpcore.arrays import Array, Indices, require_memory
from gpcore.errors import InputError
from gpcore.kernels.structure import code_columns, subject_column
from gpcore.solvers.base import DirectSolver, Problem
from gpcore.solvers.blocks.shared import Shared
from gpcore.solvers.blocks.solution import BlockSolution
from gpcore.solvers.score import Score

_LARGEST = 500  # rows in a typical row's block, up to which blocks are quick


def _sizes(problem: Problem, column: int) -> Indices:
    """The rows in each block."""
    rows = problem.observations
    return rows.geometry(("blocks", column), lambda: np.unique_counts(rows.x[:, column]).counts)


def block_column(problem: Problem) -> int | None:
    """That of the subjects, or else the column of codes that has the most."""
    columns = code_columns(problem.kernel, problem.observations.x.shape[1])
    if (subjects := subject_column(problem.kernel)) in columns:
        return subjects
    return max(sorted(columns), key=lambda each: len(_sizes(problem, each)), default=None)


def _typical_size(problem: Problem, column: int, rows: float) -> float:
    """Of the block of a row, if the problem had that many distinct rows."""
    sizes = _sizes(problem, column).astype(float)
    return float(sizes @ sizes / sizes.sum() ** 2 * rows)


@dataclass(frozen=True)
class Blocks(DirectSolver):
    """For subjects or groups, in time linear in their number.

    What they share is carried by enough inducing points to miss a variance of `tolerance` times
    the noise, if 600 points can. What each has of its own is exact.
    """

    tolerance: float = 1e-6

    def are_small(self, problem: Problem, size: float) -> bool:
        """Whether there are blocks, and small ones, if the problem had `size` distinct rows."""
        column = block_column(problem)
        return column is not None and _typical_size(problem, column, size) <= _LARGEST

    def is_exact(self, problem: Problem) -> bool:
        """Whether it meets the tolerance."""
        return not problem.is_quiet and self._shared(problem).is_captured

    def _shared(self, problem: Problem) -> Shared:
        if (column := block_column(problem)) is None:
            raise InputError(
                "Blocks need subjects or groups. Leave the choice of solver to gpcore."
            )
        return Shared.of(problem, column, self.tolerance)

    def _solved(self, problem: Problem, is_brief: bool, keep: bool = False) -> BlockSolution:
        """A score needs fewer points than predictions beyond the data do."""
        shared, rows = self._shared(problem), problem.observations.distinct_count
        floats = 4 * rows * _typical_size(problem, shared.column, rows)
        require_memory(floats, "Blocks of that size", "Leave the choice of solver to gpcore.")
        return BlockSolution(
            problem, shared, shared.needed if is_brief else 2 * shared.needed + 16, keep
        )

    def cost_at(self, problem: Problem, size: float, scores: int = 1) -> float:
        if (column := block_column(problem)) is None:
            return np.inf
        width = _typical_size(problem, column, size) + 50
        return scores * (1e-3 + size * width * (1.5e-8 + 5e-11 * width))

    def condition(self, problem: Problem) -> BlockSolution:
        return self._solved(problem, is_brief=False)

    def score(self, problem: Problem) -> Score:
        return self._solved(problem, is_brief=True).score

    def gradient(self, problem: Problem) -> tuple[float, Array]:
        solution = self._solved(problem, is_brief=True, keep=True)
        return float(solution.score.total), solution.gradient()
