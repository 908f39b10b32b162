"""How a fit was made, as a paragraph for a paper."""

from importlib.metadata import version

from gpcore.analysis.fitted.components import (
    Change,
    Component,
    Individual,
    Level,
    Line,
    Memory,
    Walk,
)
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import listed, with_article
from gpcore.tables.table import counted


def methods(fit: Fit) -> str:
    return " ".join(filter(None, [*_data(fit), *_model(fit), *_inference(fit)]))


def _data(fit: Fit) -> list[str]:
    dataset, roles, encoding = fit.dataset, fit.dataset.roles, fit.encoding
    subjects = ""
    if encoding.subject:
        subjects = f" from {len(encoding.subject.categories):,} subjects ({roles.subject})"
    link = encoding.family.link.title.removesuffix(" of")
    scales = encoding.target, *encoding.inputs
    warped = [f"{s.name} on a {s.warp.title} scale" for s in scales if not s.warp.is_linear]
    fenced = [s.name for s in scales if s.warp.fences]
    return [
        f"We modelled {dataset.y} as a function of {listed(dataset.x, 20)} by Gaussian process "
        f"regression (gpcore {version('gpcore')}), using {counted(len(dataset), 'observation')}"
        f"{subjects}.",
        f"The observations were treated as {encoding.family.words}"
        + f", with the {link} of their mean as the latent function" * bool(link)
        + ".",
        f"The exposure was {roles.exposure}." * (roles.exposure is not None),
        f"The number of trials was {roles.trials}." * (roles.trials is not None),
        f"Known errors ({roles.y_error}) were added to the noise." * (roles.y_error is not None),
        "Values known only to pass a limit were treated as censored."
        * (roles.censored is not None),
        f"We took {listed(warped, 20)}, and report results in the original units." * bool(warped),
        f"Extreme values of {listed(fenced, 20)} were shrunk logarithmically." * bool(fenced),
        "The noise variance was allowed to vary with the inputs." * bool(encoding.noise_profile),
    ]


def _model(fit: Fit) -> list[str]:
    terms = [
        _term(each) for each in sorted(fit.components, key=lambda c: isinstance(c, Individual))
    ]
    sought = sum(not each.is_given for each in fit.changes)
    groups = next((c.categories for c in fit.components if isinstance(c, Individual)), [])
    direction = fit.dataset.roles.monotone
    return [
        f"The model was {'the sum of ' * (len(terms) > 1)}{listed(terms, 20)}.",
        f"Each {listed(groups)} had the same kinds of term as each subject." * bool(groups),
        "Estimates are averages over subjects." * bool(fit.encoding.subject),
        f"The {'place of the change was' if sought == 1 else 'places of the changes were'} "
        "estimated from the data." * bool(sought),
        f"The curve was constrained to be {direction}." * bool(direction),
    ]


def _term(component: Component) -> str:
    """Such as "a smooth curve (Matérn 5/2 kernel)"."""
    name = component.name
    if not isinstance(component, Memory):
        name = with_article(name)
    if isinstance(component, Line) and component.categories:
        return f"{name} that differs by {listed(component.categories)}"
    is_plain = isinstance(component, Change | Individual | Level | Line | Walk)
    return name if is_plain else f"{name} ({component.kernel.title} kernel)"


def _inference(fit: Fit) -> list[str]:
    how = "computed in closed form"
    if fit.is_iterative:
        how = "approximated by expectation propagation"
    if (solver := fit.posterior.solution.method).accuracy == "approximate":
        how += f", with an approximate solver ({solver.name})"
    if fit.model_count == 1:
        averaging = "The hyperparameters were held at one setting."
        omitted = "uncertainty in the hyperparameters or in the form of the model"
    else:
        averaging = f"Estimates average over {fit.model_count} plausible sets of hyperparameters"
        averaging += (
            f", from this and {counted(len(fit.rivals), 'other form')} of the model"
            * bool(fit.rivals)
        )
        averaging += "."
        omitted = f"the choice of {'those forms' if fit.rivals else 'the form of the model'}"
    return [
        f"The posterior was {how}.",
        averaging,
        f"Intervals are Bayesian credible intervals, and do not allow for {omitted}.",
    ]
