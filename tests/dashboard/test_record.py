"""The Record page, in Chromium at the size of a tablet."""

import pytest
from playwright.sync_api import expect

import kula_log as k
from benchmarks.driving import Dashboard, settle
from kula_log.recording.recorder import Recorder

TABLET = (820, 1180)
POSITION = """players Ana, Ben, Cy
rules advanced, prestige_end 4
start 12 fish 12 shells
resume turn 3
Ana has route Fiji > Tonga
Ben has route Samoa > Tonga
Cy has route Niue > Samoa
Ben has stale small fish
"""


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return tmp_path_factory.mktemp("games")


@pytest.fixture(scope="module")
def server(browser, games):
    with Dashboard(games, cwd=games) as running:
        yield running


@pytest.fixture
def log(games, request):
    path = games / f"{request.node.name}.kula"
    path.write_text(POSITION)
    return path


@pytest.fixture
def page(server, visit, log):
    return visit(server, f"record?log={log.name}", size=TABLET)


def group(page, label):
    return page.locator(f'[data-testid="stButtonGroup"] > [aria-label="{label}"]')


def offered(page, label):
    return group(page, label).locator("button")


def choose(page, *pairs):
    for label, option in pairs:
        offered(page, label).filter(has=page.get_by_text(option, exact=True)).click()
        settle(page)


def fill(page, label, value):
    page.get_by_label(label, exact=True).fill(str(value))
    page.get_by_label(label, exact=True).press("Enter")
    settle(page)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def record(page, line):
    expect(page.locator(".st-key-record-go")).to_contain_text(line)
    button(page, "Record").click()
    expect(page.locator(".st-key-record-last")).to_contain_text(f"Last saved: {line}")
    settle(page)


def lines(log):
    return [line.partition("] ")[2] for line in log.read_text().splitlines() if line[:1] == "["]


def test_an_exchange_offers_only_legal_choices_and_survives_a_refresh(page, log):
    choose(page, ("What happened", "Deliver"), ("Who delivers", "Ana"), ("Colour", "red"))
    choose(page, ("Path", "Fiji"))
    expect(offered(page, "On to")).to_have_text(["Tonga"])
    choose(page, ("On to", "Tonga"))
    expect(offered(page, "On to")).to_have_text(["Samoa"])
    fill(page, "Ana: VP", 2)
    for control in page.locator(".st-key-record button:visible").all():
        assert min(control.bounding_box()[side] for side in ("width", "height")) >= 44
    record(page, "Ana delivers red Fiji > Tonga: +2 vp")

    choose(page, ("What happened", "Gift"))
    expect(offered(page, "To whom")).to_have_text(["Ben"])
    choose(page, ("Item", "bought large shell"))
    fill(page, "Paid in fish, of 17 (the rest in shells)", 6)
    record(page, "Ana gives Ben bought large shell, paying 6 fish 11 shells")

    page.reload()
    expect(page.locator(".st-key-record-last")).to_contain_text("Ana +3 prestige")
    choose(page, ("What happened", "Return"))
    items = ["stale small fish", "enhanced stale fish", "bought small fish", "bought large fish"]
    expect(offered(page, "Item")).to_have_text(items)
    choose(page, ("Item", "enhanced stale fish"))
    record(page, "Ben returns large fish")

    choose(page, ("What happened", "End turn"))
    expect(page.get_by_text("This rot finishes the game")).to_be_visible()
    record(page, "rot")
    expect(offered(page, "What happened")).to_have_text(["Check pegs", "Note", "End game", "Undo"])
    button(page, "The table plays on").click()
    expect(page.get_by_role("heading", name="Turn 4")).to_be_visible()
    assert lines(log)[2:] == ["Ben enhances stale fish", "Ben returns large fish", "rot, stood"]


def test_the_other_events_and_a_bent_rule(page, log):
    choose(page, ("What happened", "Build"), ("Who builds", "Cy"), ("Piece", "kahuna"))
    choose(page, ("Island", "Niue"))
    fill(page, "Cy: shells", -6)
    record(page, "Cy builds kahuna at Niue: -6 shells")
    choose(page, ("What happened", "Build"), ("Who builds", "Cy"), ("Piece", "move a kahuna"))
    choose(page, ("Island", "Fiji"))
    record(page, "Cy moves kahuna Niue > Fiji")
    choose(page, ("What happened", "Market"), ("Colour", "blue"), ("Island", "Fiji"))
    record(page, "market blue at Fiji")
    choose(page, ("What happened", "Adjust"), ("Who gains or loses", "Ben"))
    expect(page.get_by_text("they would count twice")).to_be_visible()
    fill(page, "Ben: fish", 4)
    fill(page, "For", "cash-in")
    record(page, "adjust Ben +4 fish for cash-in")
    choose(page, ("What happened", "Check pegs"), ("Whose pegs", "Ben"))
    record(page, "check Ben 0 prestige 0 vp 16 fish 12 shells")

    choose(page, ("What happened", "Deliver"), ("Who delivers", "Ana"), ("Colour", "not noted"))
    choose(page, ("Path", "Tonga"))
    record(page, "Ana delivers to Tonga")
    page.get_by_text("The table bent a rule").click()
    settle(page)
    choose(page, ("What happened", "Gift"), ("To whom", "Cy"), ("Item", "bought small fish"))
    record(page, "Ana gives Cy bought small fish, stood")
    choose(page, ("What happened", "Undo"))
    button(page, "Take it back").dblclick()
    expect(page.get_by_text("Move back: Ana -2 prestige")).to_be_visible()
    choose(page, ("What happened", "End game"))
    record(page, "end")
    assert lines(log)[-2:] == ["Ana delivers to Tonga", "end"]
    button(page, "See the post-mortem").click()
    page.wait_for_url(f"**/postmortem?game={k.read(log).id}*")


def test_a_new_game_keeps_names_as_text(server, visit, games):
    name = "![x](y.png) **A**"
    page = visit(server, "record", size=TABLET)
    page.get_by_label("Players, in seat order").fill(f"{name}, Ben")
    page.get_by_label("File", exact=True).fill("../outside")
    button(page, "Start recording").click()
    expect(page.get_by_text("cannot name a file")).to_be_visible()
    page.get_by_label("File", exact=True).fill("first")
    button(page, "Start recording").click()

    expect(offered(page, "Who explores")).to_have_text([name])
    fill(page, "A new island", "_Fiji_")
    expect(page.get_by_text("Route: _Fiji_")).to_be_visible()
    fill(page, "A new island", "Tonga")
    record(page, f'"{name}" explores "_Fiji_" > Tonga')
    assert k.read(games / "first.kula").events[0].route == ("_Fiji_", "Tonga")
    assert page.locator(".st-key-record img").count() == 0

    button(page, "Another game").click()
    page.get_by_role("button", name="first.kula").click()
    expect(offered(page, "Who explores")).to_have_text(["Ben"])


def test_a_double_tap_and_a_second_tab_record_nothing_twice(page, server, visit, log):
    other = visit(server, f"record?log={log.name}", size=TABLET)
    for tab in (page, other):
        choose(tab, ("What happened", "End turn"))
    button(page, "Record").dblclick()
    expect(page.get_by_role("heading", name="Turn 4")).to_be_visible()
    button(other, "Record").click()
    expect(other.get_by_text("The log was changed elsewhere")).to_be_visible()

    choose(other, ("What happened", "Note"))
    other.get_by_label("Your remark").fill("typed, then one tap")
    button(other, "Record").click()
    expect(other.get_by_text("Last saved: note typed, then one tap")).to_be_visible()
    Recorder(log).append(k.End())  # an open tab holds no lock
    assert lines(log) == ["rot", "note typed, then one tap", "end"]


def test_an_address_cannot_lead_out_of_the_folder(server, visit, games):
    outside = games.parent / "outside.kula"
    outside.write_text(POSITION + "rot")
    page = visit(server, "record?log=../outside.kula", size=TABLET)
    expect(page.get_by_text("this page records only there")).to_be_visible()
    assert outside.read_text() == POSITION + "rot"
