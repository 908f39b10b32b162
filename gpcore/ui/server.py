"""What the web server needs besides Streamlit: the chart scripts, sent once and then cached."""

import hashlib

import plotly
import streamlit as st
from starlette.responses import FileResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from gpcore.figures.report import PLOTLY_JS
from gpcore.ui.paths import UI

SHELL = UI / "shell.py"
WEB = UI / "web"

# The folder's name changes with its content, so that no browser keeps an outdated script.
_content = plotly.__version__.encode() + b"".join(p.read_bytes() for p in sorted(WEB.iterdir()))
ASSETS = f"gpcore-{hashlib.sha256(_content).hexdigest()[:10]}"


def routes() -> list[BaseRoute]:
    folder = f"/{st.get_option('server.baseUrlPath').strip('/')}/{ASSETS}".replace("//", "/")
    return [
        Route(f"{folder}/plotly.min.js", lambda _: FileResponse(PLOTLY_JS)),
        Mount(folder, StaticFiles(directory=WEB)),
    ]


def apologise(_: Exception) -> bool:
    """Streamlit has logged the error. Returning True keeps its own notice off the page."""
    st.error(
        "Something went wrong here; the details are in the terminal. Your data and model are "
        "as they were, so change the last setting or open another page."
    )
    return True
