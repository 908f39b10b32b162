"""The Python side of the dashboard's one component, whose scripts are in web/."""

import re
import secrets
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from gpcore.figures.base import Figure, to_json
from gpcore.ui import state
from gpcore.ui.paths import ASSETS

type Handler = Callable[[Any], object]

_component = st.components.v2.component(
    "gpcore",
    js=f"""
        const module = await import(new URL("{ASSETS}/index.js", document.baseURI));
        export default module.default;
    """,
    isolate_styles=False,
)


def mount(key: str, data: dict[str, Any], handlers: Mapping[str, Handler]) -> None:
    """Each handler gets the value of the browser's event of that name, once; see web/events.js."""
    session, counter = st.session_state, f"answered {key}"

    def receive() -> None:
        for event in session[key].get("events") or ():
            if event["number"] > session.get(counter, 0):
                session[counter] = event["number"]
                if handler := handlers.get(event["name"]):
                    state.later(handler, event["value"], topic=(key, event["topic"]))

    identity = session.setdefault("identity", secrets.token_hex(4))
    data |= {"answered": session.get(counter, 0), "session": identity}
    _component(key=key, data=data, on_events_change=receive)


def address(place: str, query: str, downloads: Sequence[str] = ()) -> None:
    """Set the address's query, and fetch those downloads. A new `place` does so again."""
    mount(f"page-{place}", {"part": "page", "query": query, "downloads": list(downloads)}, {})


def chart(
    key: str,
    figure: Figure,
    view: object = "",
    steers: Mapping[str, str] | None = None,
    **on: Handler,
) -> None:
    """Draw `figure`. Its zoom is a setting, which holds until the columns or `view` change.

    Events are `click` ({panel, x, y}) and `sketch` ({x, y}). `steers` links the pointer to another
    chart's sweep.
    """
    workspace, subject = state.workspace(), _subject(view)

    def zoomed(ranges: dict[str, list]) -> None:
        workspace.view.pop(f"zoom {key}", None)
        if ranges:
            workspace.view[f"zoom {key}"] = {subject: ranges}

    data = {
        "part": "chart",
        "key": key,
        "figure": to_json(figure),
        "events": list(on),
        "steers": steers,
        "zoom": zoom_of(key, view),
    }
    mount(f"chart-{key}", data, on | {"zoomed": zoomed})


def zoom_of(key: str, view: object) -> dict[str, list]:
    """The ranges to which a chart is zoomed, by plotly's name for each axis."""
    try:
        ranges = state.workspace().view[f"zoom {key}"][_subject(view)].items()
        return {axis: [a, b] for axis, (a, b) in ranges if re.fullmatch(r"[xy]axis\d*", axis)}
    except LookupError, TypeError, ValueError, AttributeError:
        return {}


def _subject(view: object) -> str:
    """The same for the same chart, in any session."""
    dataset = state.workspace().fit.dataset
    return f"{zlib.crc32(repr((dataset.x, dataset.y, len(dataset), view)).encode()):x}"
