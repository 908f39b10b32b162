"""How an experiment has gone: the best run so far, round by round."""

import numpy as np
import pandas as pd

from gpcore.analysis.data.dataset import require_columns
from gpcore.analysis.data.rounds import round_column
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.experiments.grid import by_column
from gpcore.analysis.experiments.limits import Limits, limit_ends, response_name
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.predictions import ADDED, added_columns
from gpcore.analysis.wording import value_text
from gpcore.errors import InputError

_SLIM_CHANCE = 0.05


def best_so_far(fit: Fit, goal: str = "maximise", limits: Limits | None = None) -> pd.DataFrame:
    """By round, the best run up to then whose readings met `limits`: its inputs and responses.

    Rounds before the first such run are left out.

    Args:
        fit: a fit of the runs, whose table numbers them in a column "round".
        goal, limits: as for `suggest`.
    """
    dataset, runs = fit.dataset, run_history(fit, goal, limits)
    best = runs["best row"].groupby(runs["round"]).last().loc[lambda rows: rows >= 0]
    names = dict.fromkeys([*dataset.x, dataset.y, *map(response_name, limits or {})])
    rows = dataset.table.iloc[dataset.positions[best.to_numpy()]][list(names)]
    return rows.set_axis(best.index)


def run_history(fit: Fit, goal: str, limits: Limits | None) -> pd.DataFrame:
    """The fitted rows in the order of their rounds.

    Its columns are `round`, `reading` (for each unit of exposure or each trial), `is within` the
    limits, and the position of the `best row` so far, or −1 while none is within them.
    """
    if goal not in ("maximise", "minimise"):
        raise InputError(f'The best run needs the goal "maximise" or "minimise", not {goal!r}.')
    dataset, is_within = fit.dataset, np.ones(len(fit.dataset), dtype=bool)
    for response, pair in by_column(limits, "limits").items():
        (low, high), name = limit_ends(response, pair), response_name(response)
        require_columns(dataset.table, [name])
        values = Scale(name, "number").numbers(dataset.table[name])[dataset.positions]
        is_within &= (low <= values) & (values <= high)
    rounds = np.ones(len(dataset), dtype=np.int64)
    if (name := round_column(dataset.table)) in dataset.table and name not in dataset.roles.columns:
        rounds = dataset.table[name].to_numpy(np.int64)[dataset.positions]

    order = np.argsort(rounds, kind="stable")
    merit = np.where(is_within, dataset.rates * (1 if goal == "maximise" else -1), -np.inf)[order]
    is_record = merit > np.maximum.accumulate(np.append(-np.inf, merit))[:-1]
    last_record = np.maximum.accumulate(np.where(is_record, np.arange(len(merit)), -1))
    return pd.DataFrame(
        {
            "round": rounds[order],
            "reading": dataset.rates[order],
            "is within": is_within[order],
            "best row": np.where(last_record < 0, -1, order[last_record]),
        },
        index=order,
    )


def best_text(fit: Fit, history: pd.DataFrame, limited: list[str]) -> str:
    """A sentence on the best run in `history`."""
    dataset, row = fit.dataset, history["best row"].iloc[-1]
    if row < 0:
        return "No run has met the limits yet."
    run = dataset.table.iloc[dataset.positions[row]]
    inputs = ", ".join(f"{name} {value_text(run[name])}" for name in dataset.x)
    others = "".join(f" and {name} {value_text(run[name])}" for name in limited)
    per = "" if dataset.roles.size is None else f" per unit of {dataset.roles.size}"
    reading = value_text(run[dataset.y] if dataset.words else dataset.rates[row])
    when = f", in round {history['round'][row]}" * (history["round"].nunique() > 1)
    within = " within the limits" * bool(limited)
    return (
        f"The best run{within} so far gave {dataset.y} {reading}{per}{others}, at {inputs}{when}."
    )


def seems_finished(
    fit: Fit, history: pd.DataFrame, goal: str, planned: pd.DataFrame, limit_count: int
) -> bool:
    """Whether every row of `suggest` would likely lose to the best run, or break a limit."""
    if (row := history["best row"].iloc[-1]) < 0:
        return False
    best = fit.predict(fit.dataset.frame.iloc[[row]][list(fit.dataset.x)])["mean"].item()
    added, chances = (
        added_columns(planned),
        planned.iloc[:, -len(ADDED) - limit_count : -len(ADDED)],
    )
    loses = added["upper"] < best if goal == "maximise" else added["lower"] > best
    breaks = (chances < _SLIM_CHANCE).any(axis=1)
    return bool((loses | breaks).all())
