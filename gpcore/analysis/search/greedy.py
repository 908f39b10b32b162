"""The search: each move in turn is tried on the best curve so far, and kept if it scores higher."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from gpcore import progress
from gpcore.analysis.dataset import Dataset
from gpcore.analysis.encoding import Encoding
from gpcore.analysis.fit import Fit
from gpcore.analysis.search import moves
from gpcore.analysis.search.candidate import Candidate
from gpcore.analysis.search.forms import numeric_inputs, slope, with_mean, with_term, with_terms
from gpcore.analysis.search.noise import varying_noise
from gpcore.analysis.search.sample import Sample
from gpcore.kernels import Constant, Matern
from gpcore.model.gp import GP
from gpcore.solvers import Solver, as_solver

Move = Callable[[Fit], Iterable[Fit]]

_TASK = "Searching for a model"
_FEWEST_FOR_MOVES = 8  # rows


def search(
    dataset: Dataset, mean: str = "constant", solver: Solver | str | None = None
) -> Iterator[Candidate]:
    """Each candidate as it is tried. The first is a usable fit; `winner` picks the best."""
    encoding = Encoding(dataset)
    start = with_mean(Fit(encoding, GP(encoding.spread(Matern(2.5)), 0.1), as_solver(solver)), mean)
    with progress.stage(_TASK, 0.0, 0.05):
        cycles = moves.likely_cycles(encoding)
    costliest = start
    for position, peak in cycles:
        costliest = with_term(costliest, moves.cycle(encoding, position, peak))
    sample = Sample.of(costliest)
    with progress.stage(_TASK, 0.05, 0.2):
        best = Candidate.of(sample.explored(start), sample.judging)
    yield best
    with progress.stage(_TASK, 0.2, 0.22):
        plain = _plain_models(start, sample, mean)
    yield from plain
    if len(dataset) < _FEWEST_FOR_MOVES:
        return

    plan: list[Move] = [
        moves.target_transforms,
        *(partial(moves.added_cycle, position=i, peak=peak) for i, peak in cycles),
        *(
            partial(moves.input_transform, position=i, warp=w)
            for i, w in moves.skewed_inputs(best.fit)
        ),
        moves.other_smoothness,
        moves.second_scale,
        moves.added_slope,
        moves.steady_cycles,
        moves.target_transforms,
        moves.without_curve,
        lambda fit: [varying_noise(fit, sample.judging)],
    ]
    for done, move in enumerate(plan):
        span = 0.22 + 0.6 * done / len(plan), 0.22 + 0.6 * (done + 1) / len(plan)
        with progress.stage(_TASK, span[0], span[0]):
            neighbours = list(move(best.fit))
        for fit in neighbours:
            with progress.stage(_TASK, span[0], span[0]):
                candidate = Candidate.of(sample.tuned(fit), sample.judging)
            best = max(best, candidate, key=lambda each: each.score)
            yield candidate
    with progress.stage(_TASK, 0.82, 1.0):
        final = Candidate.of(sample.refined(best.fit), sample.judging)
    yield replace(final, title=f"{final.title} (refined)")


def _plain_models(start: Fit, sample: Sample, mean: str) -> list[Candidate]:
    """The straight-line baseline, and no signal at all."""
    encoding = start.encoding
    start = start.with_model(GP(Constant(), 0.5))
    line = [slope(encoding)] if numeric_inputs(encoding) else []
    line += encoding.spread(Matern()).factors[len(line) :]  # A level for each category.
    baseline = sample.tuned(with_terms(start, Constant(), *line))
    found = [Candidate.of(baseline, sample.judging, is_baseline=True)]
    if mean == "constant":
        found.append(Candidate.of(sample.tuned(with_terms(start, Constant())), sample.judging))
    return found
