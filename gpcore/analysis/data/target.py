"""The target as each kind of likelihood needs it."""

import numpy as np

from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.data.warp import Warp
from gpcore.analysis.data.wild import ordinary_range
from gpcore.errors import InputError
from gpcore.likelihoods import Bernoulli, Beta, Likelihood, Readings, ScaleMixture
from gpcore.likelihoods.scale_mixture import winsorised


def target_scale(dataset: Dataset, family: type[Likelihood], warp: Warp) -> Scale:
    """Measurements are standardised. Other readings keep their zero, and so their meaning."""
    if obstacle := obstacle_to(dataset, family):
        raise InputError(f"{obstacle} Choose another kind of reading, or other columns.")
    name, values, rates = dataset.y, dataset.values, dataset.rates
    low, high = ordinary_range(rates) if family.is_robust else (rates.min(), rates.max())
    if issubclass(family, ScaleMixture):
        warped = winsorised(warp.forward(values)) if family.is_robust else warp.forward(values)
        centre, sd = float(warped.mean()), float(warped.std(ddof=1))
    elif warp.is_linear:
        centre, sd = _zero_and_unit(dataset, family)
    else:
        raise InputError(f"Among {family.words}, “{name}” cannot be transformed as well.")
    low, high, centre, sd = map(float, (low, high, centre, sd))
    return Scale(name, "number", low, high, centre, sd, warp, title=_title(dataset, family))


def _zero_and_unit(dataset: Dataset, family: type[Likelihood]) -> tuple[float, float]:
    values = dataset.values
    if family is Bernoulli:
        return values.min(), np.ptp(values)
    if family is Beta:
        return 0.0, 100.0 if values.max() > 1 else 1.0
    return 0.0, 1.0 if family.is_discrete else np.abs(values).mean()


def _title(dataset: Dataset, family: type[Likelihood]) -> str:
    roles = dataset.roles
    if roles.size is not None:
        return f"{roles.y} {'per' if roles.trials is None else 'as a share of'} {roles.size}"
    if dataset.words or (family is Bernoulli and _zero_and_unit(dataset, family) == (0, 1)):
        return f"chance that {roles.y} is {roles.yes or 1}"
    return ""


def obstacle_to(dataset: Dataset, family: type[Likelihood]) -> str | None:
    """A sentence on why the target cannot be that kind of reading, if it cannot."""
    roles, values, opening = dataset.roles, dataset.values, f"Among {family.words},"
    if dataset.words and family is not Bernoulli:
        return f"{opening} the words of “{roles.y}” cannot occur."
    for role in "exposure", "trials":
        if getattr(roles, role) is not None and family.size_name != role:
            return f"{opening} the {role} “{roles.size}” can have no part."
    if issubclass(family, ScaleMixture):
        return None
    if roles.y_error is not None:
        return f"{opening} the error bars “{roles.y_error}” can have no part."
    sizes = dataset.sizes_in(dataset.frame)
    if family.size_name == "trials" and (roles.trials is None or np.any(sizes % 1)):
        return f"{opening} a column of whole numbers must give the trials."
    zero, unit = _zero_and_unit(dataset, family)
    readings = Readings((values - zero) / unit, sizes, side=dataset.sides_in(dataset.frame))
    if not (is_allowed := family().allows(readings)).all():
        return f"{opening} {dataset.rows_text(np.flatnonzero(~is_allowed)[:1])} cannot occur."
    return None
