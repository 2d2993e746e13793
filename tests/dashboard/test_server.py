"""`kula dashboard` as a process."""

import os
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

RECKLESS = """
[server]
address = "127.0.0.2"
baseUrlPath = "elsewhere"
[browser]
gatherUsageStats = true
"""


def get(running, path="/_stcore/health", **headers):
    connection = HTTPConnection(urlsplit(running.url).netloc, timeout=120)
    try:
        connection.request("GET", path, headers=headers)
        return connection.getresponse()
    finally:
        connection.close()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals to send")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_keeps_to_loopback_and_leaves_nothing_behind(dashboard, tmp_path, stop):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text(RECKLESS)
    (scratch := tmp_path / "scratch").mkdir()
    running = dashboard(env={"TMPDIR": str(scratch), "STREAMLIT_SERVER_BASE_URL_PATH": "other"})

    answer = get(running)
    assert answer.status == 200
    assert answer.getheader("Content-Type").startswith("text/plain")
    assert answer.getheader("Content-Security-Policy").startswith("default-src 'self'")
    assert get(running, Host="other.test").status == 403
    assert get(running, Origin="http://localhost").status == 403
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
