"""What the web server needs besides Streamlit: scripts, downloads, the cookie, and housekeeping."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.responses import FileResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from gpcore.figures.page import PLOTLY_JS
from gpcore.ui import background, downloads, sessions
from gpcore.ui.paths import ASSETS, UI, WEB
from gpcore.ui.visitor import VisitorCookie

SHELL = UI / "shell.py"


def options() -> dict[str, Any]:
    """For `st.App`, which Streamlit must find in app.py itself."""
    return {
        "lifespan": _lifespan,
        "routes": _routes(),
        "middleware": [Middleware(VisitorCookie)],
        "on_script_error": _apologise,
    }


def _routes() -> list[BaseRoute]:
    folder = f"/{st.get_option('server.baseUrlPath').strip('/')}/{ASSETS}".replace("//", "/")
    return [
        Route(f"{folder}/plotly.min.js", lambda _: FileResponse(PLOTLY_JS)),
        Route(f"{folder}/download/{{token}}", downloads.serve),
        Mount(folder, StaticFiles(directory=WEB)),
    ]


@asynccontextmanager
async def _lifespan(_: st.App) -> AsyncIterator[None]:
    # Streamlit collects garbage after every run. This spares it all that the imports made, before
    # any visitor's data could be pinned with it.
    gc.freeze()
    housekeeping = asyncio.create_task(sessions.close_idle_sessions())
    try:
        yield
    finally:
        housekeeping.cancel()
        background.stop_all()


def _apologise(_: Exception) -> bool:
    """Streamlit has logged the error. Returning True keeps its own notice off the page."""
    st.error(
        "Something went wrong here; the details are in the terminal. Your data and model are "
        "as they were, so change the last setting or open another page."
    )
    return True
