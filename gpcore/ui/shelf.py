"""Where a visitor's analyses wait: in the store, and in memory until they have reached it."""

import logging
import secrets
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace

from gpcore import progress
from gpcore.analysis.data.source import Source
from gpcore.analysis.storage.document import Document
from gpcore.analysis.storage.store import MOST_BYTES, Conflict, Entry, Store
from gpcore.errors import InputError

# Analyses that cannot be stored stay in memory: all the small ones, and this many others.
MOST_UNKEPT, SMALL = 5, 1_000_000  # bytes
# No page waits for the disk. With one thread, all visitors' writes also happen in order.
_writer = ThreadPoolExecutor(1, "store")


def new_key() -> str:
    return secrets.token_hex(6)


class Shelf:
    def __init__(self, store: Store | None, why_none: str = "") -> None:
        self.remarks: list[str] = []
        self._store, self._why_none = store, why_none
        self._held: dict[str, tuple[Document, Source]] = {}
        self._revisions: dict[str, str] = {}  # as last loaded or saved here
        self._failures: dict[str, tuple[str, float]] = {}  # why, and when to try again
        self._writing: Future | None = None
        self._lock = threading.Lock()

    def entries(self) -> dict[str, Entry]:
        """By key, the last to have changed first."""
        held = reversed(dict(self._held).items())
        entries = {key: Entry(each.name, each.columns) for key, (each, _) in held}
        return entries | (self._store.entries() if self._store else {}) | entries

    def document(self, key: str) -> Document:
        if (held := self._held.get(key)) or not self._store:
            return (held or self.get(key))[0]
        return self._store.document(key)

    def get(self, key: str, at_hand: Source | None = None) -> tuple[Document, Source]:
        if held := self._held.get(key):
            return held
        if not self._store or key not in self._store.entries():
            raise InputError("That analysis has been deleted.")
        document, source, self._revisions[key] = self._store.load(key, at_hand)
        return document, source

    def is_changed_elsewhere(self, key: str) -> bool:
        entry = self._store and key not in self._held and self._store.entries().get(key)
        return bool(entry and entry.files and entry.revision != self._revisions.get(key))

    def put(self, key: str, document: Document, source: Source) -> None:
        with self._lock:
            self._held.pop(key, None)
            self._held[key] = document, source
            large = [each for each, held in self._held.items() if held[1].size > SMALL]
            for old in list(filter(self.problem, large))[:-MOST_UNKEPT]:
                name = self._held.pop(old)[0].name
                self.remarks.append(f"{name} was not kept, and is closed to free its memory.")
        if key not in self._failures:
            self._submit(key)

    def retry(self) -> None:
        for key, (_, due) in dict(self._failures).items():
            if time.monotonic() > due:
                self._submit(key)

    def problem(self, key: str) -> str:
        """Why that analysis is not being kept, if it is not."""
        if not (held := self._held.get(key)):
            is_deleted = key in self._revisions and key not in self.entries()
            return "it was deleted in another tab" * is_deleted
        if held[1].size > MOST_BYTES:
            return f"its file is over {MOST_BYTES / 1e6:,.0f} MB"
        return self._failures.get(key, ("",))[0] if self._store else self._why_none

    @property
    def has_unkept_work(self) -> bool:
        return bool(self._held)

    def remove(self, key: str) -> None:
        with self._lock:
            self._held.pop(key, None)
        try:
            if self._store:
                _writer.submit(self._store.delete, key).result()
        except OSError as error:
            raise InputError(f"The analysis could not be deleted: {error.strerror}.") from None

    def last_opened(self) -> str | None:
        """Once all that was changed before now is written, as by the tab that this one replaces."""
        turn = _writer.submit(lambda: self._store and self._store.last_opened())
        while not wait([turn], 0.1).done:
            progress.report("Saving earlier work", 0.5)
        return turn.result() or None

    def mark_opened(self, key: str) -> None:
        def mark() -> None:
            with suppress(OSError):  # A disk that fails is reported when work is saved.
                if self._store and key not in self._failures and self._store.last_opened() != key:
                    self._store.mark_opened(key)

        _writer.submit(mark)

    def wait(self, seconds: float) -> None:
        if self._writing:
            wait([self._writing], seconds)

    def _submit(self, key: str) -> None:
        if self._store and (held := self._held.get(key)) and held[1].size <= MOST_BYTES:
            self._writing = _writer.submit(self._write, self._store, key)

    def _write(self, store: Store, key: str) -> None:
        """The latest that is held, so changes that come faster than the disk are written as one."""
        held, start = self._held.get(key), time.monotonic()
        try:
            if held:
                self._save(store, key, *held)
        except Exception as error:
            if not isinstance(error, OSError):
                logging.getLogger(__name__).exception("An analysis could not be saved")
            reason = getattr(error, "strerror", None) or "see the terminal"
            due = start + 20 * (time.monotonic() - start)
            self._failures[key] = f"the data folder cannot be written ({reason})", due
            return
        with self._lock:
            self._failures.pop(key, None)
            if held and self._held.get(key) is held:
                del self._held[key]

    def _save(self, store: Store, key: str, document: Document, source: Source) -> None:
        try:
            self._revisions[key] = store.save(key, document, source, self._revisions.get(key))
        except Conflict:
            copy = replace(document, name=f"{document.name} (from a second tab)")
            store.save(new_key(), copy, source, None)
            self.remarks.append(
                f"Another tab changed {document.name} at the same time. This tab's version is "
                f"kept as “{copy.name}”."
            )
