"""From a table to a fit."""

from collections.abc import Collection, Sequence

import pandas as pd

from gpcore import progress
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search import search, trial_kernel, winner
from gpcore.analysis.search.candidate import concluded
from gpcore.analysis.search.forms import with_extended, with_mean
from gpcore.errors import InputError
from gpcore.kernels import Kernel
from gpcore.model.gp import GP
from gpcore.solvers import Solver, as_solver


def fit(
    frame: pd.DataFrame,
    x: str | Sequence[str],
    y: str,
    kernel: Kernel | None = None,
    y_error: str | None = None,
    mean: str = "constant",
    fixed: Collection[str] = (),
    solver: Solver | str | None = None,
) -> Fit:
    """Fit column `y` on the columns `x`, with the best model that the search finds.

    Given a `kernel`, optimise its parameters instead, but for those named in `fixed`. It sees
    standardised columns. `y_error` names a column of error bars; `mean` may be "linear".
    """
    dataset = Dataset.of(frame, x, y, y_error)
    if kernel is None:
        if fixed:
            raise InputError("fixed names parameters of a kernel. Give kernel= as well.")
        return winner(search(dataset, mean, solver))
    names = frozenset([fixed] if isinstance(fixed, str) else fixed)
    given = Fit(Encoding(dataset), GP(kernel, 0.1), as_solver(solver), names)
    start = with_mean(with_extended(given, trial_kernel(given.encoding, kernel)), mean)
    with progress.stage("Fitting hyperparameters", 0.0, 0.9):
        best = start.optimized()
    with progress.stage("Fitting hyperparameters", 0.9, 1.0):
        return concluded(best)
