"""An analysis with its history, as plain data: all of it but the table."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.files.migrations import VERSION, require_known
from gpcore.analysis.files.records import Record, recipe_from, recipe_record

MOST_STEPS = 50


@dataclass(frozen=True)
class Step:
    """One state to which Undo can return."""

    label: str  # the change that led to it
    recipe: Recipe
    # As `Fit.to_record` gives them. None stands for whichever fit the search finds.
    fit: Record | None = None
    home: Record | None = None  # what Reset returns to
    # The settings that this step replaced or, once it is undone, those that it brought.
    displaced: Record = field(default_factory=dict)
    is_searched: bool = False  # whether `home` is the result of a search that ran to its end

    def __post_init__(self) -> None:
        for name in "fit", "home":  # So that a step equals itself once saved, without its tuples.
            object.__setattr__(self, name, json.loads(json.dumps(getattr(self, name))))


@dataclass(frozen=True)
class InputsFile:
    """A file of rows to predict for."""

    name: str
    content: bytes = field(repr=False)
    options: Mapping[str, Any] = field(default_factory=dict)  # of `read_table`


@dataclass(frozen=True)
class Document:
    name: str
    columns: tuple[str, ...]  # as the file was first read; a newer file is known by them
    steps: tuple[Step, ...]
    position: int = 0  # of the current step
    view: Mapping[str, Any] = field(default_factory=dict)  # the pages' settings
    new_inputs: InputsFile | None = None  # Like the table, it is no part of the record.

    @property
    def step(self) -> Step:
        return self.steps[self.position]

    def then(self, step: Step) -> Document:
        """With `step` as the current one, in place of those that were undone."""
        steps = (*self.steps[: self.position + 1], step)[-MOST_STEPS:]
        return replace(self, steps=steps, position=len(steps) - 1)

    def moved(self, direction: int) -> Document:
        """One step back (−1) or forward (1)."""
        steps, crossed = list(self.steps), self.position + (direction > 0)
        incoming = steps[crossed].displaced
        outgoing = {name: self.view[name] for name in incoming if name in self.view}
        steps[crossed] = replace(steps[crossed], displaced=outgoing)
        view = {**self.view, **incoming}
        return replace(self, steps=tuple(steps), position=self.position + direction, view=view)

    def with_found(self, fit: Record, is_searched: bool) -> Document:
        """With the search's result, in each step that waits for it."""
        steps = tuple(
            replace(step, fit=step.fit or fit, home=fit, is_searched=is_searched)
            if step.home is None and step.recipe == self.step.recipe
            else step
            for step in self.steps
        )
        return replace(self, steps=steps)

    def to_record(self) -> dict[str, Any]:
        steps = [vars(step) | {"recipe": recipe_record(step.recipe)} for step in self.steps]
        record = vars(self) | {"version": VERSION, "steps": steps}
        del record["new_inputs"]
        return record

    @classmethod
    def from_record(cls, record: Record) -> Document:
        require_known(record["version"])
        steps = tuple(
            Step(
                str(each["label"]),
                recipe_from(each["recipe"]),
                each["fit"],
                each["home"],
                dict(each.get("displaced", {})),
                bool(each.get("is_searched")),
            )
            for each in record["steps"]
        )
        position = range(len(steps))[record["position"]]
        return cls(record["name"], tuple(record["columns"]), steps, position, dict(record["view"]))
