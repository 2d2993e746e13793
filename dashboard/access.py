"""Who may use the dashboard: its owner's browser, from its own pages."""

import os
from hashlib import sha256
from pathlib import Path
from secrets import compare_digest
from typing import Final

from platformdirs import user_state_path
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kula_log.recording.screen.access import LOOPBACK, is_own_request

_NO_ENTRY: Final = (
    'Open the whole address, with its "?key=", that kula dashboard printed in the terminal.'
)
_COOKIE_SECONDS: Final = 400 * 24 * 3600  # the longest that browsers allow


def key_file() -> Path:
    return Path(os.environ.get("KULA_STATE_DIR") or user_state_path("kula-log"), "dashboard.key")


class OwnerOnly:
    """Middleware that wants the key, in the address or a cookie, and keeps other sites out.

    Streamlit would refuse another site too, but only after looking up our public address.
    """

    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app, self._key = app, key
        # All ports of a host share its cookies, so a dashboard with another key needs another name.
        self._cookie = f"kula-{sha256(key.encode()).hexdigest()[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        if not self._admits(request):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await PlainTextResponse(_NO_ENTRY, 403)(scope, receive, send)
        if scope["type"] == "http" and "key" in request.query_params:
            onward = RedirectResponse(request.url.remove_query_params("key"))
            # A strict cookie would be held back here, since the browser comes from a file.
            onward.set_cookie(
                self._cookie, self._key, _COOKIE_SECONDS, httponly=True, samesite="lax"
            )
            return await onward(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # A page on another port sends our cookie too, and names no origin for an image.
                headers["Cross-Origin-Resource-Policy"] = "same-origin"
                headers.setdefault(
                    "Content-Security-Policy",
                    f"default-src 'self' ws://{request.headers['host']} data: blob:"
                    " 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'",
                )
            await send(message)

        return await self._app(scope, receive, send_with_policy)

    def _admits(self, request: HTTPConnection) -> bool:
        given = request.query_params.get("key", ""), request.cookies.get(self._cookie, "")
        return is_own_request(request.headers, LOOPBACK) and any(
            compare_digest(each.encode(errors="replace"), self._key.encode()) for each in given
        )
