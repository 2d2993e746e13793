"""`kula dashboard` as a process."""

import os
import signal
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

RECKLESS = """
[server]
address = "127.0.0.2"
baseUrlPath = "elsewhere"
[browser]
gatherUsageStats = true
"""


WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "a" * 22 + "==",
}
ROUTES = ("/", "/sql", "/favicon.png", "/_stcore/health", "/media/a", "/table/record/state", "/no")
posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")


def get(running, path="/_stcore/health", **headers):
    connection = HTTPConnection(urlsplit(running.url).netloc, timeout=120)
    try:
        connection.request("GET", path, headers=headers)
        answer = connection.getresponse()
        answer.text = answer.read().decode(errors="replace")
        return answer
    finally:
        connection.close()


def cookie_of(running):
    return get(running, f"/?{urlsplit(running.url).query}").getheader("Set-Cookie").split(";")[0]


def test_every_route_and_the_websocket_need_the_key(samples_dashboard):
    running = samples_dashboard
    cookie, key = cookie_of(running), running.url.partition("key=")[2]
    refusals = set()
    for route in ROUTES:
        for query in ("", "?key=", f"?key={key[:-1]}", "?key=%C3%A9%FF"):
            answer = get(running, route + query, Cookie=cookie[:-1])
            assert (answer.status, answer.getheader("Set-Cookie")) == (403, None)
            refusals.add(answer.text)
        assert get(running, route, Cookie=cookie).status in (200, 404)
    (refusal,) = refusals
    assert "printed" in refusal
    assert key not in refusal

    def connect(**headers):
        return get(running, "/_stcore/stream", **WEBSOCKET, **headers).status

    assert connect() == connect(Cookie=cookie, Origin="http://127.0.0.1:1") == 403
    assert connect(Cookie=cookie) == 101


def test_the_key_moves_from_the_address_into_a_cookie(samples_dashboard):
    query, host = urlsplit(samples_dashboard.url).query, urlsplit(samples_dashboard.url).netloc
    for path in ("/whatif", "//other.test/"):
        answer = get(samples_dashboard, f"{path}?game=a%26b&{query}&event=3")
        assert answer.getheader("Location") == f"http://{host}{path}?game=a%26b&event=3"
    assert {"HttpOnly", "SameSite=lax"} <= set(answer.getheader("Set-Cookie").split("; "))


@posix_only
def test_a_browser_is_let_in_through_a_private_file(dashboard, browser, tmp_path):
    (program := tmp_path / "browser").write_text('#!/bin/sh\necho "$1" > new && mv new asked\n')
    program.chmod(0o700)
    dashboard(env={"BROWSER": str(program)}, opens_browser=True)
    for _ in range(600):
        if (tmp_path / "asked").exists():
            break
        time.sleep(0.1)
    asked = (tmp_path / "asked").read_text().strip()
    assert asked.startswith("file:")
    assert Path(urlsplit(asked).path).stat().st_mode & 0o077 == 0
    with browser.new_page() as page:
        page.goto(asked, wait_until="commit")
        expect(page.get_by_role("link", name="Post-mortem")).to_be_visible()
        assert "key" not in page.url


@posix_only
def test_what_it_writes_is_private(dashboard, visit, tmp_path):
    (logs := tmp_path / "logs").mkdir()
    (logs / "friday.kula").write_text("players Ana, Ben\nrot\n")
    (own := tmp_path / "own").mkdir()
    env = {"TMPDIR": str(own), "KULA_STATE_DIR": str(own / "state")}
    running = dashboard(logs, "--archive", own / "kula.duckdb", env=env)
    visit(running, "games").get_by_test_id("data-grid-canvas").wait_for()
    modes = {path.name: path.stat().st_mode & 0o077 for path in own.rglob("*")}
    assert {"kula.duckdb", "dashboard.key", "uploads"} <= modes.keys()
    assert set(modes.values()) == {0}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals to send")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_keeps_to_loopback_and_leaves_nothing_behind(dashboard, tmp_path, stop):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text(RECKLESS)
    (scratch := tmp_path / "scratch").mkdir()
    running = dashboard(env={"TMPDIR": str(scratch), "STREAMLIT_SERVER_BASE_URL_PATH": "other"})

    cookie = cookie_of(running)
    answer = get(running, Cookie=cookie)
    assert answer.status == 200
    assert answer.getheader("Content-Type").startswith("text/plain")
    assert answer.getheader("Content-Security-Policy").startswith("default-src 'self'")
    assert get(running, Cookie=cookie, Host="other.test").status == 403
    assert get(running, Cookie=cookie, Origin="http://localhost").status == 403
    sockets = psutil.Process(running.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    assert list(scratch.iterdir())

    running.process.send_signal(stop)
    assert running.process.wait(120) == 0
    assert not list(scratch.iterdir())


def test_a_busy_port_is_named(kula):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        done = kula("dashboard", "--no-browser", "--port", port)
    assert done.returncode == 1
    assert f"Port {port} is in use" in done.stderr


def test_it_does_not_start_if_streamlit_would_read_a_users_settings(tmp_path):
    # Imitate a Streamlit that no longer calls the function which the dashboard replaces.
    script = """
from streamlit import config
from kula_log.cli.main import main
options = config.get_config_options()
config.get_config_options = lambda *arguments: options
main()
"""
    command = [sys.executable, "-c", script, "dashboard", "--no-browser", "--port", "0"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert "no longer takes the settings" in done.stderr
