"""What the dashboard's server and the table's both need: a port, and a browser to open."""

import errno
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Final

from engine.problems import KulaError

HOST: Final = "127.0.0.1"


def listen(hosts: Sequence[str], port: int | None, usual: range) -> list[socket.socket]:
    """Listen on one port at each host. Without a `port`, take the first usual one that is free."""
    for candidate in [*usual, 0] if port is None else [port]:
        try:
            return _listen(hosts, candidate)
        except OSError as error:
            cause = "is in use" if error.errno == errno.EADDRINUSE else "is not allowed"
    advice = "Choose another, or leave --port out to take a free one."
    raise KulaError(f"Port {candidate} {cause}. {advice}")


def _listen(hosts: Sequence[str], port: int) -> list[socket.socket]:
    listeners = []
    with ExitStack() as unless_all_succeed:
        for host in hosts:
            listener = unless_all_succeed.enter_context(socket.create_server((host, port)))
            # Or the end of each answer would wait some 40 ms for the browser's acknowledgement.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            listeners.append(listener)
            port = listener.getsockname()[1]
        unless_all_succeed.pop_all()
    return listeners


def open_in_browser(url: str) -> None:
    # Without a screen, Linux would start a text browser in this terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
