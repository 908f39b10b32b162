"""The model in plain sentences, and how much each input matters."""

import numpy as np
import pandas as pd

from gpcore import progress
from gpcore.analysis.fitted.components import Level
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import capitalised
from gpcore.arrays import Array, own_rng


def describe(fit: Fit) -> list[str]:
    """A sentence for each of `kernel.terms`, in order; then the noise, transforms and averaging."""
    x, components = _some_rows(fit, 1000), fit.components

    def sentence(at: int) -> str:
        return components[at].sentence(x, fit.posterior.predict(x, at).mean)

    parts = progress.each("Describing the model", sentence, range(len(components)))
    sentences = [*parts, _noise_sentence(fit, x)]
    for scale in (fit.encoding.target, *fit.encoding.inputs):
        if not scale.warp.is_identity:
            sentences.append(f"The model sees {scale.name} on a {scale.warp.title} scale.")
    if len(fit.plausible) > 1:
        sentences.append(
            f"The data leave these values uncertain, so predictions average over "
            f"{len(fit.plausible)} plausible settings."
        )
    return sentences


def title(fit: Fit) -> str:
    """The form of the model, such as "Smooth curve + drifting cycle of 1 year, on log sales"."""
    encoding = fit.encoding
    names = [each.name for each in fit.components if not isinstance(each, Level) or each.categories]
    text = " + ".join(names) or "no signal"
    if warped := [name for name in (fit.dataset.y, *fit.dataset.x) if name in encoding.warps]:
        text += ", on " + " and ".join(f"{encoding.warps[name].title} {name}" for name in warped)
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


def relevance(fit: Fit) -> pd.Series:
    """Each input's share of the curve's squared change when it alone takes another row's value."""
    inputs = len(fit.dataset.x)
    x = np.resize(_some_rows(fit, 1000), (1000, inputs))
    others = own_rng().permutation(x)
    moved = [np.where(is_moved, others, x) for is_moved in np.eye(inputs, dtype=bool)]
    means = fit.posterior.mean(np.vstack([x, *moved])).reshape(1 + inputs, -1)
    effects = np.mean((means[1:] - means[0]) ** 2, axis=1)
    return pd.Series(effects / (effects.sum() or 1.0), list(fit.dataset.x), name="relevance")


def _some_rows(fit: Fit, most: int) -> Array:
    x = fit.encoding.observations.x
    return x[own_rng().choice(len(x), min(most, len(x)), replace=False)]


def _noise_sentence(fit: Fit, x: Array) -> str:
    stds = np.sqrt(fit.model.noise_variance * fit.encoding.noise_scale(x))
    low, high = (fit.encoding.difference_text(each) for each in np.quantile(stds, [0.02, 0.98]))
    beyond = f", beyond their error bars in {fit.dataset.y_error}" if fit.dataset.y_error else ""
    if not stds.any():
        return f"Readings are taken to have no noise{beyond}."
    if low == high:
        return f"Readings scatter about the curve with an sd of {low}{beyond}."
    return f"Readings scatter about the curve with an sd that varies from {low} to {high}{beyond}."
