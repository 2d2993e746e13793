"""The real `kula dashboard`, and a Chromium page on it.

    def test_something(samples_dashboard, visit):      # shared by tests: the quickest
        page = visit(samples_dashboard, "sql")

    def test_another(dashboard, visit, tmp_path):      # a server of its own
        page = visit(dashboard(tmp_path), "postmortem?game=friday", theme="dark")
        page.screenshot(path=tmp_path / "page.png")

A test fails if a page asks for anything off loopback, raises in the browser or shows a traceback.
"""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from benchmarks.driving import PATIENCE, Dashboard, settle

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def samples_dashboard(browser, tmp_path_factory):
    """A dashboard on the bundled samples. Do not upload to it."""
    with Dashboard(cwd=tmp_path_factory.mktemp("samples")) as running:
        yield running


@pytest.fixture
def dashboard(tmp_path):
    """Start `kula dashboard` with these arguments, in the test's folder. It has a `.url`."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(
            Dashboard(*arguments, cwd=tmp_path, **options)
        )


@pytest.fixture
def visit(browser):
    """Open a path of a dashboard in a new tab, and return the page once it has been drawn."""
    faults, pages = [], []

    def watch_console(message):
        # The dashboard's own policy stops an outside request before it becomes one.
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def refuse(route):
        faults.append(f"a request to {route.request.url}")
        route.abort()

    def visit(running, path="", *, theme="light", size=(1366, 768)):
        viewport = dict(zip(("width", "height"), size, strict=True))
        page = browser.new_page(color_scheme=theme, viewport=viewport)
        pages.append(page)
        page.set_default_timeout(PATIENCE)
        page.route(re.compile(r"^(?!http://127\.0\.0\.1:)"), refuse)
        page.on("console", watch_console)
        page.on("pageerror", lambda error: faults.append(f"an error in the browser: {error}"))
        page.goto(running.address(path))
        settle(page)
        return page

    yield visit
    for page in pages:
        if not page.is_closed():
            faults += page.get_by_test_id("stException").all_inner_texts()
        page.context.close()
    assert not faults
