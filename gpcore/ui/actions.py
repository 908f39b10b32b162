"""Changes that a visitor has asked for, carried out in order and once each."""

import threading
import time
from collections import deque
from collections.abc import Callable

from gpcore.errors import InputError

PATIENCE = 0.6  # seconds after which work counts as long


class Actions:
    """Streamlit starts a new run before the old one has ended, so both may be in here."""

    def __init__(self) -> None:
        self.message = ""  # why the last action failed
        self.remarks: list[str] = []  # what actions have said, by returning text, or by failing
        self._waiting: deque[Callable[[], object]] = deque()
        self._started = float("inf")
        self._lock = threading.Lock()

    def add(self, action: Callable[[], object]) -> None:
        """A newer request ends long work, and waits for quick work."""
        if time.perf_counter() > self._started + PATIENCE:
            self.drop()
        self._waiting.append(action)

    def drop(self) -> None:
        self._waiting, self._started = deque(), float("inf")

    def run(self) -> None:
        """An action that is cut short by a new run, as on a change of page, starts again there."""
        with self._lock:
            waiting = self._waiting
            while waiting:
                self._started, self.message = time.perf_counter(), ""
                try:
                    remark = waiting[0]()
                except InputError as error:
                    remark = self.message = str(error)
                except Exception:
                    self.drop()
                    raise
                if remark and isinstance(remark, str):
                    self.remarks.append(remark)
                waiting.popleft()
                self._started = float("inf")
