"""Subjects as wholes: how they differ, and how well a new one is predicted."""

from dataclasses import dataclass

import numpy as np

from gpcore import progress
from gpcore.analysis.fitted.belief import ReadingBelief
from gpcore.analysis.fitted.components import Individual
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import chance_text, listed
from gpcore.arrays import Indices, own_rng
from gpcore.errors import InputError

_MOST_ROWS = 1000
_FOLDS = 10


@dataclass(frozen=True)
class VarianceSplit:
    """Standard deviations in y's units, as root mean squares over the rows."""

    between: float  # of the subjects' curves about the population's
    within: float  # of readings about their own subject's curve

    @property
    def share_between(self) -> float:
        """Of the variance: the intraclass correlation."""
        return self.between**2 / (self.between**2 + self.within**2)


def variance_split(fit: Fit) -> VarianceSplit:
    """How much readings vary between subjects, and how much within one.

    Args:
        fit: a fit with `subject=`.
    """
    if not fit.encoding.subject:
        raise InputError("This fit has no subjects. Fit it with subject= first.")
    x = fit.encoding.x[own_rng().permutation(len(fit.dataset))[:_MOST_ROWS]]
    population = fit.belief_at(fit.encoding.of_subject(x)).curve
    between = population.response.subjects_std(population.latent_moments()[0])
    return VarianceSplit(
        *(float(np.mean(sd**2) ** 0.5) for sd in (between, fit.belief_at(x).noise_std))
    )


def subject_sentences(fit: Fit) -> list[str]:
    shapes = [each.shape for each in fit.components if isinstance(each, Individual)]
    if not shapes or not (subject := fit.encoding.subject):
        return []
    split = variance_split(fit)
    between, within = map(fit.encoding.quantity.gap_text, (split.between, split.within))
    return [
        f"Each {subject.name} has its own {listed(shapes)}; there are {len(subject.categories):,}.",
        f"Of the variance about the population's curve, {chance_text(split.share_between)} lies "
        f"between subjects (an sd of {between}) and the rest within them ({within}).",
    ]


def new_subjects(fit: Fit) -> tuple[list[ReadingBelief], Indices]:
    """Each subject's readings, predicted without any of them; and the rows, in that order."""
    codes = np.unique(fit.encoding.x[:, -1], return_inverse=True)[1]
    folds = own_rng().permutation(codes.max() + 1)[codes] % _FOLDS
    rows = [np.flatnonzero(folds == each) for each in np.unique(folds)]
    leading = fit.with_model(fit.model)  # without averaging

    def predicted(own: Indices) -> ReadingBelief:
        others = leading.on_rows(np.flatnonzero(folds != folds[own[0]]))
        frame = fit.dataset.frame.iloc[own].drop(columns=[fit.dataset.roles.subject])
        return others.belief_in(frame, fit.dataset.values[own])[0]

    return progress.each("Leaving out subjects", predicted, rows), np.concatenate(rows)
