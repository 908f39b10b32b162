"""How much each input matters."""

import numpy as np
import pandas as pd

from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Array, own_rng

_ROWS = 1000
_LEAST_RELEVANCE = 0.002
_LEAST_RANGE = 0.01  # of the standardised curve


def relevance(fit: Fit) -> pd.Series:
    """Each input's share of the curve's squared change when it alone takes another row's value.

    These are Sobol's total effects on f, over 1,000 rows, scaled to sum to 1.

    Args:
        fit: any fit. The result is of its leading model, and is indexed by the inputs' names.
    """
    inputs = len(fit.dataset.x)
    x = np.resize(fit.encoding.of_subject(some_rows(fit)), (_ROWS, fit.encoding.width))
    others = own_rng().permutation(x)
    moved = [np.where(is_moved, others, x) for is_moved in np.eye(inputs, x.shape[1], dtype=bool)]
    means = fit.posterior.solution.mean(np.vstack([x, *moved])).reshape(1 + inputs, -1)
    effects = np.mean((means[1:] - means[0]) ** 2, axis=1)
    return pd.Series(effects / (effects.sum() or 1.0), list(fit.dataset.x), name="relevance")


def idle_inputs(fit: Fit, shares: pd.Series) -> list[str]:
    """The inputs with no visible effect, given each one's `relevance`."""
    f = fit.posterior.solution.mean(fit.encoding.of_subject(some_rows(fit)))
    return list(shares.index[(shares < _LEAST_RELEVANCE) | (np.ptp(f) < _LEAST_RANGE)])


def some_rows(fit: Fit) -> Array:
    """A sample of the encoded rows, on which a fit is described."""
    x = fit.encoding.x
    return x[own_rng().choice(len(x), min(_ROWS, len(x)), replace=False)]
