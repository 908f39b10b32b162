"""The same forms of model, tuned afresh on some of the rows, to be tested on the others."""

from dataclasses import replace

from gpcore.analysis.fitted.averaging import averaged
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.sample import Sample
from gpcore.arrays import Indices


def refitted(fit: Fit, rows: Indices) -> Fit:
    """`fit` and its rivals, with the settings that `rows` alone support."""

    def alone(member: Fit, share: float) -> Fit:
        start = replace(member.with_model(member.model), encoding=member.encoding.part(rows, True))
        tuned = Sample.of(start).tuned(start)
        return averaged(tuned, share) if member.plausible else tuned

    shares = fit.shares.tolist()
    leader, *rivals = map(alone, fit.members, shares, strict=True)
    return replace(leader, rivals=tuple(zip(shares[1:], rivals, strict=True)))
