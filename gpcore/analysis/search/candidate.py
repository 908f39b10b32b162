"""A model that the search has tried, how it is scored, and the best of many."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from gpcore.analysis.averaging import averaged
from gpcore.analysis.fit import Fit
from gpcore.analysis.search.forms import is_curve, title
from gpcore.analysis.search.noise import occam_factor
from gpcore.analysis.search.outliers import gross_outliers, rows_text
from gpcore.analysis.search.sample import Sample, on_rows
from gpcore.arrays import Indices
from gpcore.errors import InputError
from gpcore.kernels import Constant, Linear, Matern, Parameter, Role
from gpcore.model.space import Space

# Choices charged to a term beyond its parameters. The smoother curve wins a tie. A level and a
# slope have already paid in the evidence, whereas a curve takes its level from y's mean for free.
_ADJUSTMENTS = {
    Matern(0.5).title: 1.0,
    Matern(1.5).title: 0.3,
    Constant().title: -1.0,
    Linear().title: -0.3,
}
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
    choices = sum(_choices_in(each, space) for each in space.free) + len(encoding.warps)
    choices += sum(_ADJUSTMENTS.get(term.factors[0].title, 0) for term in fit.model.kernel.terms)
    choices += sum(map(is_curve, fit.model.kernel.terms[1:]))  # A second curve is a choice too.
    evidence = fit.log_evidence
    if encoding.noise_profile:
        evidence -= occam_factor(encoding.noise_profile, rows.x)
        choices += 1
    return evidence - choices * price_of_a_choice(len(rows))


def price_of_a_choice(rows: int) -> float:
    return max(0.5 * float(np.log(rows)), 1.0)


def _choices_in(parameter: Parameter, space: Space) -> float:
    if parameter.role is Role.PERIOD:
        return 3  # It is picked from about n frequencies, and then tuned.
    is_one_of_many = parameter.role is Role.LENGTH and "[" in parameter.name
    is_switched_off = parameter.value > 10 * space.extent.gap_and_span(parameter)[1]
    return 0.25 if is_one_of_many and is_switched_off else 1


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
