"""Who may use the screen and where: its keys, its addresses, and the guard on every request."""

import io
import re
import secrets
import socket
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path
from typing import Final, NamedTuple

import psutil
import segno
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from engine.problems import KulaError
from engine.words import join
from kula_log.support import serving
from kula_log.support.files import atomic_write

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


# What Linux, macOS and Windows call their network cards.
_WIRELESS: Final = re.compile(r"wl|wi-?fi|wireless|en0$|ap\d", re.IGNORECASE)
_VIRTUAL: Final = re.compile(
    r"^(u?tun|tap|wg|zt|ppp|ipsec|br-|bridge|veth|vir|vbox|vm|vnic|lx[cd]|docker|podman)"
    r"|vpn|wireguard|tailscale|zerotier|nordlynx",
    re.IGNORECASE,
)


def network_addresses() -> list[str]:
    """Return this machine's addresses on local networks, the likeliest to be the Wi-Fi first."""
    running = {name: card for name, card in psutil.net_if_stats().items() if card.isup}
    cards = {
        IPv4Address(each.address): name
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in running and each.family == socket.AF_INET
    }
    local = [ip for ip in cards if ip.is_private and not ip.is_loopback and not ip.is_link_local]
    if not local:
        raise KulaError(
            "This machine has no address on a private network. Join the same Wi-Fi or hotspot as"
            " the phone, or leave --lan out."
        )

    def drawbacks(ip: IPv4Address) -> tuple[bool, bool, bool, IPv4Address]:
        name = cards[ip]
        is_virtual = bool(_VIRTUAL.search(name)) or "pointopoint" in running[name].flags
        # A machine is number 1 on the networks that it makes for its own guests.
        return is_virtual, not _WIRELESS.match(name), ip.packed[-1] == 1, ip

    return [str(ip) for ip in sorted(local, key=drawbacks)]


def kept_keys(log: Path, *, renew: bool) -> Keys:
    """Return the keys that are kept beside a log, which only their owner can read."""
    return Keys(*serving.kept_keys(_beside(log, "key"), 2, renew=renew))


def last_port(log: Path) -> list[int]:
    """Return the port on which the log was last served, if there is one."""
    with suppress(OSError, ValueError):
        if 0 < (port := int(_beside(log, "port").read_bytes())) <= 65535:
            return [port]
    return []


def keep_port(log: Path, port: int) -> None:
    with atomic_write(_beside(log, "port")) as scratch:
        scratch.write_text(f"{port}\n")


def _beside(log: Path, kind: str) -> Path:
    real = log.resolve()
    return real.with_name(f".{real.name}.{kind}")


def url(host: str, port: int, key: str) -> str:
    return f"http://{host}:{port}/{key}/"


def announcement(local: str, network: Sequence[str], port: int, keys: Keys) -> Iterator[str]:
    """Yield the lines that say where the screen is, and who can reach it."""
    host = network[0] if network else local
    yield f"Record at {url(host, port, keys.record)}"
    yield f"Watch only at {url(host, port, keys.watch)}"
    if not network:
        yield "Only this machine can reach it. For a phone or a tablet, add --lan."
        return
    if others := network[1:]:
        yield f"If the phone cannot connect, put {join(others, 'or')} in the place of {host}."
    yield (
        "Anyone on the same network who has the first address can change this log. The traffic is"
        " not encrypted, so others there could read the address. Use a network that you trust."
    )


def qr_code(address: str) -> list[str]:
    """Return the rows of a QR code, to be printed light on dark."""
    drawn = io.StringIO()
    segno.make_qr(address, error="L").terminal(drawn, compact=True)
    return drawn.getvalue().splitlines()
