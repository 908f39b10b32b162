"""A model that the search has tried, and the best of many."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.averaging import averaged
from gpcore.analysis.fitted.describe import title
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.sample import Sample
from gpcore.analysis.search.scoring import Scoring
from gpcore.arrays import Indices
from gpcore.errors import InputError
from gpcore.kernels import Constant
from gpcore.model.budget import Budget
from gpcore.model.gp import GP
from gpcore.tables.table import counted

_MOST_RIVALS = 5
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
    support: float  # the log of its weight in an average over models, but for a constant
    held_out: HeldOut
    is_baseline: bool = False

    @classmethod
    def of(
        cls, fit: Fit, rows: Indices, scoring: Scoring, is_baseline: bool = False
    ) -> "Candidate":
        """`fit`, as judged on `rows`."""
        part = fit.on_rows(rows)
        score = scoring(part)
        return cls(
            fit, title(fit), score, score + scoring.undue_price(part), _held_out(part), is_baseline
        )


def held_out_scores(fit: Fit) -> HeldOut:
    """By leave-one-out: among a sample of the rows, if there are very many."""
    return _held_out(fit.on_rows(Sample.of(fit).judging))


def _held_out(fit: Fit) -> HeldOut:
    belief = fit.held_out
    errors = belief.curve.mean - belief.y
    is_ordinary = ~fit.is_outlier & (fit.encoding.data.readings.side == 0)
    errors = errors[is_ordinary] if is_ordinary.any() else errors
    return HeldOut(
        float(np.sqrt(np.mean(errors**2))),
        float(belief.log_density.mean()),
        float(np.mean(np.abs(belief.ranks - 0.5) <= 0.475)),
    )


def winner(candidates: Iterable[Candidate]) -> Fit:
    """The best of `candidates`, averaged over its plausible hyperparameters and its rivals."""
    candidates = list(candidates)
    best = max(candidates, key=lambda each: each.score, default=None)
    if best is None:
        raise InputError("The search has not tried a model yet.")
    fit = concluded(best.fit, _rivals(best, candidates))
    if not isinstance(fit.model.kernel, Constant):
        return fit
    verdict = (
        "There are too few rows to see a signal"
        if len(fit.dataset) in _FEW_ROWS
        else "There is no signal"
    )
    note = f"{verdict}: nothing predicts “{fit.dataset.y}” better than its average."
    return fit.with_notes(*fit.notes, note)


def _rivals(best: Candidate, candidates: list[Candidate]) -> list[tuple[float, GP]]:
    """Other kernels for the same readings, with their shares of an average beside `best`.

    Only with the curve behind a link or a transform, where each reading says little about it.
    """
    fit, encoding = best.fit, best.fit.encoding
    is_plain = not fit.is_iterative and encoding.target.warp.is_linear
    if is_plain or Budget.of(fit.model, encoding.data).mixing < len(fit.dataset):
        return []

    def reading(each: Encoding) -> tuple:
        return each.family, each.warps, each.noise_profile

    others = [
        c for c in candidates if c is not best and reading(c.fit.encoding) == reading(encoding)
    ]
    others = sorted(others, key=lambda each: -each.support)[:_MOST_RIVALS]
    shares = softmax([best.support, *(each.support for each in others)])[1:]
    return [(float(s), c.fit.model) for s, c in zip(shares, others, strict=True) if s > 0.02]


def concluded(fit: Fit, rivals: Sequence[tuple[float, GP]] = ()) -> Fit:
    """`fit` averaged over its plausible hyperparameters, with a note on outliers or few rows."""
    notes = []
    if len(rows := fit.outliers):
        count = counted(len(rows), "outlier")
        notes.append(f"{count} kept from pulling the curve: {fit.dataset.rows_text(rows)}.")
    if strays := fit.dataset.strays:
        count, rows = counted(len(strays), "wild reading"), np.arange(len(strays))
        notes.append(f"{count} left out, far from all the others: {strays.rows_text(rows)}.")
    if few := _FEW_ROWS.get(len(fit.dataset)):
        notes.append(f"{few} rows settle little: many curves fit them. Add rows.")
    fit = averaged(fit)
    if rivals:
        rest = 1 - sum(share for share, _ in rivals)
        own = [(rest * weight, model) for weight, model in fit.plausible or [(1.0, fit.model)]]
        fit = replace(fit, plausible=(*own, *rivals))
    return fit.with_notes(*notes)
