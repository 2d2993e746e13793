"""Who may use the screen: a device with the key, on our own page, that does not ask too much."""

import secrets
import time
from collections.abc import Collection
from typing import Final, NamedTuple

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK: Final = ("127.0.0.1", "localhost")
RATE: Final = 100  # requests a second from one address; an open screen makes about four
BURST: Final = 400
_MOST_CLIENTS: Final = 1000
_HEADERS: Final = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none';"
        " form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",  # the address holds the key
    "X-Content-Type-Options": "nosniff",
}
_NO_ENTRY: Final = "Open the whole address that kula printed when it was last started."


class Keys(NamedTuple):
    """The secret part of each address."""

    record: str
    watch: str


def is_own_request(headers: Headers, hosts: Collection[str]) -> bool:
    """Whether a request names one of our own addresses, and comes from no other site's page."""
    host = headers.get("host", "")
    own = f"http://{host}"
    return host.partition(":")[0] in hosts and headers.get("origin", own) == own


class Guard:
    """Serves `app` under /KEY/, and tells it in `scope["watching"]` which key was given."""

    def __init__(self, app: ASGIApp, keys: Keys, hosts: Collection[str]) -> None:
        self._app, self._keys, self._hosts = app, keys, hosts
        self._allowances: dict[tuple[str, bool], tuple[float, float]] = {}  # and since when

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await send({"type": "websocket.close", "code": 1008})

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        root = scope.get("root_path", "")
        key = scope["path"].removeprefix(root).removeprefix("/").partition("/")[0]
        given = key.encode(errors="replace")
        records, watches = (secrets.compare_digest(given, own.encode()) for own in self._keys)
        admitted = (records or watches) and is_own_request(Headers(scope=scope), self._hosts)
        client = (scope.get("client") or [""])[0]
        answer = self._app
        # Counted apart, so that requests without the key cannot use up the scribe's share.
        if not self._within_rate((client, admitted)):
            answer = PlainTextResponse("Too many requests.", 429, {"Retry-After": "1"})
        elif not admitted:
            answer = PlainTextResponse(_NO_ENTRY, 403)
        inner = {**scope, "root_path": f"{root}/{key}", "watching": not records}
        return await answer(inner, receive, send_with_headers)

    def _within_rate(self, client: tuple[str, bool]) -> bool:
        if len(self._allowances) > _MOST_CLIENTS:
            self._allowances.clear()
        now = time.monotonic()
        left, since = self._allowances.get(client, (BURST, now))
        left = min(left + (now - since) * RATE, BURST)
        self._allowances[client] = max(left - 1, 0), now
        return left >= 1
