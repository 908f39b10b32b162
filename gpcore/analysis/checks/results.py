"""All that is said of a fit, worked out once for a report and for a row of a summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from gpcore.analysis.answers.headlines import headlines
from gpcore.analysis.answers.kept import KeptQuestion
from gpcore.analysis.answers.questions import Answer
from gpcore.analysis.checks.summary import Checks, check
from gpcore.analysis.fitted.fit import Fit
from gpcore.errors import InputError


@dataclass(frozen=True, eq=False)
class Results:
    fit: Fit
    asked: Sequence[Answer | KeptQuestion]

    @cached_property
    def headlines(self) -> list[str]:
        return headlines(self.fit)

    @cached_property
    def checks(self) -> Checks:
        return check(self.fit)

    @cached_property
    def answers(self) -> list[Answer | InputError]:
        """For each of `asked`, its answer or why it has none."""
        return list(map(self._answer, self.asked))

    def _answer(self, asked: Answer | KeptQuestion) -> Answer | InputError:
        try:
            return asked.answer(self.fit) if isinstance(asked, KeptQuestion) else asked
        except InputError as error:
            return error
