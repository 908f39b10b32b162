"""Two or three findings in plain words, about what the fitted curve does."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from gpcore.analysis.answers.courses import EFFORT, LEVEL, course_sentence, height_texts
from gpcore.analysis.answers.questions.answer import Estimate, simultaneous
from gpcore.analysis.answers.questions.changepoints import measured
from gpcore.analysis.answers.questions.settings import Setting, averages
from gpcore.analysis.answers.questions.tables import MOST_GROUPS
from gpcore.analysis.fitted.components import Change, Cycle, Level
from gpcore.analysis.fitted.describe import (
    idle_inputs,
    noise_sentence,
    part_heights,
    part_sentence,
    parts,
    relevance,
)
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.slices import anchor
from gpcore.analysis.wording import capitalised, listed
from gpcore.arrays import Array, own_rng

_MOST = 3
_MOST_ROWS_TO_MEASURE = 20_000  # Measuring a change conditions each model three more times.
_COMPASS = (
    ("south-west", "south", "south-east"),
    ("west", "", "east"),
    ("north-west", "north", "north-east"),
)


def headlines(fit: Fit) -> list[str]:
    """The main findings as plain text, the most telling first. Intervals are 95%.

    Args:
        fit: the fit to sum up, in three findings at most.
    """
    found = list(islice(_findings(fit), _MOST))
    return found if len(found) > 1 else [*found, noise_sentence(fit)]


def _findings(fit: Fit) -> Iterator[str]:
    encoding, shares = fit.encoding, relevance(fit)
    idle = idle_inputs(fit, shares)
    ranked = [
        i
        for i in np.argsort(-shares.to_numpy(), kind="stable").tolist()
        if fit.dataset.x[i] not in idle
    ]
    if not ranked:
        yield _no_signal(fit)
        return
    place = encoding.coordinates
    on_map = [i for i in ranked if place and i in place.positions]
    ranked = [i for i in ranked if i not in on_map]
    idle = [n for n in idle if not (place and on_map and n in (place.east.name, place.north.name))]
    ranking = _ranking(fit, ranked, idle) if idle or len(ranked) > _MOST else None

    def details() -> Iterator[str]:
        yield from _changes(fit)
        if on_map:
            yield _map_sentence(fit)
        for position in ranked:
            if position in encoding.groups or _has_two_values(encoding.x[:, position]):
                yield _groups_sentence(fit, position)
                continue
            cycles = [
                p
                for p in parts(fit)
                if isinstance(p.component, Cycle) and p.component.position == position
            ]
            if any(
                position in c.inputs and not isinstance(c, Cycle | Level) for c in fit.components
            ):
                yield course_sentence(fit, position)
            yield from (part_sentence(fit, each) for each in cycles)

    yield from islice(details(), _MOST - bool(ranking))
    if ranking:
        yield ranking


def _has_two_values(z: Array) -> bool:
    return bool(((z == z.min()) | (z == z.max())).all())


def _no_signal(fit: Fit) -> str:
    quantity = fit.encoding.quantity
    means, draws = averages(fit, [Setting(fit.encoding, {}, {})], EFFORT)
    level = Estimate.of(draws[:, 0], LEVEL, means[0]) * quantity.factor
    return (
        f"There is no visible effect of {listed(fit.dataset.x, word='or')}: {quantity.name} "
        f"stays at about {level.text(LEVEL, quantity.unit)}."
    )


def _ranking(fit: Fit, ranked: list[int], idle: list[str]) -> str:
    names, clauses = [fit.dataset.x[i] for i in ranked], []
    if len(names) > 1:
        clauses.append(
            f"the input that matters most is {names[0]}, followed by {listed(names[1:4])}"
        )
    if idle:
        clauses.append(f"there is no visible effect of {listed(idle, word='or')}")
    return capitalised("; ".join(clauses)) + "."


def _changes(fit: Fit) -> list[str]:
    """The one or two that there are; or of more, their number and the largest."""
    own = [(p, p.component) for p in parts(fit) if isinstance(p.component, Change)]
    opening = ""
    if len(own) > 2:
        opening = f"There are {len(own)} sudden changes, and this is the largest. "
        own = [max(own, key=lambda each: np.ptp(part_heights(fit, each[0])))]
    if len(fit.dataset) > _MOST_ROWS_TO_MEASURE:
        return [opening + part_sentence(fit, part) for part, _ in own]
    own.sort(key=lambda each: each[1].at)
    return [opening + measured(fit, change, None, LEVEL).sentence for _, change in own]


def _groups_sentence(fit: Fit, position: int) -> str:
    """The highest group against the lowest, with an interval that allows for that choice."""
    scale, quantity = fit.encoding.inputs[position], fit.encoding.quantity
    codes, counts = np.unique_counts(fit.encoding.x[:, position])
    codes = codes[np.argsort(-counts, kind="stable")[:MOST_GROUPS]]
    means, draws = averages(fit, [Setting(fit.encoding, {position: z}, {}) for z in codes], EFFORT)
    order = np.argsort(-means)
    first, second = (order[each] for each in np.triu_indices(len(codes), 1))
    gaps = means[first] - means[second]
    lower, upper = simultaneous(draws[:, first] - draws[:, second], gaps, LEVEL)
    widest = int(gaps.argmax())
    gap = Estimate(gaps[widest], lower[widest], upper[widest]) * quantity.factor
    ends = order[[0, -1]]
    if len(codes) == 2:  # There was no choice, and the question gives this interval too.
        gap = Estimate.of(draws[:, ends[0]] - draws[:, ends[1]], LEVEL, gaps[0]) * quantity.factor
        lower = np.array([gap.lower])
    top, bottom = (f"{scale.name} = {scale.words(each)}" for each in scale.restore(codes[ends]))
    high, low = height_texts(fit, means[ends], draws[:, ends])
    if not (lower > 0).any():
        text = f"does not differ clearly by {scale.name}: "
        text += f"it is {high} for {top} and {low} for {bottom},"
    elif len(codes) == 2:
        text = f"is {high} for {top} and {low} for {bottom}:"
    else:
        text = f"is highest for {top} ({high}) and lowest for {bottom} ({low}):"
    among = f"among the {len(codes)} commonest groups, " * (len(counts) > len(codes))
    others = [name for name in fit.dataset.x if name != scale.name]
    over = f", averaged over {listed(others) if len(others) < 3 else 'the other inputs'}"
    return capitalised(
        f"{among}{quantity.name} {text} a difference of {gap.text(LEVEL, quantity.gap_unit)}"
        f"{over * bool(others)}."
    )


def _map_sentence(fit: Fit) -> str:
    """The highest and the lowest estimate among the places of the rows."""
    encoding, place = fit.encoding, fit.encoding.coordinates
    assert place is not None
    positions, quantity = list(place.positions), encoding.quantity
    x = np.tile(anchor(encoding), (min(len(encoding.x), 2000), 1))
    x[:, positions] = encoding.x[own_rng().permutation(len(encoding.x))[: len(x)]][:, positions]
    f = fit.posterior.solution.mean(x)
    x = x[[f.argmax(), f.argmin()]]
    curve = fit.belief_at(x).curve
    texts = []
    for at, limits in enumerate(zip(curve.mean, *curve.interval(LEVEL), strict=True)):
        thirds, names = [], []
        for scale, z in zip((place.east, place.north), x[at, positions], strict=True):
            number, span = float(scale.restore(z)), scale.high - scale.low
            thirds.append(int(np.clip(3 * (number - scale.low) / span, 0, 2)))
            names.append(scale.named(*scale.roughly([number], span / 10)))
        height = (Estimate(*limits) * quantity.factor).text(None if at else LEVEL, quantity.unit)
        region = _COMPASS[thirds[1]][thirds[0]]
        texts.append(
            f"{f'in the {region}, ' * bool(region)}near {' and '.join(names)}, at {height}"
        )
    return f"{capitalised(quantity.name)} is highest {texts[0]}. It is lowest {texts[1]}."
