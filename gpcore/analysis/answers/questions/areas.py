"""How much of a map is above a limit?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gpcore.analysis.answers.questions.answer import DRAWS, Answer, Estimate
from gpcore.analysis.answers.questions.line import At
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.grid import Grid
from gpcore.analysis.fitted.region import held_values
from gpcore.analysis.wording import capitalised, plain, with_unit
from gpcore.errors import InputError

_SIDE = 70
_MOST_CELLS = 700  # that are drawn jointly


@dataclass(frozen=True, eq=False)
class Area(Answer):
    limit: float
    share: Estimate  # of the mapped area, from 0 to 1
    at: dict[str, Any]  # the other inputs


def area_above(fit: Fit, limit: float, at: At = None, level: float = 0.95) -> Area:
    """The share of a map in which the surface passes `limit`. Its blank parts do not count.

    Args:
        fit: a fit with two inputs that are named as coordinates.
        limit: a value of the surface, in y's units.
        at: values for any other inputs; by default, their medians or commonest categories.
        level: the probability within each interval.
    """
    if not np.isfinite(limit):
        raise InputError("The limit must be a finite number.")
    held, grid = held_values(fit.encoding, at), Grid.of_map(fit, _SIDE, at)
    if not len(cells := grid.mapped):
        raise InputError("The data say too little about any place on the map.")
    # Evenly spread cells stand for the area better than random ones would.
    cells = cells[np.unique(np.linspace(0, len(cells) - 1, _MOST_CELLS).astype(int))]
    share = Estimate.of((fit.sample_at(cells, DRAWS) > limit).mean(axis=1), level)
    chances = grid.chance_above(limit)[np.isfinite(grid.estimate)]
    quantity = fit.encoding.quantity
    others = [each for i, each in enumerate(fit.encoding.inputs) if i not in grid.positions]
    where = "".join(f"{s.at(s.words(s.numbers([held[s.name]])[0]))}, " for s in others)
    sentence = capitalised(
        f"{where}{quantity.name} is above "
        f"{with_unit(plain(quantity.factor * limit, 6), quantity.unit)} in "
        f"{(share * 100).text(level, '%')} of the mapped area. With a chance of at least "
        f"{100 * level:g}% at each place, {np.mean(chances >= level):.0%} of the area is above "
        f"the limit and {np.mean(chances <= 1 - level):.0%} is below it."
    )
    return Area(sentence, level, float(limit), share, {s.name: held[s.name] for s in others})
