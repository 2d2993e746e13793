"""The commands that start a server."""

import socket
import sys
from contextlib import nullcontext, suppress
from importlib import import_module
from pathlib import Path
from typing import Annotated, Final

import typer
import uvicorn

from kula_log.cli.terminal import console, print_stderr, say
from kula_log.recording.recorder import NoGameError, Recorder
from kula_log.recording.screen import access
from kula_log.recording.screen.access import LOOPBACK, Keys
from kula_log.recording.screen.app import OneLog, screen_app
from kula_log.support.serving import HOST, listen, opened_in_browser

NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]


def dashboard_command(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="[PATH]", help="A log or a folder. [default: the samples]"),
    ] = None,
    archive: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Browse this archive. With a PATH, index that into it."),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="[default: the first free from 8501]"),
    ] = None,
    no_browser: NoBrowser = False,
) -> None:
    """Step through games, chart them and query them, in your browser.

    Examples:
    kula dashboard
    kula dashboard playtests/
    kula dashboard --archive kula.duckdb --port 8600 --no-browser
    """
    # Started by name, like a program: the dashboard depends on this package and not the reverse.
    import_module("dashboard.server").serve(path, archive, port, open_browser=not no_browser)


_USUAL_PORTS: Final = range(8701, 8801)


def table_command(
    log: Annotated[
        Path, typer.Argument(metavar="LOG", help="A .kula or .jsonl log, which may be new.")
    ],
    lan: Annotated[
        bool, typer.Option("--lan", help="Let phones and tablets on this network join.")
    ] = False,
    keep_key: Annotated[
        bool,
        typer.Option("--keep-key/--new-key", help="Whether this log's last addresses still work."),
    ] = True,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="[default: the log's last, or from 8701]"),
    ] = None,
    no_browser: NoBrowser = False,
) -> None:
    """Record a game by tapping its map, in a browser on this machine, a phone or a tablet.

    Examples:
    kula table friday.kula
    kula table friday.kula --lan
    """
    with suppress(NoGameError):  # any other fault of the log is best shown here and now
        for notice in Recorder(log).notices:
            print_stderr(notice)
    network = access.network_addresses() if lan else []
    keys = access.kept_keys(log, renew=not keep_key)
    # A browser keeps each port's unsent entries apart, so they need the same port again.
    asked, last = port, access.last_port(log)
    listeners = listen([HOST, *network], asked, [*last, *_USUAL_PORTS])
    port = listeners[0].getsockname()[1]
    if last and last != [port] and asked != 0:
        print_stderr(
            f"This log was last served on port {last[0]}. If a device had entries that were not"
            f" saved yet, they wait there: start again with --port {last[0]}."
        )
    access.keep_port(log, port)

    for line in access.announcement(HOST, network, port, keys):
        say(line)
    if network:
        for row in access.qr_code(access.url(network[0], port, keys.record)):
            console().print(row, style="#ffffff on #000000", soft_wrap=True)
    sys.stdout.flush()
    print_stderr("Press Ctrl-C to stop it.")
    with nullcontext() if no_browser else opened_in_browser(access.url(HOST, port, keys.record)):
        _serve(log, keys, network, listeners)


def _serve(log: Path, keys: Keys, network: list[str], listeners: list[socket.socket]) -> None:
    config = uvicorn.Config(
        screen_app(OneLog(log), keys, [*LOOPBACK, *network]),
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run(listeners)
