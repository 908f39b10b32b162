"""The folder of a batch's results. It remembers what is finished, and which files are its own."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from gpcore.analysis.files.atomic import write_atomically
from gpcore.batch.jobs import Outcome
from gpcore.errors import InputError


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(each).digest() for each in parts)).hexdigest()


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def _ledger(self) -> Path:
        return self.path / ".gpcore"

    def create(self) -> None:
        try:
            self._ledger.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"The folder {self.path} cannot be made: {error.strerror}.") from None

    def _mark(self, name: str, content: bytes) -> Path:
        return self._ledger / f"{digest(name.encode(), content)}.written"

    def _is_own(self, name: str) -> bool:
        """Whether a run wrote that file, and nobody has changed it since."""
        path = self.path / name
        return path.is_file() and self._mark(name, path.read_bytes()).exists()

    def require_free(self, name: str) -> None:
        path = self.path / name
        if (path.exists() or path.is_symlink()) and not self._is_own(name):
            raise InputError(
                f"{path} is not as gpcore left it, and so is not overwritten. "
                "Move it, or choose another folder."
            )

    def write(self, name: str, content: bytes) -> None:
        self.require_free(name)
        try:
            self._mark(name, content).touch()  # First, so that an interruption cannot disown it.
            write_atomically(self.path / name, content)
        except OSError as error:
            raise InputError(f"{self.path / name} cannot be written: {error.strerror}.") from None

    def keep(self, key: str, outcome: Outcome) -> None:
        if outcome.report:
            self.write(outcome.row["report"], outcome.report.encode())
        record = vars(outcome) | {"report": digest(outcome.report.encode())}
        write_atomically(self._ledger / f"{key}.json", json.dumps(record).encode())

    def finished(self, key: str) -> Outcome | None:
        """What was kept under `key`, unless its report has gone or is another's by now."""
        try:
            record = json.loads((self._ledger / f"{key}.json").read_bytes())
            name = record["row"].get("report")
            is_whole = not name or digest((self.path / name).read_bytes()) == record["report"]
            return Outcome(record["row"], "", record["forecast"]) if is_whole else None
        except OSError, ValueError, LookupError:
            return None
