"""The address: which analysis is open, and for an example the whole view, to be shared."""

import base64
import hashlib
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from gpcore.analysis.files.damage import DAMAGE
from gpcore.analysis.files.migrations import VERSION, migrated
from gpcore.analysis.files.records import recipe_from, recipe_record
from gpcore.analysis.storage.document import Step
from gpcore.errors import InputError
from gpcore.tables.sources.files import load
from gpcore.ui import state
from gpcore.ui.examples import EXAMPLES, FIRST_EXAMPLE
from gpcore.ui.launch import OPENING_FILE
from gpcore.ui.library import Library
from gpcore.ui.workspace import Workspace, new_step

_LONGEST_VIEW = 100_000  # bytes, once unpacked
_OWN_WORK = "asked ", "report ", "typed ", "learn.points"  # which a link does not clear


def restore_on_arrival() -> None:
    if "library" not in st.session_state:
        query = st.query_params
        state.later(_arrive, state.library(), query.get("data"), query.get("view"))


def _arrive(library: Library, key: str | None, packed: str | None) -> str:
    """Open what the address names; or the file on the command line; or the last analysis."""
    last = library.shelf.last_opened()
    names = library.names()
    if key in names:
        library.open(key)
        is_shared = packed and key in EXAMPLES and packed != _packed(library.workspace)
        return _meet_link(library.workspace, packed or "") if is_shared else ""
    if path := os.environ.get(OPENING_FILE):
        return _open_file(library, Path(path))
    library.open(last if last in names else FIRST_EXAMPLE)
    if key:
        raise InputError(
            "The analysis at that address is not here: it was deleted, or not kept, or belongs to "
            "another browser. To pass one on, send its saved file."
        )
    return ""


def _open_file(library: Library, path: Path) -> str:
    """While the file stays the same, so does its analysis."""
    content = bytes(load(path))
    key = hashlib.sha256((state.visitor() or "").encode() + content).hexdigest()[:12]
    if key not in library.names():
        return library.upload(path.name, content, key)
    library.open(key)
    return ""


def _meet_link(workspace: Workspace, packed: str) -> str:
    """A link to a model that the visitor has left may be a stale tab's address, so it waits."""
    with _incomplete_reported():
        linked, document = _unpacked(workspace, packed)[0], workspace.document
    matches = [
        step.recipe == linked.recipe and linked.fit in (None, step.fit) for step in document.steps
    ]
    if any(matches) and not matches[document.position]:
        workspace.offered_link = packed
        return ""
    return follow(workspace, packed)


def follow(workspace: Workspace, packed: str) -> str:
    own = {name: value for name, value in workspace.view.items() if name.startswith(_OWN_WORK)}
    with _incomplete_reported():
        step, view = _unpacked(workspace, packed)
        displaced = {name: value for name, value in own.items() if view.get(name, value) != value}
        had_work = len(workspace.document.steps) > 1 or bool(displaced)
        workspace.take_step(replace(step, displaced=displaced))
    workspace.view, workspace.offered_link = own | view, ""
    return "This is the link's view. Undo returns to your own work." * had_work


def _unpacked(workspace: Workspace, packed: str) -> tuple[Step, dict[str, Any]]:
    text = zlib.decompressobj().decompress(base64.urlsafe_b64decode(packed), _LONGEST_VIEW)
    link = json.loads(text)
    fit, settings = migrated(link["fit"], link, link.get("version", 1))
    recipe = recipe_from(settings["recipe"])
    home = new_step(workspace.key, "", recipe, workspace.fit.dataset).home
    return Step("Follow a link", recipe, fit or home, home), dict(settings["view"])


@contextmanager
def _incomplete_reported() -> Iterator[None]:
    try:
        yield
    except DAMAGE:
        raise InputError("The link is incomplete, so its view is not shown.") from None


def _packed(workspace: Workspace) -> str:
    """Nothing for an example as it opens."""
    step, view = workspace.document.step, workspace.view
    if not view and step.fit == step.home and step.recipe == EXAMPLES[workspace.key].recipe:
        return ""
    link = {"version": VERSION, "fit": step.fit, "recipe": recipe_record(step.recipe), "view": view}
    text = json.dumps(link, separators=(",", ":"), sort_keys=True)
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode()


def query(workspace: Workspace) -> str:
    """Of a visitor's own analysis it holds only the key, which is of no use to another browser."""
    packed = workspace.key in EXAMPLES and _packed(workspace)
    return urlencode({"data": workspace.key} | ({"view": packed} if packed else {}))
