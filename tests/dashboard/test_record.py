"""The recording screen within the dashboard. The screen itself is tested in tests/recording."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

import kula_log as k


def test_a_game_is_begun_in_the_folder_and_outlasts_a_restart(dashboard, visit, tmp_path):
    (games := tmp_path / "games").mkdir()
    outside = tmp_path / "outside.kula"
    outside.write_text("players Ana, Ben\nrot")
    running = dashboard(games)
    page = visit(running, size=(820, 1180))

    def press(*names):
        for name in names:
            page.get_by_role("button", name=name, exact=True).click()

    page.get_by_role("link", name="Record a game").click()
    page.get_by_label("File", exact=True).fill("../outside.kula")
    press("New game")
    expect(page.get_by_text("this page records only there")).to_be_visible()
    assert outside.read_text() == "players Ana, Ben\nrot"

    press("Another game")
    page.get_by_label("File", exact=True).fill("first.kula")
    press("New game")
    # Typed key by key, since Streamlit takes "r" and "c" for commands of its own.
    page.get_by_label("Players, in seat order").press_sequentially("Marc, Cora")
    press("Begin", "More", "End game")
    expect(page.locator(".said")).to_have_text("end")
    assert page.url.endswith("/record?log=first.kula")
    running.stop()
    page.get_by_role("button", name="Save", exact=True).dispatch_event("click")
    expect(page.get_by_text("1 not saved yet")).to_be_visible()
    dashboard(games, "--port", urlsplit(running.url).port)
    page.get_by_role("link", name="See the post-mortem").click()
    game = k.read(games / "first.kula")
    assert game.header.players == ("Marc", "Cora")
    page.wait_for_url(f"**/postmortem?game={game.id}*")
