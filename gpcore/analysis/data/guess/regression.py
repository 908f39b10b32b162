"""Quick least squares, to tell whether some columns add to what others explain."""

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from gpcore.analysis.data.guess.columns import codes_of, ranks_of
from gpcore.tables import column_kind


def indicators(column: pd.Series) -> np.ndarray:
    codes = codes_of(column)
    return (codes[:, None] == np.arange(min(codes.max() + 1, 100))).astype(float)


def curve_basis(column: pd.Series, most: int = 10) -> np.ndarray:
    """Columns that span a smooth curve in the input, or a level for each of its categories."""
    if column_kind(column) == "text":
        return indicators(column)
    degree = min(2 + len(column) // 20, most)
    return np.polynomial.legendre.legvander(2 * ranks_of(column).to_numpy() - 1, degree)


def share_explained(
    target: np.ndarray,
    known: np.ndarray,
    added: np.ndarray,
    level: float,
    units: np.ndarray | None = None,
) -> float:
    """The partial R² of the `added` columns; or 0, unless their F test is significant."""
    left, known_rank = _residuals(target, known)
    added = _residuals(added, known)[0]
    if units is not None:
        means = pd.DataFrame(np.c_[left, added]).groupby(units).mean()
        centred = (means - means.mean()).to_numpy()
        left, added, known_rank = centred[:, 0], centred[:, 1:], 1
    if left @ left < 1e-12 or np.abs(added).max(initial=0) < 1e-8:
        return 0.0
    rest, added_rank = _residuals(left, added)
    freedom, share = len(left) - known_rank - added_rank, 1 - (rest @ rest) / (left @ left)
    if freedom < 1:
        return 0.0
    ratio = (share / added_rank) / (max(1 - share, 1e-12) / freedom)
    return float(share) if fdtrc(added_rank, freedom, ratio) < level else 0.0


def _residuals(values: np.ndarray, basis: np.ndarray) -> tuple[np.ndarray, int]:
    """Those of least squares, and the rank of the basis."""
    weights, _, rank, _ = np.linalg.lstsq(basis, values, rcond=1e-8)
    return values - basis @ weights, int(rank)
