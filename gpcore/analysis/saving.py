"""An analysis as one file: a zip of JSON and Parquet, as docs/file-format.md describes it."""

import io
import json
import os
import uuid
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from gpcore.analysis.fit import Fit
from gpcore.analysis.parquet import MAX_UNPACKED_BYTES, from_parquet, to_parquet
from gpcore.analysis.records import fit_from_record, fit_record
from gpcore.errors import InputError
from gpcore.tables.limits import check_limit

FORMAT, VERSION = "gpcore analysis", 1
MAX_JSON_BYTES = 20_000_000

# What zipfile, json, Arrow and the constructors raise on contents that are not as documented.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, pa.ArrowException),
    *(LookupError, TypeError, ValueError, AttributeError, ArithmeticError),
)


@dataclass(frozen=True, eq=False)
class Analysis:
    fit: Fit
    frame: pd.DataFrame  # the whole table; the fit's rows are found in it by their index
    settings: Mapping[str, Any] = field(default_factory=dict)  # anything that JSON can hold
    source: bytes | None = None  # the file from which the table was read


def to_bytes(analysis: Analysis) -> bytes:
    frame, dataset = analysis.frame, analysis.fit.dataset
    if not _holds(frame, dataset.frame):
        raise InputError("The fit's rows are not in this table. Save the table that was fitted.")
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "columns": frame.columns.tolist(),
        "fit": fit_record(analysis.fit),
        "left_out": [{"reason": why, "rows": len(rows)} for why, rows in dataset.left_out.items()],
        "settings": dict(analysis.settings),
    }
    labels = dataset.frame.index.append(list(dataset.left_out.values()))
    members = {
        "analysis.json": _to_json(manifest),
        "table.parquet": to_parquet(frame),
        "rows.parquet": to_parquet(pd.DataFrame(index=labels)),
        "source": analysis.source,
    }
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in members.items():
            if data is not None:
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return output.getvalue()


def save(analysis: Analysis, path: str | Path) -> None:
    """Write the whole file or none of it: an earlier file at `path` survives any failure."""
    data, path = to_bytes(analysis), Path(path)
    partial = path.parent / f".{uuid.uuid4().hex}.partial"
    try:
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write “{path}”: {error.strerror}. Choose another path.") from None
    finally:
        if partial.exists():
            partial.unlink()


def open_analysis(source: str | Path | bytes) -> Analysis:
    """The analysis saved at a path, or in those bytes."""
    try:
        file = io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb")  # noqa: SIM115
    except (OSError, TypeError) as error:
        raise InputError(f"Cannot open the analysis: {error}. Give its path or bytes.") from None
    try:
        with file, zipfile.ZipFile(file) as archive:
            return _read(archive)
    except InputError as error:
        raise InputError(f"This analysis cannot be opened. {error}") from None
    except _DAMAGE as error:
        raise InputError(
            "This file is damaged, or is not an analysis saved by gpcore. Use another copy, or "
            "save it again."
        ) from error


def load(source: str | Path | bytes) -> Fit:
    """The fit saved at a path, or in those bytes."""
    return open_analysis(source).fit


def _read(archive: zipfile.ZipFile) -> Analysis:
    manifest = json.loads(_member(archive, "analysis.json", MAX_JSON_BYTES))
    if manifest["format"] != FORMAT or manifest["version"] < 1:
        raise ValueError("Another format.")
    if manifest["version"] > VERSION:
        raise InputError(
            f"It has format version {manifest['version']}, from a newer gpcore; this one reads up "
            f"to version {VERSION}. Upgrade gpcore."
        )
    frame = from_parquet(_member(archive, "table.parquet")).set_axis(manifest["columns"], axis=1)
    labels = from_parquet(_member(archive, "rows.parquet")).index
    left_out = {}
    for each in reversed(manifest["left_out"]):
        kept = len(labels) - each["rows"]
        labels, left_out[str(each["reason"])] = labels[:kept], labels[kept:]

    fit = fit_from_record(manifest["fit"], _rows(frame, labels))
    dataset = replace(fit.dataset, left_out=dict(reversed(left_out.items())))
    fit = replace(fit, encoding=replace(fit.encoding, dataset=dataset))
    source = _member(archive, "source") if "source" in archive.namelist() else None
    return Analysis(fit, frame, dict(manifest["settings"]), source)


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
        return _rows(frame[rows.columns], rows.index).equals(rows)
    except KeyError:
        return False
