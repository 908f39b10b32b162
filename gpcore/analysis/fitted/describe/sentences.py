"""The model in plain sentences."""

import numpy as np

from gpcore import progress
from gpcore.analysis.fitted.describe.decomposition import part_sentence, parts
from gpcore.analysis.fitted.describe.inputs import idle_inputs, relevance, some_rows
from gpcore.analysis.fitted.describe.titles import title
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.subjects import subject_sentences
from gpcore.analysis.wording import chance_text, listed, plain
from gpcore.arrays import Array
from gpcore.likelihoods import Bernoulli, Gaussian, ScaleMixture
from gpcore.tables.table import counted


def describe(fit: Fit) -> list[str]:
    """A sentence for each of its `parts`; then the noise, transforms and averaging.

    Args:
        fit: the fit to put into words. The sentences are of its leading model.
    """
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


def noise_sentence(fit: Fit) -> str:
    """How single readings lie about the curve."""
    encoding, roles, x = fit.encoding, fit.dataset.roles, some_rows(fit)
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
