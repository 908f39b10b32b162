"""Where a search starts: one kernel under each likely kind of reading."""

from collections.abc import Collection
from functools import reduce
from operator import add

from gpcore.analysis.data.calendar import place_in_month
from gpcore.analysis.data.coordinates import crosses_date_line
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.data.warp import Warp, dilution_warp, fenced
from gpcore.analysis.data.wild import ordinary_range
from gpcore.analysis.fitted.components import FreeLevels
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.families import has_detection_limit, likely_families, suited
from gpcore.analysis.search.forms import (
    trial_kernel,
    with_extended,
    with_free_level,
    with_held,
    with_mean,
)
from gpcore.analysis.search.given import Given
from gpcore.analysis.search.subjects import own_level
from gpcore.kernels import Kernel, Matern
from gpcore.kernels.structure import subject_column
from gpcore.kernels.wandering import with_level
from gpcore.likelihoods import Contaminated, Gaussian, Likelihood, ScaleMixture
from gpcore.model.gp import GP
from gpcore.solvers import as_solver
from gpcore.tables import column_kind


def opening_likelihoods(dataset: Dataset, given: Given) -> list[Likelihood]:
    """The likeliest first."""
    if likelihood := given.starting_likelihood():
        return [likelihood]
    is_transformed = not given.warps(dataset).get(dataset.y, Warp()).is_linear
    families: list[type[Likelihood]] = [Gaussian] if is_transformed else likely_families(dataset)
    y = dataset.values
    if Gaussian in families and ordinary_range(y) != (y.min(), y.max()):
        families.insert(0, Contaminated)
    return [family() for family in families]


def opening_warps(
    dataset: Dataset, given: Given, likelihood: Likelihood, is_searched: bool = True
) -> dict[str, Warp]:
    """Wild inputs are drawn in. For a search, dilutions and months are put at equal steps too."""
    warps = {}
    for name in dataset.x:
        kind = column_kind(column := dataset.frame[name])
        if kind == "number":
            values = Scale(name, kind).numbers(column)
            warps[name] = (is_searched and dilution_warp(values)) or fenced(values)
            if is_searched and crosses_date_line(name, values):
                warps[name] = Warp(eastward=True)
        elif kind == "date" and is_searched:
            warps[name] = Warp(monthly=place_in_month(Scale(name, kind).numbers(column)))
    if isinstance(likelihood, ScaleMixture) and has_detection_limit(dataset):
        warps[dataset.y] = Warp(0.0)
    return {name: warp for name, warp in (warps | given.warps(dataset)).items() if warp != Warp()}


def opening(
    dataset: Dataset,
    given: Given,
    likelihood: Likelihood,
    kernel: Kernel | None = None,
    fixed: Collection[str] = (),
) -> Fit:
    """`kernel`, or else a smooth curve, with subjects and known changes. Nothing is tuned yet."""
    warps = opening_warps(dataset, given, likelihood, is_searched=kernel is None)
    encoding = Encoding(dataset, warps, family=type(likelihood))
    model = GP(
        encoding.spread(Matern(2.5)) if kernel is None else kernel,
        likelihood=suited(likelihood, encoding),
    )
    fit = Fit(encoding, model, as_solver(given.solver), frozenset(fixed))
    fit = with_extended(fit, with_level(trial_kernel(encoding, model.kernel)))
    fit = with_mean(fit, given.mean)
    terms = given.known_changes(encoding)
    if encoding.subject and subject_column(fit.model.kernel) is None:
        terms.append(own_level(encoding))
    if kernel is None and (free := FreeLevels.for_groups(encoding)):
        terms.append(free)
    if not terms:
        return fit
    return with_held(with_extended(fit, with_free_level(reduce(add, terms, fit.model.kernel))))


def untuned(dataset: Dataset, given: Given) -> Fit:
    """The search's first model. What is given must suit the data, or this says why not."""
    fit = opening(dataset, given, opening_likelihoods(dataset, given)[0])
    fit.encoding.target  # noqa: B018
    return fit
