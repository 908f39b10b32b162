"""The search: each move in turn is tried on the best curve so far, and kept if it scores higher."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from gpcore import progress
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.describe import title
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search import moves
from gpcore.analysis.search.candidate import Candidate, held_out_scores, price_of_a_choice
from gpcore.analysis.search.forms import numeric_inputs, slope, with_mean, with_term, with_terms
from gpcore.analysis.search.noise import gain_without_extremes, varying_noise
from gpcore.analysis.search.outliers import Taming, gross_outliers
from gpcore.analysis.search.sample import Sample
from gpcore.kernels import Constant, Matern
from gpcore.model.gp import GP
from gpcore.model.periodogram import Peak
from gpcore.solvers import Solver, as_solver

Move = Callable[[Fit], Iterable[Fit]]

_TASK = "Searching for a model"
_FEWEST_FOR_MOVES = 8  # rows
_NO_NOISE = 1e-8  # as a share of y's variance


def search(
    dataset: Dataset, mean: str = "constant", solver: Solver | str | None = None
) -> Iterator[Candidate]:
    """Each candidate as it is tried. The first is a usable fit; `winner` picks the best."""
    if not len(outliers := gross_outliers(dataset)):
        yield from _candidates(dataset, mean, solver)
        return
    taming = Taming(dataset, outliers)
    for candidate in _candidates(taming.tame, mean, solver):
        fit = taming.restored(candidate.fit)
        yield replace(candidate, fit=fit, held_out=held_out_scores(fit))


def _candidates(dataset: Dataset, mean: str, solver: Solver | str | None) -> Iterator[Candidate]:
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
    tried = {each.title: each for each in (best, *plain)}
    yield from _walk(best, _plan(best.fit, cycles), sample, tried)
    yield from _finish(max(tried.values(), key=lambda each: each.score), sample)


def _plan(fit: Fit, cycles: list[tuple[int, Peak]]) -> list[Move]:
    """Moves that change much come first, and some come again once the model has grown."""
    reshapings = [partial(moves.reshaped_cycle, rank=i) for i in reversed(range(len(cycles)))]
    return [
        moves.target_transforms,
        *(partial(moves.input_transforms, position=i) for i in moves.skewed_inputs(fit)),
        *(partial(_cycle_unless_warped, position=i, peak=peak) for i, peak in cycles),
        *reshapings,
        moves.other_smoothness,
        moves.second_scale,
        *reshapings,
        moves.added_slope,
        moves.without_a_term,
        moves.other_smoothness,
        moves.target_transforms,
        moves.without_curve,
    ]


def _cycle_unless_warped(fit: Fit, position: int, peak: Peak) -> Iterable[Fit]:
    """The peak was found before any input was transformed."""
    is_warped = not fit.encoding.inputs[position].warp.is_identity
    return [] if is_warped else moves.added_cycle(fit, position, peak)


def _walk(
    current: Candidate, plan: list[Move], sample: Sample, tried: dict[str, Candidate]
) -> Iterator[Candidate]:
    """Take each move that pays. New candidates are added to `tried`, by title."""
    for done, move in enumerate(plan):
        # A stage must not span a yield, or the caller's own work would be reported within it.
        stage = partial(progress.stage, _TASK, *[0.22 + 0.53 * done / len(plan)] * 2)
        with stage():
            neighbours = {name: list(starts) for name, starts in groupby(move(current.fit), title)}
        for name, starts in neighbours.items():
            if name not in tried:
                with stage():
                    tried[name] = Candidate.of(sample.tuned(*starts), sample.judging)
                yield tried[name]
            current = _better(current, tried[name], len(sample.judging))


def _finish(best: Candidate, sample: Sample) -> Iterator[Candidate]:
    """Refine the best on more rows, and only then read the noise from its residuals."""
    with progress.stage(_TASK, 0.75, 0.88):
        refined = Candidate.of(sample.refined(best.fit), sample.judging)
    if refined.score > best.score + 0.1:
        yield (best := replace(refined, title=f"{refined.title} (refined)"))
    if best.fit.model.noise_variance > _NO_NOISE:
        yield from _with_varying_noise(best, sample)


def _with_varying_noise(best: Candidate, sample: Sample) -> Iterator[Candidate]:
    """Nothing, if it would win only by a few large residuals."""
    with progress.stage(_TASK, 0.88, 0.9):
        noisy = Candidate.of(varying_noise(best.fit, sample.judging), sample.judging)
        gain = gain_without_extremes(best.fit, noisy.fit, sample.judging)
    is_credible = gain > price_of_a_choice(len(sample.judging))
    if is_credible and noisy.score > best.score - 5:
        with progress.stage(_TASK, 0.9, 1.0):
            noisy = Candidate.of(sample.refined(noisy.fit), sample.judging)
    if is_credible or noisy.score < best.score:
        yield noisy


def _better(old: Candidate, new: Candidate, rows: int) -> Candidate:
    """A new cycle gets credit, for it may make its own drift and the curve needless later."""
    is_new_cycle = len(new.fit.cycles) > len(old.fit.cycles)
    return new if new.score + 3 * is_new_cycle * price_of_a_choice(rows) > old.score else old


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
