"""The model by which runs are chosen while there are few.

The model that best predicts a few runs is often a line, or leaves an input out. It is then too sure
of the settings that nobody has tried, and would never send a run there.
"""

from dataclasses import replace

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.wild import ordinary_range
from gpcore.analysis.fitted.components import Cycle
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.forms import with_terms
from gpcore.kernels import Matern, Role
from gpcore.likelihoods import ScaleMixture
from gpcore.model.gp import GP
from gpcore.model.optimize import optimize
from gpcore.model.space import Prior

_AMPLE_RUNS = 15  # for each input
_LENGTH = Prior(0.8, 0.8)  # times the root of the number of inputs
_NOISE = Prior(0.01, 2.0)


def open_minded(fit: Fit, sign: int) -> Fit:
    """A smooth curve in all inputs, with priors that expect detail; or `fit`, if that will do.

    `sign` is 1 where high values are sought, and −1 where low ones are.
    """
    encoding, inputs = fit.encoding, len(fit.encoding.inputs)
    has_structure = fit.is_series or any(isinstance(c, Cycle) or c.stays for c in fit.components)
    is_set_by_hand = fit.model_count == 1  # A search on few rows averages several.
    is_sparse = len(encoding.numeric) > 1 and len(fit.dataset) < _AMPLE_RUNS * inputs
    if has_structure or is_set_by_hand or not is_sparse:
        return fit
    curve = with_terms(_heeding_the_best(fit, sign), encoding.spread(Matern(2.5)))
    space = curve.space
    priors = {each.name: _LENGTH.times(inputs**0.5) for each in space.of_role(Role.LENGTH)}
    priors |= {each.name: _NOISE for each in space.of_role(Role.NOISE)}
    return curve.with_model(
        optimize(replace(space, priors={**space.priors, **priors}), fit.solver, 0.01)
    )


def _heeding_the_best(fit: Fit, sign: int) -> Fit:
    """A robust likelihood would play down the run that stands out, and a log the highest runs."""
    encoding, y = fit.encoding, fit.dataset.values
    if not issubclass(encoding.family, ScaleMixture) or ordinary_range(y) != (y.min(), y.max()):
        return fit
    warps = {
        name: warp for name, warp in encoding.warps.items() if name != fit.dataset.y or sign < 0
    }
    return Fit(Encoding(fit.dataset, warps), GP(fit.model.kernel, 0.1), fit.solver)
