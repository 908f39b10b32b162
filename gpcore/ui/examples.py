"""The example data sets, and how each one opens."""

from dataclasses import dataclass, replace

from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.roles import Roles
from gpcore.analysis.fitted.fit import Fit
from gpcore.kernels import RBF
from gpcore.model.gp import GP
from gpcore.ui.paths import SITE


@dataclass(frozen=True)
class Example:
    title: str
    file: str
    roles: Roles
    model: GP | None = None  # by default, the search chooses

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.roles)

    @property
    def content(self) -> bytes:
        return (SITE / "data" / self.file).read_bytes()


EXAMPLES = {
    "auto": Example(
        "Auto: fuel economy", "auto.csv", Roles(("horsepower",), "mpg"), GP(RBF(0.5), 0.25)
    ),
    "chicks": Example(
        "Chicks on four diets",
        "chick_weight.csv",
        Roles(("Time", "Diet"), "weight", subject="Chick", groups=("Diet",)),
    ),
    "co2": Example("CO₂ at Mauna Loa", "co2_weekly.csv", Roles(("date",), "co2_ppm")),
    "coal": Example("Coal mine disasters", "coal_disasters.csv", Roles(("year",), "disasters")),
    "nile": Example("Flow of the Nile", "nile.csv", Roles(("year",), "volume")),
    "sunspots": Example("Sunspots", "sunspots_yearly.csv", Roles(("year",), "sunspots")),
}
FIRST_EXAMPLE = "auto"


def is_textbook(key: str, recipe: Recipe) -> bool:
    """Whether it is an example with a model of its own, as it opens but for outliers."""
    example = EXAMPLES.get(key)
    return bool(example and example.model and replace(recipe, outliers=()) == example.recipe)


def textbook_fit(key: str, recipe: Recipe, dataset: Dataset) -> Fit | None:
    model = EXAMPLES[key].model if is_textbook(key, recipe) else None
    return Fit(Encoding(dataset), model) if model else None


# The coarse grid of the textbook exercise on the Auto data.
TEXTBOOK_LENGTH_SCALES = (0.1, 0.2, 0.3, 0.5, 0.8, 1.2, 2.0)
TEXTBOOK_NOISE_VARIANCES = (0.05, 0.1, 0.2, 0.4, 0.8)
TEXTBOOK_SIGNAL_VARIANCES = (0.1, 0.3, 1.0, 3.0, 10.0)  # in their place, where there is no noise
