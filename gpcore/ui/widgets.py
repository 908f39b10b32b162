"""Widgets that show the workspace and change it, and keep no state of their own.

Settings in `Workspace.view` may come from a link or a saved file, so each is checked on reading.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from gpcore.analysis.wording import telling_digits
from gpcore.ui import sessions, state
from gpcore.ui.text import literal

_MOMENTS = {
    "D": "YYYY-MM-DD",
    "min": "YYYY-MM-DD HH:mm",
    "s": "YYYY-MM-DD HH:mm:ss",
    "ms": "YYYY-MM-DD HH:mm:ss.SSS",
}


def bound(
    name: str,
    value: object,
    on_change: Callable[[Any], object],
    at_once: bool = False,
    is_typed: bool = False,
) -> dict[str, Any]:
    """Arguments that make a Streamlit widget show `value`, and call `on_change` with a new one.

    A field that `is_typed` into gets `value` only as its default, lest a late run wipe out what is
    being typed.
    """
    session = st.session_state
    widget = session.setdefault(f"widget {name}", {"generation": 0, "value": value})
    # A value set from here gets a new widget. The old one's value may still be on its way from
    # the browser, and must not pass for a change by the user.
    if widget["value"] != value:
        widget = {"generation": widget["generation"] + 1, "value": value}
        session[f"widget {name}"] = widget
    key = f"{name} {widget['generation']}"
    if not is_typed:
        session[key] = value  # On every run: the browser may show this widget only later.

    def changed() -> None:
        if session[key] == widget["value"]:  # After a run that was cut short, Streamlit may err.
            return
        widget["value"] = session[key]
        if at_once:
            on_change(session[key])
        else:
            state.later(on_change, session[key], topic=name)

    return {"key": key, "on_change": changed} | ({"value": value} if is_typed else {})


def action(
    label: str,
    work: Callable[..., object],
    *arguments: object,
    gives_way: bool = False,
    **look: Any,
) -> None:
    """A button. With `gives_way`, any newer request ends its work once that has proved long."""
    st.button(label, on_click=partial(state.later, work, *arguments, gives_way=gives_way), **look)


def uploader(label: str, receive: Callable[[str, bytes], object], **look: Any) -> None:
    """`receive` gets a file's name and content. The field then empties, ready for another."""
    session, counter = st.session_state, f"uploads to {label}"
    key = f"{counter} {session.setdefault(counter, 0)}"

    def changed() -> None:
        if file := session[key]:
            session[counter] += 1
            state.later(receive, file.name, sessions.taken(file))

    st.file_uploader(label, key=key, on_change=changed, **look)


def remember(name: str, value: object) -> None:
    state.workspace().view[name] = value


def setting(name: str, value: object, is_typed: bool = False) -> dict[str, Any]:
    """As `bound`, for a setting of the view."""
    # At once, so as not to displace an action that is still running.
    return bound(f"view {name}", value, partial(remember, name), at_once=True, is_typed=is_typed)


def stored_number(name: str, default: float, low: float = 1e-12, high: float = 1e12) -> float:
    value = state.workspace().view.get(name)
    return value if isinstance(value, int | float) and low <= value <= high else default


def switch(label: str, name: str, default: bool = False, **look: Any) -> bool:
    value = bool(state.workspace().view.get(name, default))
    st.toggle(label, **setting(name, value), **look)
    return value


def choice[Option](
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


def _stored_option[Option](name: str, options: Sequence[Option], default: Option | None) -> Option:
    value = state.workspace().view.get(name, default)
    return next(
        (each for each in options if each == value), options[0] if default is None else default
    )


def whole_number(label: str, name: str, default: int, low: int, high: int, **look: Any) -> int:
    value = int(stored_number(name, default, low, high))
    st.number_input(label, low, high, **setting(name, value, is_typed=True), **look)
    return value


def heading(title: str, how_to_read: str) -> None:
    st.markdown(f"## {title}\n{how_to_read}", anchors=False)


def sections(contents: Mapping[str, Callable[[], object]]) -> None:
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


def table(frame: pd.DataFrame, alt: str, tallest: int, **look: Any) -> None:
    """No taller than its rows, and with the digits that tell its values apart."""
    formats: dict[str, Any] = {
        name: st.column_config.NumberColumn(format=f"%.{digits}g")
        for name, digits in telling_digits(frame).items()
    }
    for name, column in frame.items():
        if column.dtype.kind == "M":
            whole = (
                form for unit, form in _MOMENTS.items() if column.dt.floor(unit).equals(column)
            )
            formats[name] = st.column_config.DatetimeColumn(format=next(whole, _MOMENTS["ms"]))
    formats |= look.pop("column_config", {})
    height = min(tallest, 38 + 33 * len(frame))
    st.dataframe(frame, height=height, alt=alt, column_config=formats, **look)
