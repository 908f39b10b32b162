"""How well a fit predicts what it has not seen, in sentences."""

import numpy as np

from gpcore.analysis.checks.forecasts import forecast_verdict
from gpcore.analysis.checks.summary import Checks
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import chance_text
from gpcore.likelihoods import Bernoulli


def held_out_sentences(fit: Fit, checks: Checks) -> list[str]:
    subject, target = fit.dataset.roles.subject, fit.encoding.target
    opening = f"When each {subject or 'row'} is left out and predicted from the others"
    rows = checks.rows[~checks.rows["is_outlier"]] if fit.is_outlier.any() else checks.rows
    actual, predicted = rows["actual"].to_numpy(), rows["predicted"].to_numpy()
    if fit.encoding.family is Bernoulli:
        is_yes, seems_yes = (each > (target.low + target.high) / 2 for each in (actual, predicted))
        right, usual = np.mean(is_yes == seems_yes), max(is_yes.mean(), 1 - is_yes.mean())
        text = (
            f"{opening}, the likelier outcome is right for {chance_text(right)} of the rows, "
            f"against {chance_text(usual)} for always guessing the commoner one."
        )
    else:
        error, spread = np.sqrt(np.mean((actual - predicted) ** 2)), actual.std()
        held = checks.coverage.set_index("stated")["achieved"][0.95]
        sizes = list(map(fit.encoding.quantity.gap_text, (error, spread)))
        text = (
            f"{opening}, the root mean square error is {sizes[0]}, against an sd of {sizes[1]} in "
            f"the readings{' (both without outliers)' * (len(rows) < len(checks.rows))}. "
            f"The 95% interval for a new reading holds {held:.0%} of them."
        )
    if checks.forecasts is None or not fit.is_series:
        return [text]
    verdict = forecast_verdict(fit, checks.forecasts)
    return [text, f"The model was also made to forecast from earlier cut-offs. {verdict}"]
