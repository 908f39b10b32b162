"""From a table to a fit."""

from collections.abc import Collection, Sequence

import pandas as pd

from gpcore.analysis.dataset import Dataset
from gpcore.analysis.encoding import Encoding
from gpcore.analysis.fit import Fit
from gpcore.kernels import RBF, Kernel
from gpcore.model.gp import GP
from gpcore.solvers import Solver, as_solver


def fit(
    frame: pd.DataFrame,
    x: str | Sequence[str],
    y: str,
    kernel: Kernel | None = None,
    y_error: str | None = None,
    fixed: Collection[str] = (),
    solver: Solver | str | None = None,
) -> Fit:
    """Fit column `y` on the columns `x`."""
    encoding = Encoding(Dataset.of(frame, x, y, y_error))
    model = GP(kernel or encoding.spread(RBF()), 0.1)
    return Fit(encoding, model, as_solver(solver), frozenset(fixed)).optimized()
