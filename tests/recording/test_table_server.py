"""`kula table` as a server: who is let in, and what it says about that. All on loopback."""

import json
import os
import socket
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest

from benchmarks.table import Table
from engine.problems import KulaError
from kula_log.cli import serve
from kula_log.recording.screen import access as addresses, access as guard
from kula_log.recording.screen.app import MAX_REQUEST

LOG = "players Ana, Ben\nnote Ben is bored\n"
CHANGE = {"do": "add", "events": [{"type": "rot"}]}
ENTRY = {"id": "1", "device": "d", "change": CHANGE, "base": ""}
ROUTES = {"": None, "screen.js": None, "state": None, "postmortem": None}
ROUTES |= {"preview": json.dumps(CHANGE), "save": json.dumps(ENTRY)}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("table")
    (folder / "friday.kula").write_text(LOG)
    (folder / "other.kula").write_text("players Secret, Hidden\n")
    with Table("friday.kula", cwd=folder) as server:
        server.log = folder / "friday.kula"
        server.own = urlsplit(server.url).path
        server.watch = urlsplit(server.process.stdout.readline().split()[-1].decode()).path
        yield server
    assert (folder / "friday.kula").read_text() == LOG


def ask(running, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(running.url).netloc, timeout=120)
    try:
        connection.request("POST" if body else "GET", path, body, headers)
        answer = connection.getresponse()
        answer.text = answer.read().decode()
        return answer
    finally:
        connection.close()


@pytest.mark.parametrize("route", ROUTES)
def test_every_route_needs_the_key_and_our_own_page(running, route):
    body, own = ROUTES[route], running.own
    for start in ("/", own[:-2] + "/", own[:-1] + "x/", "/%C3%A9/"):
        assert ask(running, start + route, body).status == 403
    for header in ({"Host": "other.test"}, {"Origin": "http://other.test"}, {"Origin": "null"}):
        assert ask(running, own + route, body, **header).status == 403
    watched = ask(running, running.watch + route, body)
    assert watched.status == (403 if body else 200)
    assert watched.getheader("Referrer-Policy") == "no-referrer"
    assert "bored" not in watched.text


def test_it_serves_one_game_and_no_other_file(running):
    state = ask(running, f"{running.own}state?log=other.kula").text
    assert "bored" in state
    assert "Secret" not in state
    for name in ("other.kula", "..%2Fapp.py", "../other.kula", "sql"):
        assert ask(running, running.own + name).status == 404
    sockets = psutil.Process(running.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_an_error_that_quotes_a_note_is_not_shown_to_watchers(running):
    running.log.write_text(LOG + "bored note\n")
    try:
        own, watched = (ask(running, f"{key}state") for key in (running.own, running.watch))
    finally:
        running.log.write_text(LOG)
    assert (own.status, "bored" in own.text) == (409, True)
    assert (watched.status, "bored" in watched.text) == (409, False)


def test_bad_requests_are_refused(running):
    too_long = {"Content-Length": str(MAX_REQUEST + 1)}
    assert ask(running, f"{running.own}save", "{", **too_long).status == 413
    for body in ("{", "[" * 5000, '{"id": 1}'):
        assert ask(running, f"{running.own}save", body).status == 400
    answer = ask(running, f"{running.own}preview", '{"do": "add", "events": [{"type": "rott"}]}')
    assert 'Did you mean "rot"?' in json.loads(answer.text)["refusal"]["message"]


def test_a_flood_without_the_key_is_slowed_and_the_scribe_is_not(monkeypatch):
    monkeypatch.setattr(guard, "time", SimpleNamespace(monotonic=lambda: 0.0))
    statuses = []

    async def page(scope, receive, send):
        await send({"type": "http.response.start", "status": 200, "headers": []})

    async def send(message):
        statuses.append(message.get("status"))

    guarded = guard.Guard(page, guard.Keys("own", "watch"), guard.LOOPBACK)
    for key in ["guess"] * (guard.BURST + 1) + ["own"]:
        scope = {"type": "http", "path": f"/{key}/", "headers": [(b"host", b"localhost")]}
        with pytest.raises(StopIteration):  # it waits for nothing, so it needs no event loop
            guarded(scope, None, send).send(None)
    assert list(filter(None, statuses)) == [403] * guard.BURST + [429, 200]


@pytest.fixture
def start(monkeypatch, capsys, tmp_path):
    """Run the command on a machine with these addresses, and listen nowhere."""

    def start(*ips, names=(), **options):
        named = dict(zip(names or ips, ips, strict=True))
        cards = {n: [SimpleNamespace(family=socket.AF_INET, address=named[n])] for n in named}
        running = {name: SimpleNamespace(isup=True, flags="up") for name in named}
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: cards)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: running)
        bound = []
        listener = SimpleNamespace(getsockname=lambda: ("", 8701))
        monkeypatch.setattr(serve, "listen", lambda hosts, *_: bound.extend(hosts) or [listener])
        monkeypatch.setattr(serve, "_serve", lambda *_: None)
        serve.table_command(tmp_path / "friday.kula", no_browser=True, **options)
        return bound, capsys.readouterr().out

    return start


def test_lan_binds_private_addresses_and_says_who_can_reach_it(start):
    machine = ("127.0.0.1", "172.17.0.1", "192.168.1.20", "8.8.8.8")
    assert start(*machine)[0] == ["127.0.0.1"]
    bound, said = start(*machine, lan=True)
    assert bound == ["127.0.0.1", "192.168.1.20", "172.17.0.1"]
    address = said.split()[2]
    assert address.startswith("http://192.168.1.20:8701/")
    assert "Anyone on the same network" in said
    assert "not encrypted" in said
    assert "\n".join(addresses.qr_code(address)) in said
    with pytest.raises(KulaError, match="no address on a private network"):
        start("127.0.0.1", "8.8.8.8", lan=True)


@pytest.mark.parametrize(
    "cards",
    [
        {"wlp3s0": "172.20.10.2", "virbr0": "192.168.122.1", "tun0": "10.8.0.6"},
        {"en0": "172.20.10.2", "bridge100": "192.168.64.1", "utun4": "10.2.0.2"},
        {"Wi-Fi": "192.168.137.9", "Ethernet 2": "192.168.56.1", "ProtonVPN": "10.2.0.2"},
        {"Ethernet": "192.168.99.9", "Ethernet 2": "192.168.56.1", "vEthernet (WSL)": "10.0.0.2"},
        {"wlan0": "10.42.0.1", "eth0": "10.0.0.7", "wg0": "10.0.0.2"},
    ],
)
def test_the_code_leads_to_the_network_that_a_phone_is_on(start, cards):
    _, said = start(*cards.values(), names=cards, lan=True)
    assert urlsplit(said.split()[2]).hostname == next(iter(cards.values()))


def test_a_log_is_served_on_its_last_port_however_it_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(serve, "_serve", lambda *given: given[-1][0].close())
    monkeypatch.chdir(tmp_path)
    serve.table_command(tmp_path / "friday.kula", port=0, no_browser=True)
    first = capsys.readouterr().out
    serve.table_command(Path("..", tmp_path.name, "friday.kula"), no_browser=True)
    assert capsys.readouterr().out == first


def test_the_key_is_kept_unless_a_new_one_is_asked_for(start, tmp_path):
    old, kept = start(), start(keep_key=False)
    assert old != kept == start()
    assert len(kept[1].split("/")[3]) >= 32
    if os.name != "nt":
        file = tmp_path / ".friday.kula.key"
        assert file.stat().st_mode & 0o077 == 0
        file.chmod(0o644)
        assert start() != kept
