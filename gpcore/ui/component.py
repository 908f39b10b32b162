"""The Python side of the dashboard's one component, whose scripts are in web/."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from gpcore.figures.base import Figure, to_json
from gpcore.ui import state
from gpcore.ui.server import ASSETS

Handler = Callable[[Any], object]

_component = st.components.v2.component(
    "gpcore",
    js=f"""
        const module = await import(new URL("{ASSETS}/index.js", document.baseURI));
        export default module.default;
    """,
    isolate_styles=False,
)


def mount(key: str, data: dict[str, Any], handlers: Mapping[str, Handler]) -> None:
    """Each handler gets the value of the browser's event of that name."""

    def callback(event: str) -> Callable[[], None]:
        def handle() -> None:
            if (value := st.session_state[key].get(event)) is not None:
                state.later(handlers[event], value)

        return handle

    callbacks: dict[str, Any] = {f"on_{event}_change": callback(event) for event in handlers}
    _component(key=key, data=data, **callbacks)


def chart(
    key: str,
    figure: Figure,
    view: object = "",
    steers: Mapping[str, str] | None = None,
    zoom: Mapping[str, list] | None = None,
    **on: Handler,
) -> None:
    """Draw `figure`. The zoom is kept until the data or `view` changes.

    Events are `click` ({panel, x, y}), `zoomed` (ranges by axis) and `sketch` ({x, y}).
    `steers` links the pointer to another chart's sweep. `zoom` is where a new chart starts.
    """
    data = {
        "part": "chart",
        "key": key,
        "figure": to_json(figure),
        "view": f"{state.workspace().data_version} {view}",
        "events": list(on),
        "steers": steers,
        "zoom": zoom or {},
    }
    mount(f"chart-{key}", data, on)
