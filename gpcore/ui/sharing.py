"""A workspace as a saved file, and as a link for the example data."""

import base64
import json
import os
import zlib
from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from gpcore.analysis.data.selection import Selection
from gpcore.analysis.files.migrations import VERSION, migrated
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.storage import saving
from gpcore.errors import InputError
from gpcore.tables import Assumption, Table
from gpcore.tables.sources.files import load
from gpcore.ui import state
from gpcore.ui.examples import EXAMPLES
from gpcore.ui.launch import OPENING_FILE
from gpcore.ui.workspace import Source

SUFFIX = ".gp"
_OWN = "own"  # in the address, in place of an example
_LONGEST_VIEW = 100_000  # bytes, once unpacked
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, RecursionError, zlib.error)


def open_file(name: str, content: bytes) -> str:
    if not name.lower().endswith(SUFFIX):
        return state.workspace().open(Source(name, content))
    _open_analysis(name, saving.open_analysis(content))
    return ""


def analysis_file() -> Callable[[], bytes]:
    """A function that gives the workspace, as it is now, as a file."""
    workspace = state.workspace()
    source, table = workspace.source, workspace.table
    settings = {
        "name": source.name,
        "overrides": source.options,
        "options": table.options,
        "sheets": table.sheets,
        "assumptions": [asdict(each) for each in table.assumptions],
        **workspace.selection.choices,
        "view": dict(workspace.view),
    }
    analysis = saving.Analysis(workspace.fit, table.frame, settings, source.content)
    return lambda: saving.to_bytes(analysis)


def _open_analysis(name: str, analysis: saving.Analysis) -> None:
    get = analysis.settings.get
    try:
        assumptions = [Assumption(**each) for each in get("assumptions", [])]
        table = Table(
            analysis.frame, assumptions, dict(get("options", {})), list(get("sheets", []))
        )
        source = Source(str(get("name", name)), analysis.source, dict(get("overrides", {})))
        if not all(isinstance(column, str) for column in table.frame):
            raise InputError("The dashboard needs columns that are named by text. Use gp.load.")
        _restore(source, table, analysis.fit, analysis.settings)
    except InputError:
        raise
    except _MALFORMED:
        raise InputError(f"The settings in {name} are damaged. Use another copy.") from None


def _restore(source: Source, table: Table, fit: Fit, settings: Mapping[str, Any]) -> None:
    dataset, view = fit.dataset, dict(settings.get("view", {}))
    selection = Selection.restored(dataset.roles, settings)
    selection.dataset(table.frame)
    fit.posteriors  # noqa: B018  Whatever can fail does so before the workspace changes.
    state.workspace().install(source, table, selection, fit)
    state.workspace().view = view


def restore_on_arrival() -> None:
    """Open the link's view, or else the file that the command line named."""
    if "workspace" in st.session_state:
        return
    state.workspace()
    if (example := st.query_params.get("data")) in EXAMPLES:
        state.later(_open_link, example, st.query_params.get("view"))
    elif path := os.environ.get(OPENING_FILE):
        state.later(lambda: open_file(Path(path).name, bytes(load(path))))
    elif example == _OWN:
        state.actions().message = (
            "An uploaded file does not outlast a reload, and is never part of a link. "
            "Upload it, or its saved analysis, again."
        )


def _open_link(key: str, packed: str | None) -> None:
    workspace = state.workspace()
    workspace.open_example(key)
    if not packed:
        return
    opening, home = workspace.selection, workspace.home
    try:
        text = zlib.decompressobj().decompress(base64.urlsafe_b64decode(packed), _LONGEST_VIEW)
        settings = json.loads(text)
        left_out = {why: pd.Index(rows, dtype=int) for why, rows in settings["left out"].items()}
        rows = workspace.table.frame.drop(index=[row for rows in left_out.values() for row in rows])
        fit = Fit.from_record(migrated(settings["fit"], settings.get("version", 1)), rows, left_out)
        _restore(workspace.source, workspace.table, fit, settings)
    except _MALFORMED:
        raise InputError("The link is incomplete, so the example opens as it starts.") from None
    if EXAMPLES[key].model and workspace.selection == opening:
        workspace.home = home


def write_link() -> None:
    """Keep the address bar a link to this view. A visitor's own data never enters it."""
    workspace = state.workspace()
    wanted = {"data": _OWN}
    if key := workspace.source.example:
        wanted["data"] = key
        example, fit = EXAMPLES[key], workspace.fit
        opening = Selection((example.x,), example.y)
        if workspace.view or workspace.selection != opening or fit.model != example.model:
            settings = {
                "version": VERSION,
                "fit": fit.to_record(),
                "left out": {why: rows.tolist() for why, rows in fit.dataset.left_out.items()},
                **workspace.selection.choices,
                "view": workspace.view,
            }
            packed = zlib.compress(json.dumps(settings, separators=(",", ":")).encode())
            wanted["view"] = base64.urlsafe_b64encode(packed).decode()
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)
