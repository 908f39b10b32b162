"""The further inputs of a table that lists its settings, and then a result."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from gpcore.analysis.data.dataset import varies
from gpcore.analysis.data.guess import names
from gpcore.analysis.data.guess.columns import counts_rows, ranks_of
from gpcore.analysis.data.guess.regression import curve_basis, share_explained
from gpcore.analysis.data.guess.survey import Survey

_MOST_INPUTS = 12
_MOST_CANDIDATES = 40
_LEAST_SHARE = 0.3  # of the variance that the inputs so far leave
_FEW_ROWS = 40


def find_more_inputs(
    survey: Survey, y: str, inputs: Sequence[str], candidates: Sequence[str]
) -> list[str]:
    """The other factors of a design; else the other numbers, if they explain much that is left."""
    numbers = [name for name in candidates if _may_be_set(survey, name)][:_MOST_CANDIDATES]
    rows = survey.sample[[*inputs, *numbers, y]].dropna()
    numbers = [name for name in numbers if varies(rows[name])]
    if not numbers or not varies(rows[y]) or not varies(rows[inputs[0]]):
        return []
    room = _MOST_INPUTS - len(inputs)
    if factors := [name for name in numbers if _are_crossed(rows[inputs[0]], rows[name])]:
        return factors[:room]
    # Where the target is not evident, more inputs would only be more to take back.
    if y != survey.numbers[-1] and not names.is_response(y):
        return []
    if any(_restates(rows[name], rows[y]) for name in numbers):
        return []  # Then the table lists several results.
    # On a few runs, the F test would miss even a large effect.
    level = 0.2 if 3 * (len(numbers) + 1) <= len(rows) < _FEW_ROWS else 0.01
    target = ranks_of(rows[y]).to_numpy()
    known = np.hstack([curve_basis(rows[name]) for name in inputs])

    def share(added: Sequence[str], level: float) -> float:
        curves = [curve_basis(rows[name], 2 if len(rows) < 100 else 4)[:, 1:] for name in added]
        ranks = [ranks_of(rows[name]).to_numpy() for name in (inputs[0], *added)]
        products = [(first * second)[:, None] for first, second in combinations(ranks, 2)]
        return max(
            share_explained(target, known, np.hstack(columns), level)
            for columns in (curves, curves + products)
        )

    if len(numbers) > room:
        shares = {name: share([name], level / len(numbers)) for name in numbers}
        best = sorted(filter(shares.get, numbers), key=shares.__getitem__)[-room:]
        numbers = [name for name in numbers if name in best]
    return numbers if numbers and share(numbers, level) > _LEAST_SHARE else []


def _may_be_set(survey: Survey, name: str) -> bool:
    """Few may be blank, because a fit would lose those rows."""
    if name not in survey.numbers or survey.sample[name].isna().mean() > 0.02:
        return False
    is_label = names.is_label(name) or names.is_unit(name) or counts_rows(survey.frame[name])
    return not (is_label or names.is_error(name) or names.is_remark(name))


def _restates(column: pd.Series, target: pd.Series) -> bool:
    """Whether it is nearly the target again, or only tells its high values from its low ones."""
    in_order = column.iloc[np.argsort(ranks_of(target).to_numpy(), kind="stable")]
    is_cut = in_order.is_monotonic_increasing or in_order.is_monotonic_decreasing
    return bool(is_cut or abs(ranks_of(column).corr(ranks_of(target))) > 0.97)


def _are_crossed(first: pd.Series, second: pd.Series) -> bool:
    """Whether both have few levels, and are far less correlated than chance would leave them."""
    if max(first.nunique(), second.nunique()) > min(len(first) / 2, 50):
        return False
    return bool(abs(ranks_of(first).corr(ranks_of(second))) < 1e-3 / np.sqrt(len(first)))
