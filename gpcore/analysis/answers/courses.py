"""What the curve does along one input, as a sentence with intervals."""

import numpy as np

from gpcore.analysis.answers.questions.answer import Estimate
from gpcore.analysis.answers.questions.settings import Setting, averages
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.outline import Outline
from gpcore.analysis.wording import capitalised
from gpcore.arrays import Array, own_rng
from gpcore.kernels import Constant, Step

LEVEL = 0.95
EFFORT = 0.2  # of a question's, since findings are shown unasked
_STEPS, _ROWS = 60, 32  # along the input, and averaged over at each
_FEW_VALUES = 12
_MOST_TURNS = 2  # that a sentence follows one by one


def course_sentence(fit: Fit, position: int) -> str:
    """Along an input of numbers or dates, averaged over the others."""
    outline = outline_along(fit, position)
    marks, is_monotone = outline.landmarks, bool(fit.dataset.roles.monotone)
    if fit.changes and all(isinstance(each.kernel, Constant | Step) for each in fit.components):
        ends = [_setting(fit, position, outline, at) for at in (marks[0], marks[-1])]
        first, last = height_texts(fit, *averages(fit, ends, EFFORT))
        name = fit.encoding.quantity.name
        return f"Otherwise {name} is level: {first} at first and {last} at last."
    has_many_turns = len(marks) > _MOST_TURNS + 2
    wanders = has_many_turns and not outline.run and not is_monotone
    if is_monotone:
        marks = [marks[0], marks[-1]]
    elif has_many_turns:
        marks = list(outline.run or (int(outline.heights.argmin()), int(outline.heights.argmax())))
    means, draws = averages(fit, [_setting(fit, position, outline, at) for at in marks], EFFORT)
    kept = _credible(draws)
    marks, means, draws = [marks[at] for at in kept], means[kept], draws[:, kept]

    quantity, scale = fit.encoding.quantity, fit.encoding.inputs[position]
    places = [_place(fit, position, outline, at) for at in marks]
    heights = height_texts(fit, means, draws)
    if len(marks) > 2:
        return capitalised(f"{quantity.name} {_with_turns(fit, heights, places, means, draws)}.")
    net = Estimate.of(draws[:, 1] - draws[:, 0], LEVEL, means[1] - means[0]) * quantity.factor
    if not net.has_sign:
        return (
            f"{capitalised(quantity.name)} shows no clear change with {scale.name}: it is "
            f"{heights[0]} {places[0]} and {heights[1]} {places[1]}, a difference of "
            f"{net.text(LEVEL, quantity.gap_unit)}."
        )
    size = abs(net).text(LEVEL, quantity.gap_unit)
    if wanders:
        return (
            f"{capitalised(quantity.name)} goes up and down, between a low of {heights[0]} "
            f"{places[0]} and a high of {heights[1]} {places[1]}: a range of {size}."
        )
    for at in (at for at in range(2) if 0 < marks[at] < len(outline.z) - 1):
        heights[at] = f"a {'high' if means[at] == means.max() else 'low'} of {heights[at]}"
    is_plain = not fit.changes and (has_many_turns or not outline.landmarks[2:])
    bend = outline.bend if is_plain else ""
    return (
        f"{capitalised(quantity.name)} {'rises' if net.value > 0 else 'falls'} from {heights[0]} "
        f"{places[0]} to {heights[1]} {places[1]}{f', {bend}' * bool(bend)}: "
        f"a {'rise' if net.value > 0 else 'fall'} of {size}."
    )


def height_texts(fit: Fit, means: Array, draws: Array) -> list[str]:
    """To the digits of the difference between the first two; a much smaller one gets its own."""
    common, own = 2 * np.std(draws[:, 1] - draws[:, 0]), 2 * draws.std(axis=0)
    widths = np.minimum(common, np.maximum(own, np.abs(means)))
    return list(map(fit.encoding.quantity.text, means, widths, strict=True))


def outline_along(fit: Fit, position: int) -> Outline:
    """The leading model's curve, averaged over the other inputs and over a turn of any cycle."""
    encoding, rng = fit.encoding, own_rng()
    rows = encoding.of_subject(encoding.x[rng.permutation(len(encoding.x))[:5000]])
    scale = encoding.inputs[position]
    low, high = scale.standardise(np.array([scale.low, scale.high]))
    periods = (each.period for each in fit.cycles if each.position == position)
    window = max((each for each in periods if each < (high - low) / 2), default=0.0)
    values = np.unique(rows[:, position].clip(low, high))
    if len(encoding.numeric) > 1 and len(values) > _FEW_VALUES and position != encoding.time:
        # The extremes of one input seldom meet all values of the others.
        inner = np.quantile(rows[:, position], [0.025, 0.975], method="nearest")
        low, high = inner if inner[0] < inner[1] else (low, high)
    count = _ROWS if window or len(encoding.inputs) > 1 else 1
    if window:
        z = np.linspace(low + window / 2, high - window / 2, _STEPS)
    else:
        # Where the rows are, so that a narrow peak is not stepped over.
        inside = np.unique([low, *values[(low < values) & (values < high)], high])
        z = inside[np.unique(np.linspace(0, len(inside) - 1, 2000 // count).astype(int))]
    x = np.tile(np.resize(rows, (count, encoding.width)), (len(z), 1))
    x[:, position] = (z[:, None] + window * ((np.arange(count) + 0.5) / count - 0.5)).ravel()
    f = fit.posterior.solution.mean(x) + encoding.offset
    heights = fit.response_at(x).average(f).reshape(len(z), count).mean(axis=1)
    return Outline(z, scale.restore(z), heights, window)


def _setting(fit: Fit, position: int, outline: Outline, at: int) -> Setting:
    z, window = float(outline.z[at]), outline.window
    if not window:
        return Setting(fit.encoding, {position: z}, {})
    # The rows of one turn may fall unevenly in it, and the cycle would then pass for a trend.
    return Setting(fit.encoding, {}, {position: z + window * np.array([-0.5, 0.5])}, is_even=True)


def _place(fit: Fit, position: int, outline: Outline, at: int) -> str:
    scale, number = fit.encoding.inputs[position], float(outline.numbers[at])
    if abs(number) < 1e-12 * (scale.high - scale.low):  # A zero comes back inexact from its log.
        number = 0.0
    if not outline.window and (at in (0, len(outline.z) - 1) or len(outline.z) <= _FEW_VALUES):
        return scale.at(scale.words(number))
    if outline.window:
        (text,) = scale.roughly([number], 6 * outline.window * scale.sd)
        return f"around {scale.named(text)}"
    # Among doses in equal ratios, a tenth of the range would round most of them to 0.
    reach = max(len(outline.z) // 20, 1)
    nearby = np.ptp(outline.numbers[max(at - reach, 0) : at + reach + 1])
    (text,) = scale.roughly([number], min(np.ptp(outline.numbers) / 10, max(nearby, abs(number))))
    return f"near {scale.named(text)}"


def _credible(draws: Array) -> list[int]:
    """Which landmarks remain when each turn that may be chance is dropped."""
    kept = list(range(draws.shape[1]))
    while len(kept) > 2:
        sureness = np.abs((np.diff(draws[:, kept]) > 0).mean(axis=0) - 0.5)
        if sureness[leg := int(sureness.argmin())] > LEVEL / 2:
            break
        del kept[max(leg, 1) : min(leg + 2, len(kept) - 1)]
    return kept


def _with_turns(fit: Fit, heights: list[str], places: list[str], means: Array, draws: Array) -> str:
    quantity, rises = fit.encoding.quantity, np.diff(means) > 0
    legs = []
    for at, is_up in enumerate(rises, 1):
        end = heights[at]
        if at < len(rises):
            height = Estimate.of(draws[:, at], LEVEL, means[at]) * quantity.factor
            end = f"a {'peak' if is_up else 'low'} of "
            end += height.text(LEVEL if at == 1 else None, quantity.unit)
        start = f" from {heights[0]} {places[0]}" * (at == 1)
        legs.append(f"{'rises' if is_up else 'falls'}{start} to {end} {places[at]}")
    return f"{', '.join(legs[:-1])}, and then {legs[-1]}"
