"""Short names for a model and for its terms."""

from gpcore.analysis.fitted.components import (
    Component,
    Individual,
    Level,
    Line,
    Memory,
    Trend,
    Walk,
)
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import capitalised, listed, uncapitalised
from gpcore.likelihoods import Gaussian


def title(fit: Fit) -> str:
    """The form of the model, such as "Smooth curve + drifting cycle of 1 year, on log sales"."""
    encoding = fit.encoding
    text = " + ".join(_part_names(fit)) or "no signal"
    used = {i for each in fit.components if not each.held or each.lengths for i in each.inputs}
    if 0 < len(used) < len(encoding.inputs):
        text += f" of {len(used)} of the {len(encoding.inputs)} inputs"
    warps = [(n, encoding.warps[n]) for n in (fit.dataset.y, *fit.dataset.x) if n in encoding.warps]
    if warped := [f"{warp.title} {name}" for name, warp in warps if not warp.is_linear]:
        text += f", on {' and '.join(warped)}"
    if drawn_in := [str(name) for name, warp in warps if warp.fences]:
        text += f", with wild {' and '.join(drawn_in)} drawn in"
    if encoding.family is not Gaussian:
        text += f", as {uncapitalised(encoding.family.title)}"
    if encoding.noise_profile:
        text += ", with varying noise"
    return capitalised(text)


def term_titles(fit: Fit) -> list[str]:
    """A short, distinct name for each of `kernel.terms`."""
    titles = [capitalised(each.name) for each in fit.components]
    return [
        f"{title} {titles[: position + 1].count(title)}" if titles.count(title) > 1 else title
        for position, title in enumerate(titles)
    ]


def varies(component: Component) -> bool:
    """Whether it is more than one constant level."""
    return not isinstance(component, Level) or bool(component.categories)


def _part_names(fit: Fit) -> list[str]:
    """The parts of a series that make its trend go by one name."""
    varying = list(filter(varies, fit.components))
    kinds = {type(each) for each in varying}
    if not {Walk, Line, Memory} <= kinds:
        return _with_subjects_as_one(varying)
    others = [each for each in varying if not isinstance(each, Trend | Walk | Line | Memory)]
    return [
        "wandering trend" if Trend in kinds else "random walk with drift",
        *_with_subjects_as_one(others),
    ]


def _with_subjects_as_one(components: list[Component]) -> list[str]:
    """Their names, ending in such as "level and slope for each arm and patient"."""
    names = [each.name for each in components if not isinstance(each, Individual)]
    if not (own := [each for each in components if isinstance(each, Individual)]):
        return names
    if any(each.lengths and each.categories for each in own):  # Then no group's curve is straight.
        names = ["trend" if each == "straight line" else each for each in names]
    owners = listed([*own[0].categories, own[0].encoding.dataset.roles.subject])
    return [*names, f"{listed(each.shape for each in own)} for each {owners}"]
