"""The moves of the search over a map: true distances, and then a direction if there is one."""

from collections.abc import Iterator
from dataclasses import replace

from gpcore.analysis.fitted.components import Curve, Field
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.forms import effects, with_terms
from gpcore.kernels import Matern


def as_field(fit: Fit) -> Fit:
    """Its curve as a surface over the map, beside an effect for each further input."""
    encoding, main = fit.encoding, fit.components[0]
    if not (place := encoding.coordinates) or not isinstance(main, Curve):
        return fit
    others = [i for i in range(len(encoding.inputs)) if i not in place.positions]
    return with_terms(fit, place.kernel(), *effects(encoding, others), *fit.model.kernel.terms[1:])


def other_roughness(fit: Fit) -> Iterator[Fit]:
    if isinstance(field := fit.components[0], Field):
        for nu in sorted({0.5, 1.5, 2.5} - {field.spatial.nu}):
            yield with_terms(fit, replace(field.spatial, nu=nu), *fit.model.kernel.terms[1:])


def with_grain(fit: Fit) -> Iterator[Fit]:
    """A length scale that depends on the direction."""
    if isinstance(field := fit.components[0], Field) and not field.has_grain:
        yield with_terms(fit, replace(field.spatial, stretch=1.01), *fit.model.kernel.terms[1:])


def as_curve(fit: Fit) -> Iterator[Fit]:
    """With further inputs, one curve over all of them lets the map differ by those."""
    if isinstance(fit.components[0], Field) and len(fit.dataset.x) > 2:
        yield with_terms(fit, fit.encoding.spread(Matern(2.5)))
