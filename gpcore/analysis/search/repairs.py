"""Single moves of the search, for mending any fit."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from gpcore import progress
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search import moves, rescalings
from gpcore.analysis.search.candidate import concluded, winner
from gpcore.analysis.search.cycles import likely_cycles
from gpcore.analysis.search.given import Given
from gpcore.analysis.search.greedy import search
from gpcore.analysis.search.noise import varying_noise
from gpcore.analysis.search.sample import Sample
from gpcore.analysis.search.scoring import Scoring
from gpcore.errors import InputError
from gpcore.kernels import Role
from gpcore.model.periodogram import Peak

_TASK = "Mending the fit"


def searched_again(fit: Fit, dataset: Dataset) -> Fit:
    """The best model of those rows or columns that keeps to what was settled for `fit`."""
    settled = {name: each for name, each in fit.settled.items() if each is not None}
    return winner(search(dataset, replace(Given.like(fit), **settled))).with_settled(fit.settled)


def with_varying_noise(fit: Fit) -> Fit:
    """`fit` with noise that follows x."""
    return _best_of([varying_noise(fit, Sample.of(fit).judging)])


def with_cycle(fit: Fit, period: float | None = None, position: int | None = None) -> Fit | None:
    """`fit` with one more cycle; None if no period is given and none is left that stands out.

    `period` is on the standardised scale of the input at `position`: by default, the first
    that is not text.
    """
    if period is None:
        known = [(each.position, each.period) for each in fit.cycles]
        for at, peak in likely_cycles(fit):
            is_new = all(i != at or abs(np.log(old / peak.period)) > 0.05 for i, old in known)
            if peak.prominence > 1.5 and is_new and position in (None, at):
                return _best_of(moves.added_cycle(fit, at, peak))
        return None
    if not (numeric := fit.encoding.numeric) or position not in (None, *numeric):
        raise InputError("A cycle needs an input of numbers or dates.")
    peak = Peak(period, max(fit.model.noise_variance / 2, 1e-3), prominence=1.0)
    return _best_of(moves.added_cycle(fit, numeric[0] if position is None else position, peak))


def with_transformed_target(fit: Fit) -> Fit | None:
    """`fit` on the best transform of its target; None if that has one, or is not skewed."""
    starts = list(rescalings.target_transforms(fit)) if fit.encoding.target.warp.is_linear else []
    return _best_of(starts) if starts else None


def with_better_likelihood(fit: Fit) -> Fit:
    """The best of `fit` tuned again, and of the same curve under other kinds of reading."""
    return _best_of([fit, *rescalings.other_scatter(fit), *rescalings.other_families(fit)])


def with_better_curve(fit: Fit) -> Fit:
    """The best of `fit` optimised, at each other smoothness, and with a second curve."""
    with progress.stage(_TASK, 0.0, 0.4):
        best = fit.optimized()
    with progress.stage(_TASK, 0.4, 1.0):
        return _best_of(_curves_near(best))


def has_better_curve(fit: Fit) -> bool:
    """Whether `with_better_curve` would gain anything, by a quick trial on a sample."""
    sample = Sample.of(fit)
    has_lengths = any(each.role is Role.LENGTH for each in fit.model.parameters)
    # Only a length scale gives the likelihood several peaks to explore.
    trials = map(sample.tuned, _curves_near(sample.explored(fit) if has_lengths else fit))
    score = Scoring.of(fit)
    to_beat = score(fit.on_rows(sample.judging)) + 1
    return any(score(trial.on_rows(sample.judging)) > to_beat for trial in trials)


def _curves_near(fit: Fit) -> list[Fit]:
    """Another form would free the parameters that the user has fixed."""
    return [fit] if fit.fixed else [fit, *moves.other_smoothness(fit), *moves.second_scale(fit)]


def _best_of(starts: Iterable[Fit]) -> Fit:
    starts = list(starts)
    sample, score = Sample.of(starts[0]), Scoring.of(starts[0])
    with progress.stage(_TASK, 0.0, 0.5):
        tuned = progress.each(_TASK, sample.tuned, starts)
        best = max(tuned, key=lambda fit: score(fit.on_rows(sample.judging)))
    with progress.stage(_TASK, 0.5, 1.0):
        return concluded(sample.refined(best))
