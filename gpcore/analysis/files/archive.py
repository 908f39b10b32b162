"""A zip of JSON and Parquet, as docs/file-format.md describes it."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.data.dataset import as_labels
from gpcore.analysis.files.atomic import write_atomically
from gpcore.analysis.files.damage import damage_reported
from gpcore.analysis.files.migrations import VERSION, migrated
from gpcore.analysis.files.parquet import MAX_UNPACKED_BYTES, from_parquet, to_parquet
from gpcore.analysis.files.records import Record
from gpcore.errors import InputError
from gpcore.tables.limits import check_limit

FORMAT = "gpcore analysis"
MAX_JSON_BYTES = 20_000_000
_DAMAGED = (
    "This file is damaged, or is not an analysis saved by gpcore. Use another copy, or save it "
    "again."
)


@dataclass(frozen=True, eq=False)
class Archive:
    fit: Record
    frame: pd.DataFrame  # the whole table
    rows: pd.DataFrame  # those of its rows that are fitted
    left_out: Mapping[str, pd.Index]
    settings: Mapping[str, Any] = field(default_factory=dict)
    source: bytes | None = None

    def to_bytes(self) -> bytes:
        if not _holds(self.frame, self.rows):
            raise InputError(
                "The fit's rows are not in this table. Save the table that was fitted."
            )
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "columns": self.frame.columns.tolist(),
            "fit": self.fit,
            "left_out": [{"reason": why, "rows": len(rows)} for why, rows in self.left_out.items()],
            "settings": dict(self.settings),
        }
        labels = self.rows.index.append(list(self.left_out.values()))
        members = {
            "analysis.json": _to_json(manifest),
            "table.parquet": to_parquet(self.frame),
            "rows.parquet": to_parquet(pd.DataFrame(index=labels)),
            "source": self.source,
        }
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for name, data in members.items():
                if data is not None:
                    entry = zipfile.ZipInfo(name)
                    archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=1)
        return output.getvalue()

    def write(self, path: str | Path) -> None:
        """Write the whole file or none of it: an earlier file at `path` survives any failure."""
        try:
            write_atomically(Path(path), self.to_bytes())
        except OSError as error:
            raise InputError(
                f"Cannot write “{path}”: {error.strerror}. Choose another path."
            ) from None


@contextmanager
def opened(source: str | Path | bytes) -> Iterator[Archive]:
    """The archive at a path, or in those bytes. An error in using it is reported as damage."""
    try:
        file = io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb")  # noqa: SIM115
    except (OSError, TypeError) as error:
        raise InputError(f"Cannot open the analysis: {error}. Give its path or bytes.") from None
    with damage_reported(_DAMAGED), file, zipfile.ZipFile(file) as archive:
        yield _read(archive)


def _read(archive: zipfile.ZipFile) -> Archive:
    manifest = json.loads(_member(archive, "analysis.json", MAX_JSON_BYTES))
    if manifest["format"] != FORMAT or manifest["version"] < 1:
        raise ValueError("Another format.")
    fit, settings = migrated(manifest.get("fit"), manifest.get("settings"), manifest["version"])
    frame = from_parquet(_member(archive, "table.parquet")).set_axis(manifest["columns"], axis=1)
    labels = from_parquet(_member(archive, "rows.parquet")).index
    left_out = {}
    for each in reversed(manifest["left_out"]):
        kept = len(labels) - each["rows"]
        labels, left_out[str(each["reason"])] = labels[:kept], labels[kept:]
    return Archive(
        fit,
        frame,
        _rows(frame, labels),
        dict(reversed(left_out.items())),
        dict(settings),
        _member(archive, "source") if "source" in archive.namelist() else None,
    )


def _member(archive: zipfile.ZipFile, name: str, limit: int = MAX_UNPACKED_BYTES) -> bytes:
    entry = archive.getinfo(name)
    check_limit(entry.file_size, limit, f"bytes in {name}")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("Other methods unpack without a bound.")
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)


def _to_json(manifest: Mapping[str, Any]) -> bytes:
    try:
        data = json.dumps(manifest, indent=1, allow_nan=False, default=np.generic.item).encode()
    except (TypeError, ValueError) as error:
        raise InputError(f"Settings and column names must be plain JSON values: {error}") from None
    check_limit(len(data), MAX_JSON_BYTES, "bytes of settings")
    return data


def _rows(frame: pd.DataFrame, labels: pd.Index) -> pd.DataFrame:
    if labels.equals(frame.index):
        return frame
    if not frame.index.is_unique:
        raise InputError("The table's index has repeats, so it cannot name the rows. Reset it.")
    return frame.loc[labels]


def _holds(frame: pd.DataFrame, rows: pd.DataFrame) -> bool:
    try:
        own = _rows(frame[rows.columns], rows.index)
    except KeyError:
        return False
    # A data set holds the numbers that name its groups and subjects as text.
    return all(
        own[name].equals(column) or as_labels(own[name]).equals(column)
        for name, column in rows.items()
    )
