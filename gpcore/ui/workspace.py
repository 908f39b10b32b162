"""The open analysis. Each change is a step of its history; one that fails changes nothing."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.source import Source
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search import Given
from gpcore.analysis.search.openings import untuned
from gpcore.analysis.search.strays import with_strays_found
from gpcore.analysis.storage.document import Document, InputsFile, Step
from gpcore.analysis.storage.saving import Analysis
from gpcore.tables import Table
from gpcore.ui.background import Search
from gpcore.ui.examples import textbook_fit

_versions = itertools.count(1)


class Workspace:
    _document: Document
    source: Source
    table: Table  # the source's, with the rounds that were added
    fit: Fit
    home: Fit  # what Reset returns to, as far as that is known

    def __init__(self, key: str, document: Document, source: Source) -> None:
        self.key = key
        self.view: dict[str, Any] = dict(document.view)  # the pages' settings, as plain data
        self.offered_link = ""  # one that was not followed, for the visitor to decide on
        self.data_version = 0  # new whenever the rows or the columns are
        self.search: Search | None = None
        self._memo: dict[str, tuple[object, Any]] = {}
        self.show(document, source)

    def __del__(self) -> None:
        self.stop_search()

    @property
    def document(self) -> Document:
        return replace(self._document, view=dict(self.view))

    @property
    def recipe(self) -> Recipe:
        return self._document.step.recipe

    @property
    def analysis(self) -> Analysis:
        return Analysis(self.source, self.recipe, self.fit, dict(self.view))

    def memo[Result](self, slot: str, key: object, build: Callable[[], Result]) -> Result:
        """`build()`, remembered until `key` or the data changes. One value is kept a slot."""
        memo = self._memo  # A newer run may replace it while this one builds.
        if slot not in memo or memo[slot][0] != key:
            memo[slot] = key, build()
        return memo[slot][1]

    def scratch(self, slot: str, key: object) -> dict[str, Any]:
        """A dictionary that lasts as a `memo` does, and is neither saved nor linked."""
        return self.memo(slot, key, dict)

    # A change is a function of the present state, which may be newer than the page that asked.

    def edit(self, label: str, change: Callable[[Fit], Fit]) -> None:
        """Change the model. A repair may also leave rows out or give a column a role, for good."""
        settled = vars(Given.of(self.recipe, self.fit.dataset))
        fit, unchanged = change(self.fit.with_settled(settled)), self._next_step(label)
        if fit.dataset is self.fit.dataset:
            step = replace(unchanged, fit=fit.to_record())
        else:
            recipe = self.recipe.with_roles_of(fit.dataset).with_rows_of(
                fit.dataset, self.table.frame
            )
            step = replace(new_step(self.key, label, recipe, fit.dataset), fit=fit.to_record())
        if step != unchanged:
            self.show(self._document.then(step), self.source, fit.dataset, fit)

    def _next_step(self, label: str) -> Step:
        """One that changes nothing yet."""
        return replace(self._document.step, label=label, displaced={})

    def revise(self, label: str, change: Callable[[Recipe], Recipe]) -> str:
        """Change the recipe, and search afresh. Tells what else that has changed."""
        before, recipe = self.fit.dataset, change(self.recipe)
        is_forgotten = (
            self.recipe.changes and not recipe.changes and recipe.roles != self.recipe.roles
        )
        if recipe != self.recipe:
            self.start_over(label, recipe, self.source)
        lost = " The known changes no longer apply, and are gone." * bool(is_forgotten)
        return _side_effects(before, self.fit.dataset, recipe) + lost

    def start_over(self, label: str, recipe: Recipe, source: Source) -> None:
        recipe, dataset = with_strays_found(recipe, self._table_for(recipe, source).frame)
        self.show(self._document.then(new_step(self.key, label, recipe, dataset)), source, dataset)

    def add_round(self, runs: dict[str, list], settings: dict[str, Any]) -> None:
        """Add rows, search afresh, and change those settings. One Undo reverses it all."""
        recipe = replace(self.recipe, rounds=(*self.recipe.rounds, runs))
        recipe, dataset = with_strays_found(recipe, self._table_for(recipe, self.source).frame)
        step = replace(Step("Add results", recipe), displaced=self._present(settings))
        self.show(self._document.then(step), self.source, dataset)
        self.view |= settings

    def overwrite(self, label: str, settings: dict[str, Any]) -> None:
        """Change settings that hold the user's own work, so that Undo brings it back."""
        self.take_step(replace(self._next_step(label), displaced=self._present(settings)))
        self.view |= settings

    def _present(self, settings: dict[str, Any]) -> dict[str, Any]:
        return {name: self.view.get(name) for name in settings}

    def take_step(self, step: Step) -> None:
        self.show(self._document.then(step), self._source_for(step))

    def search_again(self, mean: str) -> None:
        self.stop_search()
        self.search = None
        self.take_step(Step("Search", replace(self.recipe, mean=mean)))

    def reset(self) -> None:
        if (step := self._next_step("Reset")).fit != step.home:
            self.take_step(replace(step, fit=step.home))

    def move(self, steps: int) -> None:
        """Back through the history, or forward."""
        if self.label_of_move(steps):
            document = self.document.moved(steps)
            self.show(document, self._source_for(document.step))
            self.view = dict(document.view)

    def label_of_move(self, steps: int) -> str:
        """The change that a move of −1 would undo, or that one of 1 would redo, if there is one."""
        position = self._document.position + (steps > 0)
        is_possible = 0 < position < len(self._document.steps)
        return self._document.steps[position].label if is_possible else ""

    def rename(self, name: str) -> None:
        self._document = replace(self._document, name=name)

    def predict_for(self, file: InputsFile) -> None:
        self._document = replace(self._document, new_inputs=file)

    def _source_for(self, step: Step) -> Source:
        source, reading = self.source, step.recipe.reading
        if reading == self.recipe.reading or source.content is None:
            return source
        return Source.read(source.name, source.content, reading)

    def _table_for(self, recipe: Recipe, source: Source) -> Table:
        if self.data_version and source is self.source and recipe.rounds == self.recipe.rounds:
            return self.table
        return source.table_with(recipe.rounds)

    def show(
        self,
        document: Document,
        source: Source,
        dataset: Dataset | None = None,
        fit: Fit | None = None,
    ) -> None:
        """Make the current step of `document` live. Its `dataset` and `fit` may be at hand."""
        step = document.step
        table = self._table_for(step.recipe, source)
        is_same_data = self.data_version and source is self.source and step.recipe == self.recipe
        dataset = dataset or (
            self.fit.dataset if is_same_data else step.recipe.dataset(table.frame)
        )
        given = Given.of(step.recipe, dataset)
        if step.fit:
            fit = fit or Fit.from_record(step.fit, dataset)
            fit.posteriors  # noqa: B018  Whatever can fail does so before anything changes.
        else:
            fit = untuned(dataset, given)
        home = Fit.from_record(step.home, dataset) if step.home else fit

        if not self.data_version or dataset is not self.fit.dataset:
            self.stop_search()
            self.search, self._memo, self.data_version = None, {}, next(_versions)
        if not step.fit and not (
            self.search and self.search.is_followed and self.search.is_running
        ):
            self.stop_search()
            self.search = Search(dataset, given)
        self._document, self.source, self.fit, self.home = document, source, fit, home
        self.table = table

    @property
    def is_unfitted(self) -> bool:
        """Whether the search ended before its first fit."""
        return not self._document.step.fit and not (self.search and self.search.best)

    @property
    def is_found(self) -> bool:
        """Whether the fit is the one that the search gives, untouched."""
        step = self._document.step
        return step.is_searched and step.fit == step.home

    def survey_models(self) -> Search:
        """The search; if there is none yet, one that compares models and leaves the fit alone."""
        dataset = self.fit.dataset
        self.search = self.search or Search(dataset, Given.of(self.recipe, dataset), False)
        return self.search

    def stop_search(self) -> None:
        if self.search:
            self.search.stop()

    @property
    def has_news(self) -> bool:
        """Whether the search has a better fit than the one last taken from it."""
        best = self.search and self.search.best
        return bool(best and not self._document.step.home and best is not self.home)

    def follow_search(self) -> None:
        """Take the search's best fit, unless the user has made a model of their own."""
        step, is_over = self._document.step, self.search and not self.search.is_running
        if self.search and (best := self.search.best) and not step.home:
            self.fit, self.home = self.fit if step.fit else best, best
            if is_over:
                self._document = self._document.with_found(
                    best.to_record(), self.search.is_complete
                )


def new_step(key: str, label: str, recipe: Recipe, dataset: Dataset) -> Step:
    """It waits for the search, unless it is the textbook's own example."""
    record = (fit := textbook_fit(key, recipe, dataset)) and fit.to_record()
    return Step(label, recipe, record or None, record or None)


def _side_effects(before: Dataset, after: Dataset, recipe: Recipe) -> str:
    sentences = [
        f"With one value, “{name}” has no part until the filter is widened."
        for name in recipe.roles.x
        if name not in after.x and name in before.x
    ]
    if (before.x, before.y) != (after.x, after.y):
        for role, meaning in _MEANINGS.items():
            old, new = (each.roles.companions.get(role) for each in (before, after))
            if new and new != old:
                sentences.append(f"“{new}” now gives the {meaning}.")
            elif old and not new:
                sentences.append(f"“{old}” no longer gives the {meaning}.")
    sentences += _role_changes(before, after)
    return " ".join(sentences)


def _role_changes(before: Dataset, after: Dataset) -> list[str]:
    old, new, sentences = before.roles, after.roles, []
    if new.subject is not None and new.subject != old.subject:
        instead = ", and no longer an input" * (new.subject in old.x)
        sentences.append(f"“{new.subject}” is now the subject{instead}.")
    elif old.subject is not None and new.subject is None:
        sentences.append(f"“{old.subject}” is no longer the subject: rows count as independent.")
    for name in new.x:
        if name in new.groups and name not in old.groups:
            sentences.append(f"The numbers in “{name}” now stand for groups.")
        elif name in old.groups and name not in new.groups:
            sentences.append(f"“{name}” is a number again.")
    return sentences


_MEANINGS = {
    "y_error": "error bars",
    "exposure": "exposure",
    "trials": "trials",
    "censored": "marks of limits",
}
