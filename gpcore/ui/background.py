"""The model search, run beside the pages so that they stay usable."""

import logging
import threading
from collections.abc import Iterator
from weakref import WeakSet

from gpcore import progress
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search import Candidate, Given, search, winner
from gpcore.errors import InputError
from gpcore.threads import one_thread

# Visitors' searches take turns, a candidate at a time, which bounds the server's memory.
_turns = threading.Semaphore(2)
_searches: WeakSet[Search] = WeakSet()


def stop_all() -> None:
    """And wait for them: a thread that is inside BLAS when Python exits can crash it."""
    for each in (searches := list(_searches)):
        each.stop()
    for each in searches:
        each.wait(10)


class _Stopped(Exception):
    pass


class Search:
    def __init__(self, dataset: Dataset, given: Given, is_followed: bool = True) -> None:
        self.is_followed = is_followed  # whether `best` is kept, to become the current fit
        self.candidates: list[Candidate] = []
        self.best: Fit | None = None
        self.fraction = 0.0
        self.error = ""
        self.is_complete = False  # rather than stopped, or failed
        self._stop, self._done = threading.Event(), threading.Event()
        _searches.add(self)
        threading.Thread(target=self._run, args=(dataset, given), daemon=True).start()

    @property
    def is_running(self) -> bool:
        return not (self._done.is_set() or self._stop.is_set())

    def wait(self, seconds: float) -> None:
        self._done.wait(seconds)

    def stop(self) -> None:
        self._stop.set()

    def _watch(self, task: str, fraction: float) -> None:
        if self._stop.is_set():
            raise _Stopped
        self.fraction = max(self.fraction, min(fraction, 1.0))

    def _run(self, dataset: Dataset, given: Given) -> None:
        try:
            with progress.watch(self._watch), one_thread():
                steps = search(dataset, given)
                while self._step(steps):
                    pass
            self.is_complete = True
        except _Stopped:
            pass
        except InputError as error:
            self.error = str(error)
        except Exception:
            logging.getLogger(__name__).exception("The search failed")
            self.error = "The search for a model failed. The best model so far is kept."
        finally:
            self._done.set()

    def _step(self, steps: Iterator[Candidate]) -> bool:
        with _turns:
            self._watch("", 0.0)
            candidate = next(steps, None)
            if candidate is None:
                if self.is_followed:
                    self.best = winner(self.candidates)
                return False
            is_best = all(candidate.score > other.score for other in self.candidates)
            self.candidates = [*self.candidates, candidate]
            if is_best and self.is_followed:
                self.best = candidate.fit  # Averaging waits for the end, when every rival is in.
            return True
