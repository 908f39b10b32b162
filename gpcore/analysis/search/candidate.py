"""A model that the search has tried, and the best of many."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gpcore import progress
from gpcore.analysis.fitted.averaging import averaged
from gpcore.analysis.fitted.belief import ReadingBelief
from gpcore.analysis.fitted.describe import title
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.subjects import new_subjects
from gpcore.analysis.search.pooling import pool
from gpcore.analysis.search.refit import refitted
from gpcore.analysis.search.sample import Sample
from gpcore.analysis.search.scoring import Scoring
from gpcore.arrays import Indices, own_rng
from gpcore.errors import InputError
from gpcore.kernels import Constant
from gpcore.tables.table import counted

_FOLDS = 10
_CLOSE_CALL = 1.5  # in the score
_AMPLE_ROWS = 15  # for each parameter
_FEW_ROWS = dict(enumerate(["Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"], 2))


@dataclass(frozen=True)
class HeldOut:
    """How well each row is predicted from the others, in y's units."""

    rmse: float  # but for outliers and limits
    log_density: float  # the mean over the rows
    coverage: float  # the share of rows within their 95% band


@dataclass(frozen=True, eq=False)
class Candidate:
    fit: Fit  # on all rows, and not yet conditioned
    title: str
    score: float  # the log evidence in y's units, less a penalty; comparable within one search
    held_out: HeldOut
    is_baseline: bool = False

    @classmethod
    def of(cls, fit: Fit, rows: Indices, scoring: Scoring, is_baseline: bool = False) -> Candidate:
        """`fit`, as judged on `rows`."""
        part = fit.on_rows(rows)
        return cls(fit, title(fit), scoring(part), _held_out(part), is_baseline)


def held_out_scores(fit: Fit) -> HeldOut:
    """By leave-one-out: among a sample of the rows, if there are very many.

    Settings for many inputs can be tuned to a few rows' noise, so there each fold is refitted.
    Subjects are left out whole.
    """
    rows, sample = len(fit.dataset), Sample.of(fit)
    if fit.encoding.subject:
        beliefs, order = new_subjects(part := fit.on_rows(sample.judging))
        return _scores(beliefs, _is_ordinary(part)[order])
    is_pliable = len(fit.dataset.x) > 2 and _FOLDS < rows < _AMPLE_ROWS * len(fit.space.free)
    if not is_pliable or rows > sample.budget.tuning:
        return _held_out(fit.on_rows(sample.judging))
    folds = np.array_split(own_rng().permutation(rows), _FOLDS)

    def predicted(fold: Indices) -> ReadingBelief:
        others = refitted(fit.with_model(fit.model), np.setdiff1d(np.arange(rows), fold))
        return others.belief_in(fit.dataset.frame.iloc[fold], fit.dataset.values[fold])[0]

    return _scores(
        progress.each("Refitting", predicted, folds), _is_ordinary(fit)[np.hstack(folds)]
    )


def _held_out(fit: Fit) -> HeldOut:
    return _scores([fit.held_out], _is_ordinary(fit))


def _is_ordinary(fit: Fit) -> np.ndarray:
    return ~fit.is_outlier & (fit.encoding.data.readings.side == 0)


def _scores(beliefs: Sequence[ReadingBelief], is_ordinary: np.ndarray) -> HeldOut:
    errors, logs, ranks = np.hstack([[b.curve.mean - b.y, b.log_density, b.ranks] for b in beliefs])
    errors = errors[is_ordinary] if is_ordinary.any() else errors
    return HeldOut(
        float(np.sqrt(np.mean(errors**2))),
        float(logs.mean()),
        float(np.mean(np.abs(ranks - 0.5) <= 0.475)),
    )


def winner(candidates: Iterable[Candidate]) -> Fit:
    """The best of `candidates`, averaged over its plausible hyperparameters and its rivals."""
    ranked = sorted(candidates, key=lambda each: -each.score)
    if not ranked:
        raise InputError("The search has not tried a model yet.")
    fit = _with_notes(pool({each.fit: each.score for each in ranked}))
    if not isinstance(fit.model.kernel, Constant):
        return fit.with_notes(*fit.notes, *_on_near_misses(ranked))
    verdict = (
        "There are too few rows to see a signal"
        if len(fit.dataset) in _FEW_ROWS
        else "There is no signal"
    )
    note = f"{verdict}: nothing predicts “{fit.dataset.y}” better than its average."
    return fit.with_notes(*fit.notes, note)


def _on_near_misses(ranked: Sequence[Candidate]) -> list[str]:
    """Whether there was a change may be a close call, which the best model alone would hide."""
    best, sought = ranked[0], lambda each: [c for c in each.fit.changes if not c.is_given]
    close = [each for each in ranked if each.score > best.score - _CLOSE_CALL]
    rival = next((each for each in close if bool(sought(each)) != bool(sought(best))), None)
    if rival and sought(rival):
        return [f"A {' and a '.join(c.name for c in sought(rival))} would fit nearly as well."]
    return ["A gradual change would fit nearly as well as a sudden one."] if rival else []


def concluded(fit: Fit) -> Fit:
    """`fit` averaged over its plausible hyperparameters, with a note on outliers or few rows."""
    return _with_notes(averaged(fit))


def _with_notes(fit: Fit) -> Fit:
    notes = []
    if len(rows := fit.outliers):
        count = counted(len(rows), "outlier")
        notes.append(f"{count} kept from pulling the curve: {fit.dataset.rows_text(rows)}.")
    if strays := fit.dataset.strays:
        count, rows = counted(len(strays), "wild reading"), np.arange(len(strays))
        notes.append(f"{count} left out, far from their neighbours: {strays.rows_text(rows)}.")
    if few := _FEW_ROWS.get(len(fit.dataset)):
        notes.append(f"{few} rows settle little: many curves fit them. Add rows.")
    return fit.with_notes(*notes)
