"""The form of one fit, as a start on other rows of the same columns."""

from dataclasses import replace

from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.data.warp import Warp, dilution_warp, target_warp
from gpcore.analysis.fitted.components import Component, Event, Individual
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.families import suited
from gpcore.analysis.search.forms import at_priors, with_held, with_only
from gpcore.analysis.search.given import Given
from gpcore.analysis.search.openings import opening_warps
from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.kernels import Constant, Kernel, Kink, Role
from gpcore.model.gp import GP


def transferred(fit: Fit, dataset: Dataset, given: Given) -> Fit:
    """Its likelihood, transforms, terms and periods. What was sought at a place is left behind."""
    old = fit.encoding
    warps = opening_warps(dataset, given, fit.model.likelihood)
    warps = {name: warp for name, warp in warps.items() if warp.is_linear}
    for name, warp in old.warps.items():
        if not warp.is_linear:
            warps[name] = _like(warp, Scale(name, "number").numbers(dataset.frame[name]))
    encoding = Encoding(dataset, warps, family=old.family)
    encoding.target  # noqa: B018  It refuses readings that this kind cannot have.
    for own, its in zip(encoding.inputs, old.inputs, strict=True):
        if own.kind != its.kind:
            raise InputError(f"“{own.name}” holds {own.kind} values, and held {its.kind} values.")
    moved = fit.with_encoding(encoding)
    kept = [each for each in moved.components if not isinstance(each, Event)]
    terms = [_term(each, old) for each in kept] or [Constant()]
    model = GP(terms[0], likelihood=suited(fit.model.likelihood, encoding))
    start = with_only(Fit(encoding, model, fit.solver), *terms, *given.known_changes(encoding))
    return with_held(at_priors(start) if start.is_series else start)


def _like(warp: Warp, values: Array) -> Warp:
    """The same power. It is measured from zero if it was, and the values allow that."""
    if warp.origin == 0 and values.min() > 0:
        return Warp(warp.power)
    return (warp.power == 0 and dilution_warp(values)) or target_warp(values, warp.power)


def _term(component: Component, old: Encoding) -> Kernel:
    """With its periods as they were in the input's own units, and its slopes from the new start."""
    new, kernel = component.encoding, component.kernel
    periods = {
        each.name: each.value * old.inputs[at].sd / new.inputs[at].sd
        for each in kernel.parameters
        if each.role is Role.PERIOD
        for at in [each.first_input]
    }

    def restarted(leaf: Kernel) -> Kernel:
        if not isinstance(leaf, Kink):
            return leaf
        return replace(leaf, at=new.x[:, leaf.first_input].min())

    kernel = kernel.with_parameters(periods)
    return kernel.with_leaves(restarted) if isinstance(component, Individual) else kernel
