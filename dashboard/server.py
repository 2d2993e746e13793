"""Running the dashboard: one process, on loopback, that answers only its owner's browser."""

import os
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from secrets import compare_digest
from tempfile import TemporaryDirectory
from typing import Final

import uvicorn
from platformdirs import user_state_path
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dashboard.library import Library
from engine.problems import KulaError
from kula_log.cli.terminal import print_stderr, say
from kula_log.recording.screen.access import LOOPBACK, is_own_request
from kula_log.support.serving import HOST, kept_keys, listen, new_key, opened_in_browser

USUAL_PORTS: Final = range(8501, 8601)
STREAMLIT: Final = {
    "browser.gatherUsageStats": False,
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "logger.hideWelcomeMessage": True,
    "logger.level": "error",
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # a collection after each run would double its time
    "secrets.files": [],
    "server.address": HOST,
    "server.disconnectedSessionTTL": 7 * 24 * 3600,  # so that what was typed outlasts a shut lid
    "server.fileWatcherType": "none",
    "server.headless": True,
    "theme.baseFontSize": 15,
    "theme.headingFontSizes": ["1.75rem", "1.4rem", "1.15rem", "1rem"],
    "theme.light.primaryColor": "#0B7285",
    "theme.dark.primaryColor": "#1795AB",
}


def serve(path: Path | None, archive: Path | None, port: int | None, *, open_browser: bool) -> None:
    """Serve until Ctrl-C or a signal to stop, then leave nothing behind."""
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    # Stopping in mid-work leaves the workers' locks to a tracker, which need not announce them.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    os.umask(0o077)  # an archive or a side file must not show others what a private log holds
    with TemporaryDirectory(prefix="kula-", ignore_cleanup_errors=True) as scratch:
        library = Library(path, archive, Path(scratch))
        (listener,) = listen([HOST], port, USUAL_PORTS)
        with listener, suppress(KeyboardInterrupt):
            _run(library, listener, _key(), open_browser)
    # A page may be deep in a query or a sweep, and Python would wait for its thread. Worker
    # processes end by themselves when this one does.
    sys.stdout.flush()
    os._exit(0)


def _key() -> str:
    try:
        return kept_keys(key_file(), 1)[0]
    except KulaError as error:
        print_stderr(f"{error} This one lasts until the dashboard stops.")
        return new_key()


def _run(library: Library, listener: socket.socket, key: str, open_browser: bool) -> None:
    port = listener.getsockname()[1]
    _configure_streamlit(port)
    import streamlit as st

    from dashboard import page_frame, page_state, recording

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        url = f"http://{HOST}:{port}/?key={key}"
        say(f"The dashboard is at {url}")
        sys.stdout.flush()
        print_stderr("Press Ctrl-C to stop it.")
        with opened_in_browser(url) if open_browser else nullcontext():
            yield

    page_state.use(library)
    app = st.App(
        page_frame.main,
        lifespan=lifespan,
        routes=[recording.routes()],
        middleware=[Middleware(OwnerOnly, key)],
    )
    config = uvicorn.Config(
        app, log_level="error", ws_max_size=200 * 2**20, timeout_graceful_shutdown=2
    )
    uvicorn.Server(config).run([listener])


def _configure_streamlit(port: int) -> None:
    """Apply our settings alone. A user's own could add web fonts, telemetry or open ports."""
    for name in [name for name in os.environ if name.startswith("STREAMLIT_")]:
        del os.environ[name]
    from streamlit import config

    # Streamlit has no option to ignore its files, so we replace the function that lists them.
    asked_for = []

    def no_files(file_name: str) -> list[str]:
        asked_for.append(file_name)
        return []

    config.get_config_files = no_files
    options = config.get_config_options(True, STREAMLIT | {"server.port": port})
    if "config.toml" not in asked_for or not STREAMLIT.keys() <= options.keys():
        raise KulaError(
            f"Streamlit {version('streamlit')} no longer takes the settings that keep the dashboard"
            " private, so it was not started. Upgrade kula-log, or install an earlier Streamlit."
        )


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
