"""Questions as plain data, which can be saved and then put to any fit."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from gpcore.analysis.answers import questions
from gpcore.analysis.files.migrations import questions_asked
from gpcore.analysis.fitted.fit import Fit
from gpcore.errors import InputError

KINDS: dict[str, Callable[..., questions.Answer]] = dict(
    inspect.getmembers(questions, inspect.isfunction)
)


@dataclass(frozen=True)
class KeptQuestion:
    """Such as `KeptQuestion("threshold", {"limit": 350})`."""

    kind: str  # the name of a function in `gpcore.questions`
    arguments: Mapping[str, Any] = field(default_factory=dict)  # all but the fit; dates as text
    drawn_along: str | None = None  # for an answer about all inputs, the one that its chart shows

    def __post_init__(self) -> None:
        try:  # So that a question equals itself once saved, without its tuples.
            arguments = json.loads(json.dumps(dict(self.arguments), default=_plain))
        except TypeError, ValueError:
            raise InputError("Give a question's arguments by name, as plain data.") from None
        object.__setattr__(self, "arguments", arguments)

    @property
    def is_well_formed(self) -> bool:
        """Whether there is such a question, and it takes arguments of those names."""
        return self.kind in KINDS and set(self.arguments) <= set(self._parameters)

    @property
    def _parameters(self) -> list[str]:
        return list(inspect.signature(KINDS[self.kind]).parameters)[1:]

    def answer(self, fit: Fit) -> questions.Answer:
        """Raises `InputError` if the question does not suit `fit`."""
        if self.kind not in KINDS:
            raise InputError(f"There is no question “{self.kind}”. There are: {', '.join(KINDS)}.")
        try:
            return KINDS[self.kind](fit, **self.arguments)
        except InputError:
            raise
        except (TypeError, ValueError, LookupError, AttributeError) as error:  # as from a bad file
            raise InputError(
                f"The arguments do not suit the question “{self.kind}”, "
                f"which takes: {', '.join(self._parameters)}."
            ) from error

    def to_record(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        return cls(str(record["kind"]), record["arguments"], record.get("drawn_along"))


def _plain(value: Any) -> Any:
    """Of dates, and of numpy's numbers and arrays."""
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if not hasattr(value, "dtype"):
        raise TypeError
    return (value.astype(str) if value.dtype.kind == "M" else value).tolist()


def kept_in(view: Mapping[str, Any], y: str) -> list[KeptQuestion]:
    """The questions about the target y in an analysis's view, in order, but for damaged ones."""
    records = view.get(_setting(y), questions_asked(view, y))
    kept = []
    for record in records if isinstance(records, list) else ():
        with suppress(InputError, LookupError, TypeError):
            kept.append(KeptQuestion.from_record(record))
    return kept


def as_setting(kept: Sequence[KeptQuestion], y: str) -> dict[str, Any]:
    """What a view must hold for `kept_in` to give those."""
    return {_setting(y): [each.to_record() for each in kept]}


def _setting(y: str) -> str:
    """Each target has its own, since a limit or a reading is in its units."""
    return f"report questions of {y}"
