"""Answers that are drawn on a map."""

from gpcore.analysis.answers import questions
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.grid import Grid
from gpcore.figures import base
from gpcore.figures.base import RED, Figure
from gpcore.figures.maps import CHANCE, ESTIMATE, SIDE, map_figure

_HEIGHT = 430


def area_figure(fit: Fit, answer: questions.Area) -> Figure:
    return map_figure(Grid.of_map(fit, SIDE, answer.at), CHANCE, answer.limit, _HEIGHT)


def place_figure(fit: Fit, answer: questions.OverallPeak) -> Figure:
    """The best place, with the interval of each coordinate."""
    grid = Grid.of_map(fit, SIDE, answer.point)
    east, north = (answer.locations[fit.dataset.x[i]] for i in grid.positions)
    figure = map_figure(grid, ESTIMATE, height=_HEIGHT)
    figure["data"] += [
        base.line([east.lower, east.upper], [north.value] * 2, colour=RED),
        base.line([east.value] * 2, [north.lower, north.upper], colour=RED),
        base.markers([east.value], [north.value], "Answer", RED, size=11),
    ]
    return figure
