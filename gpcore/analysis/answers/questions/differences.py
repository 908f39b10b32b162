"""How much do two groups, two settings or two periods differ?"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.answers.questions.answer import Answer, Estimate, simultaneous
from gpcore.analysis.answers.questions.line import Between, Line, Stretches
from gpcore.analysis.answers.questions.settings import Setting, averages
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.slices import input_position
from gpcore.analysis.wording import capitalised, listed
from gpcore.arrays import Array
from gpcore.errors import InputError

_FEWEST_STEPS, _MOST_STEPS = 40, 150


@dataclass(frozen=True, eq=False)
class Difference(Answer):
    first: dict[str, Any]
    second: dict[str, Any]
    means: tuple[Estimate, Estimate]  # of the curve, under each
    difference: Estimate  # the first less the second
    ratio: Estimate | None  # the first over the second, if both are surely above zero
    along: str | None = None
    # x, difference, lower, upper, and with a ratio also ratio, ratio_lower, ratio_upper. The
    # limits are simultaneous: the whole curve lies within them with the probability `level`.
    band: pd.DataFrame | None = None
    higher: Stretches = ()  # where the whole band is above zero
    lower: Stretches = ()


def difference(
    fit: Fit,
    first: Mapping[str, Any],
    second: Mapping[str, Any],
    along: str | None = None,
    between: Between = None,
    level: float = 0.95,
) -> Difference:
    """The curve under the `first` setting, less and over the curve under the `second`.

    Args:
        fit: the fit whose curve is asked about.
        first, second: a value, or a period (low, high), for some of the inputs. The curve is
            averaged over the others, as they occur in the rows.
        along: an input along which to give the difference too, in place of any value for it.
        between: the range of that input; by default, where both settings have rows.
        level: the probability within each interval, and within the whole band.
    """
    one, other = Setting.of(fit.encoding, first), Setting.of(fit.encoding, second)
    names = [[each.text_of(i) for i in each.positions] for each in (one, other)]
    if names[0] == names[1] and one.held == other.held:
        raise InputError("The two settings are the same. Let them differ in an input.")
    means, draws = averages(fit, [one, other])
    gap = Estimate.of(draws[:, 0] - draws[:, 1], level, means[0] - means[1])
    ratio = None
    if _are_positive(draws):
        ratio = Estimate.of(draws[:, 0] / draws[:, 1], level, means[0] / means[1])
    text = _sentence(fit, one, other, means, gap, ratio, level)
    each = tuple(Estimate.of(draws[:, i], level, means[i]) for i in range(2))
    found = dict(first), dict(second), (each[0], each[1]), gap, ratio
    if along is None:
        return Difference(text + cautions(fit, one, other), level, *found)
    line = _line(fit, one, other, along, between)
    band = _band(line, one, other, level)
    higher, lower = line.stretches(band["lower"] > 0), line.stretches(band["upper"] < 0)
    verdict = f"Along {along}, it is {line.verdict({'higher': higher, 'lower': lower})}"
    if not (higher or lower):
        verdict = f"The difference is not settled at any one value of {along}"
    text += f" {verdict}, by a band that holds for the whole range at once."
    return Difference(text + cautions(fit, one, other), level, *found, along, band, higher, lower)


def is_left_out(fit: Fit, gap: Estimate) -> bool:
    """Whether a difference is zero only because no model has a term for it."""
    return bool(max(-gap.lower, gap.upper) < 1e-6 * np.ptp(fit.dataset.rates))


def _are_positive(draws: Array) -> bool:
    return bool((draws > 0).all())


def _sentence(
    fit: Fit,
    one: Setting,
    other: Setting,
    means: Array,
    gap: Estimate,
    ratio: Estimate | None,
    level: float,
) -> str:
    quantity = fit.encoding.quantity
    common = [
        i for i in one.positions if i in other.positions and one.text_of(i) == other.text_of(i)
    ]
    first, second = (s.where([i for i in s.positions if i not in common]) for s in (one, other))
    if is_left_out(fit, gap):
        return capitalised(
            f"{quantity.name} is the same {first} as {second}: there is no visible effect, so the "
            "model leaves it out. A small one may exist."
        )
    way = " higher" if gap.value >= 0 else " lower"
    size = (abs(gap) * quantity.factor).text(level, quantity.gap_unit, way)
    text = f"{one.where(common)}, " * bool(common)
    text += f"{quantity.name} is {size} {first} than {second}"
    if free := [fit.dataset.x[i] for i in one.free if i in other.free]:
        text += f", averaged over {listed(free) if len(free) < 5 else 'the other inputs'}"
    width = max((gap.upper - gap.lower) / 2, np.abs(means).max() / 1e4)
    text += f": {' against '.join(quantity.text(each, width) for each in means)}"
    text = capitalised(text) + (f", a ratio of {ratio.text(None, null=1)}." if ratio else ".")
    return text + " The data do not settle which is higher." * (gap.lower <= 0 <= gap.upper)


def cautions(fit: Fit, one: Setting, other: Setting) -> str:
    """Sentences, each after a space, on what a comparison of those two cannot show."""
    return _on_overlap(one, other) + _on_subjects(fit, one, other) + _on_outliers(fit, one, other)


def _on_subjects(fit: Fit, one: Setting, other: Setting) -> str:
    encoding = fit.encoding
    if encoding.subject is None:
        return ""
    own, its = (np.unique(encoding.x[each.is_in_groups(encoding.x), -1]) for each in (one, other))
    if len(own) == 1 == len(its) and own != its:
        return (
            f" Each has just one {encoding.subject.name}, so their difference cannot be told from "
            "the difference between any two."
        )
    return ""


def _on_outliers(fit: Fit, one: Setting, other: Setting) -> str:
    """They may be the very effect, as when a few respond strongly."""
    x = fit.encoding.x[fit.outliers]
    own, its = (each.is_in_groups(x) for each in (one, other))
    if abs(own.sum() - its.sum()) < 2:
        return ""
    return (
        " This compares ordinary readings, and leaves out the outliers: "
        f"{own.sum():,} in the first, and {its.sum():,} in the second."
    )


def _on_overlap(one: Setting, other: Setting) -> str:
    """On a setting that never occurs, or on two that never meet the same other inputs."""
    if found := "".join(dict.fromkeys([one.caution, other.caution])):
        return found
    for i in set(one.free) & set(other.free) if not one.periods and not other.periods else ():
        a, b, scale = one.own_rows[:, i], other.own_rows[:, i], one.encoding.inputs[i]
        is_apart = a.max() < b.min() or b.max() < a.min()
        if not np.isin(a, b).any() if scale.kind == "text" else is_apart:
            return (
                f" In the data, {one} and {other} never occur with the same "
                f"{scale.name}, so telling their effects apart rests on the model's form."
            )
    return ""


def _line(fit: Fit, one: Setting, other: Setting, along: str, between: Between) -> Line:
    position = input_position(fit.encoding, along)
    scale, both = fit.encoding.inputs[position], [each.without(position) for each in (one, other)]
    if both[0].held == both[1].held and not both[0].periods and not both[1].periods:
        raise InputError(f"The settings differ only in “{along}”. Ask along another input.")
    if between is None and scale.kind != "text" and all(len(each.own_rows) for each in both):
        low = max(each.own_rows[:, position].min() for each in both)
        high = min(each.own_rows[:, position].max() for each in both)
        ends = scale.restore(np.array([low, high])).clip(scale.low, scale.high)
        between = list(scale.values(ends)) if low < high else None
    line = Line.of(fit, along, None, between)
    return line.cut(int(np.clip(4 * line.width / line.detail, _FEWEST_STEPS, _MOST_STEPS)))


def _band(line: Line, one: Setting, other: Setting, level: float) -> pd.DataFrame:
    settings = [each.without(line.position) for each in (one, other)]
    means, draws = averages(
        line.fit, [each.at(line.position, z) for each in settings for z in line.z]
    )
    (first, second), (firsts, seconds) = np.hsplit(means, 2), np.hsplit(draws, 2)
    lower, upper = simultaneous(firsts - seconds, first - second, level)
    band = {"x": line.scale.values(line.numbers), "difference": first - second}
    band |= {"lower": lower, "upper": upper}
    if _are_positive(draws):
        lower, upper = np.exp(simultaneous(np.log(firsts / seconds), np.log(first / second), level))
        band |= {"ratio": first / second, "ratio_lower": lower, "ratio_upper": upper}
    return pd.DataFrame(band)
