"""What the caller has settled, and so the search may not change."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gpcore.analysis.data.dataset import Dataset, as_names
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.scale import Scale, values_of
from gpcore.analysis.data.warp import Warp, named_warp
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.forms import as_change
from gpcore.errors import InputError
from gpcore.kernels import Kernel, Kink, Step
from gpcore.likelihoods import Likelihood, likelihood_kinds
from gpcore.solvers import Solver
from gpcore.tables import column_kind


@dataclass(frozen=True)
class Given:
    mean: str = "constant"
    solver: Solver | str | None = None
    likelihood: Likelihood | str | None = None
    transforms: Mapping[str, Any] = field(default_factory=dict)  # by column: a name or a `Warp`
    changes: Any = None  # as `fit` takes them

    @classmethod
    def of(cls, recipe: Recipe, dataset: Dataset) -> Given:
        transforms = recipe.transforms_of(dataset)
        return cls(recipe.mean, None, recipe.likelihood, transforms, recipe.changes)

    @classmethod
    def like(cls, fit: Fit) -> Given:
        """The solver of `fit`, and the changes that it was given."""
        kinds: dict[Any, str] = {}
        for each in (each for each in fit.changes if each.is_given):
            (place,) = values_of(each.scale, [each.number])
            kinds[place] = "step" if kinds.get(place) == "step" else each.kind
        # A kink beside a step was the search's choice, and one alone was asked for.
        changes = kinds if "kink" in kinds.values() else list(kinds)
        return cls(solver=fit.solver, changes=changes or None)

    @property
    def seeks_changes(self) -> bool:
        return self.changes is None or self.changes is True or str(self.changes) == "auto"

    def known_changes(self, encoding: Encoding) -> list[Kernel]:
        """A step at each place, unless a kink is asked for."""
        if self.seeks_changes or self.changes is False or not (places := as_names(self.changes)):
            return []
        if not encoding.numeric:
            raise InputError("A change needs an input of numbers or dates.")
        position = encoding.numeric[0] if encoding.axis is None else encoding.axis
        scale, terms = encoding.inputs[position], list[Kernel]()
        for place, number in zip(places, scale.numbers(list(places)), strict=True):
            if not scale.low < number <= scale.high:
                raise InputError(
                    f"A change at {place} needs rows before it and from it on, but “{scale.name}” "
                    f"runs from {scale.text(scale.low)} to {scale.text(scale.high)}."
                )
            kind = self.changes[place] if isinstance(self.changes, Mapping) else "step"
            if kind not in ("step", "kink"):
                raise InputError(f'A change is a "step" or a "kink", not {kind!r}.')
            # A row at that very place has changed, whatever the rounding.
            at = float(scale.standardise(np.array(number))) - 1e-12
            terms.append(as_change(encoding, Step(at) if kind == "step" else Kink(at), position))
        return list(dict.fromkeys(terms))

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
