"""What the caller has settled, and so the search may not change."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.data.warp import Warp, named_warp
from gpcore.errors import InputError
from gpcore.likelihoods import Likelihood, likelihood_kinds
from gpcore.solvers import Solver
from gpcore.tables import column_kind


@dataclass(frozen=True)
class Given:
    mean: str = "constant"
    solver: Solver | str | None = None
    likelihood: Likelihood | str | None = None
    transforms: Mapping[str, Any] = field(default_factory=dict)  # by column: a name or a `Warp`

    @classmethod
    def of(cls, recipe: Recipe, dataset: Dataset) -> "Given":
        used = *dataset.x, dataset.y
        transforms = {name: each for name, each in recipe.transforms.items() if name in used}
        return cls(recipe.mean, None, recipe.likelihood, transforms)

    def starting_likelihood(self) -> Likelihood | None:
        if self.likelihood is None or isinstance(self.likelihood, Likelihood):
            return self.likelihood
        kinds = {name.lower(): kind for name, kind in likelihood_kinds().items()}
        name = getattr(self.likelihood, "__name__", str(self.likelihood))
        if kind := kinds.get("".join(filter(str.isalpha, name.lower()))):
            return kind()
        raise InputError(f"There is no likelihood {name!r}. There are: {list(likelihood_kinds())}.")

    def warps(self, dataset: Dataset) -> dict[str, Warp]:
        """One for each column that is named, even if it changes nothing."""
        if not isinstance(self.transforms, Mapping):
            raise InputError('Give transforms by column, such as {"dose": "log"}.')
        warps = {}
        for name, transform in self.transforms.items():
            if name not in (*dataset.x, dataset.y):
                raise InputError(
                    f"“{name}” is neither an input nor the target, so it has no transform."
                )
            if transform in (None, "none"):
                warps[name] = Warp()
            elif column_kind(column := dataset.frame[name]) == "number":
                warps[name] = named_warp(Scale(name, "number").numbers(column), transform)
            else:
                raise InputError(f"“{name}” holds no numbers, so it cannot be transformed.")
        return warps
