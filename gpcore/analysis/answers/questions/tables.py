"""Tables of comparisons: every pair of groups, and the effect of each input."""

from dataclasses import dataclass
from itertools import combinations, compress
from typing import Any

import numpy as np
import pandas as pd

from gpcore import progress
from gpcore.analysis.answers.questions.answer import Answer, Estimate, simultaneous
from gpcore.analysis.answers.questions.differences import cautions, is_left_out
from gpcore.analysis.answers.questions.line import At
from gpcore.analysis.answers.questions.settings import Setting, averages
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.slices import input_position
from gpcore.analysis.wording import capitalised, listed
from gpcore.arrays import Array
from gpcore.errors import InputError

MOST_GROUPS = 50


@dataclass(frozen=True, eq=False)
class Pairs(Answer):
    by: str
    # first, second, difference (the first less the second), lower, upper, differs. The limits
    # are simultaneous: all pairs lie within theirs with the probability `level`.
    table: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Effects(Answer):
    table: pd.DataFrame  # input, comparison, effect, lower, upper


def pairs(fit: Fit, by: str | None = None, at: At = None, level: float = 0.95) -> Pairs:
    """The difference between every two groups, with limits that allow for their number.

    Args:
        fit: the fit whose curve is asked about.
        by: the input that holds the groups; by default, the first of categories.
        at: values or periods for other inputs. The curve is averaged over the rest.
        level: the probability that all of the intervals hold at once.
    """
    texts = (i for i, scale in enumerate(fit.encoding.inputs) if scale.kind == "text")
    position = next(texts, None) if by is None else input_position(fit.encoding, by)
    if position is None:
        raise InputError("No input holds categories. Add one, or name an input with by=.")
    scale, values = fit.encoding.inputs[position], np.unique(fit.encoding.x[:, position])
    if len(values) > MOST_GROUPS:
        raise InputError(
            f"“{scale.name}” has {len(values):,} values, and pairs are for {MOST_GROUPS} or fewer. "
            "Filter the rows, or compare two."
        )
    common = Setting.of(fit.encoding, at or {}).without(position)
    settings = [common.at(position, z) for z in values]
    means, draws = averages(fit, settings)
    second, first = np.transpose(list(combinations(range(len(values)), 2)))
    gaps, names = means[first] - means[second], scale.decode(values)
    lower, upper = simultaneous(draws[:, first] - draws[:, second], gaps, level)
    table = pd.DataFrame({"first": names[first], "second": names[second], "difference": gaps})
    table = table.assign(lower=lower, upper=upper, differs=(lower > 0) | (upper < 0))
    ordered = [(a, b) if gap > 0 else (b, a) for a, b, gap in zip(first, second, gaps, strict=True)]
    labels = [scale.words(each) for each in scale.restore(values)]
    clear = [f"{labels[a]} is above {labels[b]}" for a, b in compress(ordered, table["differs"])]
    text = capitalised(
        f"{_held_text(common)}{fit.encoding.quantity.name} differs credibly in "
        f"{len(clear) or 'none'} of the {len(table):,} pairs of {scale.name}"
        f"{(': ' + '; '.join(clear)) * (0 < len(clear) <= 4)}. "
        f"The {100 * level:g}% intervals hold for all pairs at once."
    )
    return Pairs(
        text + next(filter(None, (s.caution for s in settings)), ""), level, scale.name, table
    )


def _held_text(common: Setting) -> str:
    return f"{common.where(common.positions)}, " * bool(common.positions)


def effects(fit: Fit, at: At = None, level: float = 0.95) -> Effects:
    """How each input moves the curve, averaged over the rows' other inputs but for those `at`.

    A category is set against the first. An input of numbers has its average slope between its
    quartiles, which for a straight line is the line's slope.

    Args:
        fit: the fit whose curve is asked about.
        at: values or periods for the inputs that are held. Those have no row in the table.
        level: the probability within each interval, one at a time.
    """
    common = Setting.of(fit.encoding, at or {})
    if not common.free:
        raise InputError("Every input is held, so none has an effect to show. Hold fewer.")
    found = progress.each(
        "Measuring the effects", lambda i: _effects_of(fit, common, i, level), common.free
    )
    rows = [row for own, _ in found for row in own]
    table = pd.DataFrame(rows, columns=["input", "comparison", "effect", "lower", "upper"])
    clear = table.loc[(table["lower"] > 0) | (table["upper"] < 0), "input"].unique()
    idle = table.loc[table["effect"].isna(), "input"].unique()
    unclear = [name for name in table["input"].unique() if name not in (*clear, *idle)]
    name = fit.encoding.quantity.name
    text = f"{name} changes credibly with {listed(clear, 12) or 'none of the inputs'}."
    if len(clear) and unclear:
        text += f" The interval includes zero for {listed(unclear, 12)}."
    if len(idle):
        text += f" There is no visible effect of {listed(idle, 12, 'or')}."
    text = capitalised(
        f"{_held_text(common)}{text} Each effect is averaged over the other inputs, and has a "
        f"{100 * level:g}% interval."
    )
    return Effects(text + "".join(dict.fromkeys(caution for _, caution in found)), level, table)


def _effects_of(fit: Fit, common: Setting, position: int, level: float) -> tuple[list[Any], str]:
    """The table's rows for one input, and any caution."""
    scale, z = fit.encoding.inputs[position], fit.encoding.x[:, position]
    values = _compared_values(scale, z)
    settings = [common.at(position, each) for each in values]
    means, draws = averages(fit, settings)
    if is_left_out(fit, Estimate.of(np.ptp(draws, axis=1), level)):
        return [(scale.name, "no visible effect: left out of the model", *[np.nan] * 3)], ""
    numbers, rows = scale.restore(values), []
    first, *others = map(scale.words, numbers.tolist())
    for at, name in enumerate(others, 1):
        comparison, per = f"{name} − {first}", 1.0
        if scale.kind != "text" and not np.isin(z, values).all():
            width = numbers[at] - numbers[0]
            unit, size = scale.per(width) if scale.kind == "date" or scale.unit else ("unit", 1.0)
            comparison, per = f"per {unit}, from {first} to {name}", width / size
        gap = Estimate.of((draws[:, at] - draws[:, 0]) / per, level, (means[at] - means[0]) / per)
        rows.append((scale.name, comparison, gap.value, gap.lower, gap.upper))
    is_of_levels = scale.kind == "text" or np.isin(z, values).all()
    return rows, cautions(fit, settings[1], settings[0]) if is_of_levels else ""


def _compared_values(scale: Scale, z: Array) -> Array:
    """Standardised: the commonest categories; or the quartiles, or if those tie, the ends."""
    if scale.kind == "text":
        values, counts = np.unique_counts(z)
        return np.sort(values[np.argsort(-counts, kind="stable")[:MOST_GROUPS]])
    quartiles = np.sort(z)[[len(z) // 4, -1 - len(z) // 4]]
    return quartiles if quartiles[0] < quartiles[1] else np.array([z.min(), z.max()])
