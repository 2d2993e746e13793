"""Where `kula table` listens, the key in its address, and what it prints about both."""

import io
import os
import socket
from collections.abc import Iterator, Sequence
from ipaddress import IPv4Address
from pathlib import Path

import psutil
import segno

from engine.problems import KulaError
from engine.words import join
from kula_log.recording.screen.guard import Keys
from kula_log.support.atomic_write import cause_of


def network_addresses() -> list[str]:
    """Return this machine's addresses on local networks, the likeliest to be the Wi-Fi first."""
    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = {
        IPv4Address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in running and each.family == socket.AF_INET
    }
    local = [ip for ip in found if ip.is_private and not ip.is_loopback and not ip.is_link_local]
    if not local:
        raise KulaError(
            "This machine has no address on a private network. Join the same Wi-Fi or hotspot as"
            " the phone, or leave --lan out."
        )
    # Homes and hotspots use 192.168, and containers 172.
    return sorted(map(str, local), key=lambda ip: (not ip.startswith("192."), ip))


def kept_keys(log: Path) -> Keys:
    """Return the keys that are kept beside a log, which only their owner can read."""
    path = log.with_name(f".{log.name}.key")
    try:
        kept = path.read_text("ascii", "ignore").split() if path.exists() else []
        if len(kept) == 2 and min(map(len, kept)) >= 32:
            return Keys(*kept)
        keys = Keys.new()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write("\n".join([*keys, ""]))
    except OSError as error:
        raise KulaError(f"{path}: the key cannot be kept: {cause_of(error)}.") from None
    return keys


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
