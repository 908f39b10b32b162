"""From a file to a fit, as an upload is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from gpcore.analysis.data.dataset import as_names
from gpcore.analysis.data.guess import guess_table
from gpcore.analysis.data.source import table_to_fit
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.fitting import fit
from gpcore.tables import Table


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
    table = Table(data) if isinstance(data, pd.DataFrame) else table_to_fit(data, reading or {})
    given = {
        role: arguments[role] for role in ("y_error", "exposure", "trials") if role in arguments
    }
    taken = [name for name in (*given.values(), arguments.get("censored")) if name is not None]
    rest = replace(table, frame=table.frame.drop(columns=taken, errors="ignore"))
    subject, groups = arguments.get("subject"), as_names(arguments.get("groups", ()))
    roles = guess_table(rest, x, y, subject)
    if x is None and not set(groups) <= set(roles.x):  # A group is an input too.
        inputs = list(dict.fromkeys([*roles.x, *groups]))
        roles = guess_table(rest, inputs, y if roles.y in groups else roles.y, subject)
    # Error bars, an exposure and trials exclude each other, and each suits only some likelihoods.
    is_settled = any(given.values()) or arguments.get("likelihood") is not None
    companions = {} if is_settled else roles.companions
    guessed = {**companions, "subject": roles.subject, "groups": roles.groups}
    return fit(table.frame, roles.x, roles.y, **guessed | arguments)
