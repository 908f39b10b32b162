"""A fit's parameters as people meet them: their names, their units, and which get a slider."""

from gpcore.analysis.fitted.parameters.labels import (
    label_of,
    own_label,
    plain_title,
    slider_label,
)
from gpcore.analysis.fitted.parameters.meaning import adjustable, form_of, growth, input_of
from gpcore.analysis.fitted.parameters.sliders import (
    FIRST_SLIDERS,
    main_input,
    main_parameter,
    usual_range,
    worth_a_slider,
)
from gpcore.analysis.fitted.parameters.units import (
    in_own_units,
    own_unit,
    spread_of,
    value_text,
)

__all__ = [
    "FIRST_SLIDERS",
    "adjustable",
    "form_of",
    "growth",
    "in_own_units",
    "input_of",
    "label_of",
    "main_input",
    "main_parameter",
    "own_label",
    "own_unit",
    "plain_title",
    "slider_label",
    "spread_of",
    "usual_range",
    "value_text",
    "worth_a_slider",
]
