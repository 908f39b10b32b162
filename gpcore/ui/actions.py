"""Changes that a visitor has asked for, carried out in order and once each."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from gpcore.errors import InputError

PATIENCE = 0.6  # seconds after which work counts as long


@dataclass(frozen=True, eq=False)
class Action:
    work: Callable[[], object]
    topic: object = None  # If the next has the same, such as one slider, this one is needless.
    gives_way: bool = False  # whether any newer request ends it, once it has proved long


class Actions:
    """Streamlit starts a new run before the old one has ended, so both may be in here."""

    def __init__(self) -> None:
        self.message = ""  # why the last action failed
        self.remarks: list[str] = []  # what actions have said, by returning text, or by failing
        self._waiting: list[Action] = []
        self._started = float("inf")
        self._lock = threading.Lock()

    def add(self, action: Action) -> None:
        is_long = time.perf_counter() > self._started + PATIENCE
        for each in self._waiting[:1]:
            if each.gives_way and is_long:
                self._finish(each)
                self.remarks.append("The fitting was abandoned for your newer change.")
        for each in self._waiting[-1:]:
            if each.topic is not None and each.topic == action.topic:
                self._finish(each)
        self._waiting.append(action)

    def drop(self) -> None:
        self._waiting, self._started = [], float("inf")

    def run(self, first: Callable[[], object]) -> None:
        """An action that is cut short by a new run, as on a change of page, starts again there."""
        with self._lock:
            self._do(first)
            while waiting := self._waiting[:1]:
                self._started, self.message = time.perf_counter(), ""
                self._do(waiting[0].work)
                self._finish(waiting[0])
                self._started = float("inf")

    def _do(self, work: Callable[[], object]) -> None:
        try:
            remark = work()
        except InputError as error:
            remark = self.message = str(error)
        except Exception:
            self.drop()
            raise
        if isinstance(remark, str) and remark.strip():
            self.remarks.append(remark)

    def _finish(self, action: Action) -> None:
        with suppress(ValueError):  # The other run may have.
            self._waiting.remove(action)
