"""Whether steps and kinks are sought, ruled out, or at known places."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from gpcore.analysis.data.scale import Scale
from gpcore.errors import InputError
from gpcore.ui import state
from gpcore.ui.text import literal
from gpcore.ui.widgets import bound

TITLE = "Steps and kinks"
_SOUGHT, _NONE, _KNOWN = "Found automatically", "None", "At known places"


def is_offered() -> bool:
    """In a series, or wherever there are changes already."""
    workspace = state.workspace()
    encoding, has_any = workspace.fit.encoding, bool(workspace.fit.changes)
    is_series = encoding.time is not None or (encoding.axis is not None and encoding.width > 1)
    return is_series or has_any or workspace.recipe.changes is not None


def changes_picker() -> None:
    workspace = state.workspace()
    encoding, places = workspace.fit.encoding, workspace.recipe.changes
    waiting = workspace.scratch("no known places yet", places)
    kind = _KNOWN if places or waiting else _SOUGHT if places is None else _NONE

    def choose(kind: str) -> str:
        waiting.clear()
        if kind == _KNOWN:  # The model stays until a place is typed.
            waiting["is_waiting"] = True
            return ""
        return _settle(None if kind == _SOUGHT else ())

    kinds = [_SOUGHT, _NONE, *[_KNOWN] * bool(encoding.numeric)]
    st.selectbox("Changes", kinds, width=300, **bound("changes", kind, choose))
    if kind == _KNOWN:
        scale = encoding.inputs[encoding.numeric[0] if encoding.axis is None else encoding.axis]
        st.text_input(
            f"Known changes in {literal(scale.name)}",
            placeholder=f"Such as {scale.text((scale.low + scale.high) / 2).replace(',', '')}",
            help="The first value after each change, with semicolons between several.",
            width=300,
            **bound(
                "known changes",
                "; ".join(str(each).removesuffix(".0") for each in places or ()),
                lambda text: _settle(_places_in(text, scale)),
                is_typed=True,
            ),
        )


def _settle(places: tuple[Any, ...] | None) -> str:
    return state.workspace().revise("Changes", lambda old: replace(old, changes=places))


def _places_in(text: str, scale: Scale) -> tuple[Any, ...]:
    """Numbers or ISO dates, in order and once each."""
    words = [each.strip() for each in re.split(r";|,\s", text) if each.strip()]
    try:
        numbers, firsts = np.unique(scale.numbers(words), return_index=True)
    except InputError:
        kind = "dates such as 2024-12-31" if scale.kind == "date" else "numbers such as 12.5"
        raise InputError(f"Give the changes as {kind}, with semicolons between them.") from None
    return tuple(words[i] for i in firsts) if scale.kind == "date" else tuple(numbers.tolist())
