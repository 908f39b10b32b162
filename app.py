"""The dashboard: `streamlit run app.py`."""

import streamlit as st

from gpcore.ui import server

app = st.App(server.SHELL, **server.options())
