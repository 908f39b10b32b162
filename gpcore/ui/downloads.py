"""Downloads that match the page.

Streamlit's own button hands over what the last run made, even if a field was changed on the way to
it. Here a click starts a run, which makes the file, and the browser is then told to fetch it.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response

from gpcore.ui import state
from gpcore.ui.visitor import visitor_in


@dataclass(eq=False)
class Download:
    name: str
    content: bytes
    visitor: str | None


_ready: WeakValueDictionary[str, Download] = WeakValueDictionary()  # by a secret token


def download(label: str, make: Callable[[], str | bytes], file_name: str, **look: Any) -> None:
    session = st.session_state
    wanted = session.setdefault("wanted downloads", set())
    icon = ":material/download:"
    st.button(label, f"download {label}", on_click=wanted.add, args=(label,), icon=icon, **look)
    if label in wanted:
        content = made.encode() if isinstance(made := make(), str) else made
        token, file = secrets.token_hex(16), Download(file_name, content, state.visitor())
        session.setdefault("downloads", {})[token] = _ready[token] = file
        wanted.discard(label)


def tokens_to_fetch() -> list[str]:
    """Call it once the page is drawn. A click whose button is no longer there is forgotten."""
    session = st.session_state
    session.get("wanted downloads", set()).clear()
    session["downloads"] = {t: f for t, f in session.get("downloads", {}).items() if t in _ready}
    return list(session["downloads"])


def serve(request: Request) -> Response:
    """Each file once, and only to the browser that asked for it."""
    file = _ready.get(token := request.path_params["token"])
    if file is None or file.visitor != visitor_in(request.cookies):
        return Response(status_code=404)
    _ready.pop(token, None)
    content, file.content = file.content, b""
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name, safe='')}",
        "Cache-Control": "no-store",
    }
    return Response(content, headers=headers, media_type="application/octet-stream")
