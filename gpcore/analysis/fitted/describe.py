"""The model in plain sentences, and how much each input matters."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gpcore import progress
from gpcore.analysis.fitted.components import (
    Component,
    Course,
    Curve,
    Individual,
    Level,
    Line,
    Memory,
    Trend,
    Walk,
)
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.subjects import subject_sentences
from gpcore.analysis.wording import capitalised, chance_text, listed, plain
from gpcore.arrays import Array, own_rng
from gpcore.kernels import Sum
from gpcore.likelihoods import Bernoulli, Gaussian, ScaleMixture
from gpcore.tables.table import counted

_LEAST_RELEVANCE = 0.002
_LEAST_RANGE = 0.01  # of the standardised curve


class Part(NamedTuple):
    """Something that the data are made of."""

    title: str
    component: Component
    terms: tuple[int, ...]  # positions in `kernel.terms`


def parts(fit: Fit) -> list[Part]:
    """The terms that vary, with those that make the trend of a series as one.

    The data can hardly tell a walk from a line, so each is far less certain than their sum.
    """
    titled = enumerate(zip(term_titles(fit), fit.components, strict=True))
    every = [Part(title, component, (at,)) for at, (title, component) in titled]
    own = [each for each in every if isinstance(each.component, Individual)]
    varying = [each for each in every if each not in own and _varies(each.component)]
    for first in (each.component for each in own[:1] if each.component.categories):
        title = f"Differences by {' and '.join(first.categories)}"
        varying.append(Part(title, first, tuple(each.terms[0] for each in own)))
    varying = varying or every[:1]
    time = next((c.inputs[:1] for c in fit.components if isinstance(c, Trend | Walk)), None)
    slow = [each for each in varying if each.component.inputs == time and _is_slow(each.component)]
    if len(slow) < 2:
        return varying
    kernel = Sum(tuple(each.component.kernel for each in slow))
    course = Course(kernel, fit.encoding, slow[0].component.priors, is_first=True)
    trend = Part(capitalised(course.name), course, tuple(each.terms[0] for each in slow))
    return [trend, *(each for each in varying if each not in slow)]


def _is_slow(component: Component) -> bool:
    is_bend = isinstance(component, Curve) and component.lengths[0].value > 1  # sd of the input
    is_alone = len(component.kernel.factors) == 1
    return is_alone and (is_bend or isinstance(component, Trend | Walk | Line))


def _varies(component: Component) -> bool:
    return not isinstance(component, Level) or bool(component.categories)


def describe(fit: Fit) -> list[str]:
    """A sentence for each of its `parts`; then the noise, transforms and averaging."""
    sentences = [
        *progress.each("Describing the model", lambda each: part_sentence(fit, each), parts(fit)),
        *_idle_sentences(fit),
        *subject_sentences(fit),
        noise_sentence(fit),
        *reading_sentences(fit),
    ]
    if fit.model_count > 1:
        sentences.append(
            f"The data leave this uncertain, so predictions average over "
            f"{fit.model_count} plausible models.{_weights_sentence(fit)}"
        )
    return sentences


def part_heights(fit: Fit, part: Part) -> Array:
    """On the scale of f, at some of the rows, for the population."""
    x = fit.encoding.of_subject(_some_rows(fit, 1000))
    return np.sum([fit.posterior.latent(x, at)[0] for at in part.terms], axis=0)


def part_sentence(fit: Fit, part: Part) -> str:
    return part.component.sentence(_some_rows(fit, 1000), part_heights(fit, part))


def _idle_sentences(fit: Fit) -> list[str]:
    idle = idle_inputs(fit, relevance(fit))
    return [f"There is no visible effect of {listed(idle, word='or')}."] if idle else []


def _weights_sentence(fit: Fit) -> str:
    """The leading model may have little weight, and then the curve will not look like it."""
    if not fit.rivals:
        return ""
    text = f" This form has {chance_text(fit.shares[0])} of the weight"
    share, rival = max(fit.rivals, key=lambda each: each[0])
    return f"{text}, and “{title(rival)}” has {chance_text(share)}."


def reading_sentences(fit: Fit) -> list[str]:
    """What kind of reading the target is taken for, unless a plain one, and any transforms."""
    dataset, family, sentences = fit.dataset, fit.encoding.family, []
    if family is not Gaussian:
        sentences.append(f"The readings of {dataset.y} are taken as {family.words}.")
    if curve := fit.encoding.target.title:
        sentences.append(f"The curve is {'the ' * (dataset.roles.size is None)}{curve}.")
    if (subject := dataset.roles.subject) is not None:
        sentences.append(
            f"Rows with the same {subject} are one subject's; the curve is the population's."
        )
    if direction := dataset.roles.monotone:
        sentences.append(f"The curve is declared to be {direction} throughout.")
    if family.is_robust:
        sentences.append("The curve is the average of the ordinary readings.")
    if limits := int(np.count_nonzero(fit.encoding.data.readings.side)):
        sentences.append(f"In {counted(limits, 'row')} the reading is only known to pass a limit.")
    for scale in (fit.encoding.target, *fit.encoding.inputs):
        if not scale.warp.is_linear:
            sentences.append(f"The model sees {scale.name} on a {scale.warp.title} scale.")
        if scale.warp.fences:
            sentences.append(f"Values of {scale.name} far from all the rest are drawn in.")
    return sentences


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
        text += f", as {encoding.family.title[0].lower()}{encoding.family.title[1:]}"
    if encoding.noise_profile:
        text += ", with varying noise"
    return capitalised(text)


def _part_names(fit: Fit) -> list[str]:
    """The parts of a series that make its trend go by one name."""
    varying = list(filter(_varies, fit.components))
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


def term_titles(fit: Fit) -> list[str]:
    """A short, distinct name for each of `kernel.terms`."""
    titles = [capitalised(each.name) for each in fit.components]
    return [
        f"{title} {titles[: position + 1].count(title)}" if titles.count(title) > 1 else title
        for position, title in enumerate(titles)
    ]


def relevance(fit: Fit) -> pd.Series:
    """Each input's share of the curve's squared change when it alone takes another row's value."""
    inputs = len(fit.dataset.x)
    x = np.resize(fit.encoding.of_subject(_some_rows(fit, 1000)), (1000, fit.encoding.width))
    others = own_rng().permutation(x)
    moved = [np.where(is_moved, others, x) for is_moved in np.eye(inputs, x.shape[1], dtype=bool)]
    means = fit.posterior.solution.mean(np.vstack([x, *moved])).reshape(1 + inputs, -1)
    effects = np.mean((means[1:] - means[0]) ** 2, axis=1)
    return pd.Series(effects / (effects.sum() or 1.0), list(fit.dataset.x), name="relevance")


def idle_inputs(fit: Fit, shares: pd.Series) -> list[str]:
    """Those with no visible effect, given each input's `relevance`."""
    f = fit.posterior.solution.mean(fit.encoding.of_subject(_some_rows(fit, 1000)))
    return list(shares.index[(shares < _LEAST_RELEVANCE) | (np.ptp(f) < _LEAST_RANGE)])


def _some_rows(fit: Fit, most: int) -> Array:
    x = fit.encoding.x
    return x[own_rng().choice(len(x), min(most, len(x)), replace=False)]


def noise_sentence(fit: Fit) -> str:
    """How single readings lie about the curve."""
    encoding, roles, x = fit.encoding, fit.dataset.roles, _some_rows(fit, 1000)
    if encoding.family is Bernoulli:
        share, yes = encoding.data.readings.y.mean(), roles.yes or plain(encoding.target.high)
        return f"Of the {len(fit.dataset):,} rows, {chance_text(share)} have {roles.y} = {yes}."
    beyond = f", beyond their error bars in {roles.y_error}" if roles.y_error else ""
    if not (sizes := _noise_sizes(fit, x)):
        return f"Readings are taken to have no noise{beyond}."
    curve = "their subject's curve" if encoding.subject else "the curve"
    curve = "the surface" if encoding.coordinates and not encoding.subject else curve
    low, high = sizes
    size = f"of {low}" if low == high else f"that varies from {low.split()[0]} to {high}"
    return f"Readings scatter about {curve} with an sd {size}{beyond}."


def _noise_sizes(fit: Fit, x: Array) -> list[str]:
    """The least and the greatest usual sd; nothing if there is no noise."""
    encoding, likelihood, ends = fit.encoding, fit.model.likelihood, [0.02, 0.98]
    if isinstance(likelihood, ScaleMixture):
        stds = np.quantile(np.sqrt(likelihood.ordinary_variance * encoding.noise_scale(x)), ends)
        if encoding.is_additive or encoding.is_percentage(stds[1]):
            return list(map(encoding.difference_text, stds)) if stds.any() else []
    stds = np.quantile(fit.belief_at(x).noise_std, ends)
    return list(map(encoding.quantity.gap_text, stds))
