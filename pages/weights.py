"""How does Bayesian linear regression become a GP?"""

from gpcore.ui import widgets
from gpcore.ui.sections.weights import many_features, two_routes, two_weights

widgets.heading(
    "Weights to functions",
    "A Gaussian process is linear regression with more features than you could list.",
)
widgets.tabs(
    "learn.weights",
    {
        "1. Two weights": two_weights,
        "2. Many features": many_features,
        "3. Weights or kernel": two_routes,
    },
)
