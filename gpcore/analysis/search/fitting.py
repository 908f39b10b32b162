"""From a table to a fit."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from gpcore import progress
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.guess import guess
from gpcore.analysis.data.warp import Warp
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search import Given, rescalings, search, winner
from gpcore.analysis.search.candidate import concluded
from gpcore.analysis.search.families import as_family, has_outliers
from gpcore.analysis.search.openings import opening, opening_likelihoods
from gpcore.analysis.search.sample import Sample
from gpcore.analysis.search.scoring import Scoring
from gpcore.analysis.search.strays import with_strays_set_aside
from gpcore.errors import InputError
from gpcore.kernels import Kernel
from gpcore.likelihoods import NOISE, Bernoulli, Contaminated, Gaussian, Likelihood, StudentT
from gpcore.solvers import Solver
from gpcore.threads import one_thread

_TASK = "Fitting hyperparameters"


@one_thread()
def fit(
    frame: pd.DataFrame,
    x: str | Sequence[str],
    y: str,
    kernel: Kernel | None = None,
    y_error: str | None = None,
    mean: str = "constant",
    fixed: Collection[str] = (),
    solver: Solver | str | None = None,
    *,
    likelihood: Likelihood | str | None = None,
    transforms: Mapping[str, str | Warp | None] | None = None,
    exposure: str | None = None,
    trials: str | None = None,
    censored: str | None = None,
    yes: str | None = None,
    subject: str | None = None,
    groups: str | Sequence[str] | None = None,
    changes: Any = None,
    monotone: str | None = None,
) -> Fit:
    """Fit column `y` on the columns `x`, with the best model that the search finds.

    Args:
        frame: the table. Rows that lack a value in a chosen column are left out.
        x, y: the names of the inputs, which may hold numbers, dates or text, and of the target.
        kernel: optimise this kernel, on standardised columns, in place of the search for one.
        y_error: the column of error bars, one sd in y's units.
        mean: "constant" or "linear".
        fixed: parameters of `kernel` or `likelihood` that keep their values.
        solver: a solver or its name; by default it is chosen by size.
        likelihood: such as `Poisson()`, or its name; by default it is chosen from y.
        transforms: by column, "log", "sqrt", "none" or a `Warp`; the search chooses the others.
        exposure: the column of the time, area or population in which each count or amount arose.
        trials: the column of the number of trials, of which y are successes.
        censored: the column that marks with < or > each y that is only a limit.
        yes: of a target's two words, the one whose chance is fitted.
        subject: the column that names the patient, batch or site behind each reading.
        groups: those of `x` whose numbers are only codes of categories. By default there are none,
            or beside a subject, those that `guess` takes for codes.
        changes: a list of the values of x from which something has changed; `[]` for none. Each
            gets a step, and a kink if the data call for one; a mapping from each to "step" or
            "kink" settles that. By default the search looks for changes.
        monotone: "rising" or "falling", if the curve is known to be so along its one input.
    """
    roles = {"exposure": exposure, "trials": trials, "censored": censored, "yes": yes}
    given = Given(mean, solver, likelihood, transforms or {}, changes)
    if groups is None:
        groups = () if subject is None else guess(frame, x, y, subject).groups
    dataset = Dataset.of(
        frame, x, y, y_error, subject=subject, groups=groups, monotone=monotone, **roles
    )
    if likelihood is None and y not in given.warps(dataset):
        dataset = with_strays_set_aside(dataset)
    if kernel is None:
        if fixed:
            raise InputError("fixed names parameters of a kernel. Give kernel= as well.")
        return winner(search(dataset, given)).with_settled(vars(given))
    names = [fixed] if isinstance(fixed, str) else fixed
    with progress.stage(_TASK, 0.0, 0.9):
        best = _with_kernel(dataset, given, kernel, names)
    with progress.stage(_TASK, 0.9, 1.0):
        return concluded(best)


def _with_kernel(dataset: Dataset, given: Given, kernel: Kernel, fixed: Collection[str]) -> Fit:
    """`kernel` at its best, under the kind of reading that then scores highest."""
    likelihoods = opening_likelihoods(dataset, given)
    if NOISE in fixed and given.likelihood is None:
        likelihoods = [Gaussian()]
    starts = [opening(dataset, given, each, kernel, fixed) for each in likelihoods]
    if drawn_in := [name for name, warp in starts[0].encoding.warps.items() if warp.fences]:
        plain = replace(given, transforms=dict.fromkeys(drawn_in) | dict(given.transforms))
        starts += [opening(dataset, plain, each, kernel, fixed) for each in likelihoods]
    if len(starts) == 1 and (
        given.likelihood is not None or NOISE in fixed or likelihoods == [Bernoulli()]
    ):
        return starts[0].optimized()

    sample, score = Sample.of(starts[0]), Scoring.of(starts[0])

    def judged(fit: Fit) -> float:
        return score(fit.on_rows(sample.judging))

    best = max(map(sample.explored, starts), key=judged)
    if given.likelihood is None and NOISE not in fixed:
        others = [sample.tuned(each) for each in rescalings.other_scatter(best)]
        if best.encoding.family is Gaussian and has_outliers(best.on_rows(sample.judging)):
            others = [sample.explored(as_family(best, each)) for each in (Contaminated, StudentT)]
        best = max([best, *others], key=judged)
    return best.optimized()
