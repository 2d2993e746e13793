"""What the dashboard's server and the table's both need: a port, keys, and a browser."""

import errno
import html
import os
import re
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from engine.problems import KulaError
from kula_log.support.files import cause_of

HOST: Final = "127.0.0.1"


def listen(hosts: Sequence[str], port: int | None, usual: Sequence[int]) -> list[socket.socket]:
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


def new_key() -> str:
    return secrets.token_urlsafe(24)


def kept_keys(path: Path, count: int, *, renew: bool = False) -> list[str]:
    """Return the keys in a file. New ones replace them if another account could know them."""
    try:
        with suppress(FileNotFoundError):
            if not renew and _is_private(path.stat()):
                kept = re.findall(r"[\w-]{32,}", path.read_text("ascii", "ignore"))
                if len(kept) == count:
                    return kept
        keys = [new_key() for _ in range(count)]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        _write_private(path, "\n".join([*keys, ""]))
    except OSError as error:
        raise KulaError(f"{path}: the key cannot be kept: {cause_of(error)}.") from None
    return keys


@contextmanager
def opened_in_browser(url: str) -> Iterator[None]:
    """Open an address through a private file, since any account can read a program's arguments."""
    # Without a screen, Linux would start a text browser in this terminal.
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        yield
        return
    # Ubuntu's browsers are snaps, which see neither the temporary folder nor hidden ones.
    within = Path.home() if (Path.home() / "snap").is_dir() else None
    with TemporaryDirectory(prefix="kula-", dir=within, ignore_cleanup_errors=True) as folder:
        page = Path(folder, "open.html")
        _write_private(page, f'<meta http-equiv="refresh" content="0; url={html.escape(url)}">')
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield


def _is_private(status: os.stat_result) -> bool:
    # On Windows, a file takes its permissions from its folder.
    return sys.platform == "win32" or (status.st_uid == os.geteuid() and not status.st_mode & 0o077)


def _write_private(path: Path, text: str) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        file.write(text)
