"""What the curve does along one input, as a sentence with intervals."""

import numpy as np

from gpcore.analysis.answers.questions.answer import Estimate
from gpcore.analysis.answers.questions.settings import Setting, averages
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.outline import Outline
from gpcore.analysis.wording import capitalised
from gpcore.arrays import Array

LEVEL = 0.95
EFFORT = 0.2  # of a question's, since findings are shown unasked
_MOST_TURNS = 2  # that a sentence follows one by one


def course_sentence(fit: Fit, position: int) -> str:
    """Along an input of numbers or dates, averaged over the others."""
    outline = Outline.of(fit, position)
    marks = outline.landmarks
    if fit.dataset.roles.monotone:
        marks = [marks[0], marks[-1]]
    wanders = len(marks) > _MOST_TURNS + 2
    if wanders:
        marks = [int(outline.heights.argmin()), int(outline.heights.argmax())]
    means, draws = averages(fit, [_setting(fit, position, outline, at) for at in marks], EFFORT)
    kept = _credible(draws)
    marks, means, draws = [marks[at] for at in kept], means[kept], draws[:, kept]

    quantity, scale = fit.encoding.quantity, fit.encoding.inputs[position]
    places = [_place(fit, position, outline, at) for at in marks]
    width = max(4 * float(draws.std(axis=0).min()), np.ptp(means) / 20)
    heights = quantity.texts(means.tolist(), min(width, np.ptp(means)))
    if len(marks) > 2:
        return capitalised(f"{quantity.name} {_with_turns(fit, heights, places, means, draws)}.")
    net = Estimate.of(draws[:, 1] - draws[:, 0], LEVEL, means[1] - means[0]) * quantity.factor
    if not net.has_sign:
        return (
            f"{capitalised(quantity.name)} shows no clear change with {scale.name}: it is "
            f"{heights[0]} {places[0]} and {heights[1]} {places[1]}, a difference of "
            f"{net.words(LEVEL, quantity.gap_unit)}."
        )
    size = abs(net).words(LEVEL, quantity.gap_unit)
    if wanders:
        return (
            f"{capitalised(quantity.name)} goes up and down, between a low of {heights[0]} "
            f"{places[0]} and a high of {heights[1]} {places[1]}: a range of {size}."
        )
    bend = "" if fit.changes or outline.landmarks[2:] else outline.bend
    return (
        f"{capitalised(quantity.name)} {'rises' if net.value > 0 else 'falls'} from {heights[0]} "
        f"{places[0]} to {heights[1]} {places[1]}{f', {bend}' * bool(bend)}: "
        f"a {'rise' if net.value > 0 else 'fall'} of {size}."
    )


def _setting(fit: Fit, position: int, outline: Outline, at: int) -> Setting:
    z, window = float(outline.z[at]), outline.window
    if not window:
        return Setting(fit.encoding, {position: z}, {})
    # Short of a whole turn, whose last row would repeat the phase of its first.
    ends = z + window * np.array([-0.5, 0.5]) + 0.005 * window * np.array([at > 0, -(at == 0)])
    return Setting(fit.encoding, {}, {position: ends})


def _place(fit: Fit, position: int, outline: Outline, at: int) -> str:
    scale, number = fit.encoding.inputs[position], float(outline.numbers[at])
    if not outline.window and at in (0, len(outline.z) - 1):
        return scale.at(scale.words(number))
    if outline.window:
        (text,) = scale.roughly([number], 6 * outline.window * scale.sd)
        return f"around {scale.named(text)}"
    (text,) = scale.roughly([number], np.ptp(outline.numbers) / 10)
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
            end += height.words(LEVEL if at == 1 else None, quantity.unit)
        start = f" from {heights[0]} {places[0]}" * (at == 1)
        legs.append(f"{'rises' if is_up else 'falls'}{start} to {end} {places[at]}")
    return f"{', '.join(legs[:-1])}, and then {legs[-1]}"
