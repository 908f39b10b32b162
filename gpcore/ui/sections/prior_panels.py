"""Prior page: three panels of draws. The middle one is the current model."""

from dataclasses import replace
from functools import cache

from gpcore.analysis.fitted.parameters import main_parameter, value_text, worth_a_slider
from gpcore.analysis.views import prior
from gpcore.analysis.views.curve import path_along
from gpcore.figures.base import Figure
from gpcore.figures.prior import draws_figure
from gpcore.kernels import Role
from gpcore.model.gp import GP
from gpcore.ui import controls, state, widgets
from gpcore.ui.fit_view import held_point
from gpcore.ui.live import Live

# The outer panels' settings, which start as these multiples of the opening model's.
# A variance takes their squares, so that the heights of its functions differ as much.
_OUTER = {"prior left": 0.4, "prior right": 3.0}


class PriorPanels:
    def __init__(self, position: int, count: int, seed: int) -> None:
        self.fit = fit = state.workspace().fit
        self.main = main = main_parameter(fit, position)
        self.path = path = path_along(fit, position, held_point(), fewest=140, most=400).thinned(
            400
        )
        self._draws = cache(lambda model: prior.prior_draws(fit.encoding, model, path, count, seed))

        middle, start = controls.parameter_slider(main), controls.opening_value(main)
        power = 2 if main.role is Role.VARIANCE else 1
        starts = {name: float(f"{factor**power * start:.3g}") for name, factor in _OUTER.items()}
        left, right = (
            replace(middle, name=name, value=widgets.stored_number(name, value))
            for name, value in starts.items()
        )
        self.scales = [left, replace(middle, label=f"{middle.label} (current)"), right]
        self.titles = [value_text(fit, replace(main, value=s.value)) for s in self.scales]
        kernel = fit.model.kernel
        self.others = [
            controls.parameter_slider(each)
            for each in worth_a_slider(fit, controls.opening_value)
            if each != main
            and each in kernel.parameters
            and position in (each.inputs or [position])
            # The draws are of the population, in which a subject's own terms may have no part.
            and kernel.terms[kernel.term_of(each)].diagonal(path.x).any()
        ]
        form = kernel.with_parameters({each.name: 1.0 for each in (middle, *self.others)})
        self.live = Live(
            "prior",
            self.figure,
            (fit.encoding.warps, fit.encoding.family, form, count, seed, path.identity),
        )

    def models(self, changes: dict[str, float]) -> list[GP]:
        """One for each panel, with the named sliders moved."""
        value = {each.name: each.value for each in self.scales + self.others} | changes
        model = self.fit.model.with_parameters(
            {each.name: value[each.name] for each in self.others}
        )
        return [model.with_parameters({self.main.name: value[each.name]}) for each in self.scales]

    def figure(self, changes: dict[str, float]) -> Figure:
        scale = prior.prior_scale(self.fit.encoding)
        draws = [self._draws(model) for model in self.models(changes)]
        heights = prior.prior_range(self.fit.encoding, self.fit.model.kernel, self.path)
        return draws_figure(self.path, scale, draws, self.titles, heights)

    @staticmethod
    def move(name: str, value: float) -> None:
        (widgets.remember if name in _OUTER else controls.move_parameter)(name, value)
