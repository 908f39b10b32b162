"""What the web server needs besides Streamlit: scripts, downloads, the cookie, and housekeeping.

It imports nothing slow before the server listens; see `starting`.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from gpcore.figures.plotly_js import PLOTLY_JS
from gpcore.ui import starting
from gpcore.ui.paths import ASSETS, UI, WEB
from gpcore.ui.visitor import VisitorCookie

SHELL = UI / "shell.py"


def options() -> dict[str, Any]:
    """For `st.App`, which Streamlit must find in app.py itself."""
    return {
        "lifespan": _lifespan,
        "routes": _routes(),
        "middleware": [Middleware(starting.WhenReady), Middleware(VisitorCookie)],
        "on_script_error": _apologise,
    }


def _routes() -> list[BaseRoute]:
    folder = f"/{st.get_option('server.baseUrlPath').strip('/')}/{ASSETS}".replace("//", "/")
    return [
        Route(f"{folder}/plotly.min.js", lambda _: FileResponse(PLOTLY_JS)),
        Route(f"{folder}/download/{{token}}", _download),
        Mount(folder, StaticFiles(directory=WEB)),
    ]


def _download(request: Request) -> Response:
    from gpcore.ui import downloads

    return downloads.serve(request)


@asynccontextmanager
async def _lifespan(_: st.App) -> AsyncIterator[None]:
    chores = asyncio.create_task(_chores())
    try:
        yield
    finally:
        await starting.ready.wait()
        from gpcore.ui import background

        chores.cancel()
        background.stop_all()


async def _chores() -> None:
    await starting.import_pages()
    from gpcore.ui import sessions

    await asyncio.gather(starting.compile_ahead(), sessions.close_idle_sessions())


def _apologise(_: Exception) -> bool:
    """Streamlit has logged the error. Returning True keeps its own notice off the page."""
    st.error(
        "Something went wrong here; the details are in the terminal. Your data and model are "
        "as they were, so change the last setting or open another page."
    )
    return True
