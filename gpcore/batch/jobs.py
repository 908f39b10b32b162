"""The work of a batch: a job for each file, or for each group of rows in it."""

import hashlib
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from gpcore import progress
from gpcore.analysis.checks.findings import findings
from gpcore.analysis.checks.residuals import Residuals
from gpcore.analysis.data.dataset import as_labels, require_columns
from gpcore.analysis.data.filters import BLANK
from gpcore.analysis.data.source import Source
from gpcore.analysis.fitted.horizon import forecast
from gpcore.batch.summary import failed_row, summary_row
from gpcore.batch.template import Template
from gpcore.errors import InputError
from gpcore.figures.report import report_page, results_of
from gpcore.threads import one_thread

type File = tuple[str, Callable[[], bytes]]  # its name, and a function that reads it
# Not every exception: a watcher of progress raises its own to abandon the whole batch.
_FAULTS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    MemoryError,
    TypeError,
    ValueError,
)
_MOST_WHOLE_REPORTS = 20  # Each carries 5 MB of plotly, so more share one copy.


@dataclass(frozen=True, eq=False)
class Job:
    labels: dict[str, str]  # its file, and any group
    stem: str  # of its report's name: safe on any system, and unique in the batch
    data: Callable[[], bytes] | bytes | Source | InputError

    def loaded(self) -> Job:
        """With its file's content, so that another machine can do it."""
        try:
            return replace(self, data=self.data()) if callable(self.data) else self
        except InputError as error:
            return replace(self, data=error)

    @property
    def fingerprint(self) -> bytes:
        """Of a loaded job's data."""
        if isinstance(self.data, Source):
            frame = self.data.table.frame
            return (
                repr(list(frame)).encode()
                + pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes()
            )
        return self.data if isinstance(self.data, bytes) else b""


@dataclass(frozen=True)
class Outcome:
    row: dict[str, Any]
    report: str = ""
    forecast: list[dict[str, Any]] = field(default_factory=list)  # its rows


@dataclass(frozen=True, eq=False)
class Batch:
    template: Template
    by: str | None = None
    afresh: bool = False
    has_reports: bool = True
    steps: int = 0  # to forecast

    def jobs(self, files: Sequence[File]) -> list[Job]:
        found = [job for name, read in files for job in self._jobs_of(name, read)]
        counts = Counter(job.stem.casefold() for job in found)
        return [
            replace(job, stem=f"{job.stem}-{at}") if counts[job.stem.casefold()] > 1 else job
            for at, job in enumerate(found, 1)
        ]

    def _jobs_of(self, name: str, read: Callable[[], bytes]) -> Iterator[Job]:
        stem = re.sub(r"(?s).*[/\\]|\.\w+$", "", name)
        if self.by is None:
            yield Job({"file": name}, _safe(stem), read)
            return
        try:
            source = self.template.read(name, read())
            require_columns(frame := source.table.frame, [self.by])
        except InputError as error:
            yield Job({"file": name, "group": ""}, _safe(stem), error)
            return
        for group, rows in frame.groupby(
            as_labels(frame[self.by]).astype("str").fillna(BLANK), sort=False
        ):
            table = replace(source.table, frame=rows, dropped={})
            part = Source(f"{name}, {self.by} {group}", None, table)
            yield Job({"file": name, "group": str(group)}, _safe(f"{stem}-{group}"), part)

    def outcome(self, job: Job, count: int) -> Outcome:
        """Of one loaded job among `count`. Whatever goes wrong with it, the others go on."""
        try:
            with one_thread():
                found = self._outcome(job, is_whole=not shares_plotly(count))
        except InputError as error:
            found = Outcome(failed_row(error))
        except _FAULTS as error:
            logging.getLogger(__name__).exception("The analysis of %s failed", job.labels)
            found = Outcome(failed_row(f"gpcore failed on it: {type(error).__name__}: {error}"))
        report = {"report": f"{job.stem}.html"} if found.report else {}
        return replace(found, row=job.labels | found.row | report)

    def _outcome(self, job: Job, is_whole: bool) -> Outcome:
        if isinstance(source := job.data, InputError):
            raise source
        if isinstance(source, bytes):
            source = self.template.read(job.labels["file"], source)
        assert isinstance(source, Source)
        analysis = self.template.applied(source, self.afresh)
        results = results_of(analysis)
        # Only a report needs the other checks, whose backtests take longer than the fit.
        found = results.checks.findings if self.has_reports else findings(Residuals.of(results.fit))
        row = summary_row(
            results, [f"{each.title}." for each in found] + self.template.doubts(source)
        )
        report = report_page(analysis, results).html(is_whole) if self.has_reports else ""
        ahead = forecast(analysis.fit, self.steps) if self.steps else pd.DataFrame()
        dates = {name: str for name, column in ahead.items() if column.dtype.kind == "M"}
        return Outcome(row, report, ahead.astype(dates).to_dict("records"))

    def outcomes(self, jobs: Sequence[Job]) -> list[Outcome]:
        """One after another, in this process."""
        return progress.each("Analysing", lambda job: self.outcome(job.loaded(), len(jobs)), jobs)


def shares_plotly(jobs: int) -> bool:
    return jobs > _MOST_WHOLE_REPORTS


def summary_of(outcomes: Iterable[Outcome]) -> pd.DataFrame:
    """Columns are in the order of the fullest row."""
    rows = [each.row for each in outcomes]
    names = dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row)
    return pd.DataFrame(rows, columns=list(names))


def _safe(name: str) -> str:
    """A name that had to change ends in a digest of the true one, so that no two become one."""
    safe = re.sub(r"[^\w-]+", "_", name)[:50]
    is_reserved = re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d|", safe)
    is_plain = safe == name.replace(" ", "_") and not is_reserved
    return safe if is_plain else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
