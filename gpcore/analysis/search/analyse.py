"""From a file to a fit, as an upload is."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from gpcore.analysis.data.guess import guess
from gpcore.analysis.data.source import table_to_fit
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.fitting import fit


def analyse(
    data: str | Path | bytes | pd.DataFrame,
    x: str | Sequence[str] | None = None,
    y: str | None = None,
    *,
    reading: Mapping[str, Any] | None = None,
    **arguments: Any,
) -> Fit:
    """Read a table, guess the roles of its columns, and search for a model.

    Args:
        data: a file's path or bytes, or a DataFrame.
        x, y: the inputs and the target, in place of the guess.
        reading: the overrides of `read_table`.
        arguments: any others of `fit`. They take the place of the guess too.
    """
    frame = data if isinstance(data, pd.DataFrame) else table_to_fit(data, reading or {}).frame
    given = {
        role: arguments[role] for role in ("y_error", "exposure", "trials") if role in arguments
    }
    taken = [name for name in (*given.values(), arguments.get("censored")) if name is not None]
    roles = guess(frame.drop(columns=taken, errors="ignore"), x, y)
    # Error bars, an exposure and trials exclude each other, and each suits only some likelihoods.
    is_settled = any(given.values()) or arguments.get("likelihood") is not None
    companions = {} if is_settled else roles.companions
    return fit(frame, roles.x, roles.y, **companions | arguments)
