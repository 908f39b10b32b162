"""A visitor's analyses: opening one, starting one from a file, and keeping each as it changes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from gpcore.analysis.data.guess import guess, guess_table
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.source import Source
from gpcore.analysis.files.damage import damage_reported
from gpcore.analysis.search import Given
from gpcore.analysis.search.openings import untuned
from gpcore.analysis.search.strays import with_strays_found
from gpcore.analysis.storage.document import Document, Step
from gpcore.analysis.storage.saving import Analysis, open_analysis
from gpcore.analysis.storage.store import DAMAGED
from gpcore.errors import InputError
from gpcore.tables import Table
from gpcore.tables.table import unique_names
from gpcore.ui.examples import EXAMPLES, FIRST_EXAMPLE
from gpcore.ui.shelf import Shelf, new_key
from gpcore.ui.workspace import Workspace, new_step

SUFFIX = ".gp"
_GENERAL_SETTINGS = "learn.", "open."  # They say nothing of the data, and go along with the user.


@dataclass(frozen=True, eq=False)
class Attempt:
    """One reading of a file. If it is of no use, it is kept so that it can be corrected."""

    name: str
    content: bytes | None
    options: Mapping[str, Any]
    is_of_open_analysis: bool
    table: Table | None = None
    fault: str = ""


class Library:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.rejected: Attempt | None = None
        self.workspace = _example(FIRST_EXAMPLE)
        self._has_opened = False  # Until then, the example only holds the place.
        self._kept: Document | None = self.workspace.document  # as the shelf has it
        # For Undo and Redo: the analysis that a new one displaced, and the new one.
        self._hops: dict[tuple[str, int], str] = {}

    def names(self) -> dict[str, str]:
        """By key: the visitor's own analyses, the latest first, and then the examples."""
        own = {key: entry.name for key, entry in self.shelf.entries().items()}
        own[self.workspace.key] = self.workspace.document.name
        own = {key: name for key, name in own.items() if key not in EXAMPLES}
        return own | {key: example.title for key, example in EXAMPLES.items()}

    def open(self, key: str) -> None:
        if key in EXAMPLES and key not in self.shelf.entries():
            workspace = _example(key)
        else:
            document, source = self.shelf.get(key)
            with damage_reported(DAMAGED):
                workspace = Workspace(key, document, source)
        self._switch(workspace, kept=workspace.document)

    def _switch(self, workspace: Workspace, kept: Document | None) -> None:
        old = self.workspace
        old.follow_search()
        self.keep()
        old.stop_search()
        workspace.view |= {k: v for k, v in old.view.items() if k.startswith(_GENERAL_SETTINGS)}
        self.workspace, self._kept, self.rejected = workspace, kept, None
        self._has_opened = True
        self.keep()
        self.shelf.mark_opened(workspace.key)

    def keep(self) -> None:
        """Put the open analysis on the shelf, if it has changed."""
        workspace = self.workspace
        if (document := workspace.document) != self._kept:
            self.shelf.put(workspace.key, document, workspace.source)
            self.shelf.mark_opened(workspace.key)
            self._kept = document
        self.shelf.retry()

    def catch_up(self) -> str:
        """Take in what another tab has saved, so that this one's changes come on top of it."""
        workspace, kept = self.workspace, self._kept
        if not (kept and self._has_opened and self.shelf.is_changed_elsewhere(workspace.key)):
            return ""
        theirs, source = self.shelf.get(workspace.key, workspace.source)
        ours = workspace.document
        with damage_reported(DAMAGED):
            workspace.show(theirs, source)
        unsaved = {name: value for name, value in ours.view.items() if kept.view.get(name) != value}
        workspace.view, self._kept = {**theirs.view, **unsaved}, theirs
        if theirs.step.recipe == ours.step.recipe and ours.step.fit in (None, theirs.step.fit):
            return ""
        return "This analysis was changed in another tab. This tab now has those changes too."

    def rename(self, name: str) -> None:
        if name.strip() and name != self.workspace.document.name:
            self.workspace.rename(self._unique(name[:100]))

    def delete(self, key: str) -> str:
        """An example starts afresh."""
        name = self.names().get(key)
        self.shelf.remove(key)
        self._hops = {}
        if key == self.workspace.key:
            self.workspace.stop_search()
            self.workspace = _example(key if key in EXAMPLES else FIRST_EXAMPLE)
            self._kept, self.rejected = self.workspace.document, None
            self.open(self.workspace.key)
        return f"{name} is as it started." if key in EXAMPLES else f"{name} was deleted."

    def move(self, steps: int) -> None:
        """Undo (−1) or redo (1). Before an analysis's first step lies the one that it displaced."""
        key, self.rejected = self.workspace.key, None
        if self.workspace.label_of_move(steps):
            self.workspace.move(steps)
        elif other := self._hops.get((key, steps)):
            self.open(other)
            self._hops[other, -steps] = key

    def label_of_move(self, steps: int) -> str:
        is_hop = (self.workspace.key, steps) in self._hops
        return self.workspace.label_of_move(steps) or "Open other data" * is_hop

    def upload(self, name: str, content: bytes, key: str | None = None) -> str:
        """A new analysis of a table, or of a saved one. Tells what was assumed."""
        if name.lower().endswith(SUFFIX):
            self.add(open_analysis(content, name), key)
            return ""
        return self.read(Attempt(name, content, {}, False), {}, key)

    def add(self, analysis: Analysis, key: str | None = None) -> None:
        source, fit = analysis.source, analysis.fit.to_record()
        if not all(isinstance(column, str) for column in source.table.frame):
            raise InputError("The dashboard needs columns that are named by text. Use gp.load.")
        step = Step("Open", analysis.recipe, fit, fit)
        with damage_reported(f"The settings of {source.name} are damaged. Use another copy."):
            self._start(source, tuple(source.table.frame), step, analysis.view, key)

    def _start(
        self, source: Source, columns: tuple, step: Step, view: Mapping, key: str | None
    ) -> None:
        document = Document(self._unique(source.name), columns, (step,), view=view)
        displaced = self.workspace.key
        self._switch(Workspace(key or new_key(), document, source), kept=None)
        self._hops[self.workspace.key, -1] = displaced

    def _unique(self, name: str) -> str:
        return unique_names([*self.names().values(), name])[-1]

    @property
    def reading(self) -> Attempt:
        """That of the open analysis."""
        source = self.workspace.source
        return Attempt(
            source.name, source.content, self.workspace.recipe.reading, True, source.table
        )

    def read(self, attempt: Attempt, changes: Mapping[str, Any], key: str | None = None) -> str:
        """Read the attempt's file with those options changed. None clears one."""
        if attempt.is_of_open_analysis and not attempt.fault:
            attempt = self.reading
        options = {k: v for k, v in {**attempt.options, **changes}.items() if v is not None}
        table = None
        try:
            source = Source.read(attempt.name, attempt.content or b"", options)
            table = source.table
            if attempt.is_of_open_analysis:
                return self._read_again(source, options)
            return self._read_first(source, options, key)
        except InputError as error:
            self.rejected = replace(attempt, options=options, table=table, fault=str(error))
            raise InputError(f"{attempt.name} was not opened. {error}") from None

    def _read_again(self, source: Source, options: Mapping[str, Any]) -> str:
        old, recipe = self.workspace.table, self.workspace.recipe
        rows = [(len(each.frame), each.options.get("sheet")) for each in (old, source.table)]
        outliers = recipe.outliers if rows[0] == rows[1] else ()
        try:
            carried, remark = _carried(
                replace(recipe, reading=options, outliers=outliers), source.table
            )
        except InputError:
            carried, remark = _guessed(source.table, options)
            carried = replace(carried, rounds=recipe.rounds)
        self.workspace.start_over("Read differently", carried, source)
        self.rejected = None
        is_put_back = recipe.outliers and not carried.outliers
        return remark + " The rows have changed, so those left out are back." * bool(is_put_back)

    def stack(self, names: Sequence[str]) -> str:
        """Fit those columns as groups of one measurement. With no names, unstack."""
        workspace = self.workspace
        old, recipe = workspace.source, workspace.recipe
        if list(names) == recipe.reading.get("stack", []):
            return ""
        options = {k: v for k, v in recipe.reading.items() if k != "stack"}
        options |= {"stack": list(names)} if names else {}
        source = Source.read(old.name, old.content or b"", options)
        carried, remark = _carried(
            _restacked(recipe, old.table, source.table, options), source.table
        )
        workspace.start_over("Stack columns" if names else "Unstack columns", carried, source)
        return remark + " The rows have changed, so those left out are back." * bool(
            recipe.outliers
        )

    def _read_first(self, source: Source, options: Mapping[str, Any], key: str | None) -> str:
        columns, view = tuple(source.table.frame), {}
        if (earlier := self._earlier(columns)) and (sequel := _sequel(earlier, source, options)):
            (source, recipe, remark), view = sequel, dict(earlier.view)
        else:
            recipe, remark = _guessed(source.table, options)
        step = Step("Open", with_strays_found(recipe, source.table.frame)[0])
        self._start(source, columns, step, view, key)
        return remark

    def _earlier(self, columns: tuple[str, ...]) -> Document | None:
        """The visitor's open or latest analysis of a file with those columns."""
        entries = self.shelf.entries()
        for key in self.workspace.key, *entries:
            if key in entries and key not in EXAMPLES and set(entries[key].columns) == set(columns):
                with suppress(InputError):
                    return self.shelf.document(key)
        return None


def _example(key: str) -> Workspace:
    example = EXAMPLES[key]
    source = Source.read(example.file, example.content, {})
    frame = source.table.frame
    step = new_step(key, "Open", example.recipe, example.recipe.dataset(frame))
    return Workspace(key, Document(example.title, tuple(frame), (step,)), source)


def _sequel(
    earlier: Document, source: Source, options: Mapping[str, Any]
) -> tuple[Source, Recipe, str] | None:
    """A newer file under the earlier one's recipe, if that suits it, and a word on what is kept."""
    recipe = replace(earlier.step.recipe, outliers=(), keeps_strays=False, rounds=())
    for reading in options or recipe.reading, options:
        with suppress(InputError):
            read, kept = source, "roles and filters"
            if reading != options:
                read = Source.read(source.name, source.content or b"", reading)
                kept = "roles, filters and way of reading"
            carried, lost = _carried(replace(recipe, reading=reading), read.table)
            return (
                read,
                carried,
                f"It has the columns of {earlier.name}, whose {kept} are kept. {lost}",
            )
    return None


def _carried(recipe: Recipe, table: Table) -> tuple[Recipe, str]:
    """As much of `recipe` as suits `table`, and a word on what does not. Its roles must."""
    suited = replace(recipe, strays=()).suited_to(table.frame)
    dataset = with_strays_found(suited, table.frame)[1]
    untuned(dataset, Given.of(suited, dataset))
    lost = (name for name in recipe.filters if name not in suited.filters)
    return suited, " ".join(f"The filter on “{name}” no longer fits, and is gone." for name in lost)


def _restacked(recipe: Recipe, old: Table, new: Table, reading: Mapping[str, Any]) -> Recipe:
    """The stacked values against the same inputs, by source; once parted, the first of them."""
    before, frame = recipe.roles, new.frame
    *source, y = new.stacked or recipe.reading["stack"][:1]
    gone = {y, *old.stacked}
    x = [name for name in before.x if name in frame and name not in gone]
    subject = before.subject if before.subject in frame else None
    x += [name for name in source if name != subject]
    groups = tuple(name for name in before.groups if name in x)
    roles = replace(guess(frame, x or None, y, subject), subject=subject, groups=groups)
    transforms = {name: each for name, each in recipe.transforms.items() if name in x}
    return Recipe(roles, reading, recipe.filters, mean=recipe.mean, transforms=transforms)


def _guessed(table: Table, reading: Mapping[str, Any]) -> tuple[Recipe, str]:
    roles = guess_table(table)
    remark = "The columns are a first guess. To change them, click the line at the top."
    has_doubts = any(each.ambiguous for each in table.assumptions)
    doubt = " Check how the file was read: some of it is in doubt." * has_doubts
    return Recipe(roles, reading), remark + doubt
