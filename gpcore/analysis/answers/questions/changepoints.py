"""When did it change, by how much, and what would have happened without that?"""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from gpcore import progress
from gpcore.analysis.answers.questions.answer import DRAWS, Answer, Estimate, tail_probabilities
from gpcore.analysis.answers.questions.line import At
from gpcore.analysis.fitted import components
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.places import chances_of_place, changes_in, without_term
from gpcore.analysis.fitted.region import held_values
from gpcore.analysis.fitted.slices import anchor, points_needed, through
from gpcore.analysis.wording import capitalised, duration_unit
from gpcore.arrays import Array, own_rng
from gpcore.kernels import Kink, Step
from gpcore.model.posterior import Posterior

_NEAR_ROWS, _LATER_ROWS, _PATH_POINTS = 24, 100, 200  # which are drawn jointly
_NUDGE = 1e-4  # a standardised distance past a kink, over which its slope is taken


@dataclass(frozen=True, eq=False)
class Change:
    kind: str  # "step" or "kink"
    is_known: bool  # whether its place was given
    location: Estimate
    size: Estimate  # a step's in y's units; a kink's in y's units for each `per`
    per: str  # for a kink, the unit of the input
    percent: Estimate | None  # the size, in percent of the curve without it, if that is positive
    total: Estimate  # what it has added to the sum of y, over all rows since
    chances: pd.DataFrame  # x, chance: that it lies in the gap between rows around that x
    without: pd.DataFrame  # x, mean, lower, upper: the curve since, had it not changed
    sentence: str


@dataclass(frozen=True, eq=False)
class Changes(Answer):
    along: str | None
    at: dict  # the other inputs, in `Change.without`
    changes: list[Change]


def changes(fit: Fit, at: At = None, level: float = 0.95) -> Changes:
    """The steps and kinks of `fit`: those that its search found, or that `changes=` gave it.

    Args:
        fit: the fit whose curve is asked about.
        at: values for the other inputs, for the curve without each change. A step's size is that
            of any group that it names, and otherwise the average over the groups.
        level: the probability within each interval.
    """
    tail_probabilities(level)
    axis, held = (
        fit.changes[0].position if fit.changes else fit.encoding.axis,
        held_values(fit.encoding, at),
    )
    along = None if axis is None else fit.dataset.x[axis]
    found = progress.each(
        "Measuring the changes", lambda c: measured(fit, c, at, level), fit.changes
    )
    text = " ".join(each.sentence for each in found) or (
        f"The model has no step or kink{'' if along is None else f' along {along}'}. "
        "To measure one at a known place, give the model that place."
    )
    return Changes(text, level, along, {n: v for n, v in held.items() if n != along}, found)


def measured(fit: Fit, change: components.Change, at: At, level: float) -> Change:
    """One of `fit.changes`."""
    scale, position = change.scale, change.position
    near, (later, sizes), path = _near(fit, change, at), _later(fit, change), _path(fit, change, at)
    without, with_it = _draws(fit, change, np.vstack([near, later, path]), len(near))
    parts = np.cumsum([len(near), len(later)])
    (before, _, curves), (effect, since, _) = (
        np.hsplit(d, parts) for d in (without, with_it - without)
    )
    per, unit = "", 1.0
    if change.kind == "kink":
        per, seconds = (
            duration_unit((scale.high - scale.low) / 4) if scale.kind == "date" else (scale.name, 1)
        )
        unit = float(np.ptp(scale.restore(change.at + np.array([0, _NUDGE])))) / seconds
    size, base = effect.mean(axis=1) / unit, before.mean(axis=1)
    percent = Estimate.of(100 * size / base, level) if (base > 0).all() else None
    lower, upper = np.quantile(curves, tail_probabilities(level), axis=0)
    band = {"mean": curves.mean(axis=0).clip(lower, upper), "lower": lower, "upper": upper}
    location, chances = _location(fit, change, level)
    found = Change(
        change.kind,
        change.is_given,
        location,
        Estimate.of(size, level),
        per,
        percent,
        Estimate.of(since @ sizes, level),
        chances,
        pd.DataFrame({"x": scale.decode(path[:, position]), **band}),
        "",
    )
    return replace(found, sentence=_sentence(fit, change, found, level))


def _since(fit: Fit, change: components.Change) -> np.ndarray:
    """The positions of the rows from the change on, in order."""
    z = fit.encoding.x[:, change.position]
    rows = np.flatnonzero(z >= min(change.at, z.max()))
    return rows[np.argsort(z[rows], kind="stable")]


def _near(fit: Fit, change: components.Change, at: At) -> Array:
    """Points at which its size is taken: where it happens, or through one turn of a cycle."""
    x = fit.encoding.of_subject(fit.encoding.x[_since(fit, change)[:_NEAR_ROWS]]).copy()
    held = [i for i in fit.encoding.groups if fit.dataset.x[i] in (at or {})]
    x[:, held] = anchor(fit.encoding, at)[held]
    turn = max((each.period for each in fit.cycles if each.position == change.position), default=0)
    x[:, change.position] = change.at + np.linspace(0, turn, len(x), endpoint=False)
    return np.unique(x, axis=0)


def _later(fit: Fit, change: components.Change) -> tuple[Array, Array]:
    """One row from each stretch of those since, and the exposure or the rows that it stands for."""
    rows = _since(fit, change)
    edges = np.linspace(0, len(rows), min(len(rows), _LATER_ROWS) + 1).astype(int)
    sizes = np.broadcast_to(fit.dataset.sizes_in(fit.dataset.frame), len(fit.dataset))[rows]
    chosen = rows[own_rng().integers(edges[:-1], edges[1:])]
    return fit.encoding.of_subject(fit.encoding.x[chosen]), np.add.reduceat(sizes, edges[:-1])


def _path(fit: Fit, change: components.Change, at: At) -> Array:
    end = float(change.scale.standardise(np.array(change.scale.high)))
    count = points_needed(fit.model.kernel, change.position, end - change.at, 60, _PATH_POINTS)
    return through(anchor(fit.encoding, at), {change.position: np.linspace(change.at, end, count)})


def _models_with(
    fit: Fit, change: components.Change
) -> Iterator[tuple[float, Fit, Posterior, Step | Kink]]:
    """Each plausible model that has as many such changes: its weight, and its version of this."""
    alike = [each for each in fit.changes if each.kind == change.kind]
    for share, member in zip(fit.shares, fit.members, strict=True):
        for weight, posterior in zip(member.weights, member.posteriors, strict=True):
            terms = sorted(changes_in(posterior.model.kernel), key=lambda each: each.at)
            terms = [each for each in terms if type(each) is type(change.located)]
            if len(terms) == len(alike):
                yield share * weight, member, posterior, terms[alike.index(change)]


def _draws(fit: Fit, change: components.Change, x: Array, near: int) -> tuple[Array, Array]:
    """Joint draws of the curve at x, without the change and with it.

    The first `near` points count as just past it, wherever a model places it.
    """
    models, rng, found = list(_models_with(fit, change)), own_rng(), list[Any]()
    weights = np.array([each[0] for each in models])
    counts = np.ceil(2 * DRAWS * weights / weights.sum()).astype(int).tolist()
    for (_, member, posterior, term), count in zip(models, counts, strict=True):
        progress.report("Measuring the changes", len(found) / len(models))
        own = member.encoding.recoded(x, fit.encoding)
        is_step = isinstance(term, Step)
        rest, sizes = (_rest_and_jumps if is_step else _rest_and_size)(
            member, posterior, term, own, count, rng
        )
        shape = term.shape(own[:, change.position])[0]
        shape[:near] = 1.0 if is_step else _nudge_in(member, fit, change)
        response = member.response_at(own)
        found.append([response.average(rest), response.average(rest + sizes * shape)])
    without, with_it = np.concatenate(found, axis=1)
    return without, with_it


def _nudge_in(member: Fit, fit: Fit, change: components.Change) -> float:
    """`_NUDGE`, on the scale that `member` has for the input."""
    numbers = change.scale.restore(change.at + np.array([0, _NUDGE]))
    return float(np.ptp(member.encoding.inputs[change.position].standardise(numbers)))


def _rest_and_jumps(
    fit: Fit,
    posterior: Posterior,
    term: Step | Kink,
    x: Array,
    count: int,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    """Joint draws of f at x without a step, and of its jump in the group of each x."""
    position, sides = term.first_input, np.tile(x, (2, 1, 1))
    sides[:, :, fit.encoding.numeric] = 0  # A jump is the same at any value of other numbers.
    sides[:, :, position] = term.at + np.array([[-1e-9], [0.0]])
    points, which = np.unique(np.vstack([x, *sides]), axis=0, return_inverse=True)
    f, before, after = np.hsplit(
        posterior.sample_latent(points, count, int(rng.integers(2**31)))[:, which], 3
    )
    return f - (after - before) * term.shape(x[:, position])[0], after - before


def _rest_and_size(
    fit: Fit,
    posterior: Posterior,
    term: Step | Kink,
    x: Array,
    count: int,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    """Joint draws of f at x without `term`, and of that term's size b.

    Given b, the rest of f is conditioned on y − b h, and its mean is linear in that.
    """
    problem = without_term(posterior.solution.problem, term)
    rows, solver = problem.observations, fit.solver.pinned(problem)
    h = term.shape(rows.x[:, term.first_input])[0]
    of_y, of_h, of_both = (
        solver.condition(replace(problem, observations=replace(rows, y=y)))
        for y in (rows.y, h, rows.y + h)
    )
    pull = of_y.score.data_fit + of_h.score.data_fit - of_both.score.data_fit
    precision = 1 / term.variance - 2 * of_h.score.data_fit
    # Even quantiles, since a few models' draws must settle the tails.
    normals = ndtri((rng.permutation(count) + rng.random(count)) / count)
    sizes = pull / precision + normals / np.sqrt(precision)
    rest = of_y.sample(x, count, rng) - sizes[:, None] * of_h.mean(x)
    return rest + posterior.data.offset, sizes[:, None]


def _location(fit: Fit, change: components.Change, level: float) -> tuple[Estimate, pd.DataFrame]:
    """Its likeliest gap, an interval of whole gaps, and the chance of each."""
    scale = change.scale
    if change.is_given:
        location = Estimate(*[change.number] * 3).on(scale)
        return location, pd.DataFrame({"x": [location.value], "chance": 1.0})
    shifts, chances = chances_of_place(fit.posterior.solution.problem, change.located)
    first, last = chances.cumsum()[:-1].searchsorted(tail_probabilities(level))
    best, edges = int(chances.argmax()), scale.restore(shifts.edges)
    ends = edges[min(first, best)], edges[max(last, best) + 1]
    location = Estimate(edges[best : best + 2].mean(), *ends).on(scale)
    table = pd.DataFrame({"x": scale.values((edges[:-1] + edges[1:]) / 2), "chance": chances})
    return location, table


def _sentence(fit: Fit, change: components.Change, found: Change, level: float) -> str:
    scale, quantity = change.scale, fit.encoding.quantity
    best, first, last = scale.numbers(astuple(found.location))
    where = change.place_text if found.is_known else change.gap_text(float(scale.standardise(best)))
    sign = -1 if found.size.has_sign and found.size.value < 0 else 1
    if found.kind == "step":
        what, per, ways = quantity.name, "", ("jumps", "drops")
    else:
        what, ways = f"the slope of {quantity.name}", ("increases", "decreases")
        per = f" per {scale.per((scale.high - scale.low) / 4)[0]}"
    size = (found.size * (sign * quantity.factor)).text(level, quantity.gap_unit, per)
    text = f"{what} {ways[sign < 0] if found.size.has_sign else 'changes'} {where}, by {size}"
    if found.percent and found.percent.value > -100 and quantity.unit != "%":
        text += f", or {(found.percent * sign).text(None, '%', per)}"
    text += "." + " The data do not settle its sign." * (not found.size.has_sign)
    if found.is_known:
        way = " higher" if found.total.value > 0 else " lower"
        total = abs(found.total).text(None, after=way)
        text += f" The total of {fit.dataset.y} since then is {total} than it would have been."
    elif (span := scale.between(first, last)) != where:
        text += f" With {100 * level:g}% probability, the change came {span}."
    return capitalised(text)
