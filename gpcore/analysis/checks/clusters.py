"""Residuals that are alike among the rows that share a value of a column that the fit ignores."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from gpcore.analysis.checks.residuals import CHANCE, Residuals
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search import searched_again
from gpcore.arrays import own_rng
from gpcore.tables import column_kind

_MOST_ROWS = 50_000
_MOST_COLUMNS = 100
_LEAST_SHARE = 0.1  # of the residuals' variance
_FEWEST_SUBJECTS = 6  # Fewer are groups, each of interest in itself.


@dataclass(frozen=True)
class Clustering:
    column: Any
    count: int  # of its values
    share: float  # of the residuals' variance that lies between them: the intraclass correlation

    @property
    def is_of_subjects(self) -> bool:
        return self.count >= _FEWEST_SUBJECTS

    def mended(self, fit: Fit) -> Fit:
        """The search's best, with the column as the subject or as a group."""
        old, roles = fit.dataset, fit.dataset.roles
        if self.is_of_subjects:
            roles = replace(roles, subject=self.column)
        else:
            is_coded = column_kind(old.table[self.column]) != "text"
            codes = (*roles.groups, *[self.column] * is_coded)
            roles = replace(roles, x=(*roles.x, self.column), groups=codes)
        dataset = Dataset.with_roles(old.table.iloc[old.positions], roles)
        dataset = replace(dataset, left_out=old.left_out | dataset.left_out, strays=old.strays)
        return searched_again(fit, dataset)


def strongest_clustering(residuals: Residuals) -> Clustering | None:
    """Among the unused columns that could label rows, unless the fit has a subject already."""
    found = () if residuals.fit.encoding.subject else _clusterings(residuals)
    return max(found, key=lambda each: each.share, default=None)


def _clusterings(residuals: Residuals) -> Iterator[Clustering]:
    dataset = residuals.fit.dataset
    rows = own_rng().permutation(len(dataset))[:_MOST_ROWS]
    table, scores = dataset.table, residuals.scores[rows].clip(-4, 4)
    unused = [
        n for n in table.columns.drop_duplicates(keep=False) if n not in dataset.roles.columns
    ]
    for name in unused[:_MOST_COLUMNS]:
        column = table[name].iloc[dataset.positions[rows]]
        codes, values = pd.factorize(column)
        if not 1 < len(values) <= len(rows) / 2 or (codes < 0).mean() > 0.1:
            continue
        if column_kind(column) == "text" or _are_codes(table[name].iloc[:_MOST_ROWS]):
            share, chance = _intraclass(scores[codes >= 0], codes[codes >= 0])
            if share > _LEAST_SHARE and chance < CHANCE / len(unused):
                yield Clustering(name, len(values), share)


def _are_codes(column: pd.Series) -> bool:
    """Whole numbers that come in runs, or that count up evenly. A measurement does neither."""
    values = column.dropna().to_numpy()
    if column_kind(column) != "number" or (values % 1).any():
        return False
    distinct, counts = np.unique_counts(values)
    comes_in_runs = np.count_nonzero(np.diff(values)) < 1.5 * len(distinct)
    counts_up = np.ptp(distinct) == len(distinct) - 1 and counts.max() <= 2 * np.median(counts)
    return bool(comes_in_runs or (counts_up and distinct[0] in (0, 1)))


def _intraclass(scores: np.ndarray, codes: np.ndarray) -> tuple[float, float]:
    """By a one-way analysis of variance: the share between, and the chance of so much."""
    counts, rows = np.bincount(codes), len(codes)
    means, classes = np.bincount(codes, scores) / counts, len(counts)
    between = counts @ (means - scores.mean()) ** 2 / (classes - 1)
    within = ((scores - means[codes]) ** 2).sum() / (rows - classes) + 1e-100
    size = (rows - counts @ counts / rows) / (classes - 1)
    share = (between - within) / (between + (size - 1) * within)
    return float(share), float(fdtrc(classes - 1, rows - classes, between / within))
