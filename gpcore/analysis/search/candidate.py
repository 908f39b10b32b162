"""A model that the search has tried, how it is scored, and the best of many."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from gpcore.analysis.fitted.averaging import averaged
from gpcore.analysis.fitted.components import Curve
from gpcore.analysis.fitted.describe import title
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.noise import occam_factor
from gpcore.analysis.search.outliers import gross_outliers, rows_text
from gpcore.analysis.search.sample import Sample, on_rows
from gpcore.arrays import Indices
from gpcore.errors import InputError
from gpcore.kernels import Constant, Role
from gpcore.model.space import Space

_FEW_ROWS = dict(enumerate(["Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"], 2))


@dataclass(frozen=True)
class HeldOut:
    """How well each row is predicted from the others, in y's units."""

    rmse: float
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
    def of(cls, fit: Fit, rows: Indices, is_baseline: bool = False) -> "Candidate":
        """`fit`, as judged on `rows`."""
        part = on_rows(fit, rows)
        return cls(fit, title(fit), score(part), _held_out(part), is_baseline)


def held_out_scores(fit: Fit) -> HeldOut:
    """By leave-one-out: among a sample of the rows, if there are very many."""
    return _held_out(on_rows(fit, Sample.of(fit).judging))


def _held_out(fit: Fit) -> HeldOut:
    belief, target = fit.held_out, fit.encoding.target
    y = target.numbers(fit.dataset.frame[target.name])
    return HeldOut(
        float(np.sqrt(np.mean((belief.moments()[0] - y) ** 2))),
        float(belief.log_density(y).mean()),
        float(np.mean(np.abs(belief.probability_below(y) - 0.5) <= 0.475)),
    )


def score(fit: Fit) -> float:
    """The log evidence, less ½ log n for each choice that was fitted (Schwarz's criterion)."""
    encoding, rows = fit.encoding, fit.encoding.observations
    space = Space(fit.model.problem(rows), fit.fixed)
    components = fit.components
    choices = len(encoding.warps) + sum(each.surcharge for each in components)
    choices += sum(isinstance(each, Curve) for each in components[1:])  # A second curve is one too.
    for each in space.free:
        is_noise = each.role is Role.NOISE
        choices += is_noise or components[fit.model.kernel.term_of(each)].choices_in(
            each, space.extent
        )
    evidence = fit.log_evidence
    if encoding.noise_profile:
        evidence -= occam_factor(encoding.noise_profile, rows.x)
        choices += 1
    return evidence - choices * price_of_a_choice(len(rows))


def price_of_a_choice(rows: int) -> float:
    return max(0.5 * float(np.log(rows)), 1.0)


def winner(candidates: Iterable[Candidate]) -> Fit:
    """The best of `candidates`, averaged over its plausible hyperparameters."""
    best = max(candidates, key=lambda each: each.score, default=None)
    if best is None:
        raise InputError("The search has not tried a model yet.")
    fit = concluded(best.fit)
    if not isinstance(fit.model.kernel, Constant):
        return fit
    verdict = (
        "There are too few rows to see a signal"
        if len(fit.dataset) in _FEW_ROWS
        else "There is no signal"
    )
    note = f"{verdict}: nothing predicts “{fit.dataset.y}” better than its average."
    return replace(fit, notes=(*fit.notes, note))


def concluded(fit: Fit) -> Fit:
    """`fit` averaged over its plausible hyperparameters, with a note on outliers or few rows."""
    if len(rows := gross_outliers(fit.dataset)):
        note = (
            f"Far from all the other rows: {rows_text(fit.dataset, rows)}. Such outliers pull the "
            "curve and widen its band. If they are mistakes, the checks can leave them out."
        )
        return replace(fit, notes=(note,))  # Averaging would let them choose the settings.
    few = _FEW_ROWS.get(len(fit.dataset))
    notes = (f"{few} rows settle little: many curves fit them. Add rows.",) if few else ()
    return replace(averaged(fit), notes=notes)
