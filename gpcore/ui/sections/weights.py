"""The three lessons of the page that leads from weights to functions."""

from gpcore.analysis.views.lessons import FAMILIES, Lesson
from gpcore.figures import weights as figures
from gpcore.figures.base import Figure
from gpcore.kernels import RBF
from gpcore.model.bivariate import covariance_of
from gpcore.model.weight_space import WeightSpace
from gpcore.ui import state, widgets
from gpcore.ui.live import Note, Slider, live_chart

_NUMBER = Slider("features", "Features N", 4, 1, 80, whole=True)
_LENGTH = Slider("length", "Length scale ℓ", 0.7, 0.2, 3.0, note=Note("{value} SD"))
_NOISE = Slider("noise", "Noise variance τ²", 0.25, 0.01, 3.0)


def _lesson() -> Lesson:
    workspace = state.workspace()
    dataset = workspace.fit.dataset
    return workspace.memo("lesson", dataset, lambda: Lesson.of(workspace.fit.encoding))


def _family() -> str:
    return widgets.segments("Features", FAMILIES, "learn.family", label_visibility="collapsed")


def two_weights() -> None:
    lesson = _lesson()
    specs = [
        Slider(
            "seen", "Rows seen", 2, 0, min(len(lesson.y), figures.MOST_SEEN), log=False, whole=True
        ),
        Slider("intercept", "Prior sd, intercept", 1.0, 0.05, 3.0),
        Slider("slope", "Prior sd, slope", 1.0, 0.05, 3.0),
        Slider("correlation", "Prior correlation", 0.0, -0.95, 0.95, log=False),
        _NOISE,
    ]

    def draw(v: dict[str, float]) -> Figure:
        prior = covariance_of(v["intercept"], v["slope"], v["correlation"])
        return figures.regression_figure(lesson, prior, v["noise"], int(v["seen"]))

    live_chart("regression", specs, draw)
    widgets.lesson(
        "A straight line has two weights, so a belief about lines is an ellipse of weights. "
        "Its centre is always the ridge regression estimate, computed here separately.",
        "Set the rows seen to 0, then 1. One row pins the lines at one place and squeezes the "
        "ellipse in one direction only. Then shrink the prior sd of the slope: that is a penalty.",
        r"With $w \sim N(0, \Sigma)$ and $A = \Phi\Phi^\top / \tau^2 + \Sigma^{-1}$, "
        r"the posterior is $w \mid y \sim N(A^{-1}\Phi y / \tau^2,\; A^{-1})$. "
        r"Its mean minimises $\lVert y - \Phi^\top w \rVert^2 + \tau^2 w^\top \Sigma^{-1} w$.",
    )


def many_features() -> None:
    lesson, family = _lesson(), _family()

    def draw(v: dict[str, float]) -> Figure:
        model = lesson.model(family, int(v["features"]), v["length"], _NOISE.value)
        return figures.features_figure(lesson, model, RBF(v["length"]))

    live_chart("features", [_NUMBER, _LENGTH], draw, family)
    widgets.lesson(
        "Give each feature a random weight and add them up: that is a random function. The "
        "features fix how its values at two places covary, and that covariance is a kernel.",
        "Drag the number of features up. The orange curve settles on the RBF kernel, for all three "
        "families: very different features, one Gaussian process.",
        r"$f(x) = \varphi(x)^\top w$ with $w \sim N(0, I)$ has covariance "
        r"$\varphi(x)^\top \varphi(z)$. With $u = x / \ell$, the features are bumps "
        r"$e^{-(u - c)^2}$, damped powers $u^k e^{-u^2/2} / \sqrt{k!}$, or $\cos \omega u$ and "
        r"$\sin \omega u$ for standard normal $\omega$.",
    )


def two_routes() -> None:
    lesson, family = _lesson(), _family()

    def model_at(v: dict[str, float]) -> WeightSpace:
        return lesson.model(family, int(v["features"]), v["length"], v["noise"])

    def draw(v: dict[str, float]) -> Figure:
        model = model_at(v)
        routes, eigenvalues = lesson.both_routes(model), model.eigenvalues(lesson.x)
        return figures.routes_figure(
            lesson, routes.by_weights, routes.by_kernel, eigenvalues, int(v["features"])
        )

    values, side = live_chart("routes", [_NUMBER, _LENGTH, _NOISE], draw, family)
    routes = lesson.both_routes(model_at(values))
    number, rows = int(values["features"]), len(lesson.y)
    side.metric("Largest difference", f"{routes.largest_difference:.0e} SD")
    side.caption(
        f"Weights: N³ = {number**3:,}, in {1000 * routes.weight_seconds:.1f} ms.  \n"
        f"Kernel: n³ = {rows**3:,} for {rows} rows, in {1000 * routes.kernel_seconds:.1f} ms."
    )
    widgets.lesson(
        "One route solves for N weights, the other for n rows, and they agree to rounding error. "
        "Use whichever is smaller; with infinitely many features, only the kernel's is left.",
        "Drag the number of features. The eigenvalues fall off a cliff at N, because N features "
        "can make only N independent shapes, however many rows there are.",
        r"Woodbury's identity turns one inverse into the other: "
        r"$(\Phi^\top \Sigma \Phi + \tau^2 I)^{-1} = I/\tau^2 - \Phi^\top A^{-1} \Phi / \tau^4$, "
        r"with $A = \Phi\Phi^\top/\tau^2 + \Sigma^{-1}$.",
    )
