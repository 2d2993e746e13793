"""Where `kula table` listens, the key in its address, and what it prints about both."""

import io
import re
import socket
from collections.abc import Iterator, Sequence
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path
from typing import Final

import psutil
import segno

from engine.problems import KulaError
from engine.words import join
from kula_log.recording.screen.guard import Keys
from kula_log.support import serving
from kula_log.support.atomic_write import replacing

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
    with replacing(_beside(log, "port")) as scratch:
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
