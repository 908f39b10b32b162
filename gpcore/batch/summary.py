"""What a fit says, as the cells of one row."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import pandas as pd

from gpcore.analysis.answers import questions
from gpcore.analysis.checks.results import Results
from gpcore.analysis.fitted.describe import title
from gpcore.errors import InputError

OK, CONCERNS, FAILED = "ok", "concerns", "failed"
Cells = Iterator[tuple[str, Any]]
_MOST_ROWS = 100  # of an answer's table


def failed_row(reason: object) -> dict[str, Any]:
    return {"status": FAILED, "reason": str(reason)}


def summary_row(results: Results, concerns: list[str]) -> dict[str, Any]:
    """`concerns` are sentences on the fit, and on how the file was read."""
    fit = results.fit
    refusals = [str(each) for each in results.answers if isinstance(each, InputError)]
    status = FAILED if refusals else CONCERNS if concerns else OK
    answers = {
        f"{number} {getattr(asked, 'kind', 'answer')}": answer
        for number, (asked, answer) in enumerate(
            zip(results.asked, results.answers, strict=True), 1
        )
        if not isinstance(answer, InputError)
    }
    return {
        "status": status,
        "rows": len(fit.dataset),
        **{name: cell for each in answers.items() for name, cell in _cells(*each)},
        "reason": " ".join(refusals + concerns),
        **{name: answer.sentence for name, answer in answers.items()},
        "findings": " ".join(results.headlines),
        "model": title(fit),
        "notes": " ".join(fit.notes),
    }


def _cells(name: str, value: Any) -> Cells:
    """Every estimate and chance in an answer, at any depth."""
    match value:
        case questions.Estimate():
            yield from zip(
                (name, f"{name} lower", f"{name} upper"),
                map(_plain, vars(value).values()),
                strict=True,
            )
        case questions.Calibration(table=table):
            yield from _table_cells(name, table, ["unknown"], "estimate")
        case questions.Pairs(table=table):
            yield from _table_cells(name, table, ["first", "second"], "difference")
        case questions.Effects(table=table):
            # A slope's label holds quartiles, which differ from file to file.
            labels = table["comparison"].str.partition(",")[0]
            yield from _table_cells(
                name, table.assign(comparison=labels), ["input", "comparison"], "effect"
            )
        case list() | tuple():
            for number, each in enumerate(value, 1):
                yield from _cells(f"{name} ({number})", each)
        case dict():
            for key, each in value.items():
                yield from _cells(f"{name} {key}", each)
        case _ if is_dataclass(value):
            for key, each in ((f.name, getattr(value, f.name)) for f in fields(value)):
                label = name if isinstance(each, list | tuple) and key in name else f"{name}: {key}"
                is_chance = key.startswith("chance") and isinstance(each, float)
                yield from [(label, each)] if is_chance else _cells(label, each)


def _table_cells(name: str, table: pd.DataFrame, labels: list[str], value: str) -> Cells:
    for _, row in table.head(_MOST_ROWS).iterrows():
        label = f"{name}: {', '.join(map(str, row[labels]))}"
        yield from _cells(label, questions.Estimate(*row[[value, "lower", "upper"]]))
        yield from [(f"{label} flag", row["flag"])] if "flag" in row else []


def _plain(value: Any) -> float | str:
    return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else float(value)
