"""A saved analysis as a recipe for other data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from gpcore.analysis.answers.kept import KeptQuestion, as_setting
from gpcore.analysis.data.dataset import require_columns
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.source import Source
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search import Given, search, winner
from gpcore.analysis.search.greedy import search_like
from gpcore.analysis.search.strays import with_strays_found
from gpcore.analysis.storage.saving import Analysis, open_analysis
from gpcore.errors import InputError
from gpcore.tables import MAX_BYTES, Table, column_kind
from gpcore.threads import one_thread


@dataclass(frozen=True, eq=False)
class Template:
    """All of an analysis that carries over. Rows left out or added by hand do not."""

    fit: Fit
    recipe: Recipe
    view: Mapping[str, Any]  # with its questions, and its report's title and notes
    options: Mapping[str, Any]  # all those with which its own file was read

    @classmethod
    def of(cls, analysis: Analysis | Fit | str | Path | bytes) -> Self:
        if isinstance(analysis, Fit):
            return cls(analysis, Recipe(analysis.dataset.roles), {}, {})
        found = analysis if isinstance(analysis, Analysis) else open_analysis(analysis)
        recipe = replace(found.recipe, outliers=(), strays=(), rounds=()).with_roles(
            yes=found.fit.dataset.roles.yes
        )
        return cls(found.fit, recipe, found.view, found.source.table.options)

    def asking(self, questions: Sequence[KeptQuestion]) -> Self:
        return replace(self, view={**self.view, **as_setting(questions, self.fit.dataset.y)})

    def within_one(self, column: str) -> Self:
        """For rows that all have the same value in `column`."""
        roles = self.recipe.roles
        if column == roles.y or roles.x == (column,):
            raise InputError(f"The analysis fits “{column}”, so it cannot divide the rows by it.")
        roles = roles.with_inputs(tuple(name for name in roles.x if name != column))
        roles = replace(roles, subject=None if roles.subject == column else roles.subject)
        return replace(self, recipe=replace(self.recipe.with_filter(column, None), roles=roles))

    def read(self, name: str, content: bytes) -> Source:
        """What this file leaves in doubt, such as the order of its dates, is as in the first."""
        source = Source.read(name, content, self.recipe.reading)
        doubts = (each.alternative or {} for each in source.table.assumptions if each.ambiguous)
        settled = {k: v for each in doubts for k, v in each.items() if self.options.get(k) == v}
        return Source.read(name, content, {**self.recipe.reading, **settled}) if settled else source

    @one_thread()
    def applied(self, source: Source, afresh: bool = False) -> Analysis:
        """Refitted in the same form, unless the search is to run `afresh`."""
        frame = source.table.frame
        recipe, dataset = with_strays_found(self._recipe_for(frame), frame)
        given, old = Given.of(recipe, dataset), self.fit.dataset
        if given.seeks_changes:
            given = replace(given, changes=Given.like(self.fit).changes)
        has_other_columns = (dataset.x, dataset.roles.subject) != (old.x, old.roles.subject)
        if afresh or has_other_columns:
            return Analysis(source, recipe, winner(search(dataset, given)), self.view)
        return Analysis(source, recipe, winner(search_like(self.fit, dataset, given)), self.view)

    def _recipe_for(self, frame: pd.DataFrame) -> Recipe:
        """A group's labels may all be numbers here, and there may be no reading at a limit."""
        roles = self.recipe.roles
        roles = roles if roles.censored in frame else replace(roles, censored=None)
        require_columns(frame, roles.columns)
        coded = list(roles.groups)
        for scale in (each for each in self.fit.encoding.inputs if each.name in roles.x):
            kind = column_kind(frame[scale.name])
            if scale.kind == "text" != kind:
                coded.append(scale.name)
            elif scale.kind != kind:
                raise InputError(
                    f"“{scale.name}” holds {kind} values, and held {scale.kind} values."
                )
        return replace(self.recipe, roles=replace(roles, groups=tuple(dict.fromkeys(coded))))


def refit(
    analysis: Fit | str | Path | bytes,
    data: pd.DataFrame | str | Path | bytes,
    search: bool = False,
) -> Fit:
    """An analysis on other data: the same reading options, roles, filters and form of model.

    Args:
        analysis: a fit, or the path or bytes of a saved one.
        data: a DataFrame, or a file's path or bytes.
        search: whether to search for the form of model afresh.
    """
    template = Template.of(analysis)
    if isinstance(data, pd.DataFrame):
        return template.applied(
            Source("data", None, Table(data.reset_index(drop=True))), search
        ).fit
    content = data if isinstance(data, bytes) else content_of(Path(data))
    return template.applied(template.read("data", content), search).fit


def content_of(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path.name} is larger than the limit of {MAX_BYTES / 1e6:,.0f} MB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
