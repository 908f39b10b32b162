"""A batch, from files to a folder."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from gpcore import progress
from gpcore.analysis.answers.kept import KeptQuestion
from gpcore.analysis.files.records import recipe_record
from gpcore.analysis.fitted.fit import Fit
from gpcore.batch.folder import Folder, digest
from gpcore.batch.jobs import Batch, Job, Outcome, shares_plotly, summary_of
from gpcore.batch.summary import FAILED, failed_row
from gpcore.batch.template import Template, content_of
from gpcore.errors import InputError
from gpcore.figures.plotly_js import PLOTLY_JS
from gpcore.tables import to_csv

SUMMARY, FORECASTS = "summary.csv", "forecasts.csv"
TASK = "Analysing"


def run(
    analysis: Fit | str | Path | bytes,
    files: Sequence[str | Path] | str | Path,
    out: str | Path,
    *,
    by: str | None = None,
    jobs: int | None = None,
    search: bool = False,
    reports: bool = True,
    forecast: int = 0,
    questions: Sequence[KeptQuestion] | None = None,
) -> pd.DataFrame:
    """Apply an analysis to each file, and give the summary. What is already in `out` is not redone.

    Args:
        analysis: a fit, or the path or bytes of a saved one.
        files: their paths. A bad one gets a row with the status "failed" and the reason.
        out: the folder for `summary.csv` and a report for each file.
        by: a column. Each of its values is then analysed apart, as if it were a file.
        jobs: joblib's `n_jobs`; by default, that of any `joblib.parallel_config`, or one.
        search: whether to search for the form of model afresh.
        reports: whether to write reports.
        forecast: the number of steps to forecast, into `forecasts.csv`.
        questions: in place of those that the analysis keeps.
    """
    paths = [files] if isinstance(files, str | Path) else list(files)
    if not paths or jobs == 0 or forecast < 0:
        raise InputError("Give at least one file, one job or more, and no negative forecast.")
    template = Template.of(analysis)
    template = template if questions is None else template.asking(questions)
    batch = Batch(
        template if by is None else template.within_one(by), by, search, reports, forecast
    )
    (folder := Folder(Path(out))).create()
    for name in [SUMMARY, FORECASTS][: 1 + bool(forecast)]:
        folder.require_free(name)
    work = batch.jobs([(str(each), partial(content_of, Path(each))) for each in paths])
    if reports and shares_plotly(len(work)):
        folder.write(PLOTLY_JS.name, PLOTLY_JS.read_bytes())
    done: dict[int, Outcome] = {}
    progress.report(TASK, 0.0)
    try:
        for at, outcome in _outcomes(batch, work, folder, jobs):
            done[at] = replace(outcome, report="")
            progress.report(TASK, len(done) / len(work))
    finally:  # An interrupted run leaves the summary of what it finished.
        summary = summary_of(done[at] for at in sorted(done))
        if done:
            folder.write(SUMMARY, to_csv(summary))
        if ahead := [work[at].labels | row for at in sorted(done) for row in done[at].forecast]:
            folder.write(FORECASTS, to_csv(pd.DataFrame(ahead)))
    return summary


def _outcomes(
    batch: Batch, work: list[Job], folder: Folder, jobs: int | None
) -> Iterator[tuple[int, Outcome]]:
    """Each with the position of its job: first those of earlier runs, then the rest as they end."""
    from joblib import Parallel, delayed  # It is slow to import.

    identity, waiting = _identity(batch, len(work)), []
    for at, job in enumerate(work):
        if earlier := folder.finished(_key(identity, job.loaded())):
            yield at, earlier
        else:
            waiting.append(at)
    calls = (delayed(_outcome)(batch, identity, at, work[at].loaded(), len(work)) for at in waiting)
    for at, key, outcome in Parallel(jobs, return_as="generator_unordered")(calls):
        try:
            if outcome.report or outcome.row["status"] != FAILED:
                folder.keep(key, outcome)
        except InputError as error:
            row = {name: cell for name, cell in outcome.row.items() if name != "report"}
            outcome = replace(outcome, row=row | failed_row(error))
        yield at, outcome


def _outcome(
    batch: Batch, identity: bytes, at: int, job: Job, count: int
) -> tuple[int, str, Outcome]:
    with progress.watch(lambda *_: None):  # The batch counts whole jobs.
        return at, _key(identity, job), batch.outcome(job, count)


def _identity(batch: Batch, count: int) -> bytes:
    """All but the data on which an outcome depends."""
    template, options = batch.template, vars(batch) | {"template": shares_plotly(count)}
    parts = (
        template.fit.to_record(),
        recipe_record(template.recipe),
        template.view,
        template.options,
    )
    return json.dumps([*parts, options], default=str).encode()


def _key(identity: bytes, job: Job) -> str:
    return digest(identity, repr((job.labels, job.stem)).encode(), job.fingerprint)
