"""A fit, with the file, the recipe and the view that go with it, as one file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.rounds import without_rounds
from gpcore.analysis.data.source import Source
from gpcore.analysis.files import records
from gpcore.analysis.files.archive import Archive, opened
from gpcore.analysis.fitted.fit import Fit
from gpcore.tables.table import counted


@dataclass(frozen=True, eq=False)
class Analysis:
    source: Source
    recipe: Recipe
    fit: Fit  # of the recipe's rows of the source's table
    view: Mapping[str, Any] = field(default_factory=dict)  # the pages' settings, as plain data

    @property
    def row_counts(self) -> str:
        """How many of the file's rows are used, and how many are not, and why."""
        dataset = self.fit.dataset
        reasons = [*self.source.table.dropped.items(), *dataset.left_out.items()]
        left_out = "".join(f" {len(rows):,} left out: {why}." for why, rows in reasons)
        return f"{counted(len(dataset), 'row')}.{left_out}"

    def to_bytes(self) -> bytes:
        source, dataset = self.source, self.fit.dataset
        settings = {
            "name": source.name,
            "table": records.table_record(source.table),
            "recipe": records.recipe_record(self.recipe),
            "view": dict(self.view),
        }
        rows = source.table_with(self.recipe.rounds).frame, dataset.frame, dataset.left_out
        return Archive(self.fit.to_record(), *rows, settings, source.content).to_bytes()


def open_analysis(file: str | Path | bytes, name: str = "analysis") -> Analysis:
    """The analysis saved at a path, or in those bytes. `name` is for one that has none."""
    with opened(file) as archive:
        fit, get = _fit_in(archive), archive.settings.get
        recipe = records.recipe_from(get("recipe", {"roles": archive.fit}))
        table = records.table_from(get("table", {}), without_rounds(archive.frame, recipe.rounds))
        return Analysis(
            Source(str(get("name", name)), archive.source, table),
            recipe.with_rows_of(fit.dataset, archive.frame),
            fit,
            dict(get("view", {})),
        )


def load(source: str | Path | bytes) -> Fit:
    """The fit in a saved analysis, with its rows.

    Args:
        source: the path or the bytes of a file from `Fit.save` or from the dashboard.
    """
    with opened(source) as archive:
        return _fit_in(archive)


def _fit_in(archive: Archive) -> Fit:
    dataset = records.dataset_from(archive.fit, archive.rows, archive.left_out)
    return Fit.from_record(archive.fit, dataset)
