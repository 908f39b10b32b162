"""A browser is known by a secret in a cookie, which neither scripts nor addresses can see."""

import re
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "gpcore_visitor"
_LIFETIME = 400 * 86400  # seconds: the most that browsers allow. Each visit renews it.


def visitor_in(cookies: Mapping[str, str]) -> str | None:
    secret = cookies.get(_COOKIE, "")
    return secret if re.fullmatch(r"[0-9a-f]{64}", secret) else None


class VisitorCookie:
    """Sets the cookie with each page, and with nothing else, lest two first requests disagree."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope) if scope["type"] == "http" else None
        if request is None or "text/html" not in request.headers.get("accept", ""):
            await self.app(scope, receive, send)
            return
        secret = visitor_in(request.cookies) or secrets.token_hex(32)
        cookie = f"{_COOKIE}={secret}; Max-Age={_LIFETIME}; Path=/; HttpOnly; SameSite=Lax"

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("Set-Cookie", cookie + "; Secure" * (scope["scheme"] == "https"))
                headers["Cache-Control"] = "private, no-cache"
            await send(message)

        await self.app(scope, receive, send_with_cookie)
