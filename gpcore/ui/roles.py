"""The line above every page that says what is fitted. It opens into the choice of columns."""

import streamlit as st

from gpcore.analysis.views.roles import roles_line
from gpcore.ui import columns, companions, state
from gpcore.ui.text import literal


def roles_editor() -> None:
    line = literal(roles_line(state.workspace().fit.encoding))
    with st.popover(line, icon=":material/edit:", key="roles"):
        with st.container(horizontal=True):
            columns.target_picker()
            columns.input_picker()
        columns.more_inputs_picker()
        with st.container(horizontal=True):
            columns.group_switches()
        with st.container(horizontal=True, key="other-roles"):
            columns.subject_picker()
            companions.companion_pickers()
            columns.direction_picker()
