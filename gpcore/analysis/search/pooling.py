"""The average over forms and transforms: which fits join the best one, and with what weights."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.special import log_softmax, logsumexp

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.averaging import averaged
from gpcore.analysis.fitted.components import Event, Line
from gpcore.analysis.fitted.fit import Fit
from gpcore.likelihoods import Gamma, ScaleMixture
from gpcore.model.budget import Budget

_MOST_FITS = 10
_LEAST_SHARE = 0.025
# Every model is somewhat wrong, so the evidence is too sure of the best, and is tempered. Scales of
# y agree near the data and differ beyond them, of which the evidence says least.
_TEMPER_OF_FORMS = 0.4
_TEMPER_OF_SCALES = 1.5  # over the root of the number of rows
_TEMPER_IN_A_SERIES = 0.5  # the same, where predictions mostly lie beyond the data
_ODDS_OF_COMPOUNDING = 0.3


def pool(scores: Mapping[Fit, float]) -> Fit:
    """The first of these fits, which is the best, with those others that deserve a share."""
    best = next(iter(scores))
    joining = {fit: s for fit, s in scores.items() if _can_join(fit, best) and s > -np.inf}
    if not joining or Budget.of(best.model, best.encoding.data).mixing < len(best.dataset):
        return best
    temper = _TEMPER_IN_A_SERIES if best.is_series else _TEMPER_OF_SCALES
    shares = _shares({f: s for f, s in joining.items() if _events(f) == _events(best)}, temper)
    # A series that has jumped may jump again, which only a walk that includes the jumps allows for.
    walks = {f: s for f, s in joining.items() if f.is_series and not _events(f)}
    if walks and _events(best) and any(each.kind == "date" for each in best.encoding.inputs):
        shares = {f: share / 2 for f, share in (shares | _shares(walks, temper)).items()}
    steady = [fit for fit in shares if not fit.encoding.noise_profile]
    if steady and best.encoding.noise_profile:  # Where noise has seemed slight, it may yet not be.
        shares[steady[0]] = max(shares[steady[0]], _LEAST_SHARE)
    largest = sorted(shares, key=lambda fit: -shares[fit])[:_MOST_FITS]
    kept = [
        fit for fit in shares if fit is best or (fit in largest and shares[fit] >= _LEAST_SHARE)
    ]
    by_scales: dict[tuple, list[tuple[float, Fit]]] = {}
    for fit in kept:
        share = shares[fit] / sum(map(shares.__getitem__, kept))
        by_scales.setdefault(_scales(fit.encoding), []).append((share, fit))
    (_, leader), *rivals = map(_merged, by_scales.values())
    return replace(leader, rivals=tuple(rivals))


def _shares(scores: Mapping[Fit, float], temper: float) -> dict[Fit, float]:
    """Each scale of y has a weight by its best score, which its forms then divide."""
    by_scale: dict[tuple, list[Fit]] = {}
    for fit in scores:
        by_scale.setdefault((fit.encoding.family.link.title, fit.encoding.target), []).append(fit)
    logs = {}
    for fits in by_scale.values():
        of_scale = temper * scores[fits[0]] / len(fits[0].dataset) ** 0.5
        of_forms = log_softmax([_TEMPER_OF_FORMS * scores[fit] for fit in fits])
        for fit, of_form in zip(fits, of_forms, strict=True):
            logs[fit] = of_scale + of_form + _compounds(fit) * np.log(_ODDS_OF_COMPOUNDING)
    total = logsumexp(list(logs.values()))
    return {fit: float(np.exp(logs[fit] - total)) for fit in scores}


def _compounds(fit: Fit) -> bool:
    """A straight line in logs grows without end, which few things do."""
    return fit.encoding.is_in_logs and any(isinstance(each, Line) for each in fit.components)


def _can_join(fit: Fit, best: Fit) -> bool:
    """Not if it lacks the best one's cycles or robustness: it was only a step of the search."""
    own, its = fit.encoding, best.encoding
    if len(fit.cycles) != len(best.cycles):
        return False
    if not all(issubclass(each.family, ScaleMixture | Gamma) for each in (own, its)):
        return _scales(own) == _scales(its)  # A probability cannot be pooled with a density.
    return own.family.is_robust or not its.family.is_robust


def _events(fit: Fit) -> list[str]:
    """The changes and narrow peaks that were sought, which other models would blur."""
    found = (each for each in fit.components if isinstance(each, Event) and not each.is_given)
    return sorted(type(each.located).__name__ for each in found)


def _scales(encoding: Encoding) -> tuple:
    return encoding.family, frozenset(encoding.warps.items()), encoding.noise_profile


def _merged(fits: list[tuple[float, Fit]]) -> tuple[float, Fit]:
    """Fits on the same scales as one, with their total share. The first varies its settings."""
    (own, first), *others = fits
    first, total = averaged(first, own), sum(share for share, _ in fits)
    if others:
        models = [(own * weight, model) for weight, model in first.plausible or [(1, first.model)]]
        models += [(share, fit.model) for share, fit in others]
        first = replace(first, plausible=tuple((weight / total, each) for weight, each in models))
    return total, first
