"""The recording screen in Chromium, by touch, on a real `kula table`."""

from contextlib import ExitStack
from itertools import chain
from urllib.parse import urlsplit

import msgspec
import pytest
from playwright.sync_api import expect

import kula_log as k
from benchmarks.driving import PATIENCE
from benchmarks.table import PHONE, TABLET, Table
from kula_log.recording.screen.changes import Add
from kula_log.recording.screen.plans import events_of

expect.set_options(timeout=PATIENCE)

POSITION = """players Ana, Ben, Cy
resume turn 3
Ana has route Fiji > Tonga
Ben has route Samoa > Tonga
Cy has route Niue > Samoa
"""
GIFT = "Ana delivers to Tonga\nAna gives Ben bought large shell\n"
EVERY_KIND = """Ben has stale small shell
Ana explores Fiji > Niue: -2 fish, Ben +1 vp for toll
Ana delivers red Fiji > Tonga: +? vp, Ben +1 fish +2 shells for production
Ana gives Ben bought small fish, paying 3 fish 4 shells
Ben enhances stale shell
Ben returns large shell
Ana discards fresh large shell: +2 fish
Ana builds proa this turn: -5 shells
Ben builds kahuna at Tonga
Ben moves kahuna Tonga > Fiji
market blue at Fiji -2
adjust Cy -2 vp +4 fish for cash-in
check Ana 0 prestige -1 vp
Ben passes
rot: Ana -3 fish
resume turn 6
gap
Cy has 21 prestige 4 proas
Cy has stale small fish
note Too # long
end out of time
"""


class Device:
    """A page that counts its taps."""

    def __init__(self, page):
        self.page, self.taps = page, 0

    def button(self, name):
        named = self.page.get_by_role("button", name=name, exact=True)
        return named.or_(self.page.locator(f'[data-player="{name}"]'))

    def tap(self, *targets):
        for target in targets:
            (self.button(target) if isinstance(target, str) else target).tap()
            self.taps += 1

    def offer(self, group, item):
        return self.page.get_by_role("group", name=group, exact=True).get_by_role(
            "button", name=item
        )

    def type(self, label, text, *, enter=False):
        box = self.page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        if enter:
            box.press("Enter")

    def save(self, *targets):
        self.tap(*targets, "Save")
        self.shows("Saved")

    def shows(self, status):
        expect(self.page.get_by_role("status")).to_have_text(status)

    def says(self, words):
        expect(self.page.locator(".said")).to_contain_text(words)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "friday.kula"


@pytest.fixture
def serve(log):
    with ExitStack() as stack:
        yield lambda *options: stack.enter_context(Table(log, *options, cwd=log.parent))


@pytest.fixture
def join(browser):
    """Open an address on a new device. A fault in the page or a key in a Referer is a failure."""
    faults = []
    with ExitStack() as stack:

        def join(url, size=PHONE):
            page = stack.enter_context(browser.new_context(**size)).new_page()
            page.set_default_timeout(PATIENCE)
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda sent: referers.append(sent.headers.get("referer", "")))
            page.goto(url)
            return Device(page)

        referers = []
        yield join
    assert not faults
    assert {urlsplit(referer).path for referer in referers} <= {"", "/"}


def lines(log):
    return [line.partition("] ")[2] for line in log.read_text().splitlines() if line[:1] == "["]


def test_two_whole_turns_from_an_empty_folder_to_the_post_mortem(log, serve, join):
    phone = join(serve().url)
    phone.type("Players, in seat order", "Ana, Ben")
    phone.page.get_by_label("Rules", exact=True).select_option("beginner")
    phone.page.get_by_text("Change settings").tap()
    phone.type("opening_passes", "1")
    phone.type("More header lines (optional)", "rules prestige_end 39")
    phone.says("beginner, opening_passes 1, prestige_end 39")
    phone.tap("Begin")

    marked_up = "<b>Niue</b>"
    phone.page.locator(".map").tap(position={"x": 60, "y": 60})
    phone.page.keyboard.type("Fiji\n")
    phone.type("New island", "Tonga")
    phone.save()
    fiji = phone.button("Fiji").bounding_box()
    assert fiji["x"] < 60 < fiji["x"] + fiji["width"]
    phone.tap("Tonga")
    phone.type("New island", marked_up)
    phone.save()
    assert phone.button("Fiji").bounding_box() == fiji

    phone.taps = 0
    phone.save("Ana", "red", "Fiji", "Tonga", "2 VP")
    gift = phone.offer("Ana gives Ben", "bought large shell")
    expect(gift).to_contain_text("Ana +3 prestige, -17 shellsBen +5 VP")
    phone.tap(gift)
    expect(phone.page.locator(".offer b")).to_have_text(["bought small fish", "bought large fish"])
    phone.tap(phone.offer("Ben returns", "bought small fish"))
    phone.says("Ben returns bought small fish")
    assert phone.taps == 8

    phone.save("Build", "Ben", "proa", "5 fish")
    phone.save("End turn")
    phone.tap("Ben", marked_up, "Tonga", "1 VP", *["Ben: more fish"] * 2, "Ana: more shells")
    sides = phone.page.locator("button:visible, input:visible").evaluate_all(
        "all => all.flatMap((control) => [control.offsetWidth, control.offsetHeight])"
    )
    assert min(sides) >= 44
    phone.save()
    phone.tap(phone.offer("Ben gives Ana", "stale large shell"))
    phone.tap(phone.offer("Ana returns", "enhanced stale fish"))
    phone.says("Ana returns large fish")
    phone.tap("Undo")
    phone.says("Taken back")
    assert lines(log)[-1] == "Ben gives Ana stale large shell"
    phone.tap("Redo")
    phone.says("Put back")
    phone.save("End turn")
    phone.save("More", "End game")

    assert lines(log) == [
        "Ana explores Fiji > Tonga",
        'Ben explores Tonga > "<b>Niue</b>"',
        "Ana delivers red Fiji > Tonga: +2 vp",
        "Ana gives Ben bought large shell",
        "Ben returns bought small fish",
        "Ben builds proa: -5 fish",
        "rot",
        'Ben delivers "<b>Niue</b>" > Tonga: +1 vp, +2 fish for production,'
        " Ana +1 shells for production",
        "Ben gives Ana stale large shell",
        "Ana enhances stale fish",
        "Ana returns large fish",
        "rot",
        "end",
    ]
    assert k.read(log).header.rules.label == "beginner, opening_passes 1, prestige_end 39"
    expect(phone.page.locator(".map")).to_contain_text(marked_up)
    phone.page.get_by_role("link", name="See the post-mortem").tap()
    expect(phone.page.get_by_role("heading", level=1)).to_contain_text("Ana, Ben")


def test_correcting_an_early_event_and_the_slips_that_a_form_must_catch(log, serve, join):
    typed = "Ana delivers to Tonga: +2 vp  # or was it 3?\nAna gives Ben bought large shell\n"
    log.write_text(POSITION + typed + "Ben returns bought small fish\nrot\n")
    tablet = join(serve().url, TABLET)

    def event(words):
        return tablet.page.locator(".event", has_text=words)

    tablet.tap(event("Ana delivers"), "4 VP")
    tablet.says("Ana: 3 → 5 VP")  # the return of a small fish pays her 1
    assert "+2 vp" in log.read_text()
    tablet.save()
    assert "Ana delivers to Tonga: +4 vp  # or was it 3?\n" in log.read_text()

    tablet.tap(event("Ana gives"), "Remove")
    tablet.says('"Ben returns bought small fish" will be removed')
    tablet.tap("Put one before", "More", "Note")
    tablet.type("Your remark", "a long think")
    tablet.save()
    assert [each.type for each in k.read(log).events[:3]] == ["deliver", "note", "gift"]

    tablet.tap(event("Ana gives"))
    tablet.type("Fish paid", "20")
    tablet.says("The line pays 20, but the price is 17.")
    expect(tablet.button("Save")).to_be_disabled()
    tablet.save("The table bent a rule")
    assert "Ana gives Ben bought large shell, paying 20 fish, stood" in log.read_text()

    tablet.tap("More", "Check pegs", "Ben")
    expect(tablet.button("Save")).to_be_disabled()
    tablet.type("prestige", "2")
    tablet.save()
    tablet.tap("Explore", "Cy", "Fiji")
    tablet.type("New island", "Samao")
    tablet.tap("Save")
    tablet.shows("Not saved")
    tablet.says("Samao is a new island, not Samoa.")
    tablet.tap("Change it")
    tablet.type("New island", "")
    tablet.save("Samoa")
    assert lines(log) == ["check Ben 2 prestige", "Cy explores Fiji > Samoa"]


def test_a_scribe_catches_up_after_a_gap_on_a_small_phone(log, serve, join):
    log.write_text(POSITION + "Cy has 29 prestige 134 vp\n" + GIFT)
    phone = join(serve().url, PHONE | {"viewport": {"width": 360, "height": 553}})
    phone.tap("More", "Correct the set-up")
    phone.type("Players, in seat order", "Ana, Ben, Cy, Di, Eru #2")
    phone.save()
    clipped = """all => all.filter((total) => total.getBoundingClientRect().right
        > total.closest(".card").getBoundingClientRect().right).length"""
    assert phone.page.locator(".totals b").evaluate_all(clipped) == 0

    phone.tap("More", "Gap")
    phone.type("The turn that play is in now", "4")
    phone.save()
    phone.tap("More", "Restate pegs or hand", "Ben", "Remove stale large shell")
    phone.save("+ fresh small fish")
    phone.tap("Di", "Niue", "? VP", "Ana: unknown fish")
    assert phone.page.locator(".panel").bounding_box()["height"] > 3 * 44
    phone.save()
    phone.tap("More", "Correct an island")
    phone.page.get_by_label("The island", exact=True).select_option("Niue")
    phone.type("The right name", "Rapa")
    phone.save()
    phone.save("More", "End game", "It was abandoned")
    assert lines(log) == [
        "resume turn 4",
        "gap",
        "Ben discards stale large shell",
        "Ben has fresh small fish",
        "Di delivers to Rapa: +? vp, Ana +? fish for production",
        "end abandoned",
    ]

    phone.tap("Reopen the game")
    phone.says("reopened")
    phone.save("More", "End game", "Di won")
    assert k.read(log).header.winners == ("Di",)
    phone.save("Say who won", "Eru #2 won")
    assert k.read(log).header.winners == ("Di", "Eru #2")


def test_every_event_comes_out_of_its_form_and_its_unsent_line_as_it_went_in(log, serve, join):
    log.write_text(POSITION + EVERY_KIND)
    page = join(serve().url).page
    changes, copied = page.evaluate(
        """async () => {
            const { toChange, toDraft } = await import("./drafts.js");
            const { inWords } = await import("./words.js");
            const { game } = await (await fetch("state")).json();
            const changes = game.history.map((row) => toChange(toDraft(row.events, row.lines[0])));
            return [changes, changes.toReversed().map(inWords).join("\\n")];
        }"""
    )
    table = k.Recorder(log).table
    events = [events_of(table, msgspec.convert(change, Add)) for change in reversed(changes)]
    assert list(chain(*events)) == table.events
    assert k.parse(POSITION + copied, "a.kula")[0].events == table.events


def test_two_devices_and_a_screen_on_the_wall(log, serve, join):
    log.write_text(POSITION + GIFT)
    running = serve()
    phone, tablet = join(running.url), join(running.url, TABLET)
    wall = join(running.process.stdout.readline().split()[-1].decode(), TABLET)

    tablet.shows("Saved")
    tablet.page.context.set_offline(True)  # so that both still offer the return
    for device in phone, tablet:
        device.tap(device.offer("Ben returns", "bought small fish"))
    phone.says("Ben returns bought small fish")
    tablet.page.context.set_offline(False)
    tablet.says("Meanwhile:Ben returns bought small fish")
    tablet.tap("Discard it")

    tablet.tap("More", "Note")
    tablet.type("Your remark", "half a tho")
    phone.save("Cy", "Samoa", "3 VP")
    for device in tablet, wall:
        expect(device.page.locator(".event").first).to_contain_text("Cy delivers to Samoa")
    tablet.page.keyboard.type("ught\n")
    phone.says("note half a thought")
    assert lines(log) == [
        "Ben returns bought small fish",
        "Cy delivers to Samoa: +3 vp",
        "note half a thought",
    ]
    wall.shows("Watching")
    expect(wall.button("Save")).to_have_count(0)


def test_a_lost_answer_and_a_restart_neither_lose_nor_double_an_entry(log, serve, join):
    log.write_text(POSITION)
    running = serve()
    phone = join(running.url)

    def lose_the_answer(route):
        route.fetch()
        running.process.kill()
        running.process.wait()
        route.abort()

    phone.page.route("**/save?*", lose_the_answer, times=1)
    phone.tap("End turn", "Save")
    phone.shows("1 not saved yet")
    assert lines(log) == ["rot"]
    phone.tap("Build", "Ana", "proa", "Save")
    phone.shows("2 not saved yet")
    phone.tap("Ben", "Samoa", "3 VP")

    restarted = serve("--new-key", "--port", urlsplit(running.url).port)
    phone.says("The server has a new address.")
    phone.page.goto(restarted.url)
    phone.says("Ben delivers to Samoa: +3 vp")
    phone.save()
    assert lines(log) == ["rot", "Ana builds proa", "Ben delivers to Samoa: +3 vp"]


def test_entries_made_offline_are_listed_taken_back_or_asked_about(log, serve, join):
    log.write_text(POSITION + GIFT)
    running = serve()
    phone, tablet = join(running.url), join(running.url, TABLET)
    phone.shows("Saved")
    phone.page.context.set_offline(True)
    tablet.save("End turn")
    phone.tap("End turn", "Save", "Ben", "Samoa", "3 VP", "Save", "End turn", "Save")
    phone.tap("Build", "Cy", "proa", "Save")
    phone.says("rot\nBen delivers to Samoa: +3 vp\nrot\nCy builds proa")
    phone.tap("Undo")
    phone.says("Taken back: Cy builds proa")

    phone.page.context.set_offline(False)
    for entry, answer in ("rot", "Discard it"), ("Ben", "Save anyway"), ("rot", "Save anyway"):
        phone.says(f"Not saved: {entry}")
        phone.says("Meanwhile:rot")
        phone.tap(answer)
    phone.shows("Saved")
    assert lines(log) == ["rot", "Ben delivers to Samoa: +3 vp", "rot"]

    log.write_text(POSITION + GIFT)
    for device in phone, tablet:
        device.says("rot\nBen delivers to Samoa: +3 vp\nrot")
    tablet.tap("Put it back")
    phone.shows("Saved")
    assert lines(log) == ["rot", "Ben delivers to Samoa: +3 vp", "rot"]


def test_a_delivery_waits_for_a_note_and_a_gift_and_a_slow_double_tap_is_one(log, serve, join):
    log.write_text(POSITION + "Ana delivers to Tonga\n")
    phone = join(serve().url)
    phone.tap("Cy", "Samoa", "3 VP")
    expect(phone.button("Undo")).to_be_disabled()
    phone.tap("More", "Note")
    phone.type("Your remark", "a pause", enter=True)
    phone.says("Cy delivers to Samoa: +3 vp")

    phone.tap("Kula")
    gift = phone.offer("Ana gives Ben", "bought small fish")
    gift.tap(trial=True)
    box = gift.bounding_box()
    # The page's own clock, stopped, so that a busy machine cannot stretch the half second.
    phone.page.clock.install()
    phone.page.clock.pause_at(phone.page.evaluate("Date.now() / 1000 + 1"))
    for _ in range(2):
        phone.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
        expect(phone.page.get_by_role("heading", name="Ben returns")).to_be_visible()
        phone.page.clock.run_for(600)
    phone.page.clock.resume()
    phone.save()
    assert lines(log) == [
        "note a pause",
        "Ana gives Ben bought small fish",
        "Cy delivers to Samoa: +3 vp",
    ]
