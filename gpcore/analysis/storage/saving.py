"""A fit, with the table and the settings that go with it, as one file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from gpcore.analysis.files.archive import Archive, opened
from gpcore.analysis.fitted.fit import Fit


@dataclass(frozen=True, eq=False)
class Analysis:
    fit: Fit
    frame: pd.DataFrame  # the whole table; the fit's rows are found in it by their index
    settings: Mapping[str, Any] = field(default_factory=dict)  # anything that JSON can hold
    source: bytes | None = None  # the file from which the table was read


def to_bytes(analysis: Analysis) -> bytes:
    fit, frame, dataset = analysis.fit.to_record(), analysis.frame, analysis.fit.dataset
    return Archive(
        fit, frame, dataset.frame, dataset.left_out, analysis.settings, analysis.source
    ).to_bytes()


def open_analysis(source: str | Path | bytes) -> Analysis:
    """The analysis saved at a path, or in those bytes."""
    with opened(source) as archive:
        fit = Fit.from_record(archive.fit, archive.rows, archive.left_out)
    return Analysis(fit, archive.frame, archive.settings, archive.source)


def load(source: str | Path | bytes) -> Fit:
    """The fit saved at a path, or in those bytes."""
    return open_analysis(source).fit
