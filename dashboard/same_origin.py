"""Keeping the dashboard and the rest of the web apart."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kula_log.recording.screen.guard import LOOPBACK, is_own_request


def same_origin_only(app: ASGIApp) -> ASGIApp:
    """Answer only this machine's own pages, and forbid those to fetch from anywhere else.

    Streamlit would refuse another site too, but only after looking up our public address.
    """

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await app(scope, receive, send)
        headers = Headers(scope=scope)
        if not is_own_request(headers, LOOPBACK):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            refusal = PlainTextResponse("Open the dashboard at the address it printed.", 403)
            return await refusal(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).setdefault(
                    "Content-Security-Policy",
                    f"default-src 'self' ws://{headers['host']} data: blob: 'unsafe-inline'"
                    " 'unsafe-eval'; frame-ancestors 'self'",
                )
            await send(message)

        return await app(scope, receive, send_with_policy)

    return guard
