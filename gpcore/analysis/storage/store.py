"""One visitor's analyses on disk, as docs/file-format.md describes them.

An analysis is one small JSON file, which is replaced whole at each change. It names its table
and its source by their digests, so each is written once, before any analysis refers to it.
"""

import hashlib
import json
import os
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from platformdirs import user_data_path

from gpcore.analysis.data.source import Source
from gpcore.analysis.files.atomic import write_atomically
from gpcore.analysis.files.damage import DAMAGE, damage_reported
from gpcore.analysis.files.parquet import from_parquet, to_parquet
from gpcore.analysis.files.records import table_from, table_record
from gpcore.analysis.storage.document import Document, InputsFile

MOST_BYTES = 200_000_000  # of a file that is kept
_ABANDONED = 3600  # seconds after which a file that nothing refers to is no write in progress
DAMAGED = "This analysis cannot be opened: its files are damaged."


def home() -> Path:
    """The folder under which every visitor's analyses are kept."""
    return Path(os.environ.get("GPCORE_HOME") or user_data_path("gpcore", appauthor=False))


class Conflict(Exception):
    """Someone else has saved this analysis since it was loaded."""


@dataclass(frozen=True)
class Entry:
    """What is known of a stored analysis without opening it."""

    name: str
    columns: tuple[str, ...] = ()
    revision: str = ""  # new at each save
    files: tuple[str, ...] | None = None  # the digests that it needs; None if it cannot be read


class Store:
    def __init__(self, visitor: str) -> None:
        """`visitor` is a secret, which the name of the folder does not give away."""
        self.folder = home() / "visitors" / _digest(visitor.encode())
        self._analyses, self._files = self.folder / "analyses", self.folder / "tables"
        self._entries: dict[tuple, Entry] = {}  # by the file's name and stamp
        self._digests: WeakKeyDictionary[Source, tuple[str, ...]] = WeakKeyDictionary()

    def entries(self) -> dict[str, Entry]:
        """By key, the last to have changed first."""
        stamps = []
        for path in _listed(self._analyses, "*.json"):
            with suppress(OSError):
                status = path.stat()
                stamps.append((status.st_mtime_ns, status.st_ino, status.st_size, path.stem))
        known = self._entries
        known = self._entries = {each: known.get(each) or self._entry(each[-1]) for each in stamps}
        return {stamp[-1]: known[stamp] for stamp in sorted(stamps, reverse=True)}

    def _entry(self, key: str) -> Entry:
        try:
            record = json.loads(self._path(key).read_bytes())
            names = tuple(record["columns"]), record["revision"], _needed(record)
            return Entry(str(record["name"]), *names)
        except DAMAGE:
            return Entry("A damaged analysis")

    def document(self, key: str) -> Document:
        with damage_reported(DAMAGED):
            return Document.from_record(json.loads(self._path(key).read_bytes()))

    def load(self, key: str, at_hand: Source | None = None) -> tuple[Document, Source, str]:
        """The analysis, its source and its revision. `at_hand` is used if it is that source."""
        with damage_reported(DAMAGED):
            record = json.loads(self._path(key).read_bytes())
            document, digests = Document.from_record(record), tuple(record["files"])
            if at_hand is None or self._digests.get(at_hand) != digests:
                self._digests[at_hand := self._source(digests)] = digests
            if about := record.get("new_inputs"):
                with suppress(*DAMAGE):  # Its loss is no reason to withhold the analysis.
                    file = InputsFile(about["name"], self._read(about["file"]), about["options"])
                    document = replace(document, new_inputs=file)
            return document, at_hand, record["revision"]

    def _read(self, digest: str) -> bytes:
        if _digest(data := (self._files / digest).read_bytes()) != digest:
            raise ValueError("A file has changed.")
        return data

    def _written(self, data: bytes) -> str:
        """Its digest. It is written unless it is there."""
        if not (path := self._files / _digest(data)).exists():
            write_atomically(path, data, 0o600)
        return path.name

    def _source(self, digests: tuple[str, ...]) -> Source:
        about, rows, *content = map(self._read, digests)
        record = json.loads(about)
        frame = from_parquet(rows).set_axis(record["columns"], axis=1)
        return Source(record["name"], next(iter(content), None), table_from(record, frame))

    def save(self, key: str, document: Document, source: Source, loaded: str | None) -> str:
        """Gives the new revision. `loaded` is the one that this replaces, if any."""
        for folder in home(), self.folder.parent, self.folder, self._analyses, self._files:
            folder.mkdir(0o700, parents=True, exist_ok=True)
        revision = uuid.uuid4().hex
        record = document.to_record() | {"revision": revision, "files": self._stored(source)}
        if (file := document.new_inputs) and len(file.content) <= MOST_BYTES:
            digest = self._written(file.content)
            record["new_inputs"] = {"name": file.name, "file": digest, "options": file.options}
        old = self.entries().get(key)
        if old and old.files and old.revision != loaded:
            raise Conflict
        write_atomically(self._path(key), json.dumps(record).encode(), 0o600)
        if old and old.files != _needed(record):
            self._sweep(old.files)
        return revision

    def _stored(self, source: Source) -> tuple[str, ...]:
        """The digests of the source's files, once they are written."""
        known = self._digests.get(source)
        if known and all((self._files / each).exists() for each in known):
            return known
        table = source.table
        about = table_record(table) | {"name": source.name, "columns": list(table.frame)}
        parts = json.dumps(about).encode(), to_parquet(table.frame), source.content
        self._digests[source] = tuple(self._written(each) for each in parts if each is not None)
        return self._digests[source]

    def delete(self, key: str) -> None:
        """With its table, unless another analysis has the same."""
        if entry := self.entries().get(key):
            self._path(key).unlink()
            self._sweep(entry.files)

    def _sweep(self, released: tuple[str, ...] | None) -> None:
        """Remove those of `released` that nothing needs, and what interrupted writes have left."""
        needed: set[str] = set()
        for entry in self.entries().values():
            if entry.files is None:  # It may yet be mended, and need any of them.
                return
            needed.update(entry.files)
        for path in *_listed(self._files, "*"), *_listed(self._analyses, ".*"):
            is_abandoned = path.stat().st_mtime < time.time() - _ABANDONED
            if path.name not in needed and (is_abandoned or path.name in (released or ())):
                path.unlink()

    def last_opened(self) -> str | None:
        with suppress(OSError, ValueError):
            return (self.folder / "last").read_text("utf-8")
        return None

    def mark_opened(self, key: str) -> None:
        """A visitor who has saved nothing leaves no trace."""
        if self.folder.is_dir():
            write_atomically(self.folder / "last", key.encode(), 0o600)

    def _path(self, key: str) -> Path:
        return self._analyses / f"{key}.json"


def _needed(record: dict[str, Any]) -> tuple[str, ...]:
    about = record.get("new_inputs")
    return *record["files"], *([about["file"]] if about else [])


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _listed(folder: Path, pattern: str) -> list[Path]:
    try:
        return list(folder.glob(pattern))
    except OSError:
        return []
