"""Widgets that show the workspace and change it, and keep no state of their own.

Settings in `Workspace.view` may come from a link or a saved file, so each is checked on reading.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from gpcore.ui import state
from gpcore.ui.text import literal

Option = TypeVar("Option")


def bound(key: str, value: object, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that make a Streamlit widget show `value`, and call `on_change` with a new one."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: state.later(on_change, st.session_state[key])}


def action(label: str, work: Callable[..., object], *arguments: object, **look: Any) -> None:
    st.button(label, on_click=state.later, args=(work, *arguments), **look)


def remember(name: str, value: object) -> None:
    state.workspace().view[name] = value


def setting(name: str, value: object) -> dict[str, Any]:
    """As `bound`, for a setting of the view."""
    key = f"view {name}"
    # At once, not `later`: it must not displace an action that is still running.
    return bound(key, value, id) | {"on_change": lambda: remember(name, st.session_state[key])}


def stored_number(name: str, default: float, low: float = 1e-12, high: float = 1e12) -> float:
    value = state.workspace().view.get(name)
    return value if isinstance(value, int | float) and low <= value <= high else default


def switch(label: str, name: str, default: bool = False, **look: Any) -> bool:
    value = bool(state.workspace().view.get(name, default))
    st.toggle(label, **setting(name, value), **look)
    return value


def choice(
    label: str, options: Sequence[Option], name: str, default: Option | None = None, **look: Any
) -> Option:
    value = _stored_option(name, options, default)
    st.selectbox(label, options, **setting(name, value), **look)
    return value


def segments(label: str, options: Sequence[str], name: str, **look: Any) -> str:
    """As `choice`, with every option in sight. Options are Markdown, so never a user's text."""
    value = _stored_option(name, options, None)
    st.segmented_control(label, options, required=True, **setting(name, value), **look)
    return value


def _stored_option(name: str, options: Sequence[Option], default: Option | None) -> Option:
    value = state.workspace().view.get(name, default)
    return next(
        (each for each in options if each == value), options[0] if default is None else default
    )


def whole_number(label: str, name: str, default: int, low: int, high: int, **look: Any) -> int:
    value = int(stored_number(name, default, low, high))
    st.number_input(label, low, high, **setting(name, value), **look)
    return value


def heading(title: str, how_to_read: str) -> None:
    st.markdown(f"## {title}\n{how_to_read}", anchors=False)


def sections(contents: dict[str, Callable[[], None]]) -> None:
    """Folded sections by title. Only the open ones are computed."""
    for title, content in contents.items():
        is_open = bool(state.workspace().view.get(f"open.{title}"))
        with st.expander(title, **setting(f"open.{title}", is_open)):
            if is_open:
                content()


def tabs(name: str, contents: dict[str, Callable[[], None]]) -> None:
    """Tabs by title. Only the open one is computed."""
    titles = list(contents)
    title = _stored_option(name, titles, None)
    with st.tabs(titles, **setting(name, title))[titles.index(title)]:
        contents[title]()


def lesson(idea: str, experiment: str, formula: str) -> None:
    st.markdown(idea)
    st.info(f"**Try this.** {experiment}", icon=":material/lightbulb:")
    with st.expander("The formula"):
        st.markdown(formula)


def caption(text: str) -> None:
    """A caption that may hold a user's text."""
    st.caption(literal(text), width="stretch")
