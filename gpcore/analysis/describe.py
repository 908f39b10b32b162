"""The model in plain sentences, and how much each input matters."""

import numpy as np
import pandas as pd

from gpcore import progress
from gpcore.analysis.fit import Fit
from gpcore.analysis.scale import plain
from gpcore.analysis.search.forms import CURVES
from gpcore.arrays import Array, own_rng
from gpcore.kernels import Category, Constant, Kernel, Linear, Matern, Parameter, Polynomial, Role


def describe(fit: Fit) -> list[str]:
    """A sentence for each of `kernel.terms`, in order; then the noise, transforms and averaging."""
    x = _some_rows(fit, 1000)
    terms = range(len(fit.model.kernel.terms))
    parts = progress.each("Describing the model", lambda at: _term_sentence(fit, at, x), terms)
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


def term_titles(fit: Fit) -> list[str]:
    """A short, distinct name for each of `kernel.terms`."""
    titles = [_capital(_title(fit, term)) for term in fit.model.kernel.terms]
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


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _with_role(term: Kernel, role: Role) -> list[Parameter]:
    return [each for each in term.parameters if each.role is role]


def _distances(fit: Fit, parameters: list[Parameter]) -> str:
    """The shortest three, each in its own input's units."""
    scales = fit.encoding.inputs
    texts = [
        scales[i].distance_text(each.value)
        + (f" of {scales[i].name}" if scales[i].kind == "date" and len(scales) > 1 else "")
        for each in sorted(parameters, key=lambda each: each.value)
        for i in each.inputs or range(len(scales))
        if scales[i].kind != "text"
    ]
    return ", ".join(texts[:3]) + (" (and further in the other inputs)" if texts[3:] else "")


def _is_line(kernel: Kernel) -> bool:
    return isinstance(kernel, Linear) or (isinstance(kernel, Polynomial) and kernel.degree == 1)


def _title(fit: Fit, term: Kernel) -> str:
    if periods := _with_role(term, Role.PERIOD):
        return f"cycle of {_distances(fit, periods)}"
    if lengths := _with_role(term, Role.LENGTH):
        # Standardised data span about 3.5.
        shortest = min(each.value for each in lengths)
        titles, is_part = {each.title for each in term.factors}, len(fit.model.kernel.terms) > 1
        if is_part and shortest > 1 and Matern(0.5).title not in titles:
            return "slow trend"
        if is_part and shortest < 0.1:
            return "short-range variation"
        return next((name for name, curve in CURVES.items() if curve.title in titles), "curve")
    shapes = [each for each in term.factors if not isinstance(each, Category | Constant)]
    if not shapes:
        return "level" if _category_names(fit, term) else "constant level"
    return "straight line" if len(shapes) == 1 and _is_line(shapes[0]) else f"curve ({term.title})"


def _category_names(fit: Fit, term: Kernel) -> list[str]:
    return [
        str(fit.dataset.x[position])
        for factor in term.factors
        if isinstance(factor, Category)
        for position in factor.inputs or range(len(fit.dataset.x))
    ]


def _term_sentence(fit: Fit, position: int, x: Array) -> str:
    term, part = fit.model.kernel.terms[position], fit.posterior.predict(x, position).mean
    title, low, high = _title(fit, term), part.min(), part.max()
    if isinstance(term, Constant):
        return "A constant level."
    article = "" if title.endswith("variation") else "an " if title[0] in "aeiou" else "a "
    text = _capital(article + title)
    if high - low < 1e-4:
        return f"{text}, too small to matter."
    is_cycle = bool(_with_role(term, Role.PERIOD))
    trend = np.diff(part[np.argsort(x[:, 0])]).sum() / (high - low)
    if not is_cycle and x.shape[1] == 1 and abs(trend) > 0.9 and not _category_names(fit, term):
        text += f" that {'rises' if trend > 0 else 'falls'} by about {_size(fit, low, high)}"
    else:
        text += f", about ±{_size(fit, 0.0, (high - low) / 2)}"
    if lengths := _distances(fit, _with_role(term, Role.LENGTH)):
        verb = "its shape drifts" if is_cycle else "it bends"
        text += f"; {verb} over distances of about {lengths}"
    if is_cycle and any(isinstance(each, Linear | Polynomial) for each in term.factors):
        text += "; its size changes steadily"
    if names := _category_names(fit, term):
        text += f"; it differs by {' and '.join(names)}"
    return text + "."


def _size(fit: Fit, low: float, high: float) -> str:
    """A standardised difference in the target's units, as it is near the middle of the data."""
    target = fit.encoding.target
    if target.warp.power == 0 and target.warp.origin == 0 and (high - low) * target.sd < 0.5:
        return f"{plain(100 * (high - low) * target.sd, 2)}% of {target.name}"
    below, above = target.restore(np.array([low - high, high - low]) / 2)
    return f"{plain(above - below, 2)} {target.name}"


def _noise_sentence(fit: Fit, x: Array) -> str:
    stds = np.sqrt(fit.model.noise_variance * fit.encoding.noise_scale(x))
    low, high = (_size(fit, 0.0, each) for each in np.quantile(stds, [0.02, 0.98]))
    beyond = f", beyond their error bars in {fit.dataset.y_error}" if fit.dataset.y_error else ""
    if not stds.any():
        return f"Readings are taken to have no noise{beyond}."
    if low == high:
        return f"Readings scatter about the curve with an sd of {low}{beyond}."
    return f"Readings scatter about the curve with an sd that varies from {low} to {high}{beyond}."
