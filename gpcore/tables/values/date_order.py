"""Whether 01/02/03 starts with its day, its month or its year, from the whole column."""

import numpy as np
import pandas as pd

from gpcore.tables.table import Assumption, Column, quoted


def choose_order(
    name: str, texts: list[str], readings: dict[str, np.ndarray], given: str | None, has_times: bool
) -> Column:
    """The order that fits most days; else the one given; else the one with the most even steps."""
    orders = _fitting_orders(readings, given)
    if not (differ := _differences(readings[orders[0]], readings[orders[-1]])).any():
        text = f"The dates in {quoted([name])} were read {orders[0]}"
        defies = given is not None and given not in orders
        note = Assumption(f"{text}, as they do not fit {given}." if defies else f"{text}.", defies)
        return Column(readings[orders[0]], [note], orders[0], is_order_proven=len(orders) == 1)
    example = texts[differ.argmax()]
    mark = example.strip("0123456789")[0]
    usual = {"/": "month-first", "-": "year-first"}.get(mark)

    def oddness(order: str) -> tuple[bool, bool, list[int], float, bool]:
        is_rare = mark == "." and order == "month-first"  # Those who write dots put the day first.
        steps = _steps(readings[order])
        # Several times a day suggest days in a row; exactly twelve dates, the months of a year.
        span = float(steps.sum()) * (1 if has_times else -1 if len(steps) == 11 else 0)
        return order != given, is_rare, _unevenness(steps), span, order != usual

    orders.sort(key=oddness)
    order, other = orders[:2]
    day = pd.Timestamp(readings[order][differ.argmax()])
    text = (
        f"The dates in {quoted([name])} fit more than one order. "
        f"They were read {order}, so {example} is {day.date()}."
    )
    note = Assumption(text, order != given, {"date_order": other}, f"Read them {other}")
    return Column(readings[order], [note], order)


def _fitting_orders(readings: dict[str, np.ndarray], given: str | None) -> list[str]:
    failures = {order: np.isnat(days).sum() for order, days in readings.items()}
    orders = [order for order in readings if failures[order] == min(failures.values())]
    # Nearly any 31/01/24 could be year-first, so that must draw the days much closer together.
    if orders[1:] and orders[-1] == "year-first" != given:
        spans = [_steps(readings[order]).sum() for order in orders]
        return orders if spans[-1] < min(spans[:-1]) / 5 else orders[:-1]
    return orders


def _differences(days: np.ndarray, others: np.ndarray) -> np.ndarray:
    return (days != others) & ~np.isnat(days) & ~np.isnat(others)


def _steps(days: np.ndarray) -> np.ndarray:
    return np.diff(np.unique(days[~np.isnat(days)]).view(np.int64))


def _unevenness(steps: np.ndarray) -> list[int]:
    """The longest step between days over the usual one, and over the shortest, in powers of two."""
    others = (np.median(steps), steps.min()) if len(steps) else ()
    return [round(np.log2(steps.max() / other)) for other in others]
