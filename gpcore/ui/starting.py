"""Work that is done while the browser loads, and while its user looks at the first chart."""

import asyncio
import gc
from importlib import import_module

from starlette.types import ASGIApp, Receive, Scope, Send

_FIRST_LOOK = 1.5  # seconds from a tab's connecting, which are left to its first chart

ready, _visited = asyncio.Event(), asyncio.Event()


class WhenReady:
    """Holds back sessions until the imports are done: two threads that import can deadlock."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await ready.wait()
            _visited.set()
        await self.app(scope, receive, send)


async def import_pages() -> None:
    try:
        await asyncio.to_thread(_import_pages)
    finally:
        ready.set()


def _import_pages() -> None:
    gc.disable()  # It would pass over the same new objects again and again.
    try:
        for name in "sidebar", "fit_view":
            import_module(f"gpcore.ui.{name}")
    finally:
        # Streamlit collects garbage after every run. This spares it all that the imports made,
        # before any visitor's data could be pinned with it.
        gc.freeze()
        gc.enable()


async def compile_ahead() -> None:
    await _visited.wait()
    await asyncio.sleep(_FIRST_LOOK)
    await asyncio.to_thread(compile_loops)


def compile_loops() -> None:
    """Run each of numba's loops once, which compiles it or loads it from the cache."""
    import numpy as np

    from gpcore.kernels import RBF, Matern
    from gpcore.model.gp import GP
    from gpcore.model.surface import likelihood_grid

    many, few = np.linspace(0, 1, 3000), np.linspace(0, 1, 50)
    GP(RBF(), 0.1).condition(many, many, solver="compressed").predict(few)
    model = GP(Matern(), 0.1).optimize(few, few > 0.5, solver="state-space")
    model.condition(few, few, solver="state-space").sample(few[:2], 1)
    likelihood_grid(Matern(), few, few, [1.0], 1 + few, solver="state-space")
