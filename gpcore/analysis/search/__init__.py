"""The automatic choice of a model."""

from gpcore.analysis.search.candidate import Candidate, HeldOut, held_out_scores, winner
from gpcore.analysis.search.forms import trial_kernel
from gpcore.analysis.search.given import Given
from gpcore.analysis.search.greedy import search
from gpcore.analysis.search.repairs import (
    has_better_curve,
    searched_again,
    with_better_curve,
    with_better_likelihood,
    with_cycle,
    with_transformed_target,
    with_varying_noise,
)

__all__ = [
    "Candidate",
    "Given",
    "HeldOut",
    "has_better_curve",
    "held_out_scores",
    "search",
    "searched_again",
    "trial_kernel",
    "winner",
    "with_better_curve",
    "with_better_likelihood",
    "with_cycle",
    "with_transformed_target",
    "with_varying_noise",
]
