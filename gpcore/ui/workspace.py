"""One visitor's data, model and settings. A change that fails leaves everything as it was."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.guess import guess_selection
from gpcore.analysis.data.selection import Selection
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search import Given
from gpcore.analysis.search.openings import untuned
from gpcore.analysis.search.strays import with_strays_set_aside
from gpcore.errors import InputError
from gpcore.tables import Table, column_kind, read_table
from gpcore.ui.background import Search
from gpcore.ui.examples import EXAMPLES

Result = TypeVar("Result")

_MOST_UNDONE = 5


@dataclass(frozen=True, eq=False)
class Source:
    """A file, and how it was read."""

    name: str
    content: bytes | None  # absent from an analysis that was saved by a program
    options: dict[str, Any] = field(default_factory=dict)  # the overrides alone
    example: str | None = None


@dataclass(frozen=True, eq=False)
class Rejected:
    """The last file that could not be used, kept so that its reading can be corrected."""

    source: Source
    table: Table | None
    reason: str


@dataclass(frozen=True, eq=False)
class Repair:
    label: str
    before: Fit
    after: Fit


class Work(NamedTuple):
    """What `Workspace.install` needs to bring a state back."""

    source: Source
    table: Table
    selection: Selection
    fit: Fit | None


class Workspace:
    source: Source
    table: Table
    selection: Selection
    fit: Fit
    home: Fit  # what "Reset" returns to

    def __init__(self) -> None:
        self.view: dict[str, Any] = {}  # the pages' settings, as plain data
        self.data_version = 0
        self.search: Search | None = None
        self.rejected: Rejected | None = None
        self.repairs: list[Repair] = []
        self.own: Work | None = None  # set aside for an example
        self.before_override: Work | None = None
        self._placeholder: Fit | None = None
        self._memo: dict[str, tuple[object, Any]] = {}
        self.open_example("auto")

    def __del__(self) -> None:
        self.stop_search()

    def memo(self, slot: str, key: object, build: Callable[[], Result]) -> Result:
        """`build()`, remembered until `key` or the data changes. One value is kept a slot."""
        memo = self._memo  # A newer run may replace it while this one builds.
        if slot not in memo or memo[slot][0] != key:
            memo[slot] = key, build()
        return memo[slot][1]

    def scratch(self, slot: str, key: object = ()) -> dict[str, Any]:
        """A dictionary that lasts as a `memo` does, and is neither saved nor linked."""
        return self.memo(slot, key, dict)

    def open_example(self, key: str) -> None:
        example = EXAMPLES[key]
        table, selection = read_table(example.content), Selection((example.x,), example.y)
        encoding = Encoding(selection.dataset(table.frame))
        fit = Fit(encoding, example.model) if example.model else None
        if self.data_version and not self.source.example:
            self.own = self.work
        self.install(Source(example.file, example.content, example=key), table, selection, fit)

    def open(self, source: Source, selection: Selection | None = None) -> str:
        """Read a file and fit it: on `selection` as far as that still applies, else on a guess."""
        table = None
        try:
            table = read_table(source.content or b"", **source.options)
            if [column_kind(column) for _, column in table.frame.items()] == ["number"]:
                table = read_table(source.content or b"", **source.options | {"row_numbers": True})
            kept = selection and selection.carried_over(self.table.frame, table.frame)
            self.install(source, table, chosen := kept or guess_selection(table.frame))
        except InputError as error:
            self.rejected = Rejected(source, table, str(error))
            raise InputError(f"{source.name} was not opened. {error}") from None
        if not kept:
            guess = f"A first guess: {chosen.y} against {chosen.x[0]}. The sidebar changes that."
            has_doubts = any(each.ambiguous for each in table.assumptions)
            return guess + " Check how the file was read: some of it is in doubt." * has_doubts
        return "" if kept == selection else "A filter no longer fits its column, and was removed."

    def reread(self, source: Source, changes: dict[str, Any]) -> str:
        options = {k: v for k, v in (source.options | changes).items() if v is not None}
        before = self.work if source is self.source else None
        remark = self.open(
            replace(source, options=options, example=None), before and before.selection
        )
        self.before_override = before
        return remark

    @property
    def work(self) -> Work:
        return Work(self.source, self.table, self.selection, None if self.is_unfitted else self.fit)

    def select(self, selection: Selection) -> None:
        self.install(self.source, self.table, selection)

    def install(
        self, source: Source, table: Table, selection: Selection, fit: Fit | None = None
    ) -> None:
        """Make this the current data. Without a fit, the search for one starts."""
        given = Given.of(selection)
        start = fit or untuned(with_strays_set_aside(selection.dataset(table.frame), given), given)
        self.stop_search()
        self.search = None if fit else Search(start.dataset, given)
        # Settings that name columns, or are in their units, go with the data.
        is_same_table = self.data_version > 0 and table is self.table
        lasting = ("learn.", "open.") + ("table.",) * is_same_table
        self.before_override = self.before_override if is_same_table else None
        self.view = {name: value for name, value in self.view.items() if name.startswith(lasting)}
        self.source, self.table, self.selection = source, table, selection
        self._placeholder = None if fit else start
        self.fit = self.home = start
        self.rejected, self.repairs, self._memo = None, [], {}
        self.data_version += 1

    @property
    def is_unfitted(self) -> bool:
        """Whether the search ended before its first fit."""
        return self.fit is self._placeholder

    def use(self, fit: Fit) -> None:
        """Make `fit` current, if it can be computed."""
        fit.posteriors  # noqa: B018
        self.fit = fit

    def repair(self, label: str, mend: Callable[[Fit], Fit]) -> None:
        before = self.fit
        self.use(mend(before))
        self.repairs = [*self.repairs[-_MOST_UNDONE + 1 :], Repair(label, before, self.fit)]

    def undo_repair(self) -> None:
        self.use(self.repairs[-1].before)
        self.repairs = self.repairs[:-1]

    def search_again(self, mean: str) -> None:
        self.stop_search()
        self.search, self.home = Search(self.fit.dataset, Given.of(self.selection, mean)), self.fit

    def survey_models(self) -> Search:
        """The search; if there is none yet, one that compares models and leaves the fit alone."""
        self.search = self.search or Search(
            self.fit.dataset, Given.of(self.selection), is_followed=False
        )
        return self.search

    def stop_search(self) -> None:
        if self.search:
            self.search.stop()

    @property
    def has_news(self) -> bool:
        """Whether the search has a better fit than the one last taken from it."""
        return bool(self.search and self.search.best and self.search.best is not self.home)

    def follow_search(self) -> None:
        """Take the search's best fit, unless the user has made a model of their own."""
        if self.search and (best := self.search.best):
            if self.fit is self.home:
                self.fit = best
            self.home = best
