"""Where a search starts: one kernel under each likely kind of reading."""

from collections.abc import Collection

from gpcore.analysis.data.calendar import place_in_month
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.data.warp import Warp, fenced
from gpcore.analysis.data.wild import ordinary_range
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.families import has_detection_limit, likely_families, suited
from gpcore.analysis.search.forms import trial_kernel, with_extended, with_mean
from gpcore.analysis.search.given import Given
from gpcore.kernels import Kernel, Matern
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


def opening(
    dataset: Dataset,
    given: Given,
    likelihood: Likelihood,
    kernel: Kernel | None = None,
    fixed: Collection[str] = (),
) -> Fit:
    """`kernel`, or else a smooth curve, with any wild inputs drawn in. Nothing is tuned yet."""
    numbers = [name for name in dataset.x if column_kind(dataset.frame[name]) == "number"]
    warps = {n: fenced(Scale(n, "number").numbers(dataset.frame[n])) for n in numbers}
    for name in (name for name in dataset.x if column_kind(dataset.frame[name]) == "date"):
        if kernel is None:
            warps[name] = Warp(
                monthly=place_in_month(Scale(name, "date").numbers(dataset.frame[name]))
            )
    if isinstance(likelihood, ScaleMixture) and has_detection_limit(dataset):
        warps[dataset.y] = Warp(0.0)
    warps = {n: warp for n, warp in (warps | given.warps(dataset)).items() if warp != Warp()}
    encoding = Encoding(dataset, warps, family=type(likelihood))
    model = GP(
        encoding.spread(Matern(2.5)) if kernel is None else kernel,
        likelihood=suited(likelihood, encoding),
    )
    fit = Fit(encoding, model, as_solver(given.solver), frozenset(fixed))
    return with_mean(
        with_extended(fit, with_level(trial_kernel(encoding, model.kernel))), given.mean
    )


def untuned(dataset: Dataset, given: Given) -> Fit:
    """The search's first model. What is given must suit the data, or this says why not."""
    fit = opening(dataset, given, opening_likelihoods(dataset, given)[0])
    fit.encoding.target  # noqa: B018
    return fit
