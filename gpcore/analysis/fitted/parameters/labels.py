"""The names of parameters and of a kernel."""

from gpcore.analysis.fitted.components import Curve, Effects, Field, Level, Line
from gpcore.analysis.fitted.describe import term_titles
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.parameters.meaning import growth, input_of
from gpcore.analysis.wording import (
    capitalised,
    uncapitalised,
)
from gpcore.kernels import (
    Category,
    Constant,
    Kernel,
    Parameter,
    Role,
)


def own_label(kernel: Kernel, parameter: Parameter) -> str:
    """The σ² of a walk is that of its steps, and the σ² of a line that of its slope."""
    if parameter.role is not Role.VARIANCE:
        return parameter.label
    labels = {0.5: "Step variance σ²", 1: "Slope variance σ²"}
    return labels.get(growth(kernel, parameter), parameter.label)


def part_title(fit: Fit, parameter: Parameter) -> str:
    """Of the term that has this parameter; nothing if there is no other term to take it for."""
    kernel = fit.model.kernel
    has_part = len(kernel.terms) > 1 and parameter not in fit.model.likelihood.parameters
    return term_titles(fit)[kernel.term_of(parameter)] if has_part else ""


def label_of(fit: Fit, parameter: Parameter, with_part: bool = True) -> str:
    """A name that tells it from the model's other parameters."""
    label, scale = own_label(fit.model.kernel, parameter), input_of(fit, parameter)
    if scale and scale.kind == "text":
        label = f"Similarity across {scale.name}"
    elif scale and len(fit.dataset.x) > 1:
        label = f"{label.removeprefix('Length scale ')} of {scale.name}"
    part = part_title(fit, parameter) * with_part
    return f"{part}: {uncapitalised(label)}" if part else label


def slider_label(fit: Fit, parameter: Parameter) -> str:
    """Short, plain words. A lone kernel of one input keeps the textbook's."""
    kernel, scale = fit.model.kernel, input_of(fit, parameter)
    if len(kernel.terms) == len(kernel.factors) == len(fit.dataset.x) == 1:
        return label_of(fit, parameter)
    words = _without_symbol(parameter.label).lower().replace("length scale", "length")
    if parameter in fit.model.likelihood.parameters:
        return "Noise" if parameter.role is Role.NOISE else capitalised(words)
    if parameter.role is Role.VARIANCE:
        words = "size"
    elif scale and scale.kind == "text":
        words = f"similarity across {scale.name}"
    elif scale and len(fit.encoding.numeric) > 1:
        words += f" along {scale.name}"
    return f"{_short_title(fit, kernel.term_of(parameter))}: {words}"


def _short_title(fit: Fit, term: int) -> str:
    """The only term of its kind needs no word for its shape."""
    part = fit.components[term]
    short = {Curve: "Curve", Effects: "Curves", Field: "Surface", Line: "Line"}
    if isinstance(part, Level) and part.categories:
        return "Groups"
    is_alone = sum(type(each) is type(part) for each in fit.components) == 1
    return short[type(part)] if is_alone and type(part) in short else term_titles(fit)[term]


def _without_symbol(label: str) -> str:
    words, _, last = label.rpartition(" ")
    return words if words and len(last) <= 2 else label


def plain_title(fit: Fit) -> str:
    """The kernel's title without what any kernel gets: a level, groups, subjects and changes."""
    own = [each.kernel for each in fit.components if not each.stays]
    shapes = [
        [f.title for f in each.factors if not isinstance(f, Category | Constant)] for each in own
    ]
    titles = [" × ".join(each) for each in shapes if each] or ["Constant"]
    is_short = len(titles) == 1 or len(" + ".join(titles)) < 26
    return " + ".join(titles) if is_short else f"Sum of {len(titles)} parts"
