"""What each chosen column is for."""

from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Roles:
    x: tuple[str, ...]
    y: str
    y_error: str | None = None  # error bars, as one sd
    exposure: str | None = None  # the time, area or population in which y arose
    trials: str | None = None  # the number of trials of which y are successes
    censored: str | None = None  # marks the rows in which y is only a limit
    yes: str | None = None  # no column, but the word of a two-word target that counts as 1
    subject: str | None = None  # names the patient, batch or site that gave several readings
    groups: tuple[str, ...] = ()  # those of x whose numbers are only codes of categories
    monotone: str | None = None  # no column, but "rising" or "falling" if y is known only to do so

    @property
    def size(self) -> str | None:
        return self.trials if self.exposure is None else self.exposure

    @property
    def companions(self) -> dict[str, Any]:
        """The columns that say more about a reading, by role."""
        roles = "y_error", "exposure", "trials", "censored"
        return {role: name for role in roles if (name := getattr(self, role)) is not None}

    @property
    def extras(self) -> list[str]:
        return list(self.companions.values())

    @property
    def columns(self) -> list[str]:
        """All that have a role."""
        return [*self.x, self.y, *self.extras, *([] if self.subject is None else [self.subject])]

    def with_inputs(self, x: tuple[str, ...]) -> Roles:
        """A column that becomes an input gives up any other role. A direction is for one input."""
        others = {**self.companions, "subject": self.subject}
        freed: dict[str, Any] = {role: None for role, name in others.items() if name in x}
        freed |= {} if set(x) <= set(self.x) else {"monotone": None}
        return replace(self, x=x, groups=tuple(name for name in self.groups if name in x), **freed)
